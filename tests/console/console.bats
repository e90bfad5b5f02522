# Console scripts: --script.

load ../support/helpers

bench=$ROOT/tests/console/bench.net

# script TEXT [OPTION...] runs the text on bench.net
script() {
    printf '%s\n' "$1" >script.lua
    combsim run "$bench" --script script.lua --ticks 12 "${@:2}"
}

printed() {
    { script "$1" --print lamps >/dev/null; } 2>&1
}

# Cell (x, y) of the seed's factory is the block of lamps at (7x, 7y).
lamps_to_cells() {
    awk 'NR % 7 == 1 { row = ""; for (x = 1; x <= length($0); x += 7) row = row substr($0, x, 1); print row }'
}

@test "the seeds setup program plays the gun" {
    need_shared
    local seed=$SHARED/seed engine generation generations
    for engine in reference event lattice; do
        generations="0 1 30 100 1000"
        [ $engine != reference ] || generations="0 1 30"
        for generation in $generations; do
            expect_equal "$(combsim run "$seed/life-blueprint.txt" --grid 18x18 --pitch 14x14 --origin -338,-101 \
                --script "$seed/setup-program.lua" --script "$seed/setup-program.lua" --settle 4 --engine $engine \
                --ticks $((2 * generation)) --print lamps | lamps_to_cells)" \
                "$(grep -v '^!' "$seed/generation-$generation.cells")"
        done
    done
}

@test "the seeds setup program works on the netlist" {
    need_shared
    local setup=$SHARED/seed/setup-program.lua
    expect_output "$(grep -v '^!' "$SHARED/seed/generation-30.cells")" combsim run life --grid 36x36 \
        --origin -338,-101 --script "$setup" --script "$setup" --gens 30 --print board
}

@test "the example stops and starts a gun" {
    local gun=(life --grid 48x32 --script "$ROOT/examples/glider-gun.lua")
    expect_output 36 combsim run "${gun[@]}" --gens 30 --print population
    expect_output 46 combsim run "${gun[@]}" --script "$ROOT/examples/glider-gun.lua" --gens 60 --print population
    expect_failure 2 "at least 37 x 10" combsim run life --grid 9x9 --script "$ROOT/examples/glider-gun.lua"
}

@test "the api" {
    expect_contains "$(combsim run "$bench" --script "$ROOT/tests/console/api.lua" --ticks 12)" "all steps passed"
}

@test "older circuits read in their own shapes" {
    local version
    echo '/c local e = game.player.surface.find_entities()[1]
        local p = e.get_control_behavior().parameters
        print(p.parameters and "wrapped" or p.constant, e.direction, e.get_circuit_network(2, 1) ~= nil)' >shape.lua
    for version in "64426868736 wrapped" "281479278886912 4"; do
        echo '{"blueprint": {"version": '"${version% *}"', "entities": [{"entity_number": 1, "direction": 2,
            "name": "decider-combinator", "position": {"x": 0, "y": 0.5},
            "connections": {"1": {"red": [{"entity_id": 1, "circuit_id": 2}]}},
            "control_behavior": {"decider_conditions": {"constant": 4, "comparator": "="}}}]}}' >old.json
        expect_contains "$(combsim run old.json --script shape.lua)" "${version#* }"$'\t2\ttrue'
    done
}

@test "merged poles are one entity" {
    need_shared
    echo '/c print(game.player.surface.count_entities_filtered{type = "electric-pole"} .. " poles")' >count.lua
    expect_contains "$(combsim run "$SHARED/seed/life-blueprint.txt" --grid 18x18 --pitch 14x14 --script count.lua \
        --ticks 0)" "1444 poles"
}

@test "every command word and shared globals" {
    local word arguments=()
    for word in /c /command /sc /silent-command ""; do
        printf '\n%s runs = (runs or 0) + 1 print(runs .. "@" .. game.tick)\n' "$word" >"run${word#/}.lua"
        arguments+=(--script "run${word#/}.lua")
    done
    expect_contains "$(combsim run "$bench" "${arguments[@]}" --settle 7)" $'1@0\n2@7\n3@14\n4@21\n5@28'
    expect_output 3 printed $'/c a = 1\n/c print(a + 2)'
}

