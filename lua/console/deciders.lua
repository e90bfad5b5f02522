-- A 2.0 decider's lists of conditions and outputs. A ROM has thousands of rows, so after a script's first
-- edit each further row is checked alone, and the whole is written when the script ends.
local native = require "console.native"
local object = require "console.object"

local deciders = {}

---@class console.DeciderDraft
---@field site integer[]
---@field parameters table
---@field each integer how many conditions use `each`
---@field legal? boolean the whole has passed a write
---@field changed? boolean

---@type table<integer, console.DeciderDraft>, integer[][]
local open, opened = {}, {}

local EACH_CONDITION = { first_signal = { type = "virtual", name = "signal-each" } }

---@param row table?
---@return integer
local function count_each(row)
    for _, key in ipairs { "first_signal", "second_signal" } do
        if row and row[key] and row[key].name == "signal-each" and row[key].type == "virtual" then
            return 1
        end
    end
    return 0
end

---@param self console.Object
---@return console.DeciderDraft
local function draft_of(self)
    local key = object.key(self)
    if not open[key] then
        local parameters, each = native.read(self[1], self[2], self[3], 200), 0
        parameters.else_outputs = parameters.else_outputs or {}
        for _, row in ipairs(parameters.conditions) do
            each = each + count_each(row)
        end
        open[key] = { site = { self[1], self[2], self[3] }, parameters = parameters, each = each }
        opened[#opened + 1] = open[key].site
    end
    return open[key]
end

---Writes what is waiting, before something else reads or writes the entity's settings.
---@param self console.Object
function deciders.close(self)
    local key = object.key(self)
    local draft = open[key]
    open[key] = nil
    if draft and draft.changed then
        native.write(self[1], self[2], self[3], draft.parameters)
    end
end

function deciders.write_all()
    local sites = opened
    opened = {}
    for _, site in ipairs(sites) do
        deciders.close(site)
    end
end

---A copy of the row as the game would give it back. An illegal one is an error.
---@param self console.Object
---@param list string
---@param row table
---@return table
local function checked(self, list, row)
    local first = draft_of(self).each > 0 and EACH_CONDITION or {}
    local sample = { conditions = { first }, outputs = {}, else_outputs = {} }
    table.insert(sample[list], row)
    return table.remove(native.check(self[1], self[2], self[3], sample)[list])
end

---Takes out the row at `index` if `replace`, and puts `row` there if there is one.
---@param self console.Object
---@param list string
---@param index integer
---@param replace boolean
---@param row table?
local function edit(self, list, index, replace, row)
    local draft = draft_of(self)
    local rows, had_each = draft.parameters[list], draft.each > 0
    local old = replace and rows[index] or nil
    row = row and checked(self, list, row)
    local each = draft.each + count_each(row) - count_each(old)
    -- Which outputs are legal depends on whether any condition uses `each`.
    local alone = draft.legal and had_each == (each > 0)
    if not alone then
        deciders.close(self)
    end
    if old and row then
        rows[index] = row
    elseif row then
        table.insert(rows, index, row)
    else
        table.remove(rows, index)
    end
    if not alone then
        native.write(self[1], self[2], self[3], draft.parameters)
    end
    draft.each, draft.legal, draft.changed, open[object.key(self)] = each, true, alone, draft
end

---@type console.Members
deciders.members = { call = {} }

-- A new decider has one blank row in the game, and none in a blueprint.
for _, item in ipairs { "condition", "output", "else_output" } do
    local call, list = deciders.members.call --[[@as table]], item .. "s"
    local function rows(self) return draft_of(self).parameters[list] end
    local function place(self, index) return object.index(index, math.max(#rows(self), 1), item) end

    call["get_" .. item] = function(self, index)
        local row, copy = rows(self)[place(self, index)] or {}, {}
        for key, value in pairs(row) do
            copy[key] = type(value) == "table" and {} or value
            for inner, part in pairs(type(value) == "table" and value or {}) do
                copy[key][inner] = part
            end
        end
        return copy
    end
    call["set_" .. item] = function(self, index, row)
        edit(self, list, place(self, index), true, object.expect(row, "table", item))
    end
    call["add_" .. item] = function(self, row, index)
        local after = #rows(self) + 1
        edit(self, list, object.index(index or after, after, item), false, object.expect(row, "table", item))
    end
    call["remove_" .. item] = function(self, index)
        edit(self, list, object.index(index, #rows(self), item), true, nil)
    end
end

return deciders
