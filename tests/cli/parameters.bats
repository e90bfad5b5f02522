# Parameters of blueprints and netlists, and blueprints as modules.

load ../support/helpers

# blueprint PARAMETERS FILTERS [ENTITY] writes bp.json: a constant combinator on a wire, and perhaps another entity
blueprint() {
    echo '{"blueprint": {"version": 562949958467584, "parameters": ['"$1"'], "wires": [[1, 1, 2, 1]], "entities": [
        {"entity_number": 1, "name": "constant-combinator", "position": {"x": 0.5, "y": 0.5},
         "control_behavior": {"sections": {"sections": [{"index": 1, "filters": ['"$2"']}]}}},
        {"entity_number": 2, "name": "medium-electric-pole", "position": {"x": 1.5, "y": 0.5}}'"${3:+, $3}"']}}' >bp.json
}

letter() {
    printf '{"type": "virtual", "name": "signal-%s", "count": %s}' "$1" "$2"
}

number() {
    printf '{"type": "number", "number": "%s", %s}' "$1" "$2"
}

formula() {
    number "$1" '"dependent": true, "formula": "'"$2"'"'
}

wire() {
    combsim run "${file:-bp.json}" --ticks 3 --print wires "$@" | cut -d' ' -f2-
}

levels() {
    blueprint "$(number 20 '"name": "Low level", "variable": "x"'), $(number 60 '"name": "High", "variable": "y"'),
        $(formula 40 '(x+y)/2'), $(number 7 '"name": "Fixed", "not-parametrised": true')" \
        "$(letter A 20), $(letter B 60), $(letter C 40), $(letter D 20)"
}

recipe() {
    blueprint '{"type": "id", "id": "parameter-0", "name": "Product"},
        {"type": "id", "id": "parameter-1", "ingredient-of": "parameter-0"},
        {"type": "id", "id": "parameter-2", "ingredient-of": "parameter-0"},
        '"$(number 2 '"variable": "n"'), $(formula 91 'min(n * p0_i1 / p0_t, p1_s)')" \
        '{"name": "parameter-0", "count": 1}, {"name": "parameter-1", "count": 91}, {"name": "parameter-2", "count": 5}' \
        '{"entity_number": 3, "name": "assembling-machine-3", "position": {"x": 4.5, "y": 1.5}, "recipe": "parameter-0",
          "player_description": "makes [item=parameter-0]"}'
}

@test "a parameter answers to its name, variable or id, and no result is replaced again" {
    levels
    local name
    for name in "Low level" "low LEVEL" x 20; do
        expect_output "A = 60, B = 91, C = 75, D = 60" wire --param "$name=60" --param High=91
    done
    expect_output "A = 7000, B = 60, C = 3530, D = 7000" wire --param " x = 7k"
    expect_contains "$(combsim check bp.json --param y=30)" "--param y=30                      High; stored as 60"
    expect_contains "$(combsim check bp.json --param y=30 --json)" '"stored": 40, "value": 25, "source": "(x+y)/2"'
}

@test "a wrong parameter is named, with the right ones" {
    levels
    expect_failure 2 "did you mean 'High'? The parameters are 'x' (Low level), 'y' (High)" wire --param Hihg=1
    expect_failure 2 "'x' takes a number, not 'coal'" wire --param x=coal
    expect_failure 2 "takes a whole number" wire --param x=2.5
    expect_failure 2 "takes a whole number" wire --param x=3000000000
    expect_failure 2 "worked out as (x+y)/2" wire --param 40=1
    expect_failure 2 "keeps it at 7" wire --param Fixed=1
    expect_failure 2 "are one parameter" wire --param y=1 --param High=2
    expect_failure 2 "given twice" wire --param y=1 --param y=2
    expect_failure 2 "takes a name and a value" wire --param y
    expect_failure 2 "has no parameters" combsim run life --param y=1
    combsim run bp.json --save bp.snap
    expect_failure 2 "--param cannot be changed" combsim run bp.snap --param y=1
}

