-- The item in the player's hand, which can only be a blueprint.
local building = require "console.building"
local native = require "console.native"
local object = require "console.object"
local surface = require "console.surface"

local FIRST_MODERN_VERSION = 1 << 48 | 2 << 32

---@type table? as the game's JSON has it
local held

local copy = object.copy

---@return table
local function blueprint()
    if not held then
        object.fail("the cursor holds no blueprint\nhint: put one there with import_stack() or set_stack()")
    end
    return held --[[@as table]]
end

---@param wanted any
---@return boolean
local function set_stack(_, wanted)
    local name = type(wanted) == "table" and wanted.name or wanted
    if name ~= nil and name ~= "blueprint" then
        object.fail("the cursor can hold only a blueprint in combsim, not %s", tostring(name))
    end
    held = name and { item = "blueprint", version = native.world().game }
    return true
end

---Scripts see each wire at both its entities, and the JSON has one list.
---@return table[]?
local function get_entities()
    local entities, by_number = copy(blueprint().entities or {}), {}
    for i, entity in ipairs(entities) do
        by_number[entity.entity_number or i] = entity
    end
    for _, wire in ipairs(blueprint().wires or {}) do
        for from = 1, 3, 2 do
            local entity = by_number[wire[from]] or {}
            entity.wires = entity.wires or {}
            table.insert(entity.wires, { wire[from], wire[from + 1], wire[4 - from], wire[5 - from] })
        end
    end
    return entities[1] and entities or nil
end

---@param entities any
local function set_entities(_, entities)
    local target, wires, seen = blueprint(), {}, {}
    target.entities = copy(object.expect(entities or {}, "table", "the entities"))
    for _, entity in ipairs(target.entities) do
        for _, wire in ipairs(entity.wires or {}) do
            local ends = { table.concat(wire, ":", 1, 2), table.concat(wire, ":", 3, 4) }
            table.sort(ends)
            wires[#wires + 1] = not seen[table.concat(ends, " ")] and wire or nil
            seen[table.concat(ends, " ")] = true
        end
        entity.wires = nil
    end
    target.wires = wires[1] and wires or nil
end

---@param options any
---@return console.Object[]
local function build_blueprint(_, options)
    local turned = copy(blueprint())
    local direction = object.expect(options, "table", "the options").direction or 0
    local quarters = math.floor(direction) // (object.modern and 4 or 2)
    local quarter = (turned.version or FIRST_MODERN_VERSION) >= FIRST_MODERN_VERSION and 4 or 2
    for _ = 1, quarters % 4 do
        for _, entity in ipairs(turned.entities or {}) do
            local x, y = object.coordinates(entity.position)
            entity.position, entity.direction = { x = -y, y = x }, ((entity.direction or 0) + quarter) % (4 * quarter)
        end
    end
    return building.build(turned, options.position)
end

---Puts a wire into an entity as the circuit's era spells it.
---@param entity table
---@param link console.Link
---@param other integer the number of the entity at its other end
local function add_wire(entity, link, other)
    local function within(items, key)
        items[key] = items[key] or {}
        return items[key]
    end
    if object.modern then
        table.insert(within(entity, "wires"), { entity.entity_number, link.from, other, link.to })
    elseif link.from <= 4 then
        local side = within(within(entity, "connections"), link.from <= 2 and "1" or "2")
        table.insert(within(side, link.from % 2 == 1 and "red" or "green"),
            { entity_id = other, circuit_id = (link.to + 1) // 2 })
    end
end

---@param options any
---@return console.Object[] sources by their numbers in the blueprint
local function create_blueprint(self, options)
    local found = surface.object.find_entities(object.expect(options, "table", "the options").area)
    local entities, numbers = {}, {}
    building.write_drafts()
    for number, entity in ipairs(found) do
        numbers[entity[1]] = number
    end
    for number, entity in ipairs(found) do
        local keys = native.read_entity(entity[1], entity[2], entity[3])
        keys.entity_number, keys.name, keys.position = number, entity.name, entity.position
        keys.direction = entity.direction ~= 0 and entity.direction or nil
        keys.quality = entity.quality.name ~= "normal" and entity.quality.name or nil
        keys.player_description = object.facts(entity[1]).description
        for _, link in ipairs(native.links(entity[1])) do
            if numbers[link.unit] then
                add_wire(keys, link, numbers[link.unit])
            end
        end
        entities[number] = keys
    end
    set_stack(self, "blueprint")
    set_entities(self, entities)
    return found
end

local function is_held() return held ~= nil end

return object.single("LuaItemStack", {
    get = {
        valid_for_read = is_held,
        is_blueprint = is_held,
        is_blueprint_book = function() return false end,
        name = function() return blueprint() and "blueprint" end,
        type = function() return blueprint() and "blueprint" end,
        count = function() return held and 1 or 0 end,
        label = function() return blueprint().label end,
    },
    set = { label = function(_, label) blueprint().label = object.expect(label, "string", "the label") end },
    call = {
        set_stack = set_stack,
        clear = function() held = nil end,
        clear_blueprint = function(self) return blueprint() and set_stack(self, "blueprint") end,
        is_blueprint_setup = function() return held ~= nil and (held.entities or {})[1] ~= nil end,
        import_stack = function(_, text)
            local root = native.from_json(native.decode(object.expect(text, "string", "the string")) or "")
            local imported = type(root) == "table" and type(root.blueprint) == "table" and root.blueprint
            held = imported or held
            return imported and 0 or 1
        end,
        export_stack = function() return native.encode(native.to_json { blueprint = blueprint() }) end,
        get_blueprint_entities = get_entities,
        get_blueprint_entity_count = function() return #(blueprint().entities or {}) end,
        set_blueprint_entities = set_entities,
        build_blueprint = build_blueprint,
        create_blueprint = create_blueprint,
    },
})
