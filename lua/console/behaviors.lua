-- Control behaviours, and 0.12's circuit conditions before them. Reads have the shape of the circuit's
-- era, and writes may have any era's.
local constants = require "console.constants"
local deciders = require "console.deciders"
local defines = require "console.defines"
local machines = require "console.machines"
local native = require "console.native"
local networks = require "console.networks"
local object = require "console.object"

local behaviors = {}

---@param self console.Object
---@param version integer
---@return table
local function read(self, version)
    deciders.close(self)
    return native.read(self[1], self[2], self[3], version)
end

---@param self console.Object
---@param settings table
local function write(self, settings)
    deciders.close(self)
    native.write(self[1], self[2], self[3], settings)
end

---Takes off the extra level that the older games put around a table.
---@param value any
---@param key string
---@return table
local function unwrap(value, key)
    return value == nil and {} or object.expect(object.expect(value, "table", key)[key] or value, "table", key)
end

---@param self console.Object
---@param version integer
---@return table
local function get_parameters(self, version)
    local parameters = object.facts(self[1]).combinator and read(self, version) or constants.get_parameters(self)
    return version < 101 and { parameters = parameters } or parameters
end

---@param self console.Object
---@param value any
local function set_parameters(self, value)
    local store = object.facts(self[1]).combinator and write or constants.set_parameters
    store(self, unwrap(value, "parameters"))
end

local TYPE_OF_KIND = {
    arithmetic = "arithmetic_combinator", decider = "decider_combinator", selector = "selector_combinator",
    constant = "constant_combinator", button = "constant_combinator", lamp = "lamp", panel = "display_panel",
    chest = "container", entity = "generic_on_off",
}

---@type console.Members
local common = {
    get = {
        entity = function(self) return object.new("LuaEntity", self) end,
        type = function(self)
            local facts, types = object.facts(self[1]), defines.control_behavior.type
            local own = facts.kind == "machine" and rawget(types, (string.gsub(facts.type, "%-", "_")))
            return own or types[TYPE_OF_KIND[facts.kind] or TYPE_OF_KIND.entity]
        end,
    },
}

---@type console.Members
local with_parameters = {
    get = { parameters = function(self) return get_parameters(self, object.version) end },
    set = { parameters = set_parameters },
}

---@type console.Members
local with_output = {
    get = { signals_last_tick = function(self) return native.signals(self[1], self[2], self[3]) end },
    call = {
        get_signal_last_tick = function(self, signal)
            local value = native.value(self[1], self[2], self[3], nil, nil, signal)
            return value ~= 0 and value or nil
        end,
    },
}

-- A lamp's settings do not keep the colour keys that have no effect yet, and scripts set them in any order.
---@type table<integer, table>
local lamp_color_keys = {}

---@param self console.Object
---@return table behavior, table entity
local function read_lamp(self)
    local entity = read(self, 200)
    entity.control_behavior = entity.control_behavior or {}
    for key, value in pairs(lamp_color_keys[object.key(self)] or {}) do
        entity.control_behavior[key] = value
    end
    return entity.control_behavior, entity
end

---@param self console.Object
---@param changes table
local function change_lamp(self, changes)
    local behavior, entity = read_lamp(self)
    for key, value in pairs(changes) do
        behavior[key] = value
    end
    write(self, entity)
end

---@param self console.Object
---@return boolean
local function is_lit(self)
    return native.shown(self[1], self[2], self[3]) ~= 0
end

---@param self console.Object
---@param wrapped boolean
---@return table
local function get_lamp_condition(self, wrapped)
    local condition = read_lamp(self).circuit_condition or { comparator = "<", constant = 0 }
    local result = wrapped and { condition = condition } or condition
    result.fulfilled = is_lit(self)
    return result
end

---Before 2.0 a lamp has no switch for its condition, so the older form turns that on.
---@param self console.Object
---@param value any
local function set_lamp_condition(self, value)
    local condition = unwrap(value, "condition")
    local old_form = value ~= nil and condition ~= value
    change_lamp(self, { circuit_condition = condition, circuit_enabled = old_form or nil })
end

---@type console.Members
local lamp = {
    get = {
        circuit_condition = function(self) return get_lamp_condition(self, not object.modern) end,
        circuit_enable_disable = function(self) return read_lamp(self).circuit_enabled == true end,
        use_colors = function(self) return read_lamp(self).use_colors == true end,
        disabled = function(self) return not is_lit(self) end,
        color = function(self)
            local lit, rgb = native.shown(self[1], self[2], self[3])
            if lit == 0 or not rgb then
                return nil
            end
            return { r = (rgb >> 16) / 255, g = (rgb >> 8 & 255) / 255, b = (rgb & 255) / 255, a = 1 }
        end,
    },
    set = {
        circuit_condition = set_lamp_condition,
        circuit_enable_disable = function(self, on)
            change_lamp(self, { circuit_enabled = object.expect(on, "boolean", "circuit_enable_disable") })
        end,
        use_colors = function(self, on)
            change_lamp(self, { use_colors = object.expect(on, "boolean", "use_colors") })
        end,
    },
}

for _, key in ipairs { "color_mode", "red_signal", "green_signal", "blue_signal", "rgb_signal" } do
    lamp.get[key] = function(self) return read_lamp(self)[key] or key == "color_mode" and 0 or nil end
    lamp.set[key] = function(self, value)
        change_lamp(self, { [key] = value })
        local kept = lamp_color_keys[object.key(self)] or {}
        local signal = type(value) == "table" and { type = value.type, name = value.name, quality = value.quality }
        kept[key] = signal or value
        lamp_color_keys[object.key(self)] = kept
    end
end

