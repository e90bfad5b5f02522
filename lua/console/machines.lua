-- Machines' behaviours, and the members of their entities. Their settings are the keys of a blueprint's entity,
-- of which the table of duties says which each machine has.
local drafts = require "console.drafts"
local native = require "console.native"
local object = require "console.object"

local machines = {}

local copy = object.copy

---The API's names for keys of `control_behavior`, where they differ.
local NAMES = {
    stack_control_input_signal = "circuit_stack_control_signal", train_stopped_signal = "stopped_train_signal",
    set_recipe = "circuit_set_recipe", circuit_contents_read_mode = "read_contents_mode",
    red_output_signal = "red_signal", orange_output_signal = "orange_signal", green_output_signal = "green_signal",
    blue_output_signal = "blue_signal", circuit_close_signal = "close_signal", circuit_read_signal = "read_signal",
    circuit_open_gate = "open_gate", circuit_read_sensor = "read_sensor", read_burner_fuel = "read_fuel",
    circuit_set_filters = "set_filter", circuit_read_contents = "read_contents",
    circuit_read_hand_contents = "read_contents", read_ingredients = "circuit_read_ingredients",
    read_contents = "circuit_read_contents", read_working = "circuit_read_working",
    working_signal = "circuit_working_signal", read_recipe_finished = "circuit_read_recipe_finished",
    recipe_finished_signal = "circuit_recipe_finished_signal",
    circuit_mode_of_operation = "circuit_exclusive_mode_of_operation",
}

---Keys that bear on no duty, with their defaults.
local OTHER_KEYS = {
    ["mining-drill"] = { circuit_resource_read_mode = 0, resource_read_mode = 0 },
    ["assembling-machine"] = { include_in_crafting = true, include_fuel = false },
    ["asteroid-collector"] = { include_hands = true },
}

-- On a grid the keys that have no effect yet are kept nowhere else, and scripts set them in any order.
---@type table<integer, table>
local open = {}

function machines.forget_keys() open = {} end

---@param self console.Object
---@return table entity
local function keys_of(self)
    local entity = open[object.key(self)] or native.read_entity(self[1], self[2], self[3])
    entity = copy(entity)
    entity.control_behavior = entity.control_behavior or {}
    return entity
end

---@param self console.Object
---@param entity table
local function write(self, entity)
    if object.facts(self[1]).kind == "chest" then -- its contents go with it if it becomes a machine
        drafts.write_all()
    end
    entity.control_behavior = next(entity.control_behavior) and entity.control_behavior or nil
    native.write_machine(self[1], self[2], self[3], entity)
    open[object.key(self)] = copy(entity)
    object.forget_facts(self[1])
end

---@param self console.Object
---@param change fun(behavior: table, entity: table)
local function edit(self, change)
    local entity = keys_of(self)
    change(entity.control_behavior, entity)
    write(self, entity)
end

---@param self console.Object
---@return table state as in `--print json`
local function state_of(self) return native.machine_state(self[1], self[2], self[3]) end

---@param members {get: table, set: table}
---@param name string
---@param key string
---@param usual any
local function add_key(members, name, key, usual)
    members.get[name] = function(self)
        local value = keys_of(self).control_behavior[key]
        if value == nil then
            value = copy(usual)
        end
        if type(value) ~= "table" or next(value) then
            return value
        end
    end
    members.set[name] = function(self, value)
        if value ~= nil or type(usual) ~= "table" then
            object.expect(value, type(usual), name)
        end
        edit(self, function(behavior) behavior[key] = value == nil and {} or value end)
    end
end

