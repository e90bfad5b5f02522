-- What the game's Lua 5.2 has and 5.4 lacks: bit32, some older names, serpent and table_size.
local object = require "console.object"

local library = {}

local ALL_BITS = 0xFFFFFFFF

---@param value any
---@return integer
local function unsigned(value)
    if math.type(value) == "integer" then
        return value & ALL_BITS
    end
    local number = object.expect(tonumber(value) or value, "number", "an argument of bit32")
    return math.tointeger(math.floor(number) % 2 ^ 32) or 0
end

---@param value any
---@return integer
local function whole(value)
    return math.floor(object.expect(value, "number", "an argument of bit32"))
end

---@param start integer
---@param combine fun(a: integer, b: integer): integer
---@return fun(...): integer
local function fold(start, combine)
    return function(...)
        local result, values = start, { ... }
        for i = 1, select("#", ...) do
            result = combine(result, unsigned(values[i]))
        end
        return result
    end
end

---@param field any
---@param width any
---@return integer mask, integer shift
local function bit_field(field, width)
    field, width = whole(field), whole(width or 1)
    if field < 0 or width < 1 or field + width > 32 then
        object.fail("bit32 has only the bits 0 to 31")
    end
    return (1 << width) - 1, field
end

local bit32 = {
    band = fold(ALL_BITS, function(a, b) return a & b end),
    bor = fold(0, function(a, b) return a | b end),
    bxor = fold(0, function(a, b) return a ~ b end),
    bnot = function(x) return ~unsigned(x) & ALL_BITS end,
    lshift = function(x, by) return unsigned(x) << whole(by) & ALL_BITS end,
    rshift = function(x, by) return unsigned(x) >> whole(by) & ALL_BITS end,
}

function bit32.btest(...) return bit32.band(...) ~= 0 end

function bit32.arshift(x, by)
    if whole(by) < 0 or unsigned(x) < 1 << 31 then
        return bit32.rshift(x, by)
    end
    return bit32.bnot(bit32.rshift(bit32.bnot(x), by))
end

function bit32.lrotate(x, by)
    by = whole(by) % 32
    return (unsigned(x) << by | unsigned(x) >> 32 - by) & ALL_BITS
end

function bit32.rrotate(x, by) return bit32.lrotate(x, -whole(by)) end

function bit32.extract(x, field, width)
    local mask, shift = bit_field(field, width)
    return unsigned(x) >> shift & mask
end

function bit32.replace(x, bits, field, width)
    local mask, shift = bit_field(field, width)
    return unsigned(x) & ~(mask << shift) | (unsigned(bits) & mask) << shift
end

---Numbers come first, then the rest by their spelling, so that the order never varies.
---@param a any
---@param b any
---@return boolean
local function key_precedes(a, b)
    if math.type(a) and math.type(b) then
        return a < b
    end
    return math.type(a) ~= nil or not math.type(b) and tostring(a) < tostring(b)
end

