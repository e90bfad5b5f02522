-- One copy of a wire.
local argument = require "combsim.argument"
local expectation = require "combsim.expectation"
local native = require "combsim.native"

local MOST_DRIVEN_SHOWN = 6

---Values by signal, spelled as in a netlist: `A`, `iron-plate`, `signal-red`, `iron-plate@rare`.
---@alias combsim.Signals table<string, integer>

---@class combsim.Wire
---@field name string
---@field x integer the cell that owns this copy
---@field y integer
---@field _sim combsim.Sim
---@field _number integer
local Wire = {}

---All the signals that are not 0, or the value of one.
---@overload fun(self: combsim.Wire): combsim.Signals
---@param signal string
---@return integer
function Wire:read(signal)
    return native.read(self._sim._box, self._number, self.x, self.y, signal)
end

---Adds these signals to the wire from the next tick on, in place of those driven before.
---@param signals combsim.Signals
function Wire:drive(signals)
    native.drive(self._sim._box, self._number, self.x, self.y, signals)
    local driven = self._sim._driven
    for _, wire in ipairs(driven) do
        if wire == self then
            return
        end
    end
    driven[#driven + 1] = #driven < MOST_DRIVEN_SHOWN and self or nil
end

---A condition for `run_until` or `breakpoint` that holds at each tick at which the wire has changed.
---@param signal? string only this one
---@return combsim.Condition
function Wire:changes(signal)
    local function present()
        return signal and { self:read(signal) } or self:read()
    end
    local last = present()
    return function()
        local before = last
        last = present()
        return not expectation.equal(before, last) and expectation.label(self) .. " changed"
    end
end

---Raises an error, which shows the ticks around, unless the wire is as wanted: now, `at` a later tick,
---or `within` so many ticks. It runs the simulation as far as it must.
---@param wanted combsim.Wanted
---@param timing? {at?: integer, within?: integer}
function Wire:expect(wanted, timing)
    expectation.expect(self, wanted, timing)
end

---The same for this tick and every later one.
---@param wanted combsim.Wanted
---@return combsim.Watch
function Wire:always(wanted)
    return expectation.always(self, wanted)
end

local class = argument.class("Wire", Wire, {
    name = function(self) return native.wire_name(self._sim._box, self._number, self.x, self.y) end,
})

function class.__tostring(self)
    return expectation.label(self) .. ": " .. expectation.spell(self:read())
end

function class.__eq(a, b)
    return getmetatable(a) == getmetatable(b) and a._sim == b._sim and a._number == b._number and a.x == b.x and
        a.y == b.y
end

local wires = {}

---@param sim combsim.Sim
---@param number integer
---@param x integer
---@param y integer
---@return combsim.Wire
function wires.new(sim, number, x, y)
    return setmetatable({ _sim = sim, _number = number, x = x, y = y }, class)
end

---@param sim combsim.Sim
---@param wire combsim.Wire|string
---@return combsim.Wire
function wires.of(sim, wire)
    if getmetatable(wire) ~= class then
        return sim:wire(wire --[[@as string]])
    elseif wire._sim ~= sim then
        argument.fail("the wire belongs to another simulation")
    end
    return wire --[[@as combsim.Wire]]
end

return wires
