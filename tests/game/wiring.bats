# What a blueprint's wires carry: long wires, chests that are not read, and radars.

load ../support/helpers

V_0_16=68722819072 V_1_1=281479278886912 V_2_0=562949958467584 V_2_1=562954249175040

# blueprint VERSION WIRES ENTITY...    writes it.json; entities are numbered in order
blueprint() {
    local version=$1 wires=$2 IFS=,
    shift 2
    echo "{\"blueprint\": {\"version\": $version, \"wires\": $wires, \"entities\": [$*]}}" >it.json
}

# entity NAME X [CONTROL_BEHAVIOR]
entity() {
    echo "{\"name\": \"$1\", \"position\": {\"x\": $2, \"y\": 0.5}${3:+, \"control_behavior\": $3}}"
}

five_coal() {
    entity constant-combinator "$1" '{"filters": [{"signal": {"type": "item", "name": "coal"}, "count": 5}]}'
}

# coal_at ID CIRCUIT OPTION...    as "RED GREEN"
coal_at() {
    combsim run "${@:2}" --ticks 3 --print json 2>/dev/null |
        jq -r --argjson id "$1" '.entities[] | select(.id == $id) | "\(.red.coal // 0) \(.green.coal // 0)"'
}

# expect_everywhere WANT ID OPTION...    for it.json on each engine, and as a netlist and a snapshot
expect_everywhere() {
    local engine
    for engine in reference event lattice hashlife; do
        expect_output "$1" coal_at "$2" it.json --engine "$engine" "${@:3}"
    done
    combsim convert it.json -o it.net
    expect_output "$1" coal_at "$2" it.net "${@:3}"
    combsim run it.json "${@:3}" --ticks 2 --save it.snapshot
    expect_output "$1" coal_at "$2" it.snapshot
}

# lamp_at X
lamp_at() {
    blueprint $V_2_0 '[[1, 1, 2, 1]]' "$(five_coal 0.5)" "$(entity small-lamp "$1")"
}

@test "a wire conducts up to its reach, and no further" {
    lamp_at 10.5
    expect_everywhere "5 0" 2
    lamp_at 11.5
    expect_everywhere "0 0" 2
    expect_contains "$(combsim run it.json --ticks 1 2>&1)" "does not conduct"
    expect_failure 1 "too long" combsim check it.net --strict
}

@test "reach is measured from a machine's own box" {
    blueprint $V_2_0 '[[1, 1, 2, 1], [1, 2, 3, 2]]' "$(five_coal 0.5)" "$(entity rocket-silo 14.5)" \
        "$(entity rocket-silo -14.5)"
    expect_output "5 0" coal_at 2 it.json
    expect_output "0 0" coal_at 3 it.json
}

@test "an option keeps long wires" {
    lamp_at 40.5
    expect_output "5 0" coal_at 2 it.json --long-wires keep
    expect_output "0 0" coal_at 2 it.json --long-wires drop
    combsim convert it.json --long-wires keep -o kept.net
    expect_output "5 0" coal_at 2 kept.net
    combsim convert it.json -o dropped.net
    expect_output "5 0" coal_at 2 dropped.net --long-wires keep
    combsim run it.json --ticks 1 --save it.snapshot
    expect_failure 2 "--long-wires" combsim run it.snapshot --long-wires keep
    expect_failure 2 "not 'yes'" combsim run it.json --long-wires yes
}

@test "export relays a long wire, also by way of a netlist and on a grid" {
    local file
    lamp_at 40.5
    combsim convert it.json -o it.net
    for file in it.json it.net; do
        combsim convert "$file" -o out.json
        expect_output "5 0" coal_at 2 out.json
        combsim check out.json --strict
    done
    combsim convert it.json --grid 1x2 --pitch 50x5 -o out.json
    expect_output "5 0" coal_at 4 out.json
    expect_output "0 0" coal_at 4 it.json --grid 1x2 --pitch 50x5
}

@test "a netlist's wires conduct at any length" {
    printf '%s\n' "wire w red" "constant coal = 5 out w id 1 at 0.5, 0.5" "lamp in w id 2 at 40.5, 0.5" \
        "link 1:1 2:1" >far.net
    expect_output "5 0" coal_at 2 far.net
}

@test "a script lays a long wire only without the check of reach" {
    local check
    blueprint $V_2_0 '[]' "$(five_coal 0.5)" "$(entity small-lamp 40.5)"
    for check in true false; do
        echo "local unit = game.get_entity_by_unit_number
            unit(1).get_wire_connector(1).connect_to(unit(2).get_wire_connector(1), $check)" >"$check.lua"
    done
    expect_output "0 0" coal_at 2 it.json --script true.lua
    expect_everywhere "5 0" 2 --script false.lua
}

