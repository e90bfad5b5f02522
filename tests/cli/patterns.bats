# Pattern files: what is read, where it lands, and what is written.
# shellcheck disable=SC2016 # RLE is full of dollar signs

load ../support/helpers

GLIDER=$'.O.\n..O\nOOO'

# board FILE GRID [OPTION...]
board() {
    combsim run life --pattern "$1" --grid "$2" --gens 0 --print board "${@:3}"
}

# The rows of an RLE file, on one line.
runs_of() {
    grep -v '^[#x]' "$1" | tr -d '\n'
}

@test "every format is told by content" {
    printf '#N Glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n' >file1
    printf '!Name: Glider\n.O\n..O\nOOO\n' >file2
    printf '#Life 1.05\n#D Glider\n#N\n#P -1 -1\n.*\n..*\n#P -1 1\n***\n' >file3
    printf '#Life 1.06\n0 -1\n1 0\n-1 1\n0 1\n1 1\n' >file4
    printf '[M2] (golly 2.0)\n#R B3/S23\n$$..*$...*$.***$$$$\n4 0 0 0 1\n' >file5
    printf '.A$2.A$3A!' >file6
    printf '[M2]\n1 0 1 0 0\n1 0 0 1 0\n1 1 1 0 0\n1 1 0 0 0\n2 1 2 3 4\n' >file7
    printf '#MCell 4.20\n#GAME Life\n#RULE 23/3\n#D A glider\n#L .A$2\n#L .A$3A\n' >file8
    for file in file?; do
        gzip -c "$file" >packed
        { printf '\xEF\xBB\xBF\r\n' && sed 's/$/ \r/; s/B3.S23/b3s23/' "$file" && printf '\r\n\r\n'; } >windows
        tr '\n' '\r' <"$file" >mac
        iconv -t UTF-16 "$file" >wide
        for variant in "$file" packed windows mac wide; do
            expect_output "$GLIDER" board "$variant" 3x3
        done
        expect_output "$GLIDER" board - 3x3 <"$file"
    done
    expect_output "$GLIDER" board Glider 3x3
    expect_output "$GLIDER" combsim run file1 --grid 3x3 --gens 0 --print board
}

@test "untidy rle is read as golly reads it" {
    printf 'x = 2, y = 1, rule = 23/3\r\n1\r\n2o$\r\n#C a remark\r\no! and 3o more\r\nbo!\r\n' >untidy.rle
    expect_output $'OOOOOOOOOOOO\nO...........' combsim run --pattern untidy.rle --grid 12x2 --gens 0 --print board
    printf '2o$obo$bo!' >bare.rle
    expect_output $'OO.\nO.O\n.O.' board bare.rle 3x3
}

@test "the rule of the file is the default" {
    printf 'x = 2, y = 1, rule = B2/S\n2o!\n' >seeds.rle
    expect_contains "$(combsim run --pattern seeds.rle --gens 1 --print rle)" $'\n2o2$2o!'
    echo '2o!' >bare.rle
    expect_contains "$(combsim run --rule B2/S --pattern bare.rle --gens 1 --print rle)" $'\n2o2$2o!'
    expect_output 0 combsim run --rule Life --pattern seeds.rle --gens 1 --print population
    expect_contains "$(combsim run life --pattern seeds.rle --print population 2>&1)" "this cell plays B3/S23"
}

@test "placement" {
    expect_output $'.....\n..O..\n...O.\n.OOO.\n.....' board glider 5x5
    expect_output $'.....\n...O.\n....O\n..OOO' board glider 5x4 --at 2,1
    printf '....\n\n...O\n' >framed.cells
    expect_output $'....\n....\n...O' board framed.cells 4x3
    printf '#CXRLE Pos=-2,0 Gen=5\nx = 1, y = 1, rule = B3/S23:P4,3\no!\n' >placed.rle
    expect_output $'....\nO...\n....' combsim run --pattern placed.rle --gens 0 --print board
}

@test "a bounded grid gives size and edge" {
    printf 'x = 3, y = 3, rule = B3/S23:T6,6\nbo$2bo$3o!\n' >torus.rle
    expect_output "$(combsim run torus.rle --gens 0 --print board)" combsim run torus.rle --gens 24 --print board
    expect_output 4 combsim run torus.rle --edge dead --gens 24 --print population
    expect_output 5 combsim run --rule B3/S23:T6,6 --pattern glider --gens 24 --print population
    sed 's/T6/T8+1/' torus.rle >shifted.rle
    expect_failure 2 "shifted torus" combsim run life --pattern shifted.rle
    expect_failure 2 "shifted torus" combsim run --rule B3/S23:T8+1,8 --pattern glider
}

@test "a misfit gives the size it needs" {
    expect_failure 2 "needs a grid of 36x9" board glider-gun 30x30
    expect_failure 2 "needs a grid of 12x4" board glider 10x10 --at 9,1
    printf '#Life 1.06\n0 0\n4000000000 4000000000\n' >far.lif
    expect_failure 2 "needs a grid of" combsim run far.lif --edge dead
}

@test "a huge macrocell is refused without being expanded" {
    { printf '[M2]\n*$\n' && for level in $(seq 4 60); do
        echo "$level $((level - 3)) $((level - 3)) $((level - 3)) $((level - 3))"
    done; } >huge.mc
    expect_failure 2 "does not fit" board huge.mc 64x64
}

