-- Reading networks, and adding, following and removing wires, in the words of 0.13 to 1.1 and of 2.0.
local native = require "console.native"
local object = require "console.object"

local COPPER, RED, GREEN = 1, 2, 3
local COPPER_CONNECTOR = 5

---@param from console.Object
---@param from_connector integer
---@param to console.Object
---@param to_connector integer
---@param check_reach boolean
---@return boolean
local function connect(from, from_connector, to, to_connector, check_reach)
    return (not check_reach or native.reaches(from[1], to[1])) and
        native.connect(from[1], from_connector, to[1], to_connector)
end

---@param self console.Object
---@param wanted fun(link: console.Link): boolean
---@return console.Link[] links of the entity, oldest first
local function links_of(self, wanted)
    local all, links = native.links(self[1]), {}
    for i = #all, 1, -1 do
        links[#links + 1] = wanted(all[i]) and all[i] or nil
    end
    return links
end

---@param self console.Object a connector
---@param other? console.Object
---@return console.Link[] links at it, or only the one to the other
local function links_at(self, other)
    return links_of(self, function(link)
        return link.from == self[4] and (not other or link.unit == other[1] and link.to == other[4])
    end)
end

---@param connector integer
---@return integer
local function wire_type_of(connector)
    return connector >= COPPER_CONNECTOR and COPPER or connector % 2 == 1 and RED or GREEN
end

---The red connector of the side that the older games call 1 (input) or 2 (output).
---@param self console.Object
---@param side any
---@return integer
local function red_connector(self, side)
    if side == nil or not object.facts(self[1]).combinator then
        return 1
    end
    return 2 * object.index(side, 2, "the circuit connector") - 1
end

---@param self console.Object
---@param wire_type any
---@param side any
---@return integer
local function old_connector(self, wire_type, side)
    local colors = object.version <= 12 and { [0] = 0, 1, 0, 1 } or { [RED] = 0, [GREEN] = 1 }
    if not colors[wire_type] then
        object.fail("the wire must be defines.wire_type.red or defines.wire_type.green")
    end
    return red_connector(self, side) + colors[wire_type]
end

---A lone 2 is red up to 1.1 and green in 2.0, so there the circuit's era decides.
---@param self console.Object
---@param first any
---@param side any
---@return integer
local function any_connector(self, first, side)
    local only_old = side ~= nil or first == GREEN and not object.facts(self[1]).combinator
    local only_new = first == 1 or first == 4
    if only_old or not (object.modern or only_new) then
        return old_connector(self, first, side)
    end
    return first
end

object.class("LuaCircuitNetwork", {
    get = {
        entity = function(self) return object.new("LuaEntity", self) end,
        network_id = function(self) return native.network(self[1], self[2], self[3], self[4]) end,
        signals = function(self) return native.signals(self[1], self[2], self[3], self[4]) end,
        wire_type = function(self) return wire_type_of(self[4]) end,
        wire_connector_id = function(self) return self[4] end,
        circuit_connector_id = function(self) return (self[4] + 1) // 2 end,
    },
    call = {
        get_signal = function(self, signal) return native.value(self[1], self[2], self[3], self[4], nil, signal) end,
    },
})

---@param self console.Object
---@return {target: console.Object, origin: integer}[]
local function connections(self)
    local list = {}
    for i, link in ipairs(links_at(self)) do
        list[i] = { target = object.new("LuaWireConnector", { link.unit, 0, 0 }, link.to), origin = 0 }
    end
    return list
end

local function connection_count(self) return #links_at(self) end

---@param other any
---@return console.Object
local function target_connector(other) return object.expect_class(other, "LuaWireConnector", "the target") end

object.class("LuaWireConnector", {
    get = {
        owner = function(self) return object.new("LuaEntity", self) end,
        network_id = function(self)
            return self[4] < COPPER_CONNECTOR and native.network(self[1], self[2], self[3], self[4]) or 0
        end,
        wire_type = function(self) return wire_type_of(self[4]) end,
        wire_connector_id = function(self) return self[4] end,
        is_ghost = function() return false end,
        connections = connections,
        real_connections = connections,
        connection_count = connection_count,
        real_connection_count = connection_count,
    },
    call = {
        connect_to = function(self, other, check_reach)
            return connect(self, self[4], other, target_connector(other)[4], check_reach ~= false)
        end,
        disconnect_from = function(self, other)
            return native.disconnect(self[1], self[4], target_connector(other)[1], other[4])
        end,
        disconnect_all = function(self) return native.strip(self[1], self[4]) end,
        is_connected_to = function(self, other) return #links_at(self, target_connector(other)) > 0 end,
        can_wire_reach = function(self, other) return native.reaches(self[1], target_connector(other)[1]) end,
    },
})

---@param self console.Object
---@param first any
---@param side any
---@return console.Object?
local function get_circuit_network(self, first, side)
    local connector = any_connector(self, first, side)
    if native.connected(self[1], self[2], self[3], connector) then
        return object.new("LuaCircuitNetwork", self, connector)
    end
    return nil
end

---Reads the older games' description of a wire. An entity alone means copper.
---@param self console.Object
---@param wire any
---@return integer connector, console.Object target, integer target_connector
local function old_wire(self, wire)
    if getmetatable(object.expect(wire, "table", "the wire")) == "LuaEntity" then
        return COPPER_CONNECTOR, object.expect_class(wire, "LuaEntity", "the target"), COPPER_CONNECTOR
    end
    local target = object.expect_class(wire.target_entity, "LuaEntity", "target_entity")
    if wire.wire == COPPER and object.version > 12 then
        return COPPER_CONNECTOR, target, COPPER_CONNECTOR
    end
    return old_connector(self, wire.wire, wire.source_circuit_id), target,
        old_connector(target, wire.wire, wire.target_circuit_id)
end

---@param self console.Object
---@param wire any one wire, a wire type for all of that colour, or nil for all copper
local function disconnect_neighbour(self, wire)
    if type(wire) == "table" then
        local from, target, to = old_wire(self, wire)
        native.disconnect(self[1], from, target[1], to)
        return
    end
    local is_copper = wire == nil or wire == COPPER and object.version > 12
    local wire_type = is_copper and COPPER or wire_type_of(old_connector(self, wire))
    for connector = 1, COPPER_CONNECTOR + 1 do
        if wire_type_of(connector) == wire_type then
            native.strip(self[1], connector)
        end
    end
end

---@param self console.Object
---@return table[]
local function connection_definitions(self)
    local list = {}
    for i, link in ipairs(links_of(self, function(link) return link.from < COPPER_CONNECTOR end)) do
        list[i] = {
            wire = wire_type_of(link.from), target_entity = object.new("LuaEntity", { link.unit, 0, 0 }),
            source_circuit_id = (link.from + 1) // 2, target_circuit_id = (link.to + 1) // 2,
        }
    end
    return list
end

---@param self console.Object
---@return {red: console.Object[], green: console.Object[]}
local function connected_entities(self)
    local lists = { red = {}, green = {} }
    for _, wire in ipairs(connection_definitions(self)) do
        table.insert(wire.wire == RED and lists.red or lists.green, wire.target_entity)
    end
    return lists
end

---@param self console.Object
---@param create any also those without a wire
---@return table<integer, console.Object>
local function get_wire_connectors(self, create)
    local facts, connectors = object.facts(self[1]), {}
    for id = 1, facts.combinator and 4 or 2 do
        if create or native.connected(self[1], self[2], self[3], id) then
            connectors[id] = object.new("LuaWireConnector", self, id)
        end
    end
    if facts.kind == "pole" then
        connectors[COPPER_CONNECTOR] = object.new("LuaWireConnector", self, COPPER_CONNECTOR)
    end
    return connectors
end

---@type {entity: console.Members, behavior: console.Members}
return {
    behavior = { call = { get_circuit_network = get_circuit_network } },
    entity = {
        get = {
            circuit_connected_entities = connected_entities,
            circuit_connection_definitions = connection_definitions,
        },
        call = {
            connect_neighbour = function(self, wire)
                local from, target, to = old_wire(self, wire)
                return connect(self, from, target, to, true)
            end,
            disconnect_neighbour = disconnect_neighbour,
            get_wire_connectors = get_wire_connectors,
            get_circuit_network = get_circuit_network,
            get_wire_connector = function(self, connector)
                return object.new("LuaWireConnector", self, object.index(connector, 6, "the connector"))
            end,
            get_signal = function(self, signal, connector, other)
                object.expect(connector, "number", "the connector")
                return native.value(self[1], self[2], self[3], connector, other, signal)
            end,
            get_signals = function(self, connector, other)
                object.expect(connector, "number", "the connector")
                return native.signals(self[1], self[2], self[3], connector, other)
            end,
            get_merged_signal = function(self, signal, side)
                local red = red_connector(self, side)
                return native.value(self[1], self[2], self[3], red, red + 1, signal)
            end,
            get_merged_signals = function(self, side)
                local red = red_connector(self, side)
                return native.signals(self[1], self[2], self[3], red, red + 1)
            end,
        },
    },
}
