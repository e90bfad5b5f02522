-- Entities, and the ways to find them.
local behaviors = require "console.behaviors"
local building = require "console.building"
local chests = require "console.chests"
local machines = require "console.machines"
local native = require "console.native"
local networks = require "console.networks"
local object = require "console.object"

local surface = {}

surface.force = object.single("LuaForce", {
    get = { name = function() return "player" end, index = function() return 1 end },
})

---@param field string
---@return fun(self: console.Object): any
local function fact(field)
    return function(self) return object.facts(self[1])[field] end
end

---@param self console.Object
---@return {x: number, y: number}
local function position_of(self)
    if not object.facts(self[1]).placed then
        object.fail("this unit has no position")
    end
    local _, x, y = native.locate(self[1], self[2], self[3])
    return { x = x, y = y }
end

local entity_class = object.class("LuaEntity", behaviors.entity, networks.entity, building.entity,
    machines.entity, chests, {
    get = {
        name = fact "prototype",
        type = fact "type",
        direction = fact "direction",
        combinator_description = function(self) return object.facts(self[1]).description or "" end,
        quality = function(self) return { name = object.facts(self[1]).quality } end,
        unit_number = function(self) return (native.locate(self[1], self[2], self[3])) end,
        position = position_of,
        force = function() return surface.force end,
        surface = function() return surface.object end,
        bounding_box = function(self)
            local at, facts = position_of(self), object.facts(self[1])
            return {
                left_top = { x = at.x - facts.half_width, y = at.y - facts.half_height },
                right_bottom = { x = at.x + facts.half_width, y = at.y + facts.half_height },
            }
        end,
    },
})

local coordinates = object.coordinates

---@param filter table
---@return number? left, number? top, number? right, number? bottom
local function bounds(filter)
    if filter.position then
        local x, y = coordinates(filter.position)
        local radius = math.abs(object.expect(filter.radius or 0, "number", "the radius"))
        return x - radius, y - radius, x + radius, y + radius
    elseif filter.area then
        local area = object.expect(filter.area, "table", "the area")
        local x1, y1 = coordinates(area.left_top or area[1])
        local x2, y2 = coordinates(area.right_bottom or area[2])
        return math.min(x1, x2), math.min(y1, y2), math.max(x1, x2), math.max(y1, y2)
    end
end

---Makes a set of one value or a list of them. Nil, and an empty list before 2.0, match everything.
---@param values any
---@param wanted type
---@param what string
---@return table?
local function set_of(values, wanted, what)
    if type(values) ~= "table" then
        return values ~= nil and { [object.expect(values, wanted, what)] = true } or nil
    end
    local set = {}
    for _, value in pairs(values) do
        set[object.expect(value, wanted, what)] = true
    end
    return (object.modern or next(set)) and set or nil
end

---@param directions any
---@return table?
local function direction_set(directions)
    local given = set_of(directions, "number", "the direction")
    if object.modern or not given then
        return given
    end
    local sixteenths = {}
    for direction in pairs(given) do
        sixteenths[2 * direction] = true
    end
    return sixteenths
end

---Everything belongs to the player.
---@param force any
---@return boolean
local function includes_player(force)
    if type(force) ~= "table" or force == surface.force then
        return force == nil or force == "player" or force == 1 or force == surface.force
    end
    for _, each in pairs(force) do
        if each == "player" or each == 1 or each == surface.force then
            return true
        end
    end
    return false
end

local FILTERS = set_of({ "area", "position", "radius", "name", "type", "limit", "invert", "force", "direction" },
    "string", "a filter") or {}

---@param filter any
---@param metatable table?
---@return table[] entities, integer count
local function find(filter, metatable)
    for key in pairs(object.expect(filter, "table", "the filter")) do
        if not FILTERS[key] then
            object.fail("there is no entity filter '%s' in combsim", tostring(key))
        end
    end
    local left, top, right, bottom = bounds(filter)
    local names = includes_player(filter.force) and set_of(filter.name, "string", "the name")
    local limit = filter.limit and math.floor(object.expect(filter.limit, "number", "the limit"))
    return native.find(left, top, right, bottom, filter.position and filter.radius,
        names == false and {} or names, set_of(filter.type, "string", "the type"), direction_set(filter.direction),
        filter.invert, limit, metatable)
end

surface.object = object.single("LuaSurface", {
    get = { name = function() return "nauvis" end, index = function() return 1 end },
    call = {
        find_entities_filtered = function(_, filter) return (find(filter, entity_class)) end,
        count_entities_filtered = function(_, filter) return (select(2, find(filter))) end,
        find_entities = function(_, area) return (find({ area = area }, entity_class)) end,
        find_entity = function(_, name, position)
            object.expect(position, "table", "the position")
            return find({ name = type(name) == "table" and name.name or name, position = position }, entity_class)[1]
        end,
        create_entity = function(_, wanted) return building.create_entity(wanted) end,
        can_place_entity = function(_, wanted)
            return surface.entity_at(object.expect(wanted, "table", "the entity").position) == nil
        end,
        print = function(_, message) native.print(tostring(message)) end,
    },
})

---The first entity in the game tile of that position.
---@param position any
---@return console.Object?
function surface.entity_at(position)
    local x, y = coordinates(position)
    x, y = math.floor(x) + 0.5, math.floor(y) + 0.5
    return native.find(x, y, x, y, nil, nil, nil, nil, nil, 1, entity_class)[1]
end

---@type table<string|integer, integer>
local units, indexed = {}, 0

function surface.forget_units()
    units, indexed = {}, 0
end

---@param key string|integer a unit's name, or its entity number in the first tile
---@return integer?
local function unit_called(key)
    if units[key] == nil then
        for unit = indexed, native.world().units - 1 do
            local facts = native.describe(unit)
            if facts.kind ~= "reading" then
                units[facts.id], units[facts.name or facts.id] = unit, unit
            end
            indexed = unit + 1
        end
    end
    return units[key] and not object.facts(units[key]).destroyed and units[key] or nil
end

---@param name any
---@param x any
---@param y any
---@return console.Object
function surface.find_unit(name, x, y)
    local unit = unit_called(name) or object.fail("the circuit has no unit named '%s'", tostring(name))
    x, y = math.floor(object.expect(x or 0, "number", "x")), math.floor(object.expect(y or 0, "number", "y"))
    native.locate(unit, x, y) -- refuses a cell that is off the board
    return object.new("LuaEntity", { unit, x, y })
end

---@param number any
---@return console.Object?
function surface.find_by_number(number)
    local world, id = native.world(), math.floor(object.expect(number, "number", "the unit number"))
    local width, tiles = world.width or 1, (world.width or 1) * (world.height or 1)
    if not (id >= 1 and id <= world.last_id * tiles) then
        return nil
    end
    local copy, unit = (id - 1) // world.last_id, unit_called((id - 1) % world.last_id + 1)
    return unit and object.new("LuaEntity", { unit, copy % width, copy // width })
end

return surface
