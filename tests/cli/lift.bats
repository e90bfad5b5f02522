# `cell --from`, and `verify` with no rule.

load ../support/helpers

# comes_back RULE CIRCUIT [OPTION...]    exports it, lifts that, and proves the rule that is found
comes_back() {
    combsim convert "${@:2}" -o export.txt 2>/dev/null
    combsim cell --from export.txt -o back.net 2>report
    expect_contains "$(cat report)" "it plays $1,"
    sed -i '/^  rule /d' back.net
    expect_contains "$(combsim verify back.net)" "proved: the cell plays $1 for"
}

@test "the seed's blueprint becomes a cell of six combinators that plays Life" {
    need_shared
    for pitch in '--pitch 14x14' ''; do
        # shellcheck disable=SC2086
        combsim cell --from "$SHARED/seed/life-blueprint.txt" $pitch -o life.net 2>report
        expect_contains "$(cat report)" '6 combinators per cell, 2 ticks per generation'
        expect_contains "$(combsim verify life.net)" 'proved: the cell plays B3/S23 for'
    done
    combsim run life.net --pattern "$SHARED/seed/generation-0.cells" --grid 36x36 --at 0,0 --gens 100 --print board >got
    expect_equal "$(cat got)" "$(grep -v '^!' "$SHARED/seed/generation-100.cells")"
}

@test "a blueprint with one constant changed is refuted, with a pattern" {
    combsim convert life -o life.json 2>/dev/null
    for change in 's/"second_constant":1/"second_constant":2/' 's/"constant":2/"constant":1/'; do
        pattern=${change#s/}
        sed "0,/${pattern%%/*}/$change" life.json >changed.json
        combsim cell --from changed.json -o changed.net 2>report
        expect_contains "$(cat report)" 'a tile of 2 x 2'
        expect_contains "$(cat report)" '2 ticks per generation'
        expect_failure 1 'refuted: the cell does not play B3/S23' combsim verify changed.net -o fault.rle
        expect_failure 1 'they first differ' combsim diff life changed.net --pattern fault.rle --gens 4
    done
}

@test "exported cells come back with their rules" {
    for rule in B36/S23 B/S B0123/S48 B2/S34H B2-a/S12 B2/S/C3 WireWorld ant:RL; do
        combsim cell $rule --game 1.1 -o cell.net 2>/dev/null
        comes_back $rule cell.net --game 1.1
    done
}

@test "a whole board comes back, with or without a pattern" {
    comes_back B3/S23 life --grid 5x7
    expect_contains "$(cat report)" '6 combinators per cell'
    comes_back B3/S23 life --grid 6x6 --soup 0.4
    comes_back B3/S23 life-small-tile --grid 9x8 --soup 0.4
    # Its last tiles have poles where the others have deciders.
    combsim convert life-one-decider --grid 9x8 --soup 0.4 -o export.txt
    combsim cell --from export.txt -o back.net
    expect_contains "$(combsim diff life back.net --boards --soup 0.4 --grid 19x21 --gens 20)" 'the same'
}

@test "without lamps the state is found, or asked for" {
    sed '/^ *lamp/d' "$ROOT/netlists/life.net" >dark.net
    comes_back B3/S23 dark.net
    sed 's/born:  B == 2/born: B == 1/; /^ *lamp/d' "$ROOT/netlists/life.net" >faulty.net
    combsim convert faulty.net -o faulty.txt 2>/dev/null
    expect_failure 2 'with --state' combsim cell --from faulty.txt -o back.net
    combsim cell --from faulty.txt --state A -o back.net
    expect_failure 1 refuted combsim verify back.net
}

@test "what is no automaton is told so" {
    for part in counter seven-segment cpu; do
        combsim convert $part -o part.txt
        expect_failure 2 'no automaton' combsim cell --from part.txt -o cell.net
        expect_failure 2 'no automaton' combsim cell --from part.txt --pitch 90x90 -o cell.net
    done
    [ ! -e cell.net ]
    combsim convert life -o life.txt 2>/dev/null
    expect_failure 2 'which is not like it' combsim cell --from life.txt --pitch 13x13
    expect_failure 2 'cell --from' combsim verify life.txt
    expect_failure 2 'either a RULE or --from' combsim cell B3/S23 --from life.txt
    expect_failure 2 '--pitch needs --from' combsim cell B3/S23 --pitch 7x7
    expect_failure 2 '--game is for' combsim cell --from life.txt --game 1.1
    cp life.txt kept.txt
    expect_failure 2 life.txt combsim cell --from life.txt -o life.txt
    cmp life.txt kept.txt
}

@test "verify finds the rule that a faulty cell comes nearest to" {
    sed '/^ *rule /d' "$ROOT/examples/stale-count.net" >stale.net
    expect_failure 1 'refuted: the cell does not play B/S2' combsim verify stale.net
}

@test "Lua lifts a blueprint and finds its rule" {
    combsim convert life -o life.txt 2>/dev/null
    cat >lift.lua <<'LUA'
local combsim = require "combsim"
local netlist, report = combsim.cell { from = "life.txt", pitch = { 14, 14 } }
assert(netlist == combsim.cell { text = io.open("life.txt"):read "a" })
assert(report:find "B3/S23")
local verdict, _, rule = combsim.open { text = netlist:gsub('rule "B3/S23"', ""), grid = { 4, 4 } }:verify()
print(verdict .. " " .. rule)
LUA
    expect_output 'proved B3/S23' combsim script lift.lua
}