@test "formulas" {
    local row
    for row in '2+3*4 14' '-2^2 -4' '2^3^2 512' '2^-1*8 4' '8-2-1 5' '-7/2 -3' '0x2a+.6+4e-1 43' '1/0 2147483647' \
        'abs(-3)*sign(-9)*log2(8) -9' 'max(1,min(9,7,8),2) 7' '1.5k 1500'; do
        blueprint "$(formula 1 "${row% *}")" "$(letter A 1)"
        expect_output "A = ${row#* }" wire
    done
    for row in "floor(x):no function named 'floor'" "z:no variable named 'z'" "x%2:at '%2'" "(x:expected ')'" "0/0:no number"; do
        blueprint "$(number 2 '"variable": "x"'), $(formula 1 "${row%%:*}")" "$(letter A 1)"
        expect_failure 2 "${row#*:}" wire --param x=3
        expect_output "A = 1" wire
    done
}

@test "export fills in what is given, and else keeps the list" {
    levels
    combsim convert bp.json -o kept.net
    combsim convert kept.net -o kept.txt
    combsim convert kept.txt --param x=60 --game 1.1 -o filled.json
    [[ $(cat filled.json) != *parameters* ]]
    file=filled.json expect_output "A = 60, B = 60, C = 60, D = 60" wire
    recipe
    combsim convert bp.json --param n=3 -o part.json
    expect_contains "$(cat part.json)" 'min(3 * p0_i1 / p0_t, p1_s)'
}

@test "signals merge, and keep their qualities where there are several" {
    blueprint '{"type": "id", "id": "parameter-0"}, {"type": "id", "id": "parameter-1"}' '{"name": "coal", "count": 1},
        {"name": "parameter-0", "count": 2}, {"name": "parameter-1", "count": 4}, {"name": "parameter-1", "quality": "epic", "count": 8}'
    expect_output "wood = 4, wood@epic = 8, coal = 3" wire --param parameter-0=coal --param parameter-1=wood@rare
    expect_output "coal = 1, coal@rare = 2" wire --param parameter-0=coal@rare --param parameter-1=_
    expect_contains "$(combsim convert bp.json --param parameter-0=coal -o -)" "constant coal = 3, parameter-1 = 4"
    expect_failure 2 "did you mean 'coal'?" wire --param parameter-0=coall
    expect_contains "$(wire 2>&1)" "no value was given for parameter-0, parameter-1"
}

@test "recipes come from the user or the game's dump" {
    recipe
    expect_failure 2 "--param parameter-1=SIGNAL --param parameter-2=SIGNAL --param p0_i1=AMOUNT --param p0_t=SECONDS" \
        wire --param Product=iron-gear-wheel
    expect_output "iron-plate = 8, iron-gear-wheel = 1" wire --param Product=iron-gear-wheel --param parameter-1=iron-plate \
        --param parameter-2=_ --param p0_t=0.5 --param p0_i1=2
    echo '{"font": {"x": {}}, "item": {"mod-ore": {"stack_size": 6}, "gizmo": {"stack_size": 1}}, "recipe": {
        "iron-gear-wheel": {"normal": {"ingredients": [["iron-plate", 2]], "result": "iron-gear-wheel"}},
        "make-gizmo": {"energy_required": 2, "results": [{"type": "item", "name": "gizmo", "amount": 1}], "ingredients": [
            {"type": "item", "name": "mod-ore", "amount": 30}, {"type": "fluid", "name": "water", "amount": 9}]}}}' >dump.json
    expect_output "iron-plate = 8, iron-gear-wheel = 1" wire --param Product=iron-gear-wheel --game-data dump.json
    expect_output "item/gizmo = 1, item/mod-ore = 6, water = 5" wire --param Product=gizmo --game-data dump.json
    combsim convert bp.json --param Product=gizmo --game-data dump.json -o made.json
    expect_contains "$(cat made.json)" '"recipe":"make-gizmo"'
    expect_contains "$(cat made.json)" 'makes [item=gizmo]'
    blueprint '{"type": "id", "id": "parameter-0"}' '{"name": "parameter-0", "count": 1}' \
        '{"entity_number": 3, "name": "oil-refinery", "position": {"x": 5.5, "y": 2.5}, "recipe": "parameter-0"}'
    expect_output "recipe/advanced-oil-processing = 1" wire --param parameter-0=advanced-oil-processing
    expect_failure 2 "did you mean 'iron-plate'?" wire --param parameter-0=iron-plat
    expect_failure 2 "holds no recipes" wire --game-data bp.json
}

