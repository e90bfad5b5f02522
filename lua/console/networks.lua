-- Reading networks and adding wires, in the words of 0.13 to 1.1 and of 2.0.
local native = require "console.native"
local object = require "console.object"

local COPPER, RED, GREEN = 1, 2, 3
local COPPER_CONNECTOR = 5

-- The connectors that have got a wire which is not laid yet, as 4 * unit + connector.
---@type table<integer, boolean>
local pending = {}

---@param from console.Object
---@param from_connector integer
---@param to console.Object
---@param to_connector integer
---@param check_reach boolean
---@return boolean
local function connect(from, from_connector, to, to_connector, check_reach)
    local joined = native.connect(from[1], from_connector, to[1], to_connector, check_reach)
    if joined then
        pending[4 * from[1] + from_connector], pending[4 * to[1] + to_connector] = true, true
    end
    return joined
end

local function lay_wires()
    if next(pending) then
        pending = {}
        native.lay_wires()
    end
end

---@param connector integer
---@return integer
local function wire_type_of(connector)
    return connector % 2 == 1 and RED or GREEN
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

object.class("LuaWireConnector", {
    get = {
        owner = function(self) return object.new("LuaEntity", self) end,
        network_id = function(self) return native.network(self[1], self[2], self[3], self[4]) or 0 end,
        wire_type = function(self) return self[4] >= COPPER_CONNECTOR and COPPER or wire_type_of(self[4]) end,
        wire_connector_id = function(self) return self[4] end,
    },
    call = {
        connect_to = function(self, other, check_reach)
            object.expect_class(other, "LuaWireConnector", "the target")
            if self[4] >= COPPER_CONNECTOR or other[4] >= COPPER_CONNECTOR then
                return self[4] >= COPPER_CONNECTOR and other[4] >= COPPER_CONNECTOR -- power is not simulated
            end
            return connect(self, self[4], other, other[4], check_reach ~= false)
        end,
    },
})

---@param self console.Object
---@param first any
---@param side any
---@return console.Object?
local function get_circuit_network(self, first, side)
    local connector = any_connector(self, first, side)
    if native.connected(self[1], self[2], self[3], connector) or pending[4 * self[1] + connector] then
        return object.new("LuaCircuitNetwork", self, connector)
    end
    return nil
end

---@param self console.Object
---@param wire any
---@return boolean
local function connect_neighbour(self, wire)
    object.expect(wire, "table", "the wire")
    if getmetatable(wire) == "LuaEntity" or wire.wire == COPPER and object.version > 12 then
        return true -- copper: power is not simulated
    end
    local target = object.expect_class(wire.target_entity, "LuaEntity", "target_entity")
    return connect(self, old_connector(self, wire.wire, wire.source_circuit_id),
        target, old_connector(target, wire.wire, wire.target_circuit_id), true)
end

---@type {entity: console.Members, behavior: console.Members, lay_wires: function}
return {
    lay_wires = lay_wires,
    behavior = { call = { get_circuit_network = get_circuit_network } },
    entity = {
        call = {
            connect_neighbour = connect_neighbour,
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
