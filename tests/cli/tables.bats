# Patterns as people type them and spreadsheets save them: the same cells, or a message that says why not.
# shellcheck disable=SC2016 # RLE is full of dollar signs

load ../support/helpers

GLIDER=$'.O.\n..O\nOOO'

# reads_as BOARD TEXT...    each is told from a circuit by its content, too
reads_as() {
    local rows width
    rows=$(wc -l <<<"$1") width=$(wc -L <<<"$1")
    for text in "${@:2}"; do
        printf '%b' "$text" >typed
        expect_equal "$text: $(combsim run typed --grid "${width}x$rows" --gens 0 --print board 2>&1)" "$text: $1"
    done
}

# refused PART TEXT...
refused() {
    for text in "${@:2}"; do
        printf '%b' "$text" >typed
        expect_failure 2 "$1" combsim run life --pattern typed
    done
}

@test "separators are no cells" {
    reads_as "$GLIDER" '. O .\n. . O\nO O O\n' '0,1,0\n0,0,1\n1,1,1\n' '0;1;0\r\n0;0;1\r\n1;1;1' \
        '0\t1\t0\n0\t0\t1\n1\t1\t1\n' '0 1 0\n0 0 1\n1 1 1' '0, 1, 0,\n0, 0, 1,\n1, 1, 1,\n' \
        '  0   1   0\n  0   0   1\n  1   1   1\n' '|.|O|.|\n|.|.|O|\n|O|O|O|\n' '. O\n. . O\nO O O\n' \
        ',x,\n,,x\nx,x,x\n' '\t1\t\n\t\t1\n1\t1\t1\n' '.\xC2\xA0O\xC2\xA0.\n. . O\nO O O\n'
}

@test "cells may be quoted, numbers or words" {
    reads_as "$GLIDER" '"0","1","0"\n"0","0","1"\n"1","1","1"\n' '"","O",""\n"","","O"\n"O","O","O"\n' \
        '0.0,1.0,0.0\n0.0,0.0,1.0\n1.0,1.0,1.0\n' '0.00e+00 1.00e+00\n0 0 1\n1 1 1\n' \
        'FALSE,TRUE,FALSE\nFALSE,FALSE,TRUE\nTRUE,TRUE,TRUE\n'
    printf '0,12,0\n3,0,29\n' >states.csv
    expect_output $'.c.\n3.t' combsim run states.csv --rule B2/S/C30 --grid 3x2 --gens 0 --print board
}

@test "titles, headings and spacing are no cells" {
    reads_as "$GLIDER" 'x,y,z\n0,1,0\n0,0,1\n1,1,1\n' 'A,B,C\n0,1,0\n0,0,1\n1,1,1\n' 'sep=;\nA glider, going south;;\n\nc1;c2;c3\n0;1;0\n0;0;1\n1;1;1\n' \
        ',,\n0,1,0,,\n0,0,1,,\n1,1,1,,\n,,\n' '0,1,0\n \n0,0,1\n1,1,1\n' '. O .\n\n. . O\n\nO O O\n' '.O.,,\n..O,,\nOOO,,\n' \
        '\t.*.\n\t..*\n\t***\n' '.O.\n  ..O\n  OOO\n'
}

@test "drawings may use other marks" {
    reads_as "$GLIDER" '010\n001\n111\n' '.#.\n..#\n###\n' '# a glider\n. # .\n. . #\n# # #\n' ' O\n  O\nOOO\n' \
        ',O,\n,,O\nOOO\n' '#####\n-X-\n--X\nXXX\n'
    reads_as $'OO\nOO' '##\n##\n' '1,1\n1,1\n'
}

@test "coordinates are read as such" {
    reads_as "$GLIDER" '0 -1\n1 0\n-1 1\n0 1\n1 1\n' 'x,y\n1,0\n2,1\n0,2\n1,2\n2,2\n' '11;0\n12;1\n10;2\n11;2\n12;2\n' \
        '"row","col"\n0,1\n1,2\n2,0\n2,1\n2,2\n' 'x y alive\n0 0 0\n1 0 1\n2 1 1\n0 2 1\n1 2 1\n2 2 1\n' \
        '#Life 1.06\n1;0\n2\t1\n0,2,\n1 2\n2, 2\n'
}

@test "what can be read in two ways is refused" {
    refused "coordinates, or a row of two cells" '0 0\n1 0\n1 1\n' '1,0\n2,1\n0,2\n1,2\n2,2\n'
    refused "labels or cells" '0,1,2\n0,1,0\n0,0,1\n1,1,1\n' ',a,b,c\n0,0,1,0\n1,0,0,1\n2,1,1,1\n'
    refused "spaces may be dead cells" '  O\n    O\nO O O\n'
    refused "dead cells or indentation" ' O\n..O\nOOO\n'
    refused "only spacing" '.O.\n\n..O\n\nOOO\n' '0,1,0\n,,\n0,0,1\n1,1,1\n'
    refused "rows, or one row of RLE" 'bob\nbbo\nooo\n' '.o.\n..o\nooo!'
    refused "digit 0" '.0.\n..0\n000\n'
    refused "two marks" 'XOX\nXXO\nOOO\n'
    refused "typed:1:5: error: the pattern is ambiguous" '.O. .O.\n'
    refused "only a separator" '0,,1,0\n0,,0,1\n'
}

