-- One unit in one cell.
local argument = require "combsim.argument"
local native = require "combsim.native"
local wires = require "combsim.wire"

local STATE_WIRE = 1 << 31 -- CMB_STATE_WIRE

---@class combsim.Unit
---@field name string or "#12" for want of one
---@field id integer its entity number
---@field kind string "arithmetic", "decider", "lamp", "machine" and so on
---@field x integer its cell
---@field y integer
---@field _sim combsim.Sim
---@field _number integer
local Unit = {}

---What it emits: all the signals, or the value of one.
---@overload fun(self: combsim.Unit): combsim.Signals
---@param signal string
---@return integer
function Unit:output(signal)
    return native.output(self._sim._box, self._number, self.x, self.y, signal)
end

---Whether a lamp shines, or a display panel shows one of its messages.
---@return boolean
function Unit:lit()
    return native.shown(self._sim._box, self._number, self.x, self.y) ~= 0
end

---The wire on a connector, or nil. Without a colour it is the first that there is.
---@param side "in"|"out"
---@param color? "red"|"green"
---@return combsim.Wire?
function Unit:wire(side, color)
    local red = side == "in" and 1 or side == "out" and 3 or argument.fail('the side must be "in" or "out"')
    if color ~= nil and color ~= "red" and color ~= "green" then
        argument.fail('the colour must be "red" or "green"')
    end
    for connector = color == "green" and red + 1 or red, color == "red" and red or red + 1 do
        local number, x, y = native.port(self._sim._box, self._number, self.x, self.y, connector)
        if number then
            return wires.new(self._sim, number, x, y)
        end
    end
    return nil
end

---Its settings in the netlist language, such as "A + 1 -> B".
---@return string
function Unit:formula()
    return native.formula(self._sim._box, self._number, self.x, self.y)
end

---Gives it another formula of the same kind, in this cell alone. The new output shows at the next tick.
---@param formula string
function Unit:set(formula)
    native.edit(self._sim._box, self._number, self.x, self.y, formula)
end

---Puts a button's signals on its wires for one tick.
---@param tick? integer the next by default
function Unit:press(tick)
    native.press(self._sim._box, self._number, self.x, self.y, tick or self._sim.tick + 1)
end

---From that tick on a machine, chest, constant or mod's entity emits these values. Its other signals stay.
---For one item that passes a belt or an inserter which reads in pulses, use `pulse`.
---@param signals combsim.Signals
---@param tick? integer the next by default
function Unit:supply(signals, tick)
    native.supply(self._sim._box, self._number, self.x, self.y, signals, tick or self._sim.tick + 1, false)
end

---The same for that one tick.
---@param signals combsim.Signals
---@param tick? integer the next by default
function Unit:pulse(signals, tick)
    native.supply(self._sim._box, self._number, self.x, self.y, signals, tick or self._sim.tick + 1, true)
end

---Whether a machine's condition is met, or it has none.
---@return boolean
function Unit:enabled()
    return self:lit()
end

---What a machine is set to by its wires, with the keys of `--print json`.
---@class combsim.State
---@field enabled? boolean
---@field filters? string[]
---@field requests? table<string, integer>
---@field stack_size? integer
---@field limit? integer
---@field priority? integer
---@field note? integer
---@field recipe? string

---@return combsim.State
function Unit:state()
    return native.state(self._sim._box, self._number, self.x, self.y)
end

local STATE_SIGNALS = { lit = "shown", closed = "enabled", open = "enabled" }

---@param self combsim.Unit
---@param wanted table<string, integer|boolean>
---@return combsim.Wire state, combsim.Signals values
local function state_wire(self, wanted)
    native.shown(self._sim._box, self._number, self.x, self.y) -- refuses a unit that has no state
    local values = {}
    for name, value in pairs(argument.expect(wanted, "table", "what is wanted")) do
        values[STATE_SIGNALS[name] or name] = value == true and 1 or value or 0
    end
    return wires.new(self._sim, STATE_WIRE + self._number, self.x, self.y), values
end

---As a wire's `expect`, for a machine or a lamp: `{enabled = true}`, `{lit = false}`, `{stack_size = 3}`. An item
---is 1 if it is a filter, and its count if it is requested.
---@param wanted table<string, integer|boolean>
---@param timing? {at?: integer, within?: integer}
function Unit:expect(wanted, timing)
    local wire, values = state_wire(self, wanted)
    wire:expect(values, timing)
end

---The same for this tick and every later one.
---@param wanted table<string, integer|boolean>
---@return combsim.Watch
function Unit:always(wanted)
    local wire, values = state_wire(self, wanted)
    return wire:always(values)
end

local class = argument.class("Unit", Unit)

function class.__tostring(self)
    return self.name .. ": " .. self:formula()
end

local units = {}

---@param sim combsim.Sim
---@param number integer
---@param x integer
---@param y integer
---@return combsim.Unit
function units.new(sim, number, x, y)
    local unit = native.describe(sim._box, number, x, y)
    unit._sim, unit._number, unit.x, unit.y = sim, number, x, y
    return setmetatable(unit, class)
end

return units
