-- The contents of constant combinators and chests while a script changes them. An edit reaches the wires
-- only at the next tick, so each entity is written once, when the script ends: filling a thousand slots
-- then costs a thousand steps, not a thousand copies.
local native = require "console.native"
local object = require "console.object"

local drafts = {}

---@class console.Section
---@field slots table<integer, console.Slot>
---@field places table<string, integer> a slot that holds each signal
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

---@param slot console.Slot
---@return string
function drafts.signal_key(slot)
    return (slot.type or "item") .. "/" .. slot.name .. "@" .. (slot.quality or "normal")
end

---@return console.Section
function drafts.new_section()
    return { slots = {}, places = {}, active = true, multiplier = 1 }
end

---@param section console.Section
---@param index integer
---@param slot console.Slot?
function drafts.put(section, index, slot)
    if section.slots[index] then
        section.places[drafts.signal_key(section.slots[index])] = nil
    end
    section.slots[index] = slot
    if slot then
        slot.index = index
        section.places[drafts.signal_key(slot)] = index
    end
end

---@param section console.Section
---@return integer
function drafts.last_index(section)
    local last = 0
    for index in pairs(section.slots) do
        last = math.max(last, index)
    end
    return last
end

---@param self console.Object
---@return console.Draft
local function load_draft(self)
    local behavior = native.read(self[1], self[2], self[3], 200)
    local draft = { site = { self[1], self[2], self[3] }, on = behavior.is_on ~= false, sections = {} }
    for i, stored in ipairs(behavior.sections and behavior.sections.sections or {}) do
        local section = drafts.new_section()
        section.active, section.multiplier, section.group = stored.active ~= false, stored.multiplier or 1, stored.group
        for _, slot in ipairs(stored.filters or {}) do
            -- A generated blueprint may give two slots one index.
            drafts.put(section, section.slots[slot.index] and drafts.last_index(section) + 1 or slot.index, slot)
        end
        draft.sections[i] = section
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

function drafts.write_all()
    if next(open) == nil then
        return
    end
    local written = changed
    open, changed = {}, {}
    for _, draft in ipairs(written) do
        local sections = {}
        for i, section in ipairs(draft.sections) do
            sections[i] = {
                filters = section.slots, active = section.active,
                multiplier = section.multiplier, group = section.group,
            }
        end
        emptied[object.key(draft.site)] = #sections == 0 or nil
        native.write(draft.site[1], draft.site[2], draft.site[3], { is_on = draft.on, sections = sections })
    end
end

return drafts
