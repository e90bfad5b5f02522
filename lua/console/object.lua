-- The game's objects: members are properties, methods are called with a dot, and a member that we lack
-- is an error. An object that belongs to an entity is the list {unit, x, y}, with one more item for a
-- part of it such as a connector.
local native = require "console.native"

local object = {}

---The circuit's version of the game: 12 for 0.12, 101 for 1.1, 200 for 2.0.
object.version = native.world().version

---Previews of 2.0 called themselves 1.2.
object.modern = object.version >= 102

---@alias console.Object table

---@class console.Members
---@field get? table<string, fun(self: console.Object): any>
---@field set? table<string, fun(self: console.Object, value: any)>
---@field call? table<string, fun(self: console.Object, ...): ...>

---Raises an error at the script's line.
---@param format string
function object.fail(format, ...)
    native.fail(string.format(format, ...))
end

---@param value any
---@param wanted type
---@param what string
---@return any value
function object.expect(value, wanted, what)
    if type(value) ~= wanted then
        object.fail("%s must be a %s, not %s", what, wanted, value == nil and "nil" or "a " .. type(value))
    end
    return value
end

---Floors a number, as the game does, and checks that it is from 1 to `most`.
---@param value any
---@param most integer
---@param what string
---@return integer
function object.index(value, most, what)
    local index = math.floor(object.expect(value, "number", what))
    if index < 1 or index > most or index ~= index then
        object.fail("%s %s is out of range: %s", what, value, most == 0 and "there are none" or "use 1 to " .. most)
    end
    return index
end

---@type table<integer, console.Facts>
local facts = {}

---@param unit integer
---@return console.Facts
function object.facts(unit)
    facts[unit] = facts[unit] or native.describe(unit)
    return facts[unit]
end

---@param unit? integer all of them by default
function object.forget_facts(unit)
    if unit then
        facts[unit] = nil
    else
        facts = {}
    end
end

---@param position any {x, y} or {x = , y = }
---@return number x, number y
function object.coordinates(position)
    object.expect(position, "table", "a position")
    local x, y = position.x or position[1], position.y or position[2]
    return object.expect(x, "number", "a position's x"), object.expect(y, "number", "a position's y")
end

---A deep copy of plain data.
---@param value any
---@return any
function object.copy(value) return native.from_json(native.to_json(value)) end

---Makes every number in a result a double, as all are in the game. It changes plain tables in place.
---@param value any
---@return any
local function double(value)
    if math.type(value) then
        return value + 0.0
    elseif type(value) == "table" and not getmetatable(value) then
        for key, item in next, value do
            value[key] = double(item)
        end
    end
    return value
end

---@return any ...
function object.doubles(...)
    if select("#", ...) > 1 then
        return double((...)), object.doubles(select(2, ...))
    end
    return double((...))
end

---@param self console.Object
---@return boolean
local function is_valid(self)
    local unit = rawget(self, 1)
    return not unit or (facts[unit] or unit < native.world().units) and not object.facts(unit).destroyed
end

---A key that is the same for all the objects of one entity.
---@param self console.Object
---@return integer
function object.key(self)
    return self[2] == 0 and self[3] == 0 and self[1] or string.pack("jjj", self[1], self[2], self[3]) --[[@as integer]]
end

---@type table<string, table>
local classes = {}

---Makes the object of that class for the entity that `owner` belongs to.
---@param class string
---@param owner console.Object
---@param part? any
---@return console.Object
function object.new(class, owner, part)
    return setmetatable({ owner[1], owner[2], owner[3], part }, classes[class])
end

---@param value any
---@param class string
---@param what string
---@return console.Object
function object.expect_class(value, class, what)
    if getmetatable(value) ~= class then
        object.fail("%s must be a %s", what, class)
    elseif not is_valid(value) then
        object.fail("%s has been destroyed", what)
    end
    return value
end

---@param a console.Object
---@param b any
---@return boolean
local function same(a, b)
    for i = 1, 4 do
        if type(b) ~= "table" or rawget(a, i) ~= rawget(b, i) then
            return false
        end
    end
    return getmetatable(a) == getmetatable(b)
end

---Defines a class from several groups of members, of which later ones override.
---@param id string its name, and after a slash whatever tells it from others of that name
---@param ... console.Members
---@return table metatable
function object.class(id, ...)
    local name = string.match(id, "[^/]*")
    local get, set, call = {}, {}, {}
    get.valid = is_valid
    get.object_name = function() return name end
    for _, members in ipairs { ... } do
        for kind, merged in pairs { get = get, set = set, call = call } do
            for key, member in pairs(members[kind] or {}) do
                merged[key] = member
            end
        end
    end

    local function missing(key)
        object.fail("%s has no member '%s' in combsim", name, tostring(key))
    end

    local function check_valid(self, key)
        if not is_valid(self) and key ~= "valid" and key ~= "object_name" then
            object.fail("%s.%s was used after its entity was destroyed", name, tostring(key))
        end
    end

    local class = { __metatable = name, __eq = same }
    function class.__index(self, key)
        local getter, method = get[key], call[key]
        check_valid(self, key)
        if getter then
            return double((getter(self)))
        end
        return method and function(...) return object.doubles(method(self, ...)) end or missing(key)
    end
    function class.__newindex(self, key, value)
        check_valid(self, key)
        if set[key] then
            set[key](self, value)
        elseif get[key] or call[key] then
            object.fail("%s.%s is read-only in combsim", name, key)
        else
            missing(key)
        end
    end
    function class.__tostring() return "[" .. name .. "]" end
    function class.__pairs() return next, {} end
    classes[id] = class
    return class
end

---The one object of a class that belongs to no entity.
---@param name string
---@param ... console.Members
---@return console.Object
function object.single(name, ...)
    return setmetatable({}, object.class(name, ...))
end

return object
