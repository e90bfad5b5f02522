# What the tests of diagrams share.

# The text of an SVG's elements, a line each.
words_of() {
    sed -n 's/.*<text[^>]*>\(.*\)<\/text>.*/\1/p' "$1" |
        sed 's/&#45;/-/g; s/&#160;/ /g; s/&lt;/</g; s/&gt;/>/g; s/&quot;/"/g; s/&amp;/\&/g'
}

# expect_count N PATTERN FILE
expect_count() {
    expect_equal "$(grep -cE -- "$2" "$3") lines with $2" "$1 lines with $2"
}
