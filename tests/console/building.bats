# Console scripts that select, build, unwire, pause and write files.

load ../support/helpers

bench=$ROOT/tests/console/bench.net

# script TEXT [OPTION...] runs the text on bench.net
script() {
    printf '%s\n' "$1" >script.lua
    combsim run "$bench" --script script.lua --ticks 12 "${@:2}"
}

printed() {
    { script "$1" --print lamps "${@:2}" >/dev/null; } 2>&1
}

@test "random rewiring agrees with a model, and survives being written out" {
    local engine seed=0 want form
    echo 'game 2.0' >empty.net
    for engine in reference event lattice; do
        local run=(empty.net --script "$ROOT/tests/console/rewire.lua" --seed $((++seed)))
        want=$(combsim run "${run[@]}" --engine $engine --ticks 33 --save built.snap --print json | tail -n +2)
        expect_contains "$want" '"signal-A"'
        [[ $want != *destroyed* ]]
        expect_equal "$(combsim run built.snap --ticks 2 --print json | tail -n +2)" "$want"
        for form in net txt; do
            combsim convert built.snap -o built.$form
            expect_equal "$(combsim run built.$form --ticks 2 --print json | grep -e combinator -e lamp | tr -d ,)" \
                "$(grep -e combinator -e lamp <<<"$want" | tr -d ,)"
        done
    done
}

@test "the user names the selected entity" {
    expect_output arithmetic-combinator printed 'print(game.player.selected.name)' --select double
    expect_output $'3\nnil\n5' printed 'local player = game.player
        print(player.selected.unit_number) player.selected = nil print(player.selected)
        player.update_selected_entity{7.2, 0.9} print(player.selected.unit_number)' --select 3
    expect_failure 2 "name one with --select ID" script 'print(game.player.selected.name)'
    expect_failure 2 "did you mean 'double'?" script '' --select duoble
}

@test "a netlist's wire loses only the unit that is disconnected" {
    expect_output $'feed: A = 5\nresult: C = 1' script 'combsim.find_unit("double").disconnect_neighbour(defines.wire_type.red)
        assert(#combsim.find_unit("source").circuit_connected_entities.red == 1)
        assert(combsim.find_unit("double").get_circuit_network(1) == nil)' --print wires
}

@test "a destroyed entity is gone, with its edits" {
    local engine
    for engine in reference event lattice; do
        expect_output $'false\tfalse\t6\n0' printed 'local double = combsim.find_unit("double")
            double.get_control_behavior().parameters = {first_constant = 5, second_constant = 2, output_signal = {type = "virtual", name = "signal-B"}}
            script.on_nth_tick(4, function(event)
                if event.tick == 4 then
                    double.destroy()
                    print(double.valid, pcall(function() return double.name end), #game.surfaces[1].find_entities())
                elseif event.tick == 8 then
                    print(combsim.find_unit("light").get_signal("signal-B", 1))
                end
            end)' --engine $engine --save after.snap
        combsim run after.snap --print json >/dev/null
    done
}

@test "entities are created on the grid, and copy settings" {
    expect_contains "$(printed 'local new = game.player.surface.create_entity{name = "arithmetic-combinator",
            position = {2.2, 4.4}, direction = defines.direction.east, force = "player"}
        new.copy_settings(combsim.find_unit("double"))
        new.connect_neighbour{wire = defines.wire_type.green, target_entity = combsim.find_unit("source"), source_circuit_id = 1}
        script.on_nth_tick(9, function() print(new.unit_number, new.position.x, new.position.y,
            new.get_control_behavior().get_signal_last_tick("signal-B")) end)')" $'8\t2\t4.5\t10'
    expect_failure 2 "did you mean 'small-lamp'?" script 'game.player.surface.create_entity{name = "smal-lamp", position = {0, 0}}'
    expect_failure 2 "repeated on a grid" script 'combsim.find_unit("far").destroy()' --grid 2x2 --pitch 50x50
}

@test "the cursor copies, edits and builds a blueprint" {
    expect_contains "$(script 'local cursor = game.player.cursor_stack
        cursor.create_blueprint{surface = game.player.surface, area = {{0, 0}, {3, 2}}}
        assert(cursor.import_stack(cursor.export_stack()) == 0 and cursor.import_stack("0nonsense") == 1)
        local entities = cursor.get_blueprint_entities()
        entities[2].control_behavior.arithmetic_conditions.second_constant = 7
        cursor.set_blueprint_entities(entities)
        local built = cursor.build_blueprint{position = {20, 20}, direction = defines.direction.east}
        local _, copy = built[2].revive()
        assert(copy.direction == defines.direction.east and copy.position.y - built[1].position.y == 2)' --print json)" \
        '"id": 9, "name": "arithmetic-combinator", "red": {"signal-A": 5}, "green": {}, "out": {"signal-B": 35}'
}

@test "a paused game runs only its ticks to run" {
    expect_contains "$(script 'game.speed = 4 game.tick_paused = true' 2>&1)" "stopped at tick 0: a script has paused"
    expect_contains "$(script 'game.ticks_to_run = 5 game.tick_paused = true' 2>&1)" "stopped at tick 5"
    expect_contains "$(script 'script.on_nth_tick(7, function(e) game.tick_paused = e.tick > 0 end)' 2>&1)" "stopped at tick 8"
    echo 'print(game.tick, game.ticks_to_run) game.tick_paused = false' >resume.lua
    expect_output $'3\t0' printed 'game.tick_paused = true game.ticks_to_run = 3' --script resume.lua
}

@test "files go only into the named folder" {
    script 'helpers.write_file("a/b.txt", "old") game.write_file("a/b.txt", 4 / 2) game.write_file("a\\b.txt", "!", true)' \
        --script-output out
    expect_output '2!' cat out/a/b.txt
    expect_failure 2 "--script-output DIR" script 'game.write_file("x", "")'
    mkdir elsewhere
    echo kept >elsewhere/file
    ln -s ../elsewhere out/folder
    ln -s ../elsewhere/file out/file
    local name
    for name in ../elsewhere/file "$PWD/elsewhere/file" a/../../elsewhere/file folder/file file .hidden; do
        expect_failure 2 "script.lua:1:1: error" script "game.write_file('$name', 'lost')" --script-output out
    done
    expect_output kept cat elsewhere/file
    expect_failure 2 "which is also read" script 'game.write_file("script.lua", "")' --script-output .
    expect_failure 2 "cannot write in script.lua" script '' --script-output script.lua
}

@test "helpers and prototypes" {
    expect_output $'{"a":[1,2.5],"b":"x"}\t3\tnil\thello\t-1\t100\twooden-chest' printed 'print(
        helpers.table_to_json{b = "x", a = {1, 2.5}}, game.json_to_table("[3]")[1], game.json_to_table("["),
        helpers.decode_string(helpers.encode_string("hello")), helpers.evaluate_expression("-2^2 + x", {x = 3}),
        game.item_prototypes["iron-plate"].stack_size, (pairs(prototypes.item)()))'
}

