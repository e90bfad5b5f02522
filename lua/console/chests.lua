-- Chests, which put their contents on the wires. They never fill up.
local drafts = require "console.drafts"
local native = require "console.native"
local object = require "console.object"
local slots = require "console.slots"

local LARGEST_COUNT = 0x7FFFFFFF

---One that sets its requests from the wires is a machine.
---@param self console.Object
---@return boolean
local function is_chest(self)
    local facts = object.facts(self[1])
    return facts.kind == "chest" or facts.kind == "machine" and facts.prototype:find("chest") ~= nil
end

---@param self console.Object
---@param access fun(self: console.Object): console.Draft
---@return console.Slots
local function contents(self, access)
    local facts = object.facts(self[1])
    if not is_chest(self) then
        object.fail("only chests hold items in combsim, and this is a %s", facts.prototype)
    end
    if facts.kind == "machine" then -- its reading keeps what it does not emit in the last section
        local sections = access({ native.source(self[1], self[2], self[3]), self[2], self[3] }).sections
        return sections[#sections].slots
    end
    return access(self).sections[1].slots
end

---@param items any a name, for a full stack, or {name, count, quality}
---@return console.Slot
local function stack_of(items)
    if type(items) == "string" then
        local slot, stack_size = native.slot({ name = items }, 1)
        slot.count = math.max(stack_size, 1)
        return slot
    end
    object.expect(items, "table", "the items")
    local slot = native.slot({ name = items.name, quality = items.quality }, tonumber(items.count) or items.count or 1)
    if slot.count < 0 then
        object.fail("the count of items must be from 0 to %d", LARGEST_COUNT)
    end
    return slot
end

---Adds or takes as many of the items as it can, and returns how many.
---@param self console.Object
---@param items any
---@param sign integer
---@return integer
local function move(self, items, sign)
    local list, slot = contents(self, drafts.change), stack_of(items)
    local index = slots.find(list, slot) or #list.items + 1
    local before = list.items[index] and list.items[index].count or 0
    slot.count = math.max(0, math.min(before + sign * slot.count, LARGEST_COUNT))
    slots.put(list, index, slot.count > 0 and slot or nil)
    return math.abs(slot.count - before)
end

local function insert(self, items) return move(self, items, 1) end

local function remove(self, items) return move(self, items, -1) end

local function can_insert(self, items) return contents(self, drafts.read) and stack_of(items) and true end

---@param self console.Object
local function clear(self)
    slots.replace(contents(self, drafts.change), slots.new())
end

---@param self console.Object
---@param item any one kind of item, or nil for all
---@return integer
local function get_item_count(self, item)
    local list = contents(self, drafts.read)
    return item and slots.count(list, stack_of(item)) or list.total
end

---A list of stacks in 2.0, and counts by name before.
---@param self console.Object
---@return table
local function get_contents(self)
    local result = {}
    for _, slot in pairs(contents(self, drafts.read).items) do
        if object.modern then
            result[#result + 1] = { name = slot.name, count = slot.count, quality = slot.quality or "normal" }
        else
            result[slot.name] = slot.count
        end
    end
    return result
end

object.class("LuaInventory", {
    get = { entity_owner = function(self) return object.new("LuaEntity", self) end },
    call = {
        insert = insert, remove = remove, clear = clear, can_insert = can_insert,
        get_item_count = get_item_count, get_contents = get_contents,
        is_empty = function(self) return get_item_count(self) == 0 end,
    },
})

---@param self console.Object
---@return console.Object?
local function get_inventory(self)
    return is_chest(self) and object.new("LuaInventory", self) or nil
end

---@type console.Members
return {
    call = {
        insert = insert, remove_item = remove, clear_items_inside = clear, can_insert = can_insert,
        get_item_count = get_item_count, get_inventory = get_inventory, get_output_inventory = get_inventory,
    },
}
