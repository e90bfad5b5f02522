# Exporting blueprints, as a user does it.

load ../support/helpers

count_of() {
    grep -c "\"name\":\"$1\",\"position\"" "$2" || true
}

write_switch_on() {
    echo '/c game.player.surface.find_entities_filtered{name = "constant-combinator"}[1].get_control_behavior().enabled = true' >on.lua
}

# The top left lamp of each cell, from `--print lamps` of a board with that pitch.
cells_of() {
    awk -v p="$1" 'NR % p == 1 { s = ""; for (i = 1; i <= length($0); i += p) s = s substr($0, i, 1); print s }'
}

@test "life is his block" {
    expect_contains "$(combsim convert life -o life.json 2>&1)" "2 x 2 cells"
    expect_output 144 count_of small-lamp life.json
    expect_output 16 count_of medium-electric-pole life.json
    expect_output 16 count_of arithmetic-combinator life.json
    expect_contains "$(cat life.json)" '"snap-to-grid":{"x":14,"y":14}'
    expect_contains "$(cat life.json)" '"player_description":"born"'
    combsim convert life.json --grid 3x3 -o stamped.json
    combsim convert life --grid 6x6 -o board.json
    expect_output 64 count_of medium-electric-pole stamped.json
    expect_output 64 count_of medium-electric-pole board.json
}

@test "a gun plays by its switch and by its script" {
    local game gun=(--pattern gosper-glider-gun --grid 36x36)
    write_switch_on
    echo '/c' >wait.lua
    for game in 1.1 2.0; do
        combsim convert life "${gun[@]}" --game $game -o gun.txt --setup-script setup.lua
        combsim run gun.txt --script wait.lua --script on.lua --settle 16 --ticks 64 --print lamps | cells_of 8 >got
        expect_output "$(cat got)" combsim run life "${gun[@]}" --gens 30 --print board
    done
    combsim run gun.txt --script setup.lua --script setup.lua --settle 16 --ticks 60 --print lamps | cells_of 8 >got
    expect_output "$(cat got)" combsim run life "${gun[@]}" --gens 30 --print board
}

@test "a switch turned on at once waits for the board to settle" {
    local glider=(--pattern glider --grid 8x8)
    write_switch_on
    combsim convert life "${glider[@]}" -o glider.txt
    combsim run glider.txt --script on.lua --ticks 19 --print lamps | cells_of 8 >got
    expect_output "$(cat got)" combsim run life "${glider[@]}" --gens 4 --print board
}

@test "a snapshot brings its board" {
    local glider=(--pattern glider --grid 8x8)
    write_switch_on
    combsim run life "${glider[@]}" --gens 3 --save glider.snap
    combsim convert glider.snap -o glider.txt
    combsim run glider.txt --script on.lua --ticks 19 --print lamps | cells_of 8 >got
    expect_output "$(cat got)" combsim run life "${glider[@]}" --gens 7 --print board
}

@test "the script serves other cells and games" {
    local row cell game period pitch soup=(--soup 0.4 --grid 7x6)
    for row in life:1.1:2 life-one-tick:2.0:1 life-chest:2.1:2; do
        IFS=: read -r cell game period <<<"$row"
        combsim convert "$cell" "${soup[@]}" --game "$game" -o board.txt --setup-script setup.lua
        pitch=$(sed -n 's/^local pitch, block = {x = \([0-9]*\).*/\1/p' setup.lua)
        combsim run board.txt --script setup.lua --script setup.lua --ticks $((3 * period + 1)) --print lamps |
            cells_of "$pitch" >got
        expect_output "$(cat got)" combsim run "$cell" "${soup[@]}" --gens 3 --print board
    done
}

@test "a rule is exported as the cell that the game can build" {
    local pitch soup=(--rule B36/S23 --soup 0.4 --grid 7x6)
    combsim convert "${soup[@]}" --game 1.1 -o board.txt --setup-script setup.lua
    expect_contains "$(combsim check board.txt)" "Factorio 1.1"
    pitch=$(sed -n 's/^local pitch, block = {x = \([0-9]*\).*/\1/p' setup.lua)
    combsim run board.txt --script setup.lua --script setup.lua --settle 16 --ticks 7 --print lamps | cells_of "$pitch" >got
    expect_output "$(cat got)" combsim run "${soup[@]}" --gens 3 --print board
}

@test "the script loads a board without a switch" {
    combsim convert life --grid 4x3 -o board.json --setup-script setup.lua
    expect_output 0 count_of constant-combinator board.json
    sed -i '0,/"\.\.\.\."/s//"OOO."/' setup.lua
    combsim run board.json --script setup.lua --script setup.lua --ticks 2 --print lamps | cells_of 7 >got
    expect_equal "$(cat got)" $'.O..\n.O..\n....'
}