---Adds what switches a machine's condition on, which in 1.1 is a flag, an inserter's mode, or nothing.
---@param members {get: table, set: table}
---@param switch? {key: string, usual: boolean|integer}
local function add_condition(members, switch)
    local function is_on(self)
        local value = switch and keys_of(self).control_behavior[switch.key]
        if value == nil then
            value = not switch or switch.usual
        end
        return value == true or value == 0
    end
    local function turn(behavior, on)
        if switch and type(switch.usual) == "boolean" then
            behavior[switch.key] = on
        elseif switch then
            behavior[switch.key] = on and 0 or behavior[switch.key] ~= 0 and behavior[switch.key] or 3
        elseif not on then
            object.fail("before 2.0 this machine always obeys its condition")
        end
    end
    for _, name in ipairs { "circuit_enable_disable", "enable_disable" } do
        members.get[name] = is_on
        members.set[name] = function(self, on)
            edit(self, function(behavior) turn(behavior, object.expect(on, "boolean", name)) end)
        end
    end
    function members.get.circuit_condition(self)
        local condition = keys_of(self).control_behavior.circuit_condition or {}
        condition.comparator, condition.constant = condition.comparator or "<", condition.constant or 0
        local result = object.modern and condition or { condition = condition }
        result.fulfilled = state_of(self).enabled ~= false
        return result
    end
    -- An older script expects its condition to be obeyed, as machines then did by default.
    function members.set.circuit_condition(self, value)
        local condition = object.expect(value or {}, "table", "the condition").condition or value or {}
        edit(self, function(behavior)
            behavior.circuit_condition = {}
            for key, item in pairs(object.expect(condition, "table", "the condition")) do
                behavior.circuit_condition[key] = key ~= "fulfilled" and item or nil
            end
            if object.modern and value and condition ~= value then
                turn(behavior, true)
            end
        end)
    end
    function members.get.disabled(self) return state_of(self).enabled == false end
    add_key(members, "connect_to_logistic_network", "connect_to_logistic_network", false)
    add_key(members, "logistic_condition", "logistic_condition", {})
end

---@type console.Members 1.1's mode, on an inserter of 2.0
local inserter_mode = {
    get = {
        circuit_mode_of_operation = function(self)
            local behavior = keys_of(self).control_behavior
            return behavior.circuit_enabled and 0 or behavior.circuit_set_filters and 1 or 3
        end,
    },
    set = {
        circuit_mode_of_operation = function(self, mode)
            edit(self, function(behavior)
                behavior.circuit_enabled, behavior.circuit_set_filters = mode == 0, mode == 1
            end)
        end,
    },
}

---The groups of members of that entity's behaviour.
---@param facts console.Facts
---@return console.Members, console.Members
function machines.behavior_members(facts)
    local members, keys, obeys, switch = { get = {}, set = {} }, native.duty_keys(facts.prototype)
    for key, usual in pairs(keys) do
        add_key(members, keys[NAMES[key]] == nil and NAMES[key] or key, key, usual)
        add_key(members, key, key, usual)
    end
    for key, usual in pairs(OTHER_KEYS[facts.type] or {}) do
        add_key(members, key, key == "resource_read_mode" and "circuit_" .. key or key, usual)
    end
    if obeys then
        add_condition(members, switch and { key = switch, usual = keys[switch] })
    end
    if facts.type == "programmable-speaker" then
        add_key(members, "circuit_parameters", "circuit_parameters",
            { signal_value_is_pitch = false, instrument_id = 0, note_id = 0 })
    end
    add_key(members, "input_networks", "input_networks", { red = true, green = true })
    add_key(members, "output_networks", "output_networks", { red = true, green = true })
    return members, object.modern and facts.type == "inserter" and inserter_mode or {}
end

---@param self console.Object
---@param types string with spaces around each
---@param member string
local function require_type(self, types, member)
    local facts = object.facts(self[1])
    if not string.find(types, " " .. facts.type .. " ", 1, true) then
        object.fail("a %s has no '%s'", facts.prototype, member)
    end
end

---@param name string as in `--print json`
---@return string name, string quality
local function split(name)
    return string.match(name, "([^/@]*)@?[^@/]*$"), string.match(name, "@(.*)") or "normal"
end