@test "with the dump, an assembler emits the ingredients of its recipe" {
    echo '{"recipe": {"pipe": {"ingredients": [["iron-plate", 1]]}, "iron-gear-wheel": {"ingredients": [["iron-plate", 2]]},
        "make-sulfur": {"results": [{"name": "sulfur"}], "ingredients": [{"type": "fluid", "name": "water", "amount": 30}]}}}' >dump.json
    printf '%s\n' 'game 2.1' 'wire order red, needs green, fixed' 'ask: constant pipe = 1 out order' \
        'machine "assembling-machine-2" recipe ingredients reads [order] emits [needs] in order, needs' \
        "machine \"assembling-machine-2\" ingredients in fixed extra '{\"recipe\": \"iron-gear-wheel\"}'" >maker.net
    local run=(combsim run maker.net --game-data dump.json --set ask:pipe=0@3 --set ask:sulfur=1@3 --print wires)
    expect_output $'order: pipe = 1\nneeds: iron-plate = 1\nfixed: iron-plate = 2' "${run[@]}" --ticks 1
    expect_contains "$("${run[@]}" --ticks 3 --save three.snap)" 'needs: iron-plate = 1'
    expect_contains "$("${run[@]}" --ticks 4)" $'needs: water = 30\n'
    expect_contains "$(combsim run three.snap --ticks 0 --save again.snap --print wires)" 'needs: iron-plate = 1'
    expect_contains "$(combsim run again.snap --ticks 1 --print wires)" $'needs: water = 30\n'
    expect_contains "$(combsim run three.snap --game-data dump.json --ticks 1 --print wires)" $'needs: water = 30\n'
}

@test "parameters move a latch's thresholds" {
    printf '%s\n' 'game 2.0' 'wire charge red, on green' 'store: machine "accumulator" charge A in charge' \
        'A < 20 or S > 0 and A < 90 -> S = 1 in charge, on out on' 'machine "power-switch" if S > 0 in on' \
        "extra '{\"parameters\": [$(number 20 '"name": "Low"'), $(number 90 '"name": "High"')]}'" >latch.net
    combsim convert latch.net -o latch.txt
    local ticks seen=
    for ticks in 9 19 29 39 49; do
        seen+=$(combsim run latch.txt --param Low=40 --param High=60 --set 1:A=50 --set 1:A=39@10 --set 1:A=59@20 \
            --set 1:A=60@30 --set 1:A=40@40 --ticks $ticks --print json | grep -o '"enabled": .')
    done
    expect_equal "${seen//'"enabled": '/}" fttff
}

@test "a netlist has parameters of its own" {
    printf '%s\n' 'param n = 3, item = coal' 'wire w' 'constant item = (n * n) out w' >own.net
    file=own.net
    expect_output "coal = 9" wire
    expect_output "wood = 25" wire --param n=5 --param item=wood
    expect_failure 2 "The parameters are 'n', 'item'" wire --param iten=wood
    printf '%s\n' 'module param out w' 'constant A = 1 out w' 'end' 'wire w' 'param out w' >own.net
    expect_output "A = 1" wire
}

@test "a blueprint is a module" {
    levels
    printf '%s\n' 'include "bp.json"' "include \"$(combsim convert bp.json --game 2.0 -o -)\" as inline" 'param low = 2' \
        'wire sum, out' 'a: bp(low, High = 10) out 2.red = sum' 'b: inline("Low level" = 100) out "1.out" = sum at 3, 0' \
        'C * 2 -> C in sum out out' >top.net
    file=top.net
    expect_output $'A = 102, B = 70, C = 86, D = 102\nC = 172' wire
    expect_contains "$(wire --param low=4)" "C = 174"
    combsim convert top.net -o top.txt
    file=top.txt expect_contains "$(combsim run top.txt --ticks 3 --print wires)" "C = 172"
    expect_contains "$(combsim convert top.net -o -)" "b.1: constant A = 100"
    local row
    for row in "bp(z = 1):no parameter named 'z'" "bp out w:say which wire" "bp out 9.red = w:has no wire '9.red'" \
        "bp out 1.red = g:wire is red" "bp(1, 2, 3):no further parameter"; do
        printf '%s\n' 'include "bp.json"' 'wire w, g green' "${row%%:*}" >top.net
        expect_failure 2 "${row#*:}" wire
    done
}

@test "text that is not the user's file includes none" {
    levels
    echo 'combsim.open { text = [[include "bp.json"]] }' >text.lua
    expect_failure 2 "may include only from the library" combsim script text.lua
}