@test "a stray field is named" {
    refused "typed:2:3: error: expected a cell's state, not '0.5'" '0,1,0\n0,0.5,1\n'
    refused "typed:1:1: error: unexpected character 'Q'" 'Q,1,0\n0,0,1\n'
    refused "typed:3:3: error: expected two coordinates" 'x,y\n1,2\n3,four\n'
    refused "not 'NaN'" 'x,y\nNaN,2\n3,4\n' 'NaN,NaN,0\n0,0,1\n'
    refused "not '#DIV/0!'" '#DIV/0!,1,0\n0,0,1\n'
    refused "U+041E" '.\xD0\x9E.\n..O\nOOO\n'
    refused "typed:3:2" '#Life 1.05\n#P 0 0\n. * .\n'
}

@test "dblife has counts and commands" {
    reads_as "$GLIDER" '! A glider\n1k1h@!\n.O\n2.O\n3O\n' '!\n.O\n2.O\n3O\n'
    reads_as 'OOO.........OOO' '! Two blinkers\n3O9.3O\n'
    reads_as $'OO\nOO' '! A block\n2O\n2O\n'
    expect_failure 2 "dblife" combsim run typed --rule B2/S/C3
    printf '! Two states and a dead border\n.2O.\n.2O.\n' >drawn
    expect_output $'.2O.\n.2O.' combsim run drawn --rule B2/S/C3 --grid 4x2 --gens 0 --print board
}

@test "invisible characters do not split a count" {
    reads_as $'............OO\n............OO' 'x = 14, y = 2, rule = B3/S23\n12b2o$1\xE2\x80\x8B2b2o!\n' \
        'x\xC2\xA0= 14, y = 2\n1\xC2\xAD2b2o$\xEF\xBB\xBF12b2o!'
}

@test "rle that lost its end or its line breaks is refused" {
    refused "cut short" 'x = 3, y = 3\nbo$2bo' 'x = 3, y = 1\n'
    refused "line after the header" 'x = 3, y = 3, rule = B3/S23 bo$2bo$3o!'
    reads_as "$GLIDER" 'x = 3, y = 3\nbo$2bo$3o' '.A$2.A$3A!'
}

@test "a comment may give the rule of a drawing" {
    printf '!Rule: B2/S\nOO\n' >seeds.cells
    expect_output 4 combsim run seeds.cells --gens 1 --print population
}

@test "what is written names even a rule that combsim cannot run" {
    sed 's|B3/S23|B2-a/S12:T5,5|' "$ROOT/netlists/life.net" >hensel.net
    sed '/rule/d' "$ROOT/netlists/life.net" >nameless.net
    board=(--pattern glider --grid 8x9 --edge dead --gens 0)
    expect_contains "$(combsim run hensel.net "${board[@]}" --print rle)" $'rule = B2-a/S12:P8,9\n'
    expect_contains "$(combsim run hensel.net "${board[@]}" --print macrocell)" $'#R B2-a/S12:P8,9\n'
    expect_contains "$(combsim run hensel.net --pattern glider --edge open --print macrocell)" $'#R B2-a/S12\n'
    combsim run nameless.net "${board[@]}" --print rle >nameless.rle
    expect_output "$(<nameless.rle)" combsim run nameless.net --pattern nameless.rle --gens 0 --print rle
    need_command bgolly
    run bgolly -m 1 nameless.rle
    [ "$status" -ne 0 ]
}

@test "a pattern in lua keeps its rule and its grid" {
    cat >save.lua <<'LUA'
print(combsim.pattern("x = 1, y = 1, rule = B2-a/S12:T8,6\no!"))
LUA
    expect_contains "$(combsim script save.lua)" $'rule = B2-a/S12:T8,6\n'
}

@test "a grid after a rule is honoured or refused" {
    expect_failure 2 "names a grid" combsim cell B3/S23:T8,8
    expect_failure 2 "names a grid" combsim verify life --rule B3/S23:P8,8
    expect_failure 2 "only planes" combsim cell B3/S23:K8*,8
    expect_failure 2 "only planes" combsim reverse --pattern block --rule B3/S23:S8
    echo 'combsim.cell("B3/S23:T8,8")' >cell.lua
    expect_contains "$(combsim script cell.lua 2>&1)" "names a grid"
    expect_output 213 combsim run glider-gun --rule B3/S23:T0,0 --gens 1000 --print population
    sed 's|B3/S23|&:T6,6|' "$ROOT/netlists/life.net" >torus.net
    expect_contains "$(combsim run torus.net --pattern glider --print rle)" "B3/S23:T6,6"
}