@test "his board keeps the edits of his script" {
    need_shared
    combsim convert "$SHARED/seed/life-blueprint.txt" --grid 18x18 --pitch 14x14 --origin -338,-101 \
        --script "$SHARED/seed/setup-program.lua" -o held.json
    expect_output 1444 count_of medium-electric-pole held.json
    combsim run held.json --ticks 5 --print lamps | cells_of 7 >got
    expect_equal "$(cat got)" "$(grep -v '^!' "$SHARED/seed/generation-0.cells")"
}

@test "the result is the same on every run" {
    combsim convert cpu -o first.txt
    combsim convert cpu -o second.txt
    cmp first.txt second.txt
    expect_contains "$(head -c 3 first.txt)" 0eN
}

@test "a missing copy flag still copies" {
    cat >in.json <<'END'
{"blueprint": {"version": 562949953421312, "wires": [[1, 1, 2, 1]], "entities": [
 {"entity_number": 1, "name": "constant-combinator", "position": {"x": 0.5, "y": 0.5}, "control_behavior":
  {"sections": {"sections": [{"index": 1, "filters": [{"index": 1, "type": "virtual", "name": "signal-A", "count": 5}]}]}}},
 {"entity_number": 2, "name": "decider-combinator", "position": {"x": 1.5, "y": 1}, "control_behavior":
  {"decider_conditions": {"conditions": [{"first_signal": {"type": "virtual", "name": "signal-A"}, "comparator": ">"}],
   "outputs": [{"signal": {"type": "virtual", "name": "signal-A"}}]}}}]}}
END
    for game in 1.1 2.0; do
        combsim convert in.json --game $game -o out.txt
        expect_contains "$(combsim run out.txt --ticks 1 --print json | grep '"id": 2')" '"out": {"signal-A": 5}'
    done
}

@test "else outputs are never dropped" {
    printf 'wire a, b\nconstant A = 1 out a\npick: A > 5 -> X = 1 else Y = 7 in a out b\nlamp Y == 7 in b\n' >else.net
    combsim convert else.net -o else.json
    expect_output 2 count_of decider-combinator else.json
    expect_contains "$(combsim run else.json --ticks 1 --print json | grep '"id": 3')" '"red": {"signal-Y": 7}'
    expect_failure 2 "'pick') cannot be built in Factorio 1.1" combsim convert else.net --game 1.1 -o old.json
    [ ! -e old.json ] || fail "a refused export left a file"
}

@test "settings from lua are spelt as the game does" {
    printf 'game 1.1\nwire a\nsource: constant A = 1 out a\ntest: A > 0 -> B in a\n' >old.net
    cat >edit.lua <<'END'
local A = {type = "virtual", name = "signal-A"}
combsim.find_unit("source").get_control_behavior().set_signal(1, {signal = A, count = 0xFFFFFFFF})
combsim.find_unit("test").get_control_behavior().parameters = {first_signal = A, comparator = ">=", constant = 3, output_signal = A}
END
    combsim convert old.net --script edit.lua -o new.json
    expect_contains "$(cat new.json)" '"comparator":"≥"'
    expect_contains "$(cat new.json)" '"sections":[{"index":1,"filters":[{"index":1,'
    expect_contains "$(cat new.json)" '"count":-1}'
}

@test "units pinned far apart get a relay" {
    printf 'wire a\nA + 1 -> A out a at 0.5, 0\nA + 1 -> B in a at 12.5, 0\n' >far.net
    combsim convert far.net -o far.json
    expect_contains "$(cat far.json)" '"position":{"x":12.5,"y":0}'
    expect_contains "$(combsim run far.json --ticks 2 --print json | grep medium-electric-pole)" '"red": {"signal-A": 1}'
    combsim check far.json >report
    ! grep -q "too long" report || fail "$(cat report)"
}

@test "renames never merge two signals" {
    printf 'game 1.1\nwire a\nconstant filter-inserter = 1, fast-inserter = 2, empty-barrel = 4 out a\neach + 0 -> each in a\n' >old.net
    expect_contains "$(combsim convert old.net -o new.json 2>&1)" "'filter-inserter', so 'signal-ghost' stands in"
    expect_contains "$(combsim run new.json --ticks 0 --print json)" '{"fast-inserter": 2, "barrel": 4, "signal-ghost": 1}'
}

@test "a changed signal order is refused" {
    printf 'game 1.1\nwire a\nconstant signal-yellow = 1, signal-cyan = 1 out a\nfirst: anything > 0 -> anything in a\n' >old.net
    expect_failure 2 "'first') picks the first of its signals" combsim convert old.net -o new.txt
    combsim convert old.net --game 1.1 -o same.txt
}

@test "color conflicts are named by export and check" {
    printf 'wire a, b, c\nab: A + 0 -> A in a, b\nbc: A + 0 -> A in b, c\nca: A + 0 -> A in c, a\n' >odd.net
    for part in "'ab') reads a and b" "'bc') reads b and c" "'ca') reads c and a" "To fix it without delay"; do
        expect_failure 2 "$part" combsim convert odd.net -o odd.txt
        expect_contains "$(combsim check odd.net)" "$part"
    done
    expect_contains "$(combsim check odd.net --json)" color-conflict
}

