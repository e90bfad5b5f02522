-- The 2.0 API, and the older ones on the same circuit. Runs on bench.net for 12 ticks.
local function expect(got, want)
    if serpent.line(got) ~= serpent.line(want) then
        error("got " .. serpent.line(got) .. ", want " .. serpent.line(want), 2)
    end
end

local function refused(part, action)
    local ok, message = pcall(action)
    if ok or not message:find(part, 1, true) then
        error("expected an error about " .. part .. ", got " .. tostring(message), 2)
    end
end

local function letter(name) return { type = "virtual", name = "signal-" .. name } end

local function numbers(entities)
    local list = {}
    for i, entity in ipairs(entities) do
        list[i] = entity.unit_number
    end
    return list
end

local surface, connectors = game.player.surface, defines.wire_connector_id
local unit = combsim.find_unit
local source, double = unit("source").get_control_behavior(), unit("double").get_control_behavior()
local judge, light = unit("judge").get_control_behavior(), unit("light").get_control_behavior()

-- Searching
local function find(filter) return numbers(surface.find_entities_filtered(filter)) end
expect(find {}, { 1, 2, 3, 4, 5, 6, 7 })
expect(find { area = { { 2.8, 1.6 }, { 3, 3 } } }, { 2 })
expect(find { area = { left_top = { x = 2.9, y = 1.6 }, right_bottom = { x = 3, y = 3 } } }, {})
expect(find { position = { 4.6, 0.5 } }, { 3 })
expect(find { position = { 4, 1.1 } }, {})
expect(find { position = { 0.5, 0.5 }, radius = 3 }, { 1, 2, 6 })
expect(find { type = { "lamp", "container" } }, { 4, 5 })
expect(find { name = "constant-combinator", invert = true, limit = 2 }, { 2, 3 })
expect(find { name = {} }, {})
expect(find { direction = defines.direction.east }, { 3 })
expect(find { force = "enemy" }, {})
expect(surface.count_entities_filtered { type = "electric-pole", force = game.player.force }, 1)
expect(surface.find_entity("small-lamp", { 7.5, 0.5 }) == unit "light", true)
expect(game.get_entity_by_unit_number(3).position, { x = 4, y = 0.5 })
expect(game.surfaces.nauvis == game.surfaces[1], true)

-- Refusals
refused("LuaEntity has no member 'teleport'", function() return unit("far").teleport end)
refused("defines.events has no member 'on_built_entity'", function() return defines.events.on_built_entity end)
refused("no entity filter 'ghost_name'", function() find { ghost_name = "x" } end)
refused("LuaEntity.name is read-only", function() unit("far").name = "x" end)
refused("'each' can be the output only", function()
    double.parameters = { first_signal = letter "A", operation = "+", output_signal = letter "each" }
end)
refused("no such comparator", function() judge.set_condition(1, { comparator = "=>" }) end)
refused("a wildcard cannot travel", function() source.set_signal(1, { signal = letter "each", count = 1 }) end)
refused("nested deeper", function()
    local loop = {}
    loop.first_signal = loop
    double.parameters = loop
end)
refused("the cell's x", function() unit("far", 1, 0) end)

-- Shapes
expect(double.parameters.second_constant, 2)
expect(unit("double").get_circuit_condition(1).parameters.constant, 2)
expect(unit("judge").get_circuit_condition(1).parameters.output_signal, letter "C")
expect(judge.parameters.conditions[1].comparator, ">")
expect(light.circuit_condition.constant, 10)
expect(source.get_section(1).get_slot(1).min, 5)
expect(source.get_signal(1), { signal = letter "A", count = 5 })
expect(source.get_section(1).set_slot(2, { value = "signal-A", min = 1 }), 1)
expect(unit("far").get_circuit_network(connectors.circuit_red), nil)

local function feed() return unit("double").get_signal(letter "A", connectors.combinator_input_red) end

local steps = {
    [2] = function()
        expect(game.player, nil)
        expect(double.signals_last_tick, { { signal = letter "B", count = 10 } })
        expect(light.disabled, false)
        source.set_signal(1, { signal = letter "A", count = 0xFFFFFFFF })
        expect(feed(), 5)
        expect(unit("box").insert { name = "iron-plate", count = 30.9 }, 30)
        expect(unit("box").remove_item { name = "iron-plate", count = 8 }, 8)
    end,
    [3] = function()
        expect(feed(), -1)
        expect(double.get_signal_last_tick(letter "B"), 10)
        expect(unit("light").get_circuit_network(connectors.circuit_green).signals,
            { { signal = { name = "iron-plate" }, count = 22 } })
        local section = source.add_section()
        section.filters, section.multiplier = { { value = letter "A", min = 2 } }, 2
        judge.set_condition(1, { first_signal = letter "A", comparator = ">=", constant = 3 })
        judge.add_output { signal = letter "E", copy_count_from_input = false, constant = 9 }
        expect(judge.get_condition(1).comparator, "≥")
    end,
    [5] = function()
        expect(feed(), 3)
        expect(unit("judge").get_merged_signal(letter "E", defines.circuit_connector_id.combinator_output), 9)
        local spare = unit("spare").get_wire_connector(connectors.circuit_red, true)
        expect(spare.connect_to(unit("far").get_wire_connector(connectors.circuit_red, true)), false)
        expect(spare.connect_to(unit("far").get_wire_connector(connectors.circuit_red, true), false), true)
        expect(unit("spare").connect_neighbour { wire = defines.wire_type.red, target_entity = unit "source" }, true)
        light.color_mode = defines.control_behavior.lamp.color_mode.packed_rgb
        light.rgb_signal, light.use_colors, light.circuit_enable_disable = letter "B", true, false
    end,
    [7] = function()
        expect(unit("far").get_merged_signal(letter "A"), 3)
        expect(unit("double").get_signal("signal-D", connectors.combinator_input_red), 7)
        expect(unit("far").get_circuit_network(1).network_id, unit("source").get_circuit_network(1).network_id)
        expect(light.color, { r = 0, g = 0, b = 6 / 255, a = 1 })
        source.enabled = false
    end,
    [8] = function()
        expect(feed(), 0)
        script.on_nth_tick(nil)
    end,
}

local fired = {}
script.on_nth_tick({ 3, 5 }, function(event) fired[#fired + 1] = event.tick end)
script.on_event(defines.events.on_tick, function(event)
    expect(game.tick, event.tick)
    if steps[event.tick] then
        steps[event.tick]()
    elseif event.tick == 11 then
        expect(fired, { 0, 0, 3, 5, 6 })
        game.print("all steps passed")
    end
end)
