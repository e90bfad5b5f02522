-- What a test bench wants of a wire, and the message when it is not so.
local argument = require "combsim.argument"
local native = require "combsim.native"
local running = require "combsim.running"

local TICKS_BEFORE, TICKS_AFTER = 6, 3

local expectation = {}

---Values for some signals, with no regard to the others; `{}` for an empty wire; or a test of all its signals.
---@alias combsim.Wanted combsim.Signals|fun(signals: combsim.Signals): any

---@param wire combsim.Wire
---@return string
function expectation.label(wire)
    local on_grid = wire._sim.width ~= 1 or wire._sim.height ~= 1
    return native.printable(wire.name) .. (on_grid and (" of cell (%d, %d)"):format(wire.x, wire.y) or "")
end

---@param signals combsim.Signals
---@return string
function expectation.spell(signals)
    local parts = argument.names_in(signals)
    for i, name in ipairs(parts) do
        parts[i] = native.printable(name) .. " = " .. signals[name]
    end
    return #parts > 0 and table.concat(parts, ", ") or "nothing"
end

---@param a table
---@param b table
---@return boolean
function expectation.equal(a, b)
    for key, value in pairs(a) do
        if b[key] ~= value then
            return false
        end
    end
    for key in pairs(b) do
        if a[key] == nil then
            return false
        end
    end
    return true
end

---@param wire combsim.Wire
---@param wanted combsim.Wanted
---@return fun(): any holds, string described
local function compile(wire, wanted)
    if type(wanted) == "function" then
        return function() return wanted(wire:read()) end, "to pass the test"
    end
    local values = {}
    for name, value in pairs(argument.expect(wanted, "table", "what is wanted")) do
        values[native.signal_name(wire._sim._box, name)] = native.apply("+", argument.integer(value, name), 0)
    end
    local function holds()
        local signals = wire:read()
        for name, value in pairs(values) do
            if (signals[name] or 0) ~= value then
                return false
            end
        end
        return next(values) ~= nil or next(signals) == nil
    end
    return holds, "to carry " .. expectation.spell(values)
end

---@param wire combsim.Wire
---@param complaint string
local function fail(wire, complaint)
    local sim = wire._sim
    local message = ("expected %s %s, but at tick %d it has %s"):format(
        expectation.label(wire), complaint, sim.tick, expectation.spell(wire:read()))
    local shown = { wire }
    for _, driven in ipairs(sim._driven) do
        shown[#shown + 1] = driven ~= wire and driven or nil
    end
    local from = math.max(sim.earliest_tick, sim.tick - TICKS_BEFORE)
    local timing = sim:timing(shown, { from = from, to = sim.tick + (sim._has_history and TICKS_AFTER or 0) })
    argument.fail("%s\n%s", message, (timing:gsub("\n$", "")))
end

---Breakpoints and stop conditions do not end a bench's runs.
---@param sim combsim.Sim
---@param tick integer
local function run_to(sim, tick)
    while sim.tick < tick do
        running.step(sim, tick - sim.tick)
    end
end

---@param wire combsim.Wire
---@param wanted combsim.Wanted
---@param timing? {at?: integer, within?: integer}
function expectation.expect(wire, wanted, timing)
    timing = argument.options(timing, "at within")
    local sim, holds, described = wire._sim, compile(wire, wanted)
    local first = argument.integer(timing.at or sim.tick, "at", sim.tick)
    local last = first + argument.integer(timing.within or 0, "within", 0)
    for tick = first, last do
        run_to(sim, tick)
        if holds() then
            return
        end
    end
    fail(wire, described .. (last > first and (" at some tick from %d to %d"):format(first, last) or ""))
end

---@param wire combsim.Wire
---@param wanted combsim.Wanted
---@return combsim.Watch
function expectation.always(wire, wanted)
    local holds, described = compile(wire, wanted)
    local start = wire._sim.tick
    local function test(sim)
        return sim.tick >= start and not holds() and fail(wire, "always " .. described)
    end
    test(wire._sim)
    return running.watch(wire._sim, test)
end

return expectation
