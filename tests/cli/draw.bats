# combsim draw.

load ../support/helpers
load ../support/drawings

write_modules() {
    cat >cpu.net <<'NET'
module adder in a out sum
  wire carry
  add: A + 1 -> A  in a      out carry
  fix: A % 7 -> A  in carry  out sum
end
module core in a out result
  wire middle
  alu: adder  in a       out middle
  shift: A << 1 -> A  in middle  out result
end
wire input, output, spare
source: constant A = 2  out input
cpu: core  in input  out output
other: A * 5 -> B  in input  out spare
lamp A > 0  in output
NET
}

@test "every format is written in silence" {
    for format in dot svg png pdf; do
        expect_equal "$(combsim draw life -o life.$format 2>&1)" ""
    done
    expect_equal "$(head -c 4 life.png | tail -c 3) $(head -c 4 life.pdf) $(head -c 7 life.dot)" "PNG %PDF digraph"
    expect_contains "$(cat life.svg)" "</svg>"
    combsim draw life -o - | cmp - life.dot
}

@test "the life cell has its formulas stubs and one lamp block" {
    combsim draw life -o life.svg
    words_of life.svg >words
    expect_count 3 '^A - 0 -> B$' words
    for text in 'A - 1 -> B' 'B == 2 -> A = 1' 'A == B -> A' '36 lamps' count state state@{n,ne,e,se,s,sw,w,nw}; do
        expect_count 1 "^$text\$" words
    done
    expect_count 7 'class="node unit unit' life.svg
    # Eight lines into the adders and four out, three into the deciders and two out, the lamps, the neighbours.
    expect_count 19 'class="edge wire wire' life.svg
}

@test "the blueprint has red and green wires" {
    need_shared
    combsim draw "$SHARED/seed/life-blueprint.txt" -o life.svg
    words_of life.svg >words
    expect_count 4 '^36 lamps$' words
    expect_count 28 'class="node unit unit' life.svg
    grep -q 'stroke="#15803d".*stroke-dasharray' life.svg
    expect_count 0 'stroke="#c81e1e".*stroke-dasharray' life.svg
    expect_count 2 '^a (red|green) wire' words
}

