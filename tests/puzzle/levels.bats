# The built-in levels, users' own, and hints.

load ../support/helpers

readonly FIRST_FAR_LEVEL=6
levels=("$ROOT"/tools/puzzle/levels/*.lua)

model() {
    lua5.4 "$ROOT/tests/puzzle/model.lua" "$1" "${levels[$2 - 1]}"
}

# follow_hints LEVEL MOVES    carries on from the moves as the hints say, and prints the last status
follow_hints() {
    local moves=$2 said
    while said=$(combsim play "$1" --moves "$moves" | tail -1 || true); do
        case $said in
        'Hint: bring'* | 'Hint: end'*) moves+=" $(grep -oE '[0-9]+,[0-9]+' <<<"$said" | tr '\n' ' ' || true)/" ;;
        *) break ;;
        esac
    done
    echo "$said"
}

@test "each level is won by its solution and lost by waiting" {
    need_command lua5.4
    [ "${#levels[@]}" -ge 12 ]
    for number in $(seq "${#levels[@]}"); do
        expect_contains "$(combsim play "$number" --moves "$(model moves "$number")")" "won in"
        expect_failure 1 "lost" combsim play "$number" --moves "$(model moves "$number" | tr -cd /)"
        expect_output loses model idle "$number"
    done
}

@test "later levels cannot be won on or beside the target" {
    need_command lua5.4
    expect_output wins model near 2
    for number in $(seq $FIRST_FAR_LEVEL "${#levels[@]}"); do
        expect_output loses model near "$number"
    done
}

@test "hints carry on from the players own moves" {
    expect_contains "$(follow_hints 1 '3,2')" "won in"
    expect_contains "$(follow_hints 6 '0,0 /')" "won in"
    expect_contains "$(follow_hints 7 '/ 2,2 /')" "won in"
}

@test "a hint says how far to undo" {
    expect_failure 1 "Undo 1 time." combsim play 2 --moves '8,6'
    expect_failure 1 "Undo 3 times." combsim play 14 --moves '/ / /'
}

@test "illegal moves are refused" {
    expect_failure 2 "Only 1 cell a turn" combsim play 2 --moves '0,0 1,1'
    expect_failure 2 "alive already" combsim play 2 --moves '3,2'
    expect_failure 2 "not on the board" combsim play 2 --moves '9,0'
    expect_failure 2 "--moves" combsim play 2 --moves 'here'
    expect_failure 2 "no level 99" combsim play 99 --moves /
}

@test "a users level needs no solution" {
    echo 'return { format = 1, cells = 1, turns = 5, board = { ".....", ".OO..", "..x..", "....." } }' >mine.lua
    expect_contains "$(follow_hints mine.lua '')" "won in 3 turns"
}

@test "bad levels are explained" {
    refused() {
        echo "$2" >bad.lua
        expect_failure 2 "$1" combsim play bad.lua --moves /
    }
    local head='return { format = 1, cells = 1, turns = 3,'
    refused "bad.lua:1" 'return }'
    refused "must be a table" 'return 5'
    refused "format 2" 'return { format = 2 }'
    refused "global 'io'" 'io.open("made", "w")'
    refused "one target" "$head board = { '...' } }"
    refused "row 2" "$head board = { '.x.', '..' } }"
    refused "column 3" "$head board = { '.x?' } }"
    refused "larger than" "$head board = { 'x$(printf '.%.0s' {1..32})' } }"
    refused "cell's y" "$head board = { '.x.' }, solution = { { { 0, 1 } } } }"
}
