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
---@field _signal string|false the only one that it shows, if its name said so
local Wire = {}

---All the signals that are not 0, or the value of one.
---@overload fun(self: combsim.Wire): combsim.Signals
---@param signal string
---@return integer
function Wire:read(signal)
    if self._signal and not signal then
        local value = self:read(self._signal)
        return { [self._signal] = value ~= 0 and value or nil }
    end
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

---A wire or a unit in an explanation. Its items are the wire's drivers, or the wires that the unit read.
---@class combsim.Why
---@field [integer] combsim.Why
---@field wire? string
---@field unit? string
---@field x integer
---@field y integer
---@field signal? string
---@field value integer
---@field tick integer

---As `combsim why`. The result prints as the same text.
---@param signal? string all of them by default
---@param options? {at?: integer, depth?: integer, all?: boolean, draw?: string}
---@return combsim.Why[] roots one for each signal
function Wire:why(signal, options)
    options = argument.options(options, "at depth all draw")
    local box, present = self._sim._box, self._sim.tick
    if not self._sim._has_history then
        argument.fail("why() needs history: open the simulation with the option history = 128")
    end
    native.go_to(box, options.at or present)
    local _ <close> = setmetatable({}, { __close = function() native.go_to(box, present) end })
    local roots, text = native.why(box, self._number, self.x, self.y, signal or self._signal or nil,
        { depth = options.depth, all = options.all, output = options.draw })
    return setmetatable(roots, { __tostring = function() return (text:gsub("\n$", "")) end })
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
---@param signal? string
---@return combsim.Wire
function wires.new(sim, number, x, y, signal)
    return setmetatable({ _sim = sim, _number = number, x = x, y = y, _signal = signal or false }, class)
end

---Wires, or text as for --probe: "count", "state@3,4:A", "12.out".
---@alias combsim.Probes (combsim.Wire|string)[]

---The form that the natives take.
---@param sim combsim.Sim
---@param list combsim.Probes?
---@return table
function wires.probes(sim, list)
    local probes = {}
    local given = getmetatable(list) == class and { list } or argument.expect(list or {}, "table", "wires")
    for i, wire in ipairs(given --[[@as combsim.Probes]]) do
        if type(wire) == "string" then
            probes[i] = wire
        elseif getmetatable(wire) ~= class then
            argument.fail("a wire must be a Wire or a string, not a %s", type(wire))
        elseif wire._sim == sim then
            probes[i] = { wire._number, wire.x, wire.y }
        else
            argument.fail("the wire belongs to another simulation")
        end
    end
    return probes
end

return wires
