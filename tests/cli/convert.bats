# Converting keeps everything or is refused. tests/unit/test_convert.c has the machines' own keys.

load ../support/helpers

CASES=$ROOT/tests/data/between-games

# blueprint VERSION KEYS
blueprint() {
    local -A versions=([1.1]=281479278886912 [2.0]=562949958467584)
    echo "{\"blueprint\": {\"version\": ${versions[$1]}, $2}}" >in.json
}

# entity NAME X Y [KEYS]
entity() {
    echo "{\"name\": \"$1\", \"position\": {\"x\": $2, \"y\": $3}${4:+, $4}}"
}

# converted ARGUMENT...    prints the JSON on one line
converted() {
    combsim convert "$@" -o out.json && tr -d '\n' <out.json
}

@test "poles from before 1.1 are joined beside a power switch" {
    expect_contains "$(converted "$CASES/old-power-switch.json")" '"wires":[[3,5,2,5],[3,6,4,5],[1,5,2,5]]'
}

@test "copper that is too long gets relays" {
    converted "$CASES/long-copper.json" --game 1.1
    expect_output 5 grep -c neighbours out.json
    expect_output 3 grep -c '"neighbours":\[.,.\]' out.json
    blueprint 2.0 "\"entities\": [$(entity power-switch 1 1), $(entity small-electric-pole 15.5 0.5),
        $(entity small-electric-pole 4.5 0.5)], \"wires\": [[1, 6, 2, 5], [1, 5, 3, 5]]"
    expect_contains "$(converted in.json)" '"wires":[[1,5,3,5],[4,5,2,5],[1,6,4,5]]'
}

@test "floor tiles repeat with the grid, and move with the origin" {
    converted "$CASES/grid-tiles.json" --grid 2x1 --origin 10,0 >line
    expect_equal "$(grep -o 'concrete","position":{"x":[0-9]*' line | cut -d: -f3 | xargs)" "10 11 14 15"
    expect_contains "$(cat line)" '"snap-to-grid":{"x":8,"y":4}'
    expect_failure 2 "floor tiles" combsim convert "$CASES/grid-tiles.json" --grid 2x1 --pitch 4.5x4 -o out.json
}

@test "every train of a grid has its schedule and couplings" {
    converted "$CASES/grid-schedule.json" --grid 1x2 >line
    expect_output 2 grep -c '"entity_number":\(1\|10\),"name":"locomotive"' out.json
    expect_contains "$(cat line)" '{"locomotives":[10],"schedule":{"records":[{"station":"Ore"'
    expect_contains "$(cat line)" '{"stock":10,"back":11},{"stock":11,"front":10}]'
}

@test "schedules and couplings change their form" {
    local records='[{"station":"[item=NAME]","wait_conditions":[{"type":"item_count","condition":{"first_signal":{"type":"item","name":"NAME"}}}]}]'
    local east='"orientation": 0.25'
    blueprint 1.1 "\"entities\": [$(entity locomotive 11 1 "$east"), $(entity cargo-wagon 4 1 "$east"),
        $(entity cargo-wagon 4 3 "$east")],
        \"schedules\": [{\"locomotives\": [1], \"schedule\": ${records//NAME/empty-barrel}}]"
    converted in.json >line
    expect_contains "$(cat line)" "\"schedule\":{\"records\":${records//NAME/barrel}}"
    expect_contains "$(cat line)" '"stock_connections":[{"stock":1,"back":2},{"stock":2,"front":1}]'
    mv out.json new.json
    expect_contains "$(converted new.json --game 1.1)" "\"schedule\":${records//NAME/empty-barrel}}],\"icons\""
    sed 's/item_count/fuel_full/' new.json >fuel.json
    expect_failure 2 "(locomotive) cannot be built in Factorio 1.1, which lacks the wait condition 'fuel_full'" \
        combsim convert fuel.json --game 1.1 -o out.json
    sed 's/"records"/"interrupts":[{"name":"Refuel"}],&/' new.json >interrupt.json
    expect_failure 2 "lacks interrupts" combsim convert interrupt.json --game 1.1 -o out.json
}

