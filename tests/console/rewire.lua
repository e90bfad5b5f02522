-- Builds, wires, unwires and destroys at random, and holds every network to a plain model of the wires.
local surface = game.player.surface
local entities, values, wires = {}, {}, {}

local function key(a, b, color) return math.min(a, b) .. " " .. math.max(a, b) .. " " .. color end

local function create()
    local number, is_source = #entities + 1, math.random(3) > 1
    entities[number] = surface.create_entity {
        name = is_source and "constant-combinator" or "small-lamp", position = { number % 7, math.floor(number / 7) },
    }
    values[number] = is_source and math.random(1000) or 0
    if is_source then
        entities[number].get_control_behavior().get_section(1).set_slot(1, { value = "signal-A", min = values[number] })
    end
end

local function change()
    local a, b, color, choice = math.random(#entities), math.random(#entities), math.random(2), math.random(20)
    if choice == 1 or a == b or not (entities[a].valid and entities[b].valid) then
        return choice < 4 and create()
    end
    local from, to = entities[a].get_wire_connector(color, true), entities[b].get_wire_connector(color, true)
    assert(from.is_connected_to(to) == (wires[key(a, b, color)] ~= nil))
    if choice <= 3 then
        assert(choice == 2 and entities[a].destroy() or from.disconnect_all() ~= nil)
        for other = 1, #entities do
            wires[key(a, other, color)] = nil
            wires[key(a, other, choice == 2 and 3 - color or color)] = nil
        end
    elseif wires[key(a, b, color)] then
        assert(from.disconnect_from(to))
        wires[key(a, b, color)] = nil
    else
        wires[key(a, b, color)] = assert(from.connect_to(to, false))
    end
end

local function sum_from(a, color, seen)
    local sum = values[a]
    seen[a] = true
    for b = 1, #entities do
        sum = sum + (wires[key(a, b, color)] and not seen[b] and sum_from(b, color, seen) or 0)
    end
    return sum
end

local function check()
    for a, entity in ipairs(entities) do
        for color = 1, entity.valid and 2 or 0 do
            local seen = {}
            local sum, network = sum_from(a, color, seen), entity.get_circuit_network(color)
            assert((network ~= nil) == (table_size(seen) > 1))
            assert(not network or network.get_signal("signal-A") == sum)
        end
    end
end

for _ = 1, 8 do
    create()
end
script.on_event(defines.events.on_tick, function(event)
    check()
    for _ = 1, event.tick < 30 and 6 or 0 do
        change()
    end
end)
