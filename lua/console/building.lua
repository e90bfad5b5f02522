-- Creating, copying and destroying entities. There are no ghosts: what is built is there at once.
local deciders = require "console.deciders"
local drafts = require "console.drafts"
local machines = require "console.machines"
local native = require "console.native"
local object = require "console.object"

local building = {}

---The keys of `create_entity` that a blueprint's entity has too.
local KEPT_KEYS = {
    "direction", "recipe", "recipe_quality", "filters", "filter_mode", "use_filters", "request_filters", "bar", "type",
    "control_behavior", "color", "always_on", "text", "icon", "station", "player_description", "parameters",
    "alert_parameters",
}

---Writes the settings that scripts have changed, so that they can be read whole.
function building.write_drafts()
    deciders.write_all()
    drafts.write_all()
    machines.forget_keys()
end

---@param blueprint table as the game's JSON has it
---@param position any where its middle goes
---@return console.Object[]
function building.build(blueprint, position)
    local first, count = native.build(native.to_json { blueprint = blueprint }, object.coordinates(position))
    local entities = {}
    for i = 1, count do
        entities[i] = object.new("LuaEntity", { first + i - 1, 0, 0 })
    end
    return entities
end

---@param wanted any
---@return console.Object?
function building.create_entity(wanted)
    object.expect(wanted, "table", "the entity")
    local name = object.expect(wanted.name == "entity-ghost" and wanted.inner_name or wanted.name, "string", "the name")
    if name == "flying-text" then
        return nil
    end
    local known, meant = native.knows_entity(name)
    if not known then
        object.fail("no entity named '%s'%s", name, meant and "; did you mean '" .. meant .. "'?" or "")
    end
    local entity = { name = name, position = { x = 0, y = 0 } }
    for _, key in ipairs(KEPT_KEYS) do
        entity[key] = wanted[key]
    end
    entity.quality = type(wanted.quality) == "table" and wanted.quality.name or wanted.quality
    return building.build({ version = native.world().game, entities = { entity } }, wanted.position)[1]
end

---@param self console.Object
---@return boolean
local function destroy(self)
    native.destroy(self[1])
    object.forget_facts(self[1])
    return true
end

---@type console.Members
building.entity = {
    get = {},
    set = {
        combinator_description = function(self, text)
            native.set_description(self[1], text)
            object.forget_facts(self[1])
        end,
        active = function(_, on)
            if not on then
                object.fail("an entity cannot be made inactive in combsim")
            end
        end,
    },
    call = {
        destroy = destroy,
        die = destroy,
        revive = function(self) return {}, self end,
        silent_revive = function(self) return {}, self end,
        copy_settings = function(self, other)
            object.expect_class(other, "LuaEntity", "the source")
            building.write_drafts()
            local facts = object.facts(self[1])
            if facts.kind == "machine" and facts.type == object.facts(other[1]).type then
                machines.copy_settings(self, other)
            else
                native.copy(self[1], self[2], self[3], other[1], other[2], other[3])
            end
            return {}
        end,
    },
}

-- These keep players' hands off an entity, and have no bearing on its circuit.
for _, key in ipairs { "operable", "destructible", "minable", "minable_flag", "rotatable" } do
    local off = {}
    building.entity.get[key] = function(self) return not off[object.key(self)] end
    building.entity.set[key] = function(self, on) off[object.key(self)] = not on or nil end
end

return building
