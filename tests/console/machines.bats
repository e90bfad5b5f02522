# Machines in console scripts.

load ../support/helpers

# printed GAME TEXT [OPTION...] runs the text where it can make(name) a machine on a wire of A = 5, coal = 2, wood = 1
printed() {
    printf '%s\n' "game $1" 'wire w red' 'source: constant A = 5, coal = 2, wood = 1 out w at 0.5, 0.5' >one.net
    printf '%s\n' 'A = {type = "virtual", name = "signal-A"}
        function make(name)
            made = (made or 0) + 1
            local entity = game.player.surface.create_entity{name = name, position = {made % 2 * 4, made * 2 - 6}}
            assert(entity.connect_neighbour{wire = defines.wire_type.red, target_entity = combsim.find_unit("source")})
            return entity, entity.get_or_create_control_behavior()
        end
        function at(tick, action) script.on_nth_tick(tick, function(event) return event.tick == tick and action() end) end' \
        "$2" >script.lua
    { combsim run one.net --script script.lua --ticks 9 --save end.snap --print wires "${@:3}" >/dev/null; } 2>&1
}

@test "a machine obeys the condition that a script gives it" {
    local engine
    for engine in reference event lattice; do
        expect_output $'false\ttrue\t9\ntrue\tfalse\ttrue' printed 2.0 'local switch, behavior = make "power-switch"
            behavior.circuit_condition = {first_signal = A, comparator = ">", constant = 9}
            behavior.circuit_enable_disable = true
            at(3, function()
                print(switch.power_switch_state, behavior.disabled, behavior.circuit_condition.constant)
                behavior.circuit_condition = {first_signal = A, comparator = ">", constant = 4}
            end)
            at(4, function() print(switch.power_switch_state, switch.disabled_by_control_behavior, behavior.circuit_condition.fulfilled) end)' \
            --engine $engine
    done
    combsim convert end.snap -o out.json
    expect_contains "$(cat out.json)" '"constant":4'
}

@test "1.1's names and modes" {
    expect_output $'true\tfalse\twood\tcoal\tnil\t5' printed 1.1 'local arm, behavior = make "filter-inserter"
        local _, belt = make "transport-belt"
        local _, pump = make "pump"
        belt.enable_disable, belt.circuit_condition = true, {condition = {first_signal = A, comparator = "=", constant = 5}}
        behavior.circuit_mode_of_operation = defines.control_behavior.inserter.circuit_mode_of_operation.set_filters
        behavior.circuit_stack_control_signal, behavior.circuit_set_stack_size = A, true
        at(3, function() print(pump.disabled, belt.disabled, arm.get_filter(1), arm.get_filter(2), arm.get_filter(3),
            arm.inserter_target_pickup_count) end)'
}

@test "what machines are set to" {
    expect_output $'signal-L\t2\n5\t5\twood\tcoal\tfalse' printed 2.0 'local stop, behavior = make "train-stop"
        local maker, crafting = make "assembling-machine-2"
        local arm, other = make "inserter", make "train-stop"
        stop.trains_limit = 2
        print(behavior.trains_limit_signal.name, stop.trains_limit)
        behavior.trains_limit_signal = A
        behavior.set_trains_limit, crafting.circuit_set_recipe = true, true
        other.copy_settings(stop)
        arm.set_filter(2, "coal")
        at(3, function() print(stop.trains_limit, other.trains_limit, maker.get_recipe().name, arm.get_filter(2).name,
            (pcall(function() behavior.circuit_set_filters = true end))) end)'
    combsim convert end.snap -o out.json
    expect_contains "$(cat out.json)" '"manual_trains_limit":2'
}

@test "a chest's mode decides whether it emits" {
    expect_output $'7\n0\t7' printed 2.0 'local chest, behavior = make "requester-chest"
        chest.insert{name = "stone", count = 7}
        at(3, function()
            print(chest.get_signal("stone", 1))
            behavior.circuit_exclusive_mode_of_operation = defines.control_behavior.logistic_container.exclusive_mode.set_requests
        end)
        at(5, function() print(chest.get_signal("stone", 1), chest.get_item_count("stone")) end)'
    expect_contains "$(combsim run end.snap)" "requests wood = 1, coal = 2"
}

@test "a reading follows its machine through rewiring" {
    printf '%s\n' 'wire w red' 'gone: constant B = 1 out w' 'store: machine "accumulator" charge A in w' 'a: lamp A > 0 in w' \
        'b: lamp A > 0' >stored.net
    echo 'local store = combsim.find_unit("store")
        assert(store.name == "accumulator" and store.get_wire_connector(1).connection_count == 1)
        combsim.find_unit("gone").destroy()
        store.get_wire_connector(1).disconnect_all()
        store.get_wire_connector(2).connect_to(combsim.find_unit("b").get_wire_connector(2))' >move.lua
    local options=(stored.net --set store:A=40 --set store:A=50@4 --set gone:B=2@3 --script move.lua)
    expect_contains "$(combsim run "${options[@]}" --ticks 6 --print wires)" ": A = 50"
    combsim convert "${options[@]}" -o moved.net
    expect_equal "$(combsim run moved.net --ticks 6 --print json)" "$(combsim run "${options[@]}" --ticks 6 --print json)"
}

@test "stimulus that is still to come follows a chest that changes, and goes with a destroyed unit" {
    printf '%s\n' 'game 2.1' 'wire w red' 'gone: constant B = 1 out w' 'box: chest out w as "requester-chest"' \
        'lamp coal > 0 in w' >shop.net
    echo 'combsim.find_unit("gone").destroy() combsim.find_unit("box").get_or_create_control_behavior().set_requests = true' >shop.lua
    combsim run shop.net --set gone:B=2@5 --set box:wood=1 --set box:coal=3@5 --script shop.lua --ticks 2 --save shop.snap
    expect_contains "$(combsim run shop.snap)" "requests wood = 1, coal = 3; emits wood = 1, coal = 3"
}

@test "a panel's records" {
    expect_output $'c\ta\t2' printed 2.1 'local _, panel = make "display-panel"
        for _, text in ipairs {"a", "b", "c"} do panel.add_record {text = text, condition = {first_signal = A}} end
        panel.move_record(3, 1)
        panel.remove_record(3)
        print(panel.get_record(1).text, panel.records[2].text, panel.records_count)'
}
