-- The constants of every era that bear on circuits.
local object = require "console.object"

local turn = object.modern and 2 or 1

local chest_modes = { send_contents = 0, set_requests = 1, none = 2 }

local groups = {
    build_mode = { normal = 0, forced = 1, superforced = 2 },
    circuitconditionindex = {
        arithmetic_combinator = 1, decider_combinator = 1, constant_combinator = 1, lamp = 1,
        inserter_circuit = 1, pump = 1,
    },
    circuitconnector = { red = 0, green = 1 },
    circuitconnectorid = {
        combinator_input = 1, combinator_output = 2, constant_combinator = 1, container = 1, electric_pole = 1,
        lamp = 1, accumulator = 1, inserter = 1, programmable_speaker = 1, pump = 1, storage_tank = 1, wall = 1,
    },
    control_behavior = {
        inserter = {
            circuit_mode_of_operation = {
                enable_disable = 0, set_filters = 1, read_hand_contents = 2, none = 3, set_stack_size = 4,
            },
            hand_read_mode = { pulse = 0, hold = 1 },
        },
        transport_belt = { content_read_mode = { pulse = 0, hold = 1, entire_belt_hold = 2 } },
        mining_drill = { resource_read_mode = { this_miner = 0, entire_patch = 1 } },
        logistic_container = { circuit_mode_of_operation = chest_modes, exclusive_mode = chest_modes },
        cargo_landing_pad = { exclusive_mode = chest_modes },
        roboport = { read_items_mode = { none = 0, logistics = 1, missing_requests = 2 } },
        rocket_silo = { read_mode = { none = 0, logistic_inventory = 1, orbital_requests = 2 } },
        lamp = { color_mode = { color_mapping = 0, components = 1, packed_rgb = 2 } },
        type = {
            container = 1, generic_on_off = 2, lamp = 4, decider_combinator = 9, arithmetic_combinator = 10,
            constant_combinator = 11, selector_combinator = 12, display_panel = 13, inserter = 3,
            logistic_container = 5, roboport = 6, storage_tank = 7, train_stop = 8, transport_belt = 14,
            accumulator = 15, rail_signal = 16, rail_chain_signal = 17, wall = 18, mining_drill = 19,
            programmable_speaker = 20, assembling_machine = 21,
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
