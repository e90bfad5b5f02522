# shellcheck shell=bash
# Console scripts: --script.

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

test_the_seeds_setup_program_plays_the_gun() {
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

test_the_seeds_setup_program_works_on_the_netlist() {
    need_shared
    local setup=$SHARED/seed/setup-program.lua
    expect_output "$(grep -v '^!' "$SHARED/seed/generation-30.cells")" combsim run life --grid 36x36 \
        --origin -338,-101 --script "$setup" --script "$setup" --gens 30 --print board
}

test_the_example_stops_and_starts_a_gun() {
    local gun=(life --grid 48x32 --script "$ROOT/examples/glider-gun.lua")
    expect_output 36 combsim run "${gun[@]}" --gens 30 --print population
    expect_output 46 combsim run "${gun[@]}" --script "$ROOT/examples/glider-gun.lua" --gens 60 --print population
    expect_failure 2 "at least 37 x 10" combsim run life --grid 9x9 --script "$ROOT/examples/glider-gun.lua"
}

test_the_api() {
    expect_contains "$(combsim run "$bench" --script "$ROOT/tests/console/api.lua" --ticks 12)" "all steps passed"
}

test_older_circuits_read_in_their_own_shapes() {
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

test_merged_poles_are_one_entity() {
    need_shared
    echo '/c print(game.player.surface.count_entities_filtered{type = "electric-pole"} .. " poles")' >count.lua
    expect_contains "$(combsim run "$SHARED/seed/life-blueprint.txt" --grid 18x18 --pitch 14x14 --script count.lua \
        --ticks 0)" "1444 poles"
}

test_every_command_word_and_shared_globals() {
    local word arguments=()
    for word in /c /command /sc /silent-command ""; do
        printf '\n%s runs = (runs or 0) + 1 print(runs .. "@" .. game.tick)\n' "$word" >"run${word#/}.lua"
        arguments+=(--script "run${word#/}.lua")
    done
    expect_contains "$(combsim run "$bench" "${arguments[@]}" --settle 7)" $'1@0\n2@7\n3@14\n4@21\n5@28'
    expect_output 3 printed $'/c a = 1\n/c print(a + 2)'
}

test_print_leaves_standard_output_to_the_result() {
    expect_equal "$(script 'game.print("hello\27[2J")' --print lamps 2>said)" O
    expect_contains "$(cat said)" 'hello\x1'
}

test_numbers_behave_as_in_lua_5_2() {
    expect_output "2 2 1.5 2,3 1e+15" printed \
        'print(4/2 .. " " .. tostring(2.0) .. " " .. 1.5 .. " " .. table.concat({2.0, 3}, ",") .. " " .. 10^15)'
    expect_output "3 2 50% bc" printed 'print(("%d %s 50%% %s"):format(3.7, 2.0, ("abc"):sub(2.5)))'
    expect_output "a..b..c2" printed $'print("a..b" .. [==[..]==] --[[ " .. ]] .. \'c\' -- \'\n .. load("return 2.0 .. ...")(""))'
    expect_output $'4294967295\t15\t4160749568\t2147483648\t3\t4\t5' printed \
        'print(bit32.bnot(0), bit32.band(-1, 15), bit32.arshift(2^31, 4), bit32.rrotate(1, 1), bit32.extract(0x30, 4, 2), unpack{4, 5})'
}

test_errors_name_the_file_the_line_and_the_cause() {
    expect_failure 2 "script.lua:2:1: error: unexpected symbol" script $'/c a = 1\nb = = 2'
    expect_failure 2 "script.lua:2:3: error: attempt to index a nil value" script $'a = 1\n  b.c = 2'
    expect_failure 2 "script.lua:2:1: error: attempt to concatenate a nil" script $'a = 1\nb = a .. c'
    expect_failure 2 "script.lua:1:1: error: LuaGameScript has no member 'speed'" script 'game.speed = 2'
    expect_failure 2 "script.lua:2:1: error: late" script $'script.on_nth_tick(5, function()\nerror("late") end)'
    expect_failure 2 "script.lua:1:1: error: the script raised a table" script 'error({})'
    expect_failure 2 "missing.lua" combsim run "$bench" --script missing.lua
    echo 'tick: A + 1 -> A' >unplaced.net
    echo 'game.player.surface.find_entities{{0, 0}, {9, 9}}' >search.lua
    expect_failure 2 "combsim.find_unit" combsim run unplaced.net --script search.lua
}

test_scripts_reach_nothing_outside() {
    expect_output $'nil\tnil\tnil\tnil\tnil\tnil' printed 'print(io, os, package, debug, dofile, loadfile)'
    expect_failure 2 "cannot require 'os'" script 'require "os"'
    expect_failure 2 "binary chunk" script 'assert(load(string.dump(function() end)))'
    expect_failure 2 "cannot use __gc" script 'setmetatable({}, {__gc = function() while true do end end})'
}

test_the_memory_limit() {
    expect_failure 2 "script.lua:2:1: error: the script needs more than the limit of 512 MB" \
        script $'a = 1\nb = ("x"):rep(2^30)'
}

test_the_time_limit_cannot_be_got_round() {
    local endless
    for endless in \
        'while true do pcall(function() while true do end end) end' \
        'coroutine.wrap(function() while true do xpcall(error, function() while true do end end) end end)()' \
        'string.find(("a"):rep(200), ("a*"):rep(20) .. "b")'; do
        expect_failure 2 "script.lua:2:1: error: the script ran past the time limit of 1 s" \
            script $'a = 1\n'"$endless" --script-time 1
    done
}

test_writing_back_what_was_read_changes_nothing() {
    need_shared
    local name
    for name in old-mod-string-sample vector-unit-with-selectors memory-cell-else-outputs-bench hex-keypad \
        sixteen-segment-decimal-display feathernet-node scalar-cpu-fibonacci; do
        local run=(combsim run "$SHARED/corpus/$name.txt" --ticks 50 --print json)
        expect_equal "$("${run[@]}" --script "$ROOT/tests/console/write_back.lua" | cksum)" "$("${run[@]}" | cksum)"
    done
}
