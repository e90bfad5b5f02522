# search and cost.
load ../support/helpers

# size_of FILE: "combinators/ticks game"
size_of() {
    combsim cost "$1" --seconds 0 | awk 'NR == 2 { print $3 "/" $4, $8 }'
}

# expect_found SIZE RULE OPTION...
expect_found() {
    local size=$1
    shift
    expect_contains "$(combsim search "$@" -o found.net)" "exhausted, so none smaller exists"
    expect_equal "$(size_of found.net)" "$size"
    expect_contains "$(combsim check found.net)" "no warnings"
}

@test "the known sizes are reached or beaten" {
    expect_found "4/2 0.12" B3/S23 --game 0.12
    expect_found "5/1 0.12" B3/S23 --game 1.1 --period 1
    expect_found "3/2 0.12" B3/S23 --game 0.12 --edge wrap
    expect_found "3/2 2.0" B3/S23 --game 2.0 --edge wrap --period 2
    expect_found "6/2 0.12" B36/S23 --game 0.12
    expect_found "5/2 0.12" B2/S --game 1.1
}

@test "found cells agree with Golly" {
    need_command bgolly
    local row rule game period
    for row in B3/S23:1.1:1 B3/S23:0.12:2 B36/S23:0.12:2 B3678/S34678:1.1:2 B2/S:1.1:4 B3c/S2ce:1.1:2; do
        IFS=: read -r rule game period <<<"$row"
        combsim search "$rule" --game "$game" --period "$period" -o found.net
        combsim run found.net --grid 24x20 --soup 0.4 --gens 0 --print rle >soup.rle
        bgolly -q -q -m 3 -o golly.rle soup.rle >/dev/null
        combsim run found.net --pattern soup.rle --gens 3 --print rle >got.rle
        bgolly -q -q -m 0 -o same.rle got.rle >/dev/null
        expect_equal "$(grep -v '^#' same.rle)" "$(grep -v '^#' golly.rle)"
    done
}

@test "a cell that leans on the far side of an edge is proved only without one" {
    expect_contains "$(combsim search B3/S23 --game 1.1 --edge open -o found.net)" "but not with dead edges"
    expect_failure 1 "it is right on every torus and on the plane" combsim verify found.net
    expect_contains "$(combsim verify found.net --edge wrap)" "not covered: dead edges"
    expect_failure 1 "torus" combsim verify found.net --edge wrap --rule B36/S23
    expect_contains "$(combsim cost found.net --json)" '"edges": ["wrap", "open"]'
    expect_contains "$(combsim diff found.net life --boards --soup 0.4 --grid 12x12 --edge wrap --gens 20)" "the same"
    expect_failure 1 "first differ at generation 1" combsim diff found.net life --boards --soup 0.4 --grid 12x12
}

@test "the threads change nothing" {
    combsim search B35/S236 --game 1.1 --threads 1 -o one.net
    combsim search B35/S236 --game 1.1 --threads 3 -o three.net
    cmp one.net three.net
}

@test "a given cell is trimmed" {
    # Two tellers do the work of one, a decider is split in two, and one is idle.
    cat >mine.net <<'NET'
cell mine
  game 1.1
  rule "B1/S/C3V"
  period 3
  wire state, count, next, spare
  A == 1 -> B = 1  in state  out count@n
  A == 1 -> B = 1  in state  out count@e
  A == 1 -> B = 1  in state  out count@s, count@w
  A * 5 -> B       in state  out count
  B / 5 -> A       in count  out next
  B == 1 -> A = 1  in count  out next
  B == 5 -> A = 1  in count  out next
  B > 5 -> A = 1   in count  out next
  B > 99 -> A = 1  in count  out spare
  A % 3 -> A       in next, spare  out state
  lamp A > 0       in state
  state stage = A on state states 3
end
NET
    cp mine.net before.net
    expect_contains "$(combsim search --from mine.net --seconds 300 -o found.net)" "the given cell, as far as 7 combinators"
    expect_contains "$(combsim verify found.net)" "proved"
    expect_failure 2 "will not overwrite" combsim search --from mine.net -o mine.net
    cmp mine.net before.net
    expect_contains "$(combsim search B2/S --from life -o found.net)" "it does not play the rule"
}

