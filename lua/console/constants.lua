-- The constant combinator: the slots of the games up to 1.1, and the sections of 2.0. The slots are the
-- first section.
local drafts = require "console.drafts"
local native = require "console.native"
local object = require "console.object"
local slots = require "console.slots"

local MOST_SLOTS, MOST_SECTIONS = 65535, 1000
local OLD_SLOTS = object.version < 15 and 15 or object.version < 101 and 18 or 20

local constants = {}

---@param index any
---@return integer
local function slot_index(index)
    return object.index(index, MOST_SLOTS, "the slot")
end

---@param draft console.Draft
---@return console.Section
local function first_section(draft)
    draft.sections[1] = draft.sections[1] or drafts.new_section()
    return draft.sections[1]
end

---@param parameter any {signal, count}
---@return console.Slot?
local function from_old_form(parameter)
    local signal = parameter ~= nil and object.expect(parameter, "table", "the slot").signal
    if not signal or type(signal) == "table" and signal.name == nil then
        return nil
    end
    return (native.slot(signal, tonumber(parameter.count) or parameter.count))
end

---@param slot console.Slot?
---@return table
local function to_old_form(slot)
    if not slot then
        return { signal = { type = "item" }, count = 1 }
    end
    local quality = slot.quality ~= "normal" and slot.quality or nil
    return { signal = { type = slot.type or "item", name = slot.name, quality = quality }, count = slot.count }
end

---@param self console.Object
---@return table[]
function constants.get_parameters(self)
    local section, list = first_section(drafts.read(self)), {}
    for index = 1, math.max(OLD_SLOTS, math.min(slots.last_index(section.slots), MOST_SLOTS)) do
        list[index] = to_old_form(section.slots.items[index])
        list[index].index = index
    end
    return list
end

---@param self console.Object
---@param list table
function constants.set_parameters(self, list)
    local section = drafts.new_section()
    for position, parameter in pairs(list) do
        local slot = from_old_form(parameter)
        slots.put(section.slots, slot_index(parameter.index or position), slot)
    end
    drafts.change(self).sections = { section }
end

---@param filter any {value, min}
---@return console.Slot?
local function from_filter(filter)
    if object.expect(filter, "table", "the filter").value == nil then
        return nil
    end
    return (native.slot(filter.value, tonumber(filter.min) or filter.min or 0))
end

---@param slot console.Slot?
---@return table
local function to_filter(slot)
    if not slot then
        return {}
    end
    local value = { type = slot.type or "item", name = slot.name, quality = slot.quality or "normal", comparator = "=" }
    return { value = value, min = slot.count }
end

---@param self console.Object
---@param access? fun(self: console.Object): console.Draft
---@return console.Section
local function section_of(self, access)
    return (access or drafts.read)(self).sections[self[4]] or object.fail("the section has been removed")
end

---@param self console.Object
---@return console.Slots
local function change_slots(self)
    return drafts.change_slots(section_of(self, drafts.change))
end

---@param field string
---@param wanted type
---@return fun(self: console.Object, value: any)
local function section_setter(field, wanted)
    return function(self, value)
        if math.type(value) and value * 0 ~= 0 then
            object.fail("%s must be a finite number", field)
        end
        section_of(self, drafts.change)[field] = object.expect(value, wanted, field)
    end
end

object.class("LuaLogisticSection", {
    get = {
        active = function(self) return section_of(self).active end,
        multiplier = function(self) return section_of(self).multiplier end,
        group = function(self) return section_of(self).group or "" end,
        index = function(self) return self[4] end,
        is_manual = function() return true end,
        owner = function(self) return object.new("LuaEntity", self) end,
        valid = function(self) return drafts.read(self).sections[self[4]] ~= nil end,
        filters_count = function(self) return slots.last_index(section_of(self).slots) end,
        filters = function(self)
            local section, filters = section_of(self), {}
            for index = 1, math.min(slots.last_index(section.slots), MOST_SLOTS) do
                filters[index] = to_filter(section.slots.items[index])
            end
            return filters
        end,
    },
    set = {
        active = section_setter("active", "boolean"),
        multiplier = section_setter("multiplier", "number"),
        group = function(self, group)
            drafts.set_group(self, section_of(self, drafts.change), object.expect(group, "string", "group"))
        end,
        filters = function(self, filters)
            local filled = slots.new()
            for index, filter in pairs(object.expect(filters, "table", "filters")) do
                slots.put(filled, slot_index(index), from_filter(filter))
            end
            slots.replace(change_slots(self), filled)
        end,
    },
    call = {
        get_slot = function(self, index) return to_filter(section_of(self).slots.items[slot_index(index)]) end,
        clear_slot = function(self, index) slots.put(change_slots(self), slot_index(index), nil) end,
        set_slot = function(self, index, filter)
            local list, slot = change_slots(self), from_filter(filter)
            local taken = slot and slots.find(list, slot)
            if taken and taken ~= slot_index(index) then
                return taken
            end
            slots.put(list, slot_index(index), slot)
        end,
    },
})

---@param self console.Object
---@param index any
---@return console.Object?
local function get_section(self, index)
    index = math.floor(object.expect(index, "number", "the section"))
    return drafts.read(self).sections[index] and object.new("LuaLogisticSection", self, index)
end

---@type console.Members
constants.members = {
    get = {
        enabled = function(self) return drafts.read(self).on end,
        signals_count = function() return OLD_SLOTS end,
        sections_count = function(self) return #drafts.read(self).sections end,
        sections = function(self)
            local sections = {}
            for index in ipairs(drafts.read(self).sections) do
                sections[index] = get_section(self, index)
            end
            return sections
        end,
    },
    set = {
        enabled = function(self, on) drafts.change(self).on = object.expect(on, "boolean", "enabled") end,
    },
    call = {
        get_signal = function(self, index)
            local slot = first_section(drafts.read(self)).slots.items[slot_index(index)]
            return slot and to_old_form(slot) or { count = 0 }
        end,
        set_signal = function(self, index, parameter)
            local list = drafts.change_slots(first_section(drafts.change(self)))
            slots.put(list, slot_index(index), from_old_form(parameter))
        end,
        get_section = get_section,
        add_section = function(self, group)
            local sections, added = drafts.change(self).sections, drafts.new_section()
            if #sections >= MOST_SECTIONS then
                return nil
            end
            drafts.set_group(self, added, object.expect(group or "", "string", "the group"))
            sections[#sections + 1] = added
            return get_section(self, #sections)
        end,
        remove_section = function(self, index)
            local section = get_section(self, index)
            if section then
                table.remove(drafts.change(self).sections, section[4])
            end
            return section ~= nil
        end,
    },
}

return constants
