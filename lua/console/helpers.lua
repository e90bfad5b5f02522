-- The game's helpers, which 1.1 has on `game`, and its tables of prototypes.
local native = require "console.native"
local object = require "console.object"

local helpers = {}

---A localised string is a key and its parameters. The empty key joins them.
---@param message any
---@return string
function helpers.spell(message)
    if type(message) ~= "table" or getmetatable(message) or type(message[1]) ~= "string" then
        return tostring(message)
    end
    local parts = {}
    for i, part in ipairs(message) do
        parts[i] = helpers.spell(part)
    end
    return table.concat(parts, message[1] == "" and "" or " ")
end

---@type console.Members
helpers.members = {
    call = {
        table_to_json = function(_, items)
            return next(object.expect(items, "table", "the data")) == nil and "{}" or native.to_json(items)
        end,
        json_to_table = function(_, text) return native.from_json(object.expect(text, "string", "the JSON")) end,
        encode_string = function(_, text)
            return string.sub(native.encode(object.expect(text, "string", "the text")), 2)
        end,
        decode_string = function(_, text) return (native.decode("0" .. object.expect(text, "string", "the text"))) end,
        evaluate_expression = function(_, text, variables)
            return native.evaluate(object.expect(text, "string", "the expression"), variables or {})
        end,
        write_file = function(_, name, data, append)
            name = string.gsub(object.expect(name, "string", "the file's name"), "\\", "/")
            native.write_file(string.match(name, "^%./(.*)") or name, helpers.spell(data or ""), append)
        end,
    },
}

---The game's own signals of a type by name, which `pairs` visits in the order of its menu.
---@param signal_type "item"|"fluid"|"virtual"
---@return fun(): table
function helpers.prototypes(signal_type)
    local by_name
    local function make()
        local list, following = native.prototypes(signal_type), {}
        table.sort(list, function(a, b) return a.rank < b.rank end)
        by_name = {}
        for i, known in ipairs(list) do
            by_name[known.name] = {
                name = known.name, valid = true, stack_size = signal_type == "item" and known.stack_size or nil,
                order = string.format("%04d", known.rank), special = false,
            }
            following[i == 1 and "" or list[i - 1].name] = known.name
        end
        local function step(_, name) return following[name or ""], by_name[following[name or ""] or ""] end
        return setmetatable(by_name, { __pairs = function() return step end, __len = function() return #list end })
    end
    return function() return by_name or make() end
end

return helpers