@test "what cannot be met is said, and writes nothing" {
    expect_failure 1 "none found: WireWorld for Factorio 1.1 in 1 tick" combsim search WireWorld --game 1.1 --period 1 -o x.net
    expect_failure 1 "exhausted, so none exists" combsim search B2-a/S12 --game 0.12 -o x.net
    expect_failure 2 "period" combsim search B3/S23 --period 0 -o x.net
    expect_failure 2 "0.12" combsim search B3/S23 --game 0.17 -o x.net
    expect_failure 2 "give a rule" combsim search -o x.net
    expect_failure 2 "--from" combsim search mine.net -o x.net
    expect_failure 2 "declares a cell" combsim search --from counter -o x.net
    expect_failure 2 "missing" combsim search B3/S23 -o missing/x.net
    [ ! -e x.net ]
}

@test "every family has a cell for 0.12" {
    local rule
    for rule in B2/S345/C4 WireWorld ant:RL W110; do
        combsim cell "$rule" --game 0.12 -o old.net
        expect_contains "$(combsim cost old.net --json)" '"game": "0.12", "edges": ["dead", "wrap", "open"]'
    done
    combsim cell B36/S23 --game 0.12 -o old.net
    combsim convert old.net --pattern glider --grid 5x5 --game 1.1 -o board.txt --setup-script setup.lua
    combsim cell R3,C3,M1,S8..14,B9..12,NM --game 0.12 -o old.net
    combsim cell R3,C3,M1,S8..14,B9..12,NM -o new.net
    expect_contains "$(combsim diff old.net new.net --boards --soup 0.3 --grid 14x14 --gens 4)" "the same"
    expect_failure 2 "try --game 1.1" combsim cell B2-a/S12 --game 0.12
}

@test "cost counts a cell" {
    expect_output '[{"name": "life", "rule": "B3/S23", "combinators": 6, "period": 2, "cells": 1, "wires": 2, "signals": 2, "game_tiles": 49, "game": "0.12", "edges": ["dead", "wrap", "open"]}]' \
        combsim cost life --json
    expect_contains "$(combsim cost life-one-decider --json --seconds 0)" '"combinators": 1, "period": 1, "cells": 64, "wires": 0.125'
    grep -v '^  rule' "$ROOT/examples/life-five.net" >nameless.net
    expect_contains "$(combsim cost nameless.net --json)" '"rule": "B3/S23"'
    expect_contains "$(combsim search --from nameless.net -o found.net)" "B3/S23 for Factorio 0.12 in 4"
    expect_contains "$(combsim cost counter --json)" '"period": null'
    expect_contains "$(combsim cost "$ROOT/examples/stale-count.net")" "none"
    expect_failure 2 "nowhere" combsim cost life nowhere.net
}

@test "Lua reaches cost and search" {
    cat >lab.lua <<'LUA'
local combsim = require "combsim"
local netlist, report, exhausted = combsim.search("B3/S23", { game = "0.12", edge = "wrap" })
local sim = combsim.open { text = netlist }
local cost = combsim.cost(sim)
print(cost.combinators, cost.game, table.concat(cost.edges, ","), exhausted, report:match "^%a+")
print((sim:verify()), (sim:verify { edge = "open" }), (combsim.search("WireWorld", { game = "0.12", period = 1 })))
print(combsim.cost("life", { seconds = 0 }).edges, combsim.cell("B2/S", { game = "0.12" }):match "game 0.12\n")
LUA
    expect_output $'3\t0.12\twrap,open\ttrue\tfound\nrefuted\tproved\tnil\nnil\tgame 0.12' combsim script lab.lua
}
