-- Pictures and waveforms that are written as a simulation runs.
local argument = require "combsim.argument"
local native = require "combsim.native"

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
---@param number integer
---@return combsim.Recording
return function(sim, number)
    return setmetatable({ _sim = sim, _number = number }, class)
end