@test "print leaves standard output to the result" {
    expect_equal "$(script 'game.print("hello\27[2J")' --print lamps 2>said)" O
    expect_contains "$(cat said)" 'hello\x1'
}

@test "numbers behave as in lua 5 2" {
    expect_output "2 2 1.5 2,3 1e+15" printed \
        'print(4/2 .. " " .. tostring(2.0) .. " " .. 1.5 .. " " .. table.concat({2.0, 3}, ",") .. " " .. 10^15)'
    expect_output "3 2 50% bc" printed 'print(("%d %s 50%% %s"):format(3.7, 2.0, ("abc"):sub(2.5)))'
    expect_output "a..b..c2" printed $'print("a..b" .. [==[..]==] --[[ " .. ]] .. \'c\' -- \'\n .. load("return 2.0 .. ...")(""))'
    expect_output $'4294967295\t15\t4160749568\t2147483648\t3\t4\t5' printed \
        'print(bit32.bnot(0), bit32.band(-1, 15), bit32.arshift(2^31, 4), bit32.rrotate(1, 1), bit32.extract(0x30, 4, 2), unpack{4, 5})'
}

@test "errors name the file the line and the cause" {
    expect_failure 2 "script.lua:2:1: error: unexpected symbol" script $'/c a = 1\nb = = 2'
    expect_failure 2 "script.lua:2:3: error: attempt to index a nil value" script $'a = 1\n  b.c = 2'
    expect_failure 2 "script.lua:2:1: error: attempt to concatenate a nil" script $'a = 1\nb = a .. c'
    expect_failure 2 "script.lua:1:1: error: LuaGameScript has no member 'difficulty'" script 'game.difficulty = 2'
    expect_failure 2 "script.lua:2:1: error: late" script $'script.on_nth_tick(5, function()\nerror("late") end)'
    expect_failure 2 "script.lua:1:1: error: the script raised a table" script 'error({})'
    expect_failure 2 "missing.lua" combsim run "$bench" --script missing.lua
    echo 'tick: A + 1 -> A' >unplaced.net
    echo 'game.player.surface.find_entities{{0, 0}, {9, 9}}' >search.lua
    expect_failure 2 "combsim.find_unit" combsim run unplaced.net --script search.lua
}

@test "scripts reach nothing outside" {
    expect_output $'nil\tnil\tnil\tnil\tnil\tnil' printed 'print(io, os, package, debug, dofile, loadfile)'
    expect_failure 2 "cannot require 'os'" script 'require "os"'
    expect_failure 2 "binary chunk" script 'assert(load(string.dump(function() end)))'
    expect_failure 2 "cannot use __gc" script 'setmetatable({}, {__gc = function() while true do end end})'
}

@test "the memory limit" {
    expect_failure 2 "script.lua:2:1: error: the script needs more than the limit of 512 MB" \
        script $'a = 1\nb = ("x"):rep(2^30)'
}

@test "the time limit cannot be got round" {
    local endless
    for endless in \
        'while true do pcall(function() while true do end end) end' \
        'coroutine.wrap(function() while true do xpcall(error, function() while true do end end) end end)()' \
        'string.find(("a"):rep(200), ("a*"):rep(20) .. "b")'; do
        expect_failure 2 "script.lua:2:1: error: the script ran past the time limit of 1 s" \
            script $'a = 1\n'"$endless" --script-time 1
    done
}

@test "writing back what was read changes nothing" {
    need_shared
    local name
    for name in old-mod-string-sample vector-unit-with-selectors memory-cell-else-outputs-bench hex-keypad \
        sixteen-segment-decimal-display feathernet-node scalar-cpu-fibonacci; do
        local run=(combsim run "$SHARED/corpus/$name.txt" --ticks 50 --print json)
        expect_equal "$("${run[@]}" --script "$ROOT/tests/console/write_back.lua" | cksum)" "$("${run[@]}" | cksum)"
    done
}

@test "scripts as forums show them" {
    expect_output 1 printed $'[code]/c local code, t = 1, {1}\n\xC2\xA0\xC2\xA0print(t[code])[/code]'
    expect_output $'\xC2\xA0\n/c' printed $'```lua\n/c\xC2\xA0print([[\xC2\xA0\n/c]])\n```'
    expect_output $'nil\n2' printed $'/c local a = 1 return -- done\n/c print(a)\n/c (print)(2)'
    expect_output 300 printed "$(seq -f '/c local n = %g; last = n' 300)"$'\n/c print(last)'
    expect_failure 2 "script.lua:3:1: error: late" script $'/c a = 1\n\n/c error("late")'
}

@test "pairs has one order" {
    expect_output "1 2 a b d e " printed 'local t, seen = {1, 2, e = 1, d = 1, c = false, b = false, a = 1}, ""
        for key in pairs(t) do seen, t.c = seen .. key .. " ", nil end print(seen)'
}

@test "counts may be strings" {
    expect_contains "$(script 'local A = {type = "virtual", name = "signal-A"}
        combsim.find_unit("source").get_control_behavior().set_signal(1, {signal = A, count = "7"})
        combsim.find_unit("double").get_control_behavior().parameters =
            {first_signal = A, operation = "*", second_constant = "-3", output_signal = A}' --print wires)" "A = -21"
}

@test "the sections of a group share their slots" {
    printf '%s\n' 'wire a, b, c' 'a: constant section group "g" A = 1 out a' \
        'b: constant section times 2 group "g" A = 1 out b' 'c: constant B = 9 out c' >groups.net
    echo 'function section(name, x) return combsim.find_unit(name, x).get_control_behavior().get_section(1) end
        section("c").group = "g"
        assert(section("c").get_slot(1).value.name == "signal-A")' >join.lua
    echo 'section("a", 1).group = ""
        section("b", 1).set_slot(1, {value = "signal-A", min = 5})' >edit.lua
    expect_output $'a@0,0: A = 5\nb@0,0: A = 10\nc@0,0: A = 5\na@1,0: A = 1\nb@1,0: A = 10\nc@1,0: B = 9' \
        combsim run groups.net --grid 2x1 --script join.lua --script edit.lua --print wires
}

@test "slots and chests keep count" {
    expect_output $'900\t3\t0\t7\t5\ttrue' printed 'local source = combsim.find_unit("source").get_control_behavior()
        local section, box = source.get_section(1), combsim.find_unit("box")
        section.set_slot(900, {value = "coal", min = 1}) section.set_slot(3, {value = "wood", min = 1})
        local most = section.filters_count
        section.clear_slot(900)
        box.insert{name = "coal", count = 9} box.insert{name = "wood", count = 2} box.remove_item{name = "coal", count = 4}
        print(most, section.filters_count, box.get_item_count("stone"), box.get_item_count(), box.get_item_count("coal"),
            source.type == defines.control_behavior.type.constant_combinator)'
}

@test "a new wire is there at once and carries from the next tick" {
    expect_output $'0\n5' printed 'local far = combsim.find_unit("far")
        far.get_wire_connector(1).connect_to(combsim.find_unit("source").get_wire_connector(1), false)
        local network = far.get_circuit_network(1)
        print(network.get_signal("signal-A"))
        script.on_nth_tick(11, function(event) if event.tick > 0 then print(network.get_signal("signal-A")) end end)'
}

@test "a decider takes thousands of rows" {
    expect_contains "$(script 'local judge = combsim.find_unit("judge").get_control_behavior()
        local function signal(name) return {type = "virtual", name = "signal-" .. name} end
        local row = {signal = signal "X", copy_count_from_input = false}
        for i = 1, 4000 do
            judge.add_condition{first_signal = signal "A", comparator = "<", constant = 5 + i, compare_type = "and"}
            row.constant = i
            judge.add_output(row)
        end
        assert(not pcall(judge.add_output, {signal = signal "each"}))
        judge.set_condition(1, {first_signal = signal "each", comparator = ">"})
        judge.add_output({signal = signal "each"}, 1)
        assert(not pcall(judge.remove_condition, 1))
        judge.get_output(2).signal.name = "signal-Z"
        judge.remove_output(4002)
        assert(#judge.parameters.outputs == 4001 and judge.get_condition(2).compare_type == "and")
        judge.add_else_output(row)
        judge.set_output(3, row)' --print wires)" "A = 5, B = 10, C = 1, X = $((4000 * 4001 / 2 - 1))"
}
