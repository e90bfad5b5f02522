-- The contents of constant combinators and chests while a script changes them. An edit reaches the wires
-- only at the next tick, so each entity is written once, when the script ends: filling a thousand slots
-- then costs a thousand steps, not a thousand copies.
local native = require "console.native"
local object = require "console.object"
local slots = require "console.slots"

local drafts = {}

---@class console.Section
---@field slots console.Slots
---@field active boolean
---@field multiplier number
---@field group? string

---@class console.Draft
---@field site integer[]
---@field on boolean
---@field sections console.Section[]
---@field changed? boolean

---@type table<integer, console.Draft>, console.Draft[]
local open, changed = {}, {}

-- A new combinator has one empty section, which blueprints leave out. These had theirs removed.
---@type table<integer, boolean>
local emptied = {}

-- The sections of a group share their slots. `spread` has the groups whose members are all changed.
---@type table<string, console.Slots>, table<string, boolean>
local shared, spread = {}, {}

---@return console.Section
function drafts.new_section()
    return { slots = slots.new(), active = true, multiplier = 1 }
end

---@param stored table a section of a blueprint
---@return console.Section
local function load_section(stored)
    local group = stored.group ~= "" and stored.group or nil
    local list = shared[group]
    if not list then
        list = slots.new()
        for _, slot in ipairs(stored.filters or {}) do
            -- A generated blueprint may give two slots one index.
            slots.put(list, list.items[slot.index] and slots.last_index(list) + 1 or slot.index, slot)
        end
    end
    if group then
        shared[group] = list
    end
    return { slots = list, active = stored.active ~= false, multiplier = stored.multiplier or 1, group = group }
end

---@param self console.Object
---@return console.Draft
local function load_draft(self)
    local behavior = native.read(self[1], self[2], self[3], 200)
    local draft = { site = { self[1], self[2], self[3] }, on = behavior.is_on ~= false, sections = {} }
    for i, stored in ipairs(behavior.sections and behavior.sections.sections or {}) do
        draft.sections[i] = load_section(stored)
    end
    if #draft.sections == 0 and not emptied[object.key(self)] then
        draft.sections[1] = drafts.new_section()
    end
    return draft
end

---@param self console.Object
---@return console.Draft
function drafts.read(self)
    local key = object.key(self)
    open[key] = open[key] or load_draft(self)
    return open[key]
end

---@param self console.Object
---@return console.Draft
function drafts.change(self)
    local draft = drafts.read(self)
    if not draft.changed then
        draft.changed = true
        changed[#changed + 1] = draft
    end
    return draft
end

-- By group, the entities that have or once had a section of it. Made when a script first needs it.
---@type table<string, table<integer, console.Object>>?
local members

---@param group string
---@return table<integer, console.Object>
local function members_of(group)
    if not members then
        members = {}
        local world = native.world()
        for unit = 0, world.units - 1 do
            local constant = native.describe(unit).kind == "constant" and native.read(unit, 0, 0, 200) or {}
            for _, stored in ipairs(constant.sections and constant.sections.sections or {}) do
                for tile = 0, stored.group and (world.width or 1) * (world.height or 1) - 1 or -1 do
                    local site = { unit, tile % (world.width or 1), tile // (world.width or 1) }
                    members_of(stored.group)[object.key(site)] = site
                end
            end
        end
    end
    members[group] = members[group] or {}
    return members[group]
end

---A section's slots, for changing them in every entity that has them.
---@param section console.Section of a changed draft
---@return console.Slots
function drafts.change_slots(section)
    if section.group and not spread[section.group] then
        spread[section.group] = true
        for _, member in pairs(members_of(section.group)) do
            drafts.change(member)
        end
    end
    return section.slots
end

---A section that joins a group takes its slots, and one that founds or leaves a group keeps its own.
---@param self console.Object
---@param section console.Section of that entity's changed draft
---@param group string
function drafts.set_group(self, section, group)
    if group == "" then
        section.group, section.slots = nil, slots.copy(section.slots)
        return
    end
    for _, member in pairs(members_of(group)) do
        if shared[group] then
            break
        end
        drafts.read(member)
    end
    shared[group] = shared[group] or slots.copy(section.slots)
    section.group, section.slots = group, shared[group]
    members_of(group)[object.key(self)] = { self[1], self[2], self[3] }
end

function drafts.write_all()
    if next(open) == nil then
        return
    end
    local written = changed
    open, changed, shared, spread = {}, {}, {}, {}
    for _, draft in ipairs(written) do
        local sections = {}
        for i, section in ipairs(draft.sections) do
            sections[i] = {
                filters = section.slots.items, active = section.active,
                multiplier = section.multiplier, group = section.group,
            }
        end
        emptied[object.key(draft.site)] = #sections == 0 or nil
        native.write(draft.site[1], draft.site[2], draft.site[3], { is_on = draft.on, sections = sections })
    end
end

return drafts