@test "broken patterns name the place" {
    broken() {
        printf '%b' "$1" >bad
        expect_failure 2 "$2" board bad 9x9
    }
    broken 'x = 3, y = 3\nbo$2b?o!' "bad:2:6: error: unexpected character '?'"
    broken 'x = three, y = 3\no!' "bad:1:5: error: expected the pattern's width"
    broken 'x = 3, y = 3\nbo$2' "cut short"
    broken '99999999999999999999999o!' "too large"
    broken '.O.\n.Q.\n' "bad:2:2"
    broken '#Life 1.06\n1 2\n3\n' "bad:3:2: error: expected a y coordinate"
    broken '[M2]\n*$\n4 1 2 0 0\n' "no node 2"
    broken '[M2]\n*$\n5 1 0 0 0\n' "not a quarter"
    broken '[M2]\n.........*$\n' "8 x 8"
    broken '#MCell\n#L 2A$o\n' "bad:2:7: error: unexpected character 'o'"
    broken '#MCell\n#BOARD 9xwide\n' "bad:2:10: error: expected a board size"
    broken '3C!' "has the state 3"
    broken '' "no pattern"
    expect_failure 2 "did you mean 'glider'" board glidr 9x9
}

@test "what is written reads back" {
    for rule in B3/S23 B2/S/C30 B2/S3/C200 ant:RLLR ant:R2,U; do
        soup=(--rule "$rule" --grid 70x9 --edge wrap --soup 0.4)
        for format in rle macrocell; do
            combsim run "${soup[@]}" --gens 3 --print $format >saved
            expect_output "$(combsim run "${soup[@]}" --gens 8 --print rle)" combsim run saved --gens 5 --print rle
        done
    done
    combsim run --rule B2/S/C30 --grid 20x9 --soup 0.4 --gens 0 --print board >saved
    expect_output "$(cat saved)" combsim run saved --rule B2/S/C30 --grid 20x9 --gens 0 --print board
}

@test "golly and combsim read each other" {
    need_command bgolly
    # Against a dead edge, so that a pattern put in the wrong place would fare otherwise.
    for grid in 13x10 70x7; do
        combsim run life --grid $grid --soup 0.4 --gens 9 --print rle >ours.rle
        for format in rle macrocell; do
            combsim run life --grid $grid --soup 0.4 --gens 0 --print $format >start
            bgolly -q -q -a HashLife -m 9 -o theirs.rle start >/dev/null 2>&1
            expect_equal "$(runs_of theirs.rle)" "$(runs_of ours.rle)"
        done
        bgolly -q -q -a HashLife -m 9 -o theirs.mc start >/dev/null 2>&1
        expect_output "$(cat ours.rle)" combsim run theirs.mc --gens 0 --print rle
    done
    for header in 'x = 3, y = 3, rule = B3/S23:P8,6' 'x = 0, y = 0, rule = B3/S23:P8,6'; do
        printf '%s\nb2o$2o$bo!\n' "$header" >start
        bgolly -q -q -m 7 -o theirs.rle start >/dev/null 2>&1
        combsim run start --gens 7 --print rle >ours.rle
        expect_equal "$(runs_of ours.rle)" "$(runs_of theirs.rle)"
    done
}

@test "mcell files land where golly puts them" {
    need_command bgolly
    for board in 15x14 12x9; do
        printf '#MCell 4.20\n#RULE 345/2/30\n#BOARD %s\n#WRAP 0\n#L $..2AaB$.2A$3.X\n' $board >start
        bgolly -q -q -a Generations -m 0 -o theirs.mc start >/dev/null 2>&1
        expect_output "$(combsim run theirs.mc --gens 0 --print board)" combsim run start --gens 0 --print board
    done
}

@test "mcell files give their rule and board" {
    printf '#MCell 4.20\n#GOLLY WireWorld\n#RULE 1,0,0,0\n#BOARD 5x3\n#WRAP 1\n#L 3CBA\n' >loop
    expect_output $'.....\nO3332\n.....' combsim run loop --gens 1 --print board
}

@test "a resaved netlist gives the same result" {
    { printf '\xEF\xBB\xBF' && sed 's/$/\r\n\r/; s|B3/S23|b3/s23|' "$ROOT/netlists/life.net"; } >resaved.net
    expect_output "$(combsim run life --pattern acorn --print rle)" combsim run resaved.net --pattern acorn --print rle
}

@test "only a board that was asked for has edges" {
    expect_equal "$(combsim run lwss --print population 2>&1)" 9
    expect_equal "$(combsim run r-pentomino --print population 2>&1)" 121
    expect_equal "$(combsim run glider --gens 400 --print population 2>&1)" 5
    expect_equal "$(combsim run glider --gens 4 --vcd glider.vcd 2>/dev/null | wc -l)" 3
    expect_equal "$(combsim run glider --grid 9x9 --print population 2>&1)" 4
}

@test "an ant on a narrow torus builds no highway" {
    expect_contains "$(combsim analyze --rule 'ant:N7,R7>1,L' --grid 8x3 --edge wrap)" "period 4 from generation 20"
}
