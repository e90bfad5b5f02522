-- The constants of every era that bear on circuits.
local object = require "console.object"

local turn = object.modern and 2 or 1

local groups = {
    circuitconditionindex = {
        arithmetic_combinator = 1, decider_combinator = 1, constant_combinator = 1, lamp = 1,
    },
    circuitconnector = { red = 0, green = 1 },
    circuitconnectorid = {
        combinator_input = 1, combinator_output = 2, constant_combinator = 1, container = 1, electric_pole = 1,
        lamp = 1, accumulator = 1, inserter = 1, programmable_speaker = 1, pump = 1, storage_tank = 1, wall = 1,
    },
    control_behavior = {
        lamp = { color_mode = { color_mapping = 0, components = 1, packed_rgb = 2 } },
        type = {
            container = 1, generic_on_off = 2, lamp = 4, decider_combinator = 9, arithmetic_combinator = 10,
            constant_combinator = 11, selector_combinator = 12, display_panel = 13,
        },
    },
    direction = {
        north = 0, northeast = turn, east = 2 * turn, southeast = 3 * turn,
        south = 4 * turn, southwest = 5 * turn, west = 6 * turn, northwest = 7 * turn,
    },
    events = { on_tick = 0 },
    inventory = { chest = 1 },
    wire_connector_id = {
        circuit_red = 1, circuit_green = 2, combinator_input_red = 1, combinator_input_green = 2,
        combinator_output_red = 3, combinator_output_green = 4, pole_copper = 5,
        power_switch_left_copper = 5, power_switch_right_copper = 6,
    },
    wire_origin = { player = 0, script = 1, radars = 2 },
    wire_type = { copper = 1, red = 2, green = 3 },
}
groups.circuit_connector_id = groups.circuitconnectorid
groups.circuit_condition_index = groups.circuitconditionindex

---A copy in which a missing name is an error, where nil would only fail further on.
---@param constants table
---@param path string
---@return table
local function strict(constants, path)
    local copy = {}
    for name, value in pairs(constants) do
        copy[name] = type(value) == "table" and strict(value, path .. "." .. name) or value
    end
    return setmetatable(copy, {
        __index = function(_, name) object.fail("%s has no member '%s' in combsim", path, tostring(name)) end,
    })
end

return strict(groups, "defines")