@test "floor tiles and parameters that the game lacks are refused" {
    blueprint 2.0 '"tiles": [{"name": "foundation", "position": {"x": 0, "y": 0}}]'
    expect_failure 2 "'foundation'" combsim convert in.json --game 1.1 -o out.json
    blueprint 2.0 "\"entities\": [$(entity pipe 0.5 0.5)], \"parameters\": [{\"type\": \"number\", \"number\": \"5\"}]"
    expect_failure 2 "lacks parameters" combsim convert in.json --game 1.1 -o out.json
}

@test "a machine's signal does not merge with a combinator's" {
    blueprint 1.1 "\"entities\": [$(entity constant-combinator 0.5 0.5 '"control_behavior": {"filters":
        [{"index": 1, "count": 1, "signal": {"type": "item", "name": "fast-inserter"}}]}'),
        $(entity power-switch 2 1 '"connections": {"1": {"red": [{"entity_id": 1}]}}, "control_behavior":
        {"circuit_condition": {"first_signal": {"type": "item", "name": "filter-inserter"}}}')]"
    expect_contains "$(converted in.json)" '"first_signal":{"type":"virtual","name":"signal-ghost"}'
}

@test "machines are placed apart" {
    converted "$CASES/machines.net"
    sed -nE 's/.*(assembling-machine-2|storage-tank)","position":\{"x":([-0-9.]*),"y":([-0-9.]*).*/\2 \3/p' out.json >places
    expect_output 3 grep -c . places
    awk '{ for (i = 1; i < NR; i++) if ((x[i] - $1) ^ 2 < 9 && (y[i] - $2) ^ 2 < 9) exit 1; x[NR] = $1; y[NR] = $2 }' places
}

@test "check reports entities that overlap" {
    printf 'entity "assembling-machine-2" at 1.5, 1.5\nentity "storage-tank" at 4.5, 1.5\n' >apart.net
    combsim check apart.net --strict
    sed s/4.5/3.5/ apart.net >close.net
    expect_failure 1 "(storage-tank) at 3.5, 1.5 overlaps entity #1" combsim check close.net --strict
}

@test "an old name needs its game declared" {
    echo 'entity "logistic-chest-requester"' >bare.net
    expect_failure 2 "lacks the entity 'logistic-chest-requester'" combsim convert bare.net -o out.json
    { echo 'game 1.1' && cat bare.net; } >old.net
    expect_contains "$(converted old.net)" '"name":"requester-chest"'
}

@test "a colour lamp shows by day, and only where its colour stays the same" {
    printf 'wire a\nconstant signal-red = 1 out a\nlamp colors in a\n' >red.net
    expect_contains "$(converted red.net)" '"always_on":true'
    expect_contains "$(converted red.net --game 1.1)" '"name":"signal-everything"'
    sed s/red/grey/ red.net >grey.net
    expect_failure 2 "grey" combsim convert grey.net --game 1.1 -o out.json
}

@test "a netlist is refused rather than drop a board" {
    combsim convert life -o life.net
    combsim convert ant -o ant.net
    expect_failure 2 "cannot hold a board's cells" combsim convert life --pattern glider --grid 8x8 -o board.net
    expect_failure 2 "cannot hold a board's cells" combsim convert life --pattern glider -o board.net
    expect_failure 2 "cannot hold a grid" combsim convert life --grid 8x8 --edge wrap -o board.net
    expect_failure 2 "cannot hold a grid" combsim convert "$CASES/grid-tiles.json" --grid 2x1 -o board.net
    echo '/c game.player.surface.find_entities_filtered{name = "constant-combinator"}[2].get_control_behavior().enabled = false' >off.lua
    expect_failure 2 "cannot hold edits" combsim convert "$CASES/grid-tiles.json" --grid 2x1 --script off.lua -o board.net
    [ ! -e board.net ] || fail "a refused conversion left a file"
}

@test "a press that is to come is not dropped" {
    local form
    printf 'wire a\nA + 1 -> A in a out a\ngo: button B = 1 out a\n' >count.net
    combsim run count.net --ticks 0 --press go@9 --save waits.snap
    for form in net txt; do
        expect_failure 2 "cannot hold a press" combsim convert waits.snap -o out.$form
    done
}