---@param self console.Object
---@param index any
---@return string|table|nil
local function get_filter(self, index)
    index = object.index(index, 5, "the filter")
    local set, name, quality = state_of(self).filters, nil, nil
    if set and set[index] then
        name, quality = split(set[index])
    end
    for _, filter in ipairs(not set and keys_of(self).filters or {}) do
        if filter.index == index then
            name, quality = filter.name, filter.quality
        end
    end
    return name and object.modern and { name = name, quality = quality or "normal", comparator = "=" } or name
end

---@param self console.Object
---@param index any
---@param filter any
local function set_filter(self, index, filter)
    require_type(self, " inserter loader ", "set_filter")
    index, filter = object.index(index, 5, "the filter"), type(filter) == "string" and { name = filter } or filter
    edit(self, function(_, entity)
        local filters = {}
        for _, other in ipairs(entity.filters or {}) do
            filters[other.index] = other
        end
        filters[index] = filter and { index = index, name = native.slot(filter, 1).name }
        if filter and object.modern then
            filters[index].quality, filters[index].comparator = filter.quality or "normal", filter.comparator or "="
        end
        entity.filters = next(filters) and filters or nil
    end)
end

---@param self console.Object
---@return table? recipe, table? quality
local function get_recipe(self)
    local entity = keys_of(self)
    local name, quality = entity.recipe, entity.recipe_quality or "normal"
    if entity.control_behavior.set_recipe then
        name, quality = split(state_of(self).recipe or "")
    end
    if name and name ~= "" then
        return { name = name }, { name = quality }
    end
end

---@param self console.Object
---@param other console.Object of the same type
function machines.copy_settings(self, other)
    local own, keys = keys_of(self), keys_of(other)
    keys.tags, keys.items = own.tags, own.items
    write(self, keys)
end

---@type console.Members
machines.entity = {
    get = {
        disabled_by_control_behavior = function(self) return state_of(self).enabled == false end,
        active = function(self) return state_of(self).enabled ~= false end,
        inserter_target_pickup_count = function(self)
            require_type(self, " inserter ", "inserter_target_pickup_count")
            return state_of(self).stack_size or keys_of(self).override_stack_size or 1
        end,
    },
    set = {},
    call = {
        get_filter = get_filter,
        set_filter = set_filter,
        get_recipe = get_recipe,
        set_recipe = function(self, recipe, quality)
            require_type(self, " assembling-machine ", "set_recipe")
            edit(self, function(_, entity)
                entity.recipe, entity.recipe_quality = type(recipe) == "table" and recipe.name or recipe, quality
            end)
            return {}
        end,
    },
}

-- An entity's own setting, which the wires may override: its type, its key, its key in the state, its default.
for name, row in pairs {
    trains_limit = { "train-stop", "manual_trains_limit", "limit", 0xFFFFFFFF },
    train_stop_priority = { "train-stop", "priority", "priority", 50 },
    backer_name = { "train-stop", "station", "", "" },
    inserter_stack_size_override = { "inserter", "override_stack_size", "stack_size", 0 },
    use_filters = { "inserter", "use_filters", "", false },
    power_switch_state = { "power-switch", "switch_state", "enabled", false },
} do
    local entity_type, key, state_key, usual = row[1], row[2] --[[@as string]], row[3], row[4]
    machines.entity.get[name] = function(self)
        require_type(self, " " .. entity_type .. " ", name)
        local entity, value = keys_of(self), state_of(self)[state_key]
        local is_wired = native.connected(self[1], self[2], self[3], 1) or
            native.connected(self[1], self[2], self[3], 2)
        if value == nil or state_key == "enabled" and
            not (is_wired and (entity.control_behavior.circuit_enabled or not object.modern)) then
            return entity[key] or usual
        end
        return value
    end
    machines.entity.set[name] = function(self, value)
        require_type(self, " " .. entity_type .. " ", name)
        edit(self, function(_, entity) entity[key] = value and object.expect(value, type(usual), name) end)
    end
end

return machines