@test "every number is a double" {
    expect_output $'true\t1.844674407371e+19\tnan\tinf\t1e+15\t0.33333333333333\t255\t0.5\t100' printed \
        'print(9007199254740992 + 1 == 9007199254740992, 4294967296 * 4294967296, 1 % 0, 1 / 0, 1000000000000000, 1 / 3, 0xff, .5, 1e+2)'
    expect_output $'nan\tnan\tnan\t1.8446744065120e+19\tn2\t1,2' printed 'local source, t1 = combsim.find_unit("source"), {}
        local zero, all = source.get_signal("signal-Z", 1), bit32.bnot(0)
        for i = 1, 2 do t1[#t1 + 1] = i end
        print(zero % zero, math.floor(0.5) % math.floor(0.5), tonumber("1") % tonumber("0"), ("%.13e"):format(all * all),
            (("nx"):gsub("x", {x = 2})), table.concat(t1, ","))'
    expect_output $'nan\tnan\t1.844674407371e+19\t-2\t4\t1\tmine\t#%' printed 'local a, b = {1, 2}, {}
        local n, zero = #a, ("").len("")
        for _ = 1, 6 do n = n * n end
        print(#a % #b, zero%zero, n, -#a, 2^#a, 7 % -#a * -1, 1 % setmetatable({}, {__mod = function() return "mine" end}), "#%")'
}

@test "joining text is safe at any depth of the stack" {
    expect_output $'3000\t<2>\t600' printed 'local function join(n) return n == 0 and "" or "x" .. join(n - 1) end
        local odd = setmetatable({}, {__concat = function(a, b) return "<" .. #join(1000) / 500 .. ">" end})
        print(#join(3000), "" .. odd, #load("return 1" .. (" .. 2.0"):rep(149) .. " .. (\"y\"):rep(450)")())'
}

@test "searches that all find nothing are reported" {
    local said
    said=$(printed 'for x = 1, 3 do game.player.surface.find_entities{{-x, -90}, {0, -80}} end')
    expect_contains "$said" "script.lua: all 3 searches found nothing"
    expect_contains "$said" "from (-3, -90) to (0, -80), and the entities lie from (0.5, 0.5) to (40.5, 3.5). --origin"
    expect_output "" printed 'for x = 0, 3 do game.player.surface.find_entities{{-x, -90}, {0, -80}} end' --origin -1,-85
    expect_failure 2 "--origin" script 'game.player.surface.find_entities{{90, 90}, {91, 91}}[1].destroy()'
}