@test "labels stay text" {
    local labels=('<script>alert(1)</script>' '"]; x -> y' '\N \G \\ \l' '&amp; &#60; &nbsp;' '</font></td>>]' '--> ]]>')
    for label in "${labels[@]}"; do
        quoted=${label//\\/\\\\}
        quoted=\"${quoted//\"/\\\"}\"
        printf 'circuit %s\nwire %s\n%s: A + 1 -> A in %s note %s\nend\n' "$quoted"{,,,,} >odd.net
        expect_equal "$(combsim draw odd.net -o odd.svg 2>&1)" ""
        expect_equal "$(words_of odd.svg | grep -cxF -- "$label") of $label" "4 of $label"
        expect_count 2 'class="node' odd.svg
        expect_count 0 '<script' odd.svg
    done
}

@test "broken and endless text is tamed" {
    printf 'A + 1 -> A note "a\\xff\\x1bb\\xef\\xbf\\xbf"\nA + 2 -> A note "%s"\n' "$(printf 'é%.0s' {1..40000})" >odd.net
    expect_equal "$(combsim draw odd.net -o odd.svg 2>&1; combsim draw odd.net -o odd.png 2>&1)" ""
    expect_contains "$(words_of odd.svg)" 'a\xFF\x1Bb'
    expect_contains "$(words_of odd.svg)" 'éé…'
    iconv -f UTF-8 -t UTF-8 odd.svg >/dev/null
}

@test "modules open and collapse" {
    write_modules
    combsim draw cpu.net -o open.dot
    expect_count 2 'subgraph cluster' open.dot
    expect_count 6 'class="unit' open.dot
    combsim draw cpu.net --collapse -o shut.dot
    expect_count 1 'class=module.*>cpu<.*3 units' shut.dot
    expect_count 0 'middle|carry|cluster' shut.dot
    combsim draw cpu.net --open cpu -o half.dot
    expect_count 1 'class=module.*>alu<.*2 units' half.dot
    expect_count 1 'middle' half.dot
    expect_count 0 'carry' half.dot
    combsim draw cpu.net --open cpu.alu -o - | cmp - open.dot
}

@test "feeds goes back to a depth" {
    write_modules
    combsim draw cpu.net --feeds output -o all.dot
    expect_count 4 'class="unit' all.dot
    expect_count 0 'spare|lamp' all.dot
    combsim draw cpu.net --feeds output --depth 2 -o two.dot
    expect_count 2 'class="unit' two.dot
    expect_count 1 'carry.*from 1 not shown' two.dot
    combsim draw cpu.net --feeds other -o unit.dot
    expect_count 2 'class="unit' unit.dot
}

@test "a wire with many readers becomes labels" {
    printf 'wire clock\nconstant T = 1 out clock\nfor i in 1 .. 9\nT + (i) -> A in clock\nend\n' >fan.net
    combsim draw fan.net -o labels.dot
    expect_count 9 'shape=cds.*clock' labels.dot
    combsim draw fan.net --labels 9 --no-legend -o lines.dot
    expect_count 0 'shape=cds|a tick later' lines.dot
    expect_count 9 '^n0 -> ' lines.dot
}

@test "values at a tick" {
    echo OOO >blinker.cells
    # The cell above the blinker's middle has three neighbours.
    combsim draw life --grid 5x5 --pattern blinker.cells --cell 2,1 --ticks 0 -o before.dot
    expect_count 1 '<b>count</b>.*B = 2' before.dot
    expect_count 3 '<b>state@s[ew]?</b>.*A = 1' before.dot
    expect_count 1 '<b>state</b>.*no signal' before.dot
    combsim draw life --grid 5x5 --pattern blinker.cells --cell 2,1 --gens 1 -o after.dot
    expect_count 1 '<b>state</b>.*A = 1' after.dot
    expect_count 1 'Values at tick 2 in cell 2,1' after.dot
}

@test "a cell among its neighbours" {
    expect_equal "$(combsim draw life --neighbours -o nine.svg 2>&1)" ""
    expect_count 63 'class="node unit' nine.svg
    # Three rows of three, in the order of the compass.
    sed -n 's/.*<text.* x="\([-0-9.]*\)" y="\([-0-9.]*\)".*font-size="20.*>\(.*\)<\/text>/\2 \1 \3/p' nine.svg |
        sed 's/&#45;/-/' | sort -n | split -l 3 --filter='sort -nk2' | cut -d' ' -f3 >order
    expect_equal "$(xargs <order)" "north-west north north-east west centre east south-west south south-east"
}

@test "no line passes under a box or through a label" {
    combsim draw life --neighbours -o nine.svg
    # Eighteen lines within each cell, and eight to the centre.
    expect_output "0 of 170" combsim script "$ROOT/tests/support/crossings.lua" nine.svg boxes
    combsim draw life --layout -o plan.svg
    expect_contains "^$(combsim script "$ROOT/tests/support/crossings.lua" plan.svg texts)" "^0 of "
}

@test "a netlist has the colours of its export" {
    printf 'wire a, b, c, d\nsum: A + 1 -> A in a, b out c\nA * 2 -> A in b, c out d\n' >plain.net
    combsim draw plain.net -o plain.dot
    combsim convert plain.net -o plain.txt
    combsim draw plain.txt -o built.dot
    for wire in a b c; do
        expect_equal "$(grep "<b>$wire</b>" plain.dot | grep -o ' color="[^"]*", pen')" \
            "$(grep "<b>$wire</b>" built.dot | grep -o ' color="[^"]*", pen')"
    done
    # Life's state wires are a chequerboard.
    combsim draw life -o life.dot
    expect_count 4 '#c81e1e.*<b>state@[nesw]</b>' life.dot
    expect_count 5 '#15803d.*<b>state(@[ns][ew])?</b>' life.dot
    expect_count 1 'every 2 x 2' life.dot
    printf 'wire a, b, c\nA + 1 -> A in a, b\nA + 1 -> A in b, c\nA + 1 -> A in c, a\n' >odd.net
    combsim draw odd.net -o odd.dot
    expect_count 1 'No choice of red and green' odd.dot
    expect_count 0 '#c81e1e|#15803d' odd.dot
}

@test "formulas are spelled as in the netlist" {
    printf 'const LIMIT = 60\nT < LIMIT -> T\nA AND 0xFF -> A\nB+1->B\n' >spelled.net
    combsim draw spelled.net -o spelled.svg
    expect_equal "$(words_of spelled.svg | grep -e '->' | sort | tr '\n' '|')" \
        "A AND 0xFF -> A|B + 1 -> B|T < LIMIT -> T|that is: A AND 255 -> A|that is: T < 60 -> T|"
    echo 'combsim = require "combsim"
sim = combsim.open("spelled.net")
sim:unit(1):set("T < 5 -> T")
sim:draw("edited.dot")' >edit.lua
    combsim script edit.lua
    expect_count 0 LIMIT edited.dot
}

@test "the hold form and the neighbours' drivers" {
    combsim draw life --hold -o life.svg
    words_of life.svg >words
    for text in 'held at 0: B == 99 -> A = 1' 'held at 1: B < 99 -> A = 1' 'held: A == 99 -> A'; do
        expect_count 1 "^$text\$" words
    done
    expect_failure 2 "--hold needs a cell" combsim draw clock --hold -o x.dot
    # The cell's own painter, and the ant from any of four sides.
    combsim draw ant -o ant.dot
    expect_count 1 '<b>tile</b>.*sum of 5' ant.dot
}

@test "a sheet has each tick of a generation in order" {
    combsim draw life --sheet --grid 5x5 --pattern blinker --cell 2,1 --gens 1 -o sheet.dot
    expect_count 1 '^t0n.*<b>state</b>.*A = 1' sheet.dot
    expect_count 2 '^t[12]n.*<b>state</b>.*no signal' sheet.dot
    combsim draw life --sheet --pattern blinker -o sheet.svg
    expect_equal "$(sed -n 's/.* y="\([-0-9.]*\)".*>tick \([0-9]\)<.*/\1 \2/p' sheet.svg | sort -n | cut -d' ' -f2 | xargs)" "0 1 2"
}

@test "drives goes forward to a depth" {
    write_modules
    combsim draw cpu.net --drives cpu.middle -o all.dot
    expect_count 2 'class="unit' all.dot
    expect_count 0 'spare|carry' all.dot
    combsim draw cpu.net --drives source --depth 2 -o two.dot
    expect_count 3 'class="unit' two.dot
    expect_count 1 'carry.*to 1 not shown' two.dot
}

@test "a large circuit is folded, with advice" {
    printf 'for i in 1 .. 5000\nA + 1 -> A\nend\n' >large.net
    combsim draw large.net -o large.svg 2>note
    expect_count 1 'folded as by --collapse.*--open.*--feeds' note
    expect_contains "$(words_of large.svg)" '5000 × arithmetic'
    combsim draw large.net -o large.dot
    expect_count 5000 'class="unit' large.dot
}

@test "one register of a computer" {
    need_shared
    combsim draw "$SHARED/corpus/brooks-computer-v5.txt" --feeds 94 --depth 3 -o register.svg
    expect_contains "$(words_of register.svg)" "R == 0 -> M"
    [ "$(grep -c 'class="node unit' register.svg)" -le 20 ]
}

@test "mistakes are named" {
    expect_failure 2 ".svg, .png, .pdf or .dot" combsim draw life -o life.jpg
    expect_failure 2 "did you mean 'count'" combsim draw life --feeds cuont -o x.dot
    expect_failure 2 "--depth needs --feeds" combsim draw life --depth 2 -o x.dot
    expect_failure 2 "no module instance named 'alu'" combsim draw life --open alu -o x.dot
    expect_failure 2 "not on the 4x4 grid" combsim draw life --grid 4x4 --cell 4,0 -o x.dot
    expect_failure 2 "missing/x.dot" combsim draw life -o missing/x.dot
}

@test "machines say what they do, and like chests share a box" {
    printf 'wire a, b\nfor i in 1 .. 5\nchest nothing out a\nend\nconstant K = 7 out a\n' >m.net
    printf 'machine "fast-inserter" if wood < K contents in a\n' >>m.net
    combsim draw m.net -o m.svg
    words_of m.svg >words
    for text in '5 chests' 'K = 7' 'enabled if wood (<|&lt;) K' 'reads contents'; do
        expect_count 1 "^$text\$" words
    done
}

@test "a tile of many cells is drawn cell by cell, with no term cut in two" {
    combsim draw life-one-decider -o tile.dot
    expect_count 1 'sum\[north \+ west' tile.dot
    expect_count 0 '=<br/>|<br/>= ' tile.dot
    expect_count 0 '^b[0-9]+ -> n' tile.dot
}
