-- The slots of a section or chest, with what scripts ask about them kept ready.
local slots = {}

---@class console.Slots
---@field items table<integer, console.Slot>
---@field places table<string, table<integer, boolean>> the indices that hold each signal
---@field last integer the highest index in use, or one above it
---@field total integer the sum of the counts

---@param slot console.Slot
---@return string
local function signal_key(slot)
    return (slot.type or "item") .. "/" .. slot.name .. "@" .. (slot.quality or "normal")
end

---@return console.Slots
function slots.new()
    return { items = {}, places = {}, last = 0, total = 0 }
end

---@param list console.Slots
---@param index integer
---@param slot console.Slot?
function slots.put(list, index, slot)
    local old = list.items[index]
    if old then
        list.places[signal_key(old)][index], list.total = nil, list.total - old.count
    end
    list.items[index] = slot
    if slot then
        local key = signal_key(slot)
        list.places[key] = list.places[key] or {}
        list.places[key][index], slot.index = true, index
        list.last, list.total = math.max(list.last, index), list.total + slot.count
    end
end

---Changes the list in place, since the sections of a group share one.
---@param list console.Slots
---@param by console.Slots
function slots.replace(list, by)
    list.items, list.places, list.last, list.total = by.items, by.places, by.last, by.total
end

---@param list console.Slots
---@return console.Slots
function slots.copy(list)
    local copy = slots.new()
    for index, slot in pairs(list.items) do
        slots.put(copy, index, slot)
    end
    return copy
end

---The index of a slot that holds the same signal.
---@param list console.Slots
---@param slot console.Slot
---@return integer?
function slots.find(list, slot)
    return (next(list.places[signal_key(slot)] or {}))
end

---The sum of the slots that hold the same signal.
---@param list console.Slots
---@param slot console.Slot
---@return integer
function slots.count(list, slot)
    local total = 0
    for index in pairs(list.places[signal_key(slot)] or {}) do
        total = total + list.items[index].count
    end
    return total
end

---@param list console.Slots
---@return integer
function slots.last_index(list)
    -- A blueprint's indices may lie too far apart to count down through.
    for _ = 1, 16 do
        if list.last == 0 or list.items[list.last] then
            return list.last
        end
        list.last = list.last - 1
    end
    list.last = 0
    for index in pairs(list.items) do
        list.last = math.max(list.last, index)
    end
    return list.last
end

return slots