@test "a chest emits only what its settings say, and still conducts" {
    local version name behavior want
    echo 'game.get_entity_by_unit_number(1).insert{name = "coal", count = 7}' >fill.lua
    while IFS='|' read -r version name behavior want; do
        blueprint "$version" '[[1, 1, 2, 1], [1, 2, 2, 2], [3, 1, 1, 1]]' "$(entity "$name" 0.5 "$behavior")" \
            "$(entity medium-electric-pole 2.5)" "$(five_coal -1.5)"
        expect_everywhere "$want" 2 --script fill.lua
        expect_output "$want" coal_at 1 it.json --script fill.lua
        combsim convert it.net -o out.json
        expect_output "$want" coal_at 2 out.json --script fill.lua
        # A chest that sets its requests is a machine, which a netlist supplies.
        sed 's/chest nothing/chest coal = 7/' it.net | combsim convert - -o full.json
        grep -q machine it.net || expect_output "$want" coal_at 2 full.json
    done <<EOF
$V_2_0|steel-chest|{}|12 7
$V_2_0|steel-chest|{"read_contents": false}|5 0
$V_2_0|steel-chest|{"circuit_mode_of_operation": 1}|12 7
$V_2_0|requester-chest|{"circuit_mode_of_operation": 0}|12 7
$V_2_0|requester-chest|{"circuit_mode_of_operation": 1}|5 0
$V_2_0|infinity-chest|{"circuit_mode_of_operation": 2}|5 0
$V_1_1|logistic-chest-buffer|{"circuit_mode_of_operation": 1}|5 0
$V_0_16|logistic-chest-requester|{"circuit_mode_of_operation": 1}|5 0
$V_2_1|requester-chest|{"set_requests": true}|12 7
$V_2_1|requester-chest|{"set_requests": true, "read_contents": false}|5 0
$V_2_1|iron-chest|{"output_networks": {"red": false}}|5 7
$V_2_1|iron-chest|{"output_networks": {"red": true, "green": false}}|12 0
EOF
}

@test "a wire that a script lays on a chest obeys its settings" {
    blueprint $V_2_1 '[]' "$(entity iron-chest 0.5 '{"output_networks": {"red": false}}')" "$(entity small-lamp 2.5)"
    echo 'local unit = game.get_entity_by_unit_number
        unit(1).insert{name = "coal", count = 7}
        for color = 1, 2 do unit(1).get_wire_connector(color).connect_to(unit(2).get_wire_connector(color)) end' >lay.lua
    expect_everywhere "0 7" 2 --script lay.lua
}

@test "the settings of chests and lamps that are not simulated are reported" {
    blueprint $V_2_1 '[[1, 1, 2, 1]]' "$(entity iron-chest 0.5 '{"read_empty_slots": true}')" "$(entity small-lamp 2.5)"
    expect_contains "$(combsim run it.json --set 1:E=4)" 'E = 4'
    blueprint $V_2_0 '[]' "$(entity small-lamp 2.5 '{"connect_to_logistic_network": true}')"
    expect_failure 1 "logistic condition" combsim check it.json --strict
}

@test "a netlist's chest obeys the settings in its extra keys" {
    printf '%s\n' "game 2.0.77" "wire red1 red" "pole in red1 id 2" \
        "chest coal = 7 out red1 id 1 extra '{\"control_behavior\":{\"read_contents\":false}}'" >stored.net
    expect_output "0 0" coal_at 2 stored.net
}

# channel NAME [MORE_KEYS]
channel() {
    echo "{\"mode\": 2, \"universe_channel\": {\"type\": \"virtual\", \"name\": \"$1\"${2:-}}}"
}

@test "radars join those on their own channel" {
    local first second want
    while IFS='|' read -r first second want; do
        blueprint $V_2_1 '[[1, 1, 2, 1], [3, 1, 4, 1]]' "$(five_coal 0.5)" "$(entity radar 2.5 "$first")" \
            "$(entity radar 42.5 "$second")" "$(entity small-lamp 44.5)"
        expect_everywhere "$want" 4
        combsim convert it.net -o out.json
        expect_output "$want" coal_at 4 out.json
        expect_output 4 jq '.blueprint.entities | length' out.json
    done <<EOF
{}|{"mode": 1}|5 0
$(channel signal-1)|$(channel signal-1 ', "quality": "normal"')|5 0
$(channel signal-1)|$(channel signal-2)|0 0
$(channel signal-1)|$(channel signal-1 ', "quality": "rare"')|0 0
$(channel signal-1)|{"universe_channel": {"type": "virtual", "name": "signal-1"}}|0 0
{"mode": 2}|{"mode": 2}|0 0
$(channel parameter-0)|$(channel parameter-0)|0 0
EOF
}

@test "copies of a radar are joined only if it has a channel" {
    blueprint $V_2_1 '[[1, 1, 2, 1]]' "$(five_coal 0.5)" "$(entity radar 2.5 "$(channel signal-1)")"
    expect_output "15 0" coal_at 2 it.json --grid 3x1 --pitch 20x20
    blueprint $V_2_1 '[[1, 1, 2, 1]]' "$(five_coal 0.5)" "$(entity radar 2.5 '{"mode": 2}')"
    expect_output "5 0" coal_at 2 it.json --grid 3x1 --pitch 20x20
}

@test "a wire that a script lays on a radar reaches the others" {
    blueprint $V_2_0 '[[1, 1, 2, 1]]' "$(five_coal 0.5)" "$(entity radar 2.5)" "$(entity radar 42.5)" \
        "$(entity small-lamp 44.5)"
    echo 'local unit = game.get_entity_by_unit_number
        unit(3).get_wire_connector(1).connect_to(unit(4).get_wire_connector(1))' >lay.lua
    expect_everywhere "5 0" 4 --script lay.lua
}

@test "export refuses a netlist whose radars the game would join" {
    printf '%s\n' "wire a red, b red" 'entity "radar" in a' 'far: entity "radar" in b' >apart.net
    expect_failure 2 "'far') is on another wire" combsim convert apart.net -o out.json
    sed 's/in b/in a/' apart.net | combsim convert - -o out.json
}
