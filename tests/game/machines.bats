# Machines by the game's rules, and the stimulus that drives them.

load ../support/helpers

V_1_1=281479278886912 V_2_0=562949958467584 V_2_1=562954249175040
A_ABOVE='{"first_signal": {"type": "virtual", "name": "signal-A"}, "comparator": ">", "constant": 5}'
HIGH="\"circuit_condition\": $A_ABOVE"

# machine VERSION NAME CONTROL_BEHAVIOR    writes it.json: entity 1, on both wires of an empty constant, entity 2
machine() {
    echo "{\"blueprint\": {\"version\": $1, \"wires\": [[1, 1, 2, 1], [1, 2, 3, 2]], \"entities\": [
        {\"name\": \"$2\", \"control_behavior\": {$3}}, {\"name\": \"constant-combinator\"}, {\"name\": \"substation\"}]}}" >it.json
}

# shown FILTER CIRCUIT OPTION...    of entity 1 at tick 2
shown() {
    combsim run "${@:2}" --ticks 2 --print json | jq -c ".entities[0] | $1"
}

latch() {
    cat >latch.net <<'EOF'
param low = 20, high = 90
wire charge, on
switch: machine "power-switch" if S > 0 in on
acc: machine "accumulator" in charge
A < (low) or S > 0 and A < (high) -> S = 1 in charge, on out on
EOF
}

@test "machines obey by their game's rules" {
    local version name behavior values filter want value
    while IFS='|' read -r version name behavior values filter want; do
        local sets=()
        for value in $values; do sets+=(--set "$value"); done
        machine "$version" "$name" "$behavior"
        combsim convert it.json -o it.net
        expect_equal "$name $behavior: $(shown "$filter" it.json "${sets[@]}")" "$name $behavior: $want"
        expect_output "$want" shown "$filter" it.net "${sets[@]}"
    done <<EOF
$V_1_1|inserter||2:A=9|.enabled|false
$V_2_0|inserter||2:A=9|.enabled|true
$V_1_1|inserter|$HIGH|2:A=9|.enabled|true
$V_1_1|inserter|$HIGH, "circuit_mode_of_operation": 3|2:A=1|.enabled|true
$V_2_0|inserter|$HIGH|2:A=1|.enabled|true
$V_2_0|inserter|$HIGH, "circuit_enabled": true|2:A=5|.enabled|false
$V_2_0|inserter|"circuit_enabled": true|2:A=-1|.enabled|false
$V_2_1|inserter|$HIGH, "circuit_enabled": true, "input_networks": {"red": false}|2:A=9|.enabled|false
$V_1_1|transport-belt|$HIGH|2:A=1|.enabled|false
$V_1_1|train-stop|$HIGH|2:A=1|.enabled|true
$V_1_1|pump||2:A=1|.enabled|false
$V_2_0|rail-signal|$HIGH, "circuit_close_signal": true|2:A=9|.closed|true
$V_2_0|stone-wall|$HIGH|2:A=1|.open|false
$V_2_0|storage-tank||1:water=7|[.enabled, .out, .green]|[null,{"water":7},{"water":7}]
$V_2_1|storage-tank|"output_networks": {"green": false}|1:water=7|[.red, .green]|[{"water":7},{}]
$V_1_1|filter-inserter|"circuit_mode_of_operation": 1|2:coal=1 2:wood=3 2:stone=-1 2:water=1 2:A=1|.filters|["wood","coal"]
$V_1_1|stack-filter-inserter|"circuit_mode_of_operation": 1|2:coal=1 2:wood=3|.filters|["wood"]
$V_2_0|pump|"set_filter": true|2:coal=1 2:steam=1 2:water=1|.filters|["water"]
$V_1_1|inserter|"circuit_mode_of_operation": 4|2:S=3|[.enabled, .stack_size]|[true,3]
$V_2_0|inserter|"circuit_set_stack_size": true|2:S=-3|.stack_size|1
$V_2_0|requester-chest|"circuit_mode_of_operation": 1|2:coal=40 2:wood=-1 2:A=1|.requests|{"coal":40}
$V_2_0|train-stop|"set_trains_limit": true, "set_priority": true|2:L=-2 2:P=300|[.limit, .priority]|[0,255]
$V_2_0|programmable-speaker|$HIGH, "circuit_parameters": {"signal_value_is_pitch": true}|2:A=12|[.enabled, .note]|[true,12]
$V_2_0|assembling-machine-2|"set_recipe": true|2:water=1 2:pipe=1 2:recipe/boiler=1|.recipe|"recipe/boiler"
$V_2_0|assembling-machine-2|"set_recipe": true, "read_contents": true|1:wood=2 2:coal=1|.recipe|"coal"
$V_2_1|assembling-machine-2|"set_recipe": true, "read_contents": true|1:wood=2 2:coal=1|.recipe|"wood"
$V_2_0|gun-turret|"set_priority_list": true|2:entity/a=1 2:entity/b=5 2:entity/c=-9|.targets|["entity/b","entity/a"]
$V_2_1|splitter|"set_input_side": true, "set_output_side": true|2:I=-1|[.input_side, .output_side]|["left","none"]
$V_2_1|lab|"set_research": true, "conditions": [{"name": "a"}, {"name": "b", "condition": $A_ABOVE}]|2:A=6|.research|"b"
$V_2_0|transport-belt|"circuit_read_hand_contents": true|1:coal=1@1|.red|{"coal":1}
$V_2_0|transport-belt|"circuit_read_hand_contents": true, "circuit_contents_read_mode": 1|1:coal=1@1|.red|{"coal":1}
$V_2_0|inserter|"circuit_enabled": true, "circuit_condition": {"first_signal": {"name": "coal"}, "comparator": "=", "constant": 2}, "circuit_read_hand_contents": true, "circuit_hand_read_mode": 1|1:coal=1|.enabled|true
EOF
}

@test "every entity that takes a wire is simulated" {
    need_shared
    tail -n +2 "$SHARED/reference/entities.tsv" | cut -f1 | jq -Rn '[inputs] | {blueprint: {
        entities: map({name: .}), wires: [range(1; length) | [., 1, . + 1, 1]]}}' >all.json
    expect_equal "$(combsim check all.json --json | jq -c '[.entities > 100, .not_simulated]')" '[true,{}]'
}