@test "what cannot be built is refused" {
    expect_failure 2 "wrapped board" combsim convert life --grid 8x8 --edge wrap -o out.txt
    expect_failure 2 "open board" combsim convert life --edge open -o out.txt
    expect_failure 2 "1.1, 2.0 or 2.1" combsim convert life --game 0.12 -o out.txt
    expect_failure 2 "limit" combsim convert life --grid 1000x1000 -o out.txt
    expect_failure 2 "for blueprints" combsim convert life --game 2.0 -o out.net
    expect_failure 2 "declares a cell" combsim convert clock -o out.txt --setup-script out.lua
    printf 'wire a\none: A + 1 -> A in a at 0.5, 0\ntwo: A + 1 -> A in a at 0.5, 1\n' >overlap.net
    expect_failure 2 "'two') at 0.5, 1 overlaps entity #1" combsim convert overlap.net -o out.txt
    printf 'wire a\nlamp in a at 0.5, 0.5 block 30 x 30\n' >solid.net
    expect_failure 2 "cannot be powered" combsim convert solid.net -o out.txt
}

@test "broken extra is left out" {
    printf "wire a\nlamp in a extra '{oops'\n" >extra.net
    expect_contains "$(combsim convert extra.net -o extra.json 2>&1)" "left out"
    combsim check extra.json >/dev/null
}

@test "the floor plan is to scale" {
    combsim draw life --layout -o plan.svg
    expect_output 184 grep -c 'class="node unit' plan.svg
    expect_contains "$(cat plan.svg)" "184 entities on 22 x 22 tiles"
    expect_contains "$(combsim draw life --layout -o -)" 'pos="-196.0,504.0" width=0.70 height=1.48'
}

@test "two unplaced displays are two readable digits" {
    printf 'include "parts/seven-segment.net"\nwire a, b\nconstant N = 4 out a\nconstant N = 7 out b\n' >two.net
    printf 'left: seven-segment() in a\nright: seven-segment() in b\n' >>two.net
    combsim convert two.net -o two.json
    expect_output ' ..      OO 
O  O    .  O
O  O    .  O
 OO      .. 
.  O    .  O
.  O    .  O
 ..      .. ' combsim run two.json --ticks 6 --print lamps
    expect_output 0 jq '[.blueprint.entities[] | select(.name != "small-lamp") | .position |
        select(.y > 0 and .y < 7 and (.x > 0 and .x < 4 or .x > 8 and .x < 12))] | length' two.json
}

# shellcheck disable=SC2016
@test "instances of a module are laid out alike, and apart" {
    printf 'include "parts/counter.net"\ninclude "parts/clock.net"\nmodule meter() out total\nwire p\nclock(5) out p\n' >m.net
    printf 'counter() in p out total\nend\nfor i in 1 .. 5\nwire t{i}\nm{i}: meter() out t{i}\nend\n' >>m.net
    combsim convert m.net -o m.json
    jq -c '[.blueprint.entities[] | select(.player_description)] | group_by(.player_description[:2]) |
        map(map(.position))' m.json >places
    expect_output 1 jq 'map(.[0] as $o | map([.x - $o.x, .y - $o.y])) | unique | length' places
    expect_output 5 jq 'map([(map(.x) | min, max), (map(.y) | min, max)]) as $boxes | [$boxes[] as $a | $boxes[] |
        select(.[0] <= $a[1] and $a[0] <= .[1] and .[2] <= $a[3] and $a[2] <= .[3])] | length' places
}

# shellcheck disable=SC2016
@test "ports end at labelled poles on the left, and wires keep their names" {
    cat >bench.lua <<'LUA'
local sim = require("combsim").open "counter"
sim:wire("input"):drive { C = 3 }
sim:export "counter.json"
LUA
    combsim script bench.lua
    expect_output '["input","total"]' jq -c '.blueprint.entities | (map(.position.x) | min) as $left |
        map(select(.position.x == $left) | .text)' counter.json
    expect_output 0 jq '[.blueprint.entities[] | select(.name == "constant-combinator")] | length' counter.json
    for game in 1.1 2.0; do
        combsim convert counter --game $game -o counter.txt
        combsim convert counter.txt -o $game.net
        expect_equal "$(grep -c '^  pole  *in \(input\|total\) ' $game.net)" "$(grep -c '^  pole  *in' $game.net)"
        expect_output 'no difference on 3 wires in 9 ticks' combsim diff counter counter.txt --ticks 9
    done
    expect_contains "$(cat 2.0.net)" 'count.sum'
    expect_contains "$(cat 1.1.net)" 'from the top: input, total'
}