---@param value any
---@param indent string? nil keeps to one line
---@param around table<table, boolean> the tables that hold this value
---@return string
local function serialize(value, indent, around)
    if type(value) == "string" then
        return (string.gsub(string.format("%q", value), "\n", "n"))
    elseif type(value) ~= "table" or type(getmetatable(value)) == "string" then
        return tostring(value)
    elseif around[value] then
        return "nil --[[ref]]"
    end
    local keys, items, inner = {}, {}, indent and indent .. "  "
    for key in pairs(value) do
        keys[#keys + 1] = key
    end
    table.sort(keys, key_precedes)
    around[value] = true
    for i, key in ipairs(keys) do
        local plain = type(key) == "string" and string.find(key, "^[%a_][%w_]*$")
        local label = key == i and "" or (plain and key or "[" .. serialize(key, nil, around) .. "]") .. " = "
        items[i] = label .. serialize(value[key], inner, around)
    end
    around[value] = nil
    if not indent or #items == 0 then
        return "{" .. table.concat(items, ", ") .. "}"
    end
    return "{\n" .. inner .. table.concat(items, ",\n" .. inner) .. "\n" .. indent .. "}"
end

---Lua 5.4 visits names in another order in every run. This sorts them, after the other keys.
---@param items any
---@return function, any, any
local function repeatable_pairs(items)
    local step, state, first = pairs(object.expect(items, "table", "the argument of pairs"))
    if step ~= next then
        return step, state, first
    end
    local keys, names, at = {}, {}, 0
    for key in next, state do
        local list = type(key) == "string" and names or keys
        list[#list + 1] = key
    end
    if #names == 0 then
        return next, state, nil
    end
    table.sort(names)
    table.move(names, 1, #names, #keys + 1, keys)
    return function()
        repeat
            at = at + 1
        until keys[at] == nil or rawget(state, keys[at]) ~= nil
        return keys[at], rawget(state, keys[at])
    end, state, nil
end

---A copy of a library whose functions give doubles, where 5.4's would give integers.
---@param functions table
---@return table
local function in_doubles(functions)
    local copy = {}
    for name, member in pairs(functions) do
        copy[name] = type(member) == "function" and function(...) return object.doubles(member(...)) end or member
    end
    return copy
end

---@return table the scripts' `math`, which is not ours
local function make_math()
    local numbers = {}
    for name, member in pairs(math) do
        numbers[name] = member
    end
    function numbers.floor(x) return math.floor(x) + 0.0 end
    function numbers.ceil(x) return math.ceil(x) + 0.0 end
    function numbers.fmod(x, y) return math.fmod(x + 0.0, y) end
    function numbers.random(low, high)
        if high ~= nil then
            return math.random(math.floor(low), math.floor(high)) + 0.0
        end
        return low and math.random(1, math.floor(low)) + 0.0 or math.random()
    end
    function numbers.randomseed(seed) math.randomseed(math.floor(seed)) end
    function numbers.pow(x, y) return x ^ y end
    function numbers.log10(x) return math.log(x, 10) end
    function numbers.ldexp(x, exponent) return x * 2.0 ^ exponent end
    numbers.atan2 = math.atan
    return numbers
end

---@param tables table the scripts' `table`
local function extend_table(tables)
    local concat = table.concat
    function tables.concat(list, separator, first, last)
        local spelled = {}
        first, last = math.floor(first or 1), math.floor(last or #object.expect(list, "table", "the list"))
        for i = first, last do
            spelled[i] = math.type(list[i]) and tostring(list[i]) or list[i]
            if spelled[i] == nil then
                break
            end
        end
        return concat(spelled, separator, first, last)
    end
    function tables.maxn(list)
        local highest = 0
        for key in pairs(list) do
            highest = math.type(key) and math.max(highest, key) or highest
        end
        return highest
    end
end

---As in 5.2, nothing closes a coroutine's variables: in one that the time limit ended, no hook runs any more.
---@param coroutines table the scripts' `coroutine`
local function restrict_coroutine(coroutines)
    local create, resume = coroutines.create, coroutines.resume
    local function conclude(ok, ...)
        if not ok then
            error((...), 0)
        end
        return ...
    end
    function coroutines.wrap(body)
        local thread = create(body)
        return function(...) return conclude(resume(thread, ...)) end
    end
    coroutines.close = nil
end

---@param globals table the scripts' globals
function library.add_to(globals)
    globals.math = make_math()
    function globals.tonumber(...) return object.doubles(tonumber(...)) end
    extend_table(globals.table)
    restrict_coroutine(globals.coroutine)
    globals.bit32, globals.unpack, globals.loadstring = in_doubles(bit32), table.unpack, load
    globals.pairs = repeatable_pairs
    globals.serpent = object.single("serpent", {
        call = {
            line = function(_, value) return serialize(value, nil, {}) end,
            block = function(_, value) return serialize(value, "", {}) end,
        },
    })
    function globals.table_size(items)
        local count = 0.0
        for _ in pairs(items) do
            count = count + 1
        end
        return count
    end
end

return library