@test "players' blueprints pass their benches, and only mods' entities are not simulated" {
    need_shared
    local file said
    said=$(combsim test "$ROOT/tests/lua/everyday.lua" 2>&1) || fail "$said"
    for file in "$SHARED"/corpus/everyday/*.txt; do
        expect_equal "$(combsim check "$file" --json | jq -c '.not_simulated | del(.["cybersyn-combinator"])')" '{}'
    done
}

@test "a latch shows hysteresis from --set alone, and --param moves its thresholds" {
    latch
    local sweep=(--set acc:A=50 --set acc:A=19@10 --set acc:A=89@20 --set acc:A=90@30 --set acc:A=20@40 --ticks 50)
    expect_equal "$(combsim run latch.net "${sweep[@]}" --table --probe switch 2>/dev/null | xargs)" \
        "tick switch:enabled 0-11 . 12-31 1 32-50 ."
    expect_equal "$(combsim run latch.net "${sweep[@]}" --param low=30 --param high=80 --table --probe 1 2>/dev/null | xargs)" \
        "tick switch:enabled 0-11 . 12-21 1 22-41 . 42-50 1"
    expect_contains "$(combsim why latch.net switch "${sweep[@]:0:4}" --ticks 12)" "acc (reading) gives A = 19"
    combsim convert latch.net -o latch.txt
    combsim convert latch.net --param low=10 -o other.txt
    expect_failure 1 "first differ at tick 11" combsim diff latch.txt other.txt --set 2:A=50 --set 2:A=19@10
    sed 's/if S > 0/if S > 1/' latch.net >deaf.net
    expect_failure 1 "machine switch has enabled = 0" combsim diff latch.net deaf.net
}

@test "constants, chests and mods' entities are supplied too, as levels or pulses" {
    printf '%s\n' "wire w, v" "k: constant A = 1, B = 2 out w" "off: constant C = 3 off out w" "box: chest out w" \
        'mod: entity "a-mods-sensor" in v out w' "supply mod: item/ore = 4 at 3" >it.net
    expect_output "w: coal = 9, item/ore = 4, A = 5, B = 7, D = 1" combsim run it.net --ticks 3 --print wires \
        --set k:A=6@3 --set k:A=5@3 --pulse k:B=7@3 --set off:D=1@2 --set box:coal=9
    expect_output "w: item/ore = 4, A = 1, B = 2" combsim run it.net --ticks 4 --print wires --pulse k:B=7@3
    expect_contains "$(combsim run it.net --set k:A=8@500 2>&1)" "A = 8"
}

@test "a machine that reads in pulses gets one from --pulse or a table, and many from --set" {
    printf '%s\n' "wire w, v" 'belt: machine "transport-belt" pulses in w' "coal + 0 -> N in w out v" >it.net
    printf '%s\n' tick,belt:coal 2,1 >it.csv
    local table=(--ticks 5 --table --probe w)
    expect_contains "$(combsim check it.net)" "--pulse belt:coal=VALUE@TICK"
    expect_equal "$(combsim run it.net --pulse belt:coal=1@2 "${table[@]}" 2>/dev/null | xargs)" "tick w:coal 0-1 . 2 1 3-5 ."
    expect_equal "$(combsim run it.net --stimulus it.csv "${table[@]}" 2>/dev/null | xargs)" "tick w:coal 0-1 . 2 1 3-5 ."
    expect_equal "$(combsim run it.net --set belt:coal=1@2 "${table[@]}" 2>said | xargs)" "tick w:coal 0-1 . 2-5 1"
    expect_contains "$(cat said)" "--pulse gives one"
}

@test "a rail signal that only its condition closes emits nothing" {
    printf '%s\n' "wire w" 'light: machine "rail-signal" if A > 0 in w' "k: constant out w" >it.net
    local engine day=(--set light:signal-green=1 --set k:A=1@2 --set light:signal-green=1@4 --set k:A=0@6)
    for engine in reference event lattice; do
        expect_equal "$(combsim run it.net "${day[@]}" --engine $engine --ticks 9 --table --probe w:signal-green 2>/dev/null | xargs)" \
            "tick w:signal-green 0-2 1 3-6 . 7-9 1"
    done
    combsim run it.net "${day[@]}" --ticks 4 --save closed.snapshot >/dev/null
    expect_output "w: A = 1" combsim run closed.snapshot --ticks 1 --print wires
    expect_output "w: signal-green = 1" combsim run closed.snapshot --ticks 3 --print wires
    expect_contains "$(combsim run it.net --set k:A=1 --set light:signal-red=1 --print wires)" "signal-red = 1"
}

@test "the machines of 0.12 obey, by the names that they had" {
    local red='connections={["1"]={red={{entity_id=1}}}}' test='first_signal={type="item",name="coal"},constant=5,comparator'
    echo "do local _={entities={{name='smart-chest',position={x=0,y=0}},
        {name='smart-inserter',position={x=1,y=0},$red,conditions={circuit={$test='<'},logistics={$test='<'}}},
        {name='small-pump',position={x=2,y=0},$red,conditions={circuit={$test='>'}}}}};return _;end" >old.txt
    expect_equal "$(combsim run old.txt --set 1:coal=3 --print json | jq -c '[.entities[1, 2].enabled]')" "[true,false]"
    expect_equal "$(combsim run old.txt --set 1:coal=9 --print json | jq -c '[.entities[1, 2].enabled]')" "[false,true]"
    expect_contains "$(combsim check old.txt 2>&1)" "takes its logistic condition to be met"
}

@test "a wrong id, signal, value or tick is named, with the right ones" {
    latch
    expect_failure 2 "no entity '9'" combsim run latch.net --set 9:A=1
    expect_failure 2 "inputs are 2 (accumulator acc)" combsim run latch.net --set 9:A=1
    expect_failure 2 "inputs are 2 (accumulator acc)" combsim run latch.net --set 3:A=1
    expect_failure 2 "see its setting 'output_signal'" combsim run latch.net --set acc:B=1
    expect_failure 2 "emits signal-A (charge)" combsim run latch.net --set acc:watr=1
    expect_failure 2 "0 to 100, not 101" combsim run latch.net --set acc:A=101
    expect_failure 2 "the tick" combsim run latch.net --set acc:A=1@-4
    expect_contains "$(combsim run latch.net --set acc:A=1@60 --ticks 6 2>&1)" "before the value for tick 60"
    expect_failure 2 "as 12:A=50@60" combsim run latch.net --set acc:A
    machine $V_2_0 inserter ''
    expect_failure 2 "circuit_read_hand_contents" combsim run it.json --set 1:coal=1
    machine $V_2_0 steel-chest '"read_contents": false'
    expect_failure 2 "read_contents" combsim run it.json --set 1:coal=1
    printf '%s\n' "game 1.1" 'machine "filter-inserter" if A > 0 filters' 'machine "pump" limit' >bad.net
    expect_failure 2 "cannot also have 'if'" combsim check bad.net
    expect_failure 2 "no setting 'limit'" combsim check bad.net
}

@test "a table works as spreadsheets save it" {
    local table want
    printf '%s\n' "wire w" "k: constant out w" >it.net
    want=$(combsim run it.net --set k:A=-5 --set k:B=1200@2 --set k:A=50@4 --ticks 6 --table)
    while read -r table; do
        printf '%b' "$table" >table.csv
        expect_output "$want" combsim run it.net --stimulus table.csv --ticks 6 --table
    done <<'EOF'
tick,k:A,k:B\n0,-5,\n2,,1200\n4,50
TICK,K:A,K:B\n0,-5,\n2,,1.200E+03\n4,50
\xef\xbb\xbfsep=;\r\nMy test;;\r\n;;\r\nTick;1:A;"k:B";\r\n0;-5,0;;\r\n4;50%;;\r\n2;;1\xc2\xa0200;\r\n;;;\r\n
"tick" , "k:A" , "k:B" , Note\r0, \xe2\x88\x925 ,,"a ""low"",\nlevel"\r2,,"1,200"\r4.0,5E+01\r
tick\tentity\tsignal\tvalue\n0\tk\tA\t(5)\n2\t1\tsignal-B\t1200\n4\tk\tA\t50\n
EOF
    printf 'tick,k:A,k:B\n0,-5,\n2,,1200\n4,50\n' | iconv -t UTF-16 >table.csv
    expect_output "$want" combsim run it.net --stimulus table.csv --ticks 6 --table
    expect_failure 2 "table.csv" combsim run it.net --stimulus table.csv --save table.csv
    while IFS='|' read -r table want; do
        printf '%b' "$table" >table.csv
        expect_failure 2 "$want" combsim run it.net --stimulus table.csv
    done <<'EOF'
tick;k:A\n0;1.200|table.csv:2:3: error: a value, '1.200', may have decimals or thousands
tick,k:A\n0,1,5|no heading
tick,k:A\nsoon,1|not 'soon'
tick,k:A\n1,0.5|not '0.5'
tick,z:A\n0,1|table.csv:1:6: error: there is no entity 'z'
0,1\n|no row has the heading 'tick'
EOF
}

@test "machines that 1.0.0 kept as entities come to life" {
    cat >old.net <<EOF
wire a red, b green
entity "pump" in b id 1 extra '{"control_behavior": {"circuit_enabled": true, $HIGH}}'
entity "a-mods-sensor" in a id 2
chest nothing out b id 3 as "requester-chest" extra '{"control_behavior": {"circuit_mode_of_operation": 1}}'
link 2:4 1:2
EOF
    expect_contains "$(combsim run old.net --set 2:A=6 --set 2:coal=3)" "#1 pump: enabled"
    expect_contains "$(combsim run old.net --set 2:coal=3)" "#3 requester-chest: enabled; requests coal = 3"
}

@test "the chests in a snapshot of 1.0.0 come to life, and keep their contents" {
    local old=$ROOT/tests/data/release-1.0.0/requests.snapshot
    expect_output '[{"wood":4},true,{"wood":4}]' \
        jq -c '[.entities[0].requests, .entities[1].enabled, .entities[1].red]' <(combsim run "$old" --ticks 1 --print json)
    expect_output "red1: wood = 4" combsim run "$old" --ticks 0 --print wires
    combsim run "$old" --script <(echo 'assert(game.get_entity_by_unit_number(1).get_item_count("coal") == 3)')
}

@test "run shows little of a large circuit" {
    printf '%s\n' "for i in 1 .. 500" "wire w{i}" "constant A = (i) out w{i}" "end" 'panel when A > 0 text "hello" in w1' >many.net
    combsim run many.net >shown
    expect_contains "$(cat shown)" 'display-panel: "hello"'
    expect_contains "$(cat shown)" "and 476 more wires"
    [ "$(wc -l <shown)" -lt 30 ]
}
