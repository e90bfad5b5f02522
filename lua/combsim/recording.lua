-- Pictures and waveforms that are written as a simulation runs.
local argument = require "combsim.argument"
local native = require "combsim.native"
local wires = require "combsim.wire"

---@class combsim.Recording
---@field _sim combsim.Sim
---@field _number integer
local Recording = {}

---Completes the files. Until then they are as they were.
function Recording:finish()
    native.finish(self._sim._box, self._number, true)
end

local class = argument.class("Recording", Recording)

function class.__close(self, problem)
    native.finish(self._sim._box, self._number, problem == nil)
end

---@param sim combsim.Sim
---@param options combsim.RecordOptions
---@return combsim.Recording
return function(sim, options)
    if not (options.png or options.gif or options.html or options.vcd or options.timing or options.spacetime) then
        argument.fail("there is nothing to record: give png, gif, html or vcd, or timing or spacetime")
    elseif options.wires and not (options.vcd or options.timing) then
        argument.fail("the option wires needs vcd or timing")
    elseif options.scale and options.shrink then
        argument.fail("give scale or shrink, not both")
    end
    local scale = options.shrink and "1/" .. argument.integer(options.shrink, "shrink", 1)
    local number = native.record(sim._box, argument.with(options, { scale = scale }), wires.probes(sim, options.wires))
    return setmetatable({ _sim = sim, _number = number }, class)
end