---@param self console.Object
---@return table[] messages, table entity
local function read_messages(self)
    local entity = read(self, 200)
    entity.control_behavior = { parameters = entity.control_behavior and entity.control_behavior.parameters or {} }
    return entity.control_behavior.parameters, entity
end

---@type console.Members
local panel = {
    get = { messages = read_messages },
    set = {
        messages = function(self, messages)
            local _, entity = read_messages(self)
            entity.control_behavior.parameters = messages
            write(self, entity)
        end,
    },
    call = {
        get_message = function(self, index)
            local messages = read_messages(self)
            return messages[object.index(index, #messages, "the message")]
        end,
        set_message = function(self, index, message)
            local messages, entity = read_messages(self)
            messages[index == -1 and #messages + 1 or object.index(index, #messages + 1, "the message")] = message
            write(self, entity)
        end,
    },
}

---@param self console.Object
---@param change fun(messages: table[])
local function change_messages(self, change)
    local messages, entity = read_messages(self)
    change(messages)
    write(self, entity)
end

---@param messages table[]
---@param index any
---@return table
local function take_message(messages, index)
    return table.remove(messages, object.index(index, #messages, "the record"))
end

---@type console.Members the same in the words of 2.1
local records = {
    get = { records = panel.get.messages, records_count = function(self) return #read_messages(self) end },
    set = { records = panel.set.messages },
    call = {
        get_record = panel.call.get_message,
        set_record = panel.call.set_message,
        add_record = function(self, record, index)
            change_messages(self, function(messages)
                table.insert(messages, object.index(index or #messages + 1, #messages + 1, "the record"),
                    (object.expect(record, "table", "the record")))
            end)
            return true
        end,
        remove_record = function(self, index)
            change_messages(self, function(messages) take_message(messages, index) end)
        end,
        move_record = function(self, from, to)
            change_messages(self, function(messages)
                table.insert(messages, object.index(to, #messages, "the record"), take_message(messages, from))
            end)
        end,
    },
}

---@type table<string, string>
local class_of_kind = {}

---@param kind string
---@param name string
---@param ... console.Members
local function define(kind, name, ...)
    class_of_kind[kind] = name
    object.class(name, common, networks.behavior, ...)
end

define("arithmetic", "LuaArithmeticCombinatorControlBehavior", with_parameters, with_output)
define("decider", "LuaDeciderCombinatorControlBehavior", with_parameters, with_output, deciders.members)
define("selector", "LuaSelectorCombinatorControlBehavior", with_parameters, with_output)
define("combinator", "LuaCombinatorControlBehavior", with_parameters, with_output)
define("constant", "LuaConstantCombinatorControlBehavior", with_parameters, constants.members)
define("lamp", "LuaLampControlBehavior", lamp)
define("panel", "LuaDisplayPanelControlBehavior", panel, records)
define("entity", "LuaControlBehavior")
class_of_kind.button = class_of_kind.constant

---@type table<string, string>
local class_of_machine = {}

---@param facts console.Facts
---@return string?
local function machine_class(facts)
    if facts.kind ~= "machine" and facts.kind ~= "chest" then
        return nil
    elseif not class_of_machine[facts.prototype] then
        local name = string.gsub("-" .. facts.type, "%-(.)", string.upper)
        class_of_machine[facts.prototype] = "Lua" .. name .. "ControlBehavior/" .. facts.prototype
        object.class(class_of_machine[facts.prototype], common, networks.behavior, machines.behavior_members(facts))
    end
    return class_of_machine[facts.prototype]
end

---@param self console.Object
---@return console.Object?
local function get_control_behavior(self)
    local facts = object.facts(self[1])
    local class = machine_class(facts) or class_of_kind[facts.kind] or facts.combinator and class_of_kind.combinator
    return class and object.new(class, self)
end

---@param self console.Object
---@param index any
---@return boolean is_lamp
local function check_condition_index(self, index)
    local facts = object.facts(self[1])
    if not (facts.combinator or facts.kind == "lamp" or class_of_kind[facts.kind] == class_of_kind.constant) then
        object.fail("a %s has no circuit condition in combsim", facts.prototype)
    end
    object.index(index, 1, "the circuit condition")
    return facts.kind == "lamp"
end

---@param key string
---@return fun(self: console.Object): any
local function entity_key_getter(key)
    return function(self) return read(self, 200)[key] end
end

---@param kind string
---@param key string
---@return fun(self: console.Object, value: any)
local function entity_key_setter(kind, key)
    return function(self, value)
        if object.facts(self[1]).kind ~= kind then
            object.fail("only a %s has '%s' in combsim", kind, key)
        end
        local entity = read(self, 200)
        entity[key] = value
        write(self, entity)
    end
end

---@type console.Members
behaviors.entity = {
    get = { always_on = entity_key_getter "always_on", color = entity_key_getter "color" },
    set = { always_on = entity_key_setter("lamp", "always_on"), color = entity_key_setter("lamp", "color") },
    call = {
        get_control_behavior = get_control_behavior,
        get_or_create_control_behavior = get_control_behavior,
        get_circuit_condition = function(self, index)
            if object.facts(self[1]).kind == "machine" then
                local condition = get_control_behavior(self).circuit_condition
                return condition.condition and condition or { condition = condition, fulfilled = condition.fulfilled }
            end
            return check_condition_index(self, index) and get_lamp_condition(self, true) or get_parameters(self, 12)
        end,
        set_circuit_condition = function(self, index, value)
            if object.facts(self[1]).kind == "machine" then
                get_control_behavior(self).circuit_condition = value
                return
            end
            local store = check_condition_index(self, index) and set_lamp_condition or set_parameters
            store(self, value)
        end,
    },
}

return behaviors
