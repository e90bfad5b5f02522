# Text as other programs save it, and characters that are not what they seem.

load ../support/helpers

@test "wide encodings give the same text" {
    printf 'wire "é€𝄞"\nconstant A = 1 out "é€𝄞"\n' >plain.net
    for encoding in UTF-16 UTF-16LE UTF-16BE UTF-32; do
        iconv -f UTF-8 -t $encoding plain.net >wide.net
        expect_output '"é€𝄞": A = 1' combsim run wide.net --ticks 1 --print wires
    done
    head -c 21 <(iconv -f UTF-8 -t UTF-16 plain.net) >cut.net
    expect_failure 2 "UTF-16 text is damaged or cut short at byte 18" combsim run cut.net
}

@test "a misleading character is named by its number" {
    refused() {
        printf '%b' "$1" >bad
        expect_failure 2 "$2" combsim run bad
    }
    refused 'wire w\nconstant A = \xE2\x80\x931 out w\n' "U+2013"
    refused 'wire w\nconstant \xD0\x90 = 1 out w\n' "U+0410"
    refused 'wire state\nconstant A = 1 out st\xD0\xB0te\n' "U+0430"
    refused 'wire w\nconstant A = 1 out "w\xE2\x80\x8B"\n' "U+200B"
    refused '{"blueprint": {\xE2\x80\x9Centities": []}}' "U+201C"
    refused 'x = 3, y = 1\n3\xD0\xBE!' "U+043E"
    refused '#Life 1.06\n\xE2\x88\x921 0\n' "U+2212"
    expect_failure 2 "U+0412" combsim cell $'\xD0\x923/S23'
    expect_failure 2 "U+00A0" combsim run glider --gens $'1\xC2\xA0000'
}

@test "blanks from web pages are blanks in netlists and rules" {
    printf 'wire\xE2\x80\xAFw\xE2\x80\x8E\nconstant\xC2\xA0A = 1 out w\n' >pasted.net
    expect_output 'w: A = 1' combsim run pasted.net --ticks 1 --print wires
    expect_output "$(combsim cell B36/S23)" combsim cell $'B3\xE2\x80\x8B6/S23\xC2\xA0'
}

@test "like names stay apart in waveforms" {
    printf '%s\n' 'wire "a b", a_b, "a.b", "é", "ü"' 'constant A = 1 out "a b", "a.b"' 'constant A = 1 out "é", "ü"' \
        'constant virtual/"x y" = 2, virtual/"x.y" = 3, A = 4 out a_b' >like.net
    combsim run like.net --ticks 2 --vcd like.vcd
    expect_output 'a_b~1 a_b a_b~3 __ __~5' xargs < <(awk '/^.scope/ { print $3 }' like.vcd)
    expect_equal "$(awk '/^.scope/ { scope = $3 } /^.var/ { print scope, $5 }' like.vcd | sort -u | wc -l)" 7
    need_command vcd2fst
    vcd2fst like.vcd like.fst
    expect_contains "$(fst2vcd like.fst)" 'module a_b~3'
}

@test "one of a thing has no s, and many have one" {
    printf 'wire w\nA + 1 -> A in w out w\n' >one.net
    expect_contains "$(combsim run one.net --ticks 1 2>&1)" "1 combinator on"
    expect_output "no difference on 1 wire in 1 tick" combsim diff one.net one.net --ticks 1
    printf 'wire w\nconstant A = 1 out w\nentity "inserter" in w at 0.5, 2.5 block 8 x 1\n' >row.net
    expect_contains "$(combsim draw row.net -o -)" ">8 × inserter<"
}

@test "a name in lua is spelled as a netlist spells it" {
    printf '%s\n' 'print(combsim.builder():unit("constant A = 1", { output = "a<b\t" }):open():wires()[1].name)' >name.lua
    expect_output $'a<b\t' combsim script name.lua
}
