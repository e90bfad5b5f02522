-- Pictures and waveforms that are written as a simulation runs.
local argument = require "combsim.argument"
local native = require "combsim.native"
local wires = require "combsim.wire"

---@class combsim.Recording
---@field _sim combsim.Sim
---@field _numbers integer[] of the simulation's attachments
local Recording = {}

---@param self combsim.Recording
---@param keep boolean
local function finish(self, keep)
    for _, number in ipairs(self._numbers) do
        native.finish(self._sim._box, number, keep)
    end
end

---Completes the files. Until then they are as they were.
function Recording:finish()
    finish(self, true)
end

local class = argument.class("Recording", Recording)

function class.__close(self, problem)
    finish(self, problem == nil)
end

---@param sim combsim.Sim
---@param options combsim.RecordOptions
---@return combsim.Recording
return function(sim, options)
    local wants_pictures = options.png or options.gif or options.html
    if not (wants_pictures or options.vcd) then
        argument.fail("there is nothing to record: give png, gif, html or vcd")
    end
    local recording = setmetatable({ _sim = sim, _numbers = {} }, class)
    local started, problem = pcall(function()
        if wants_pictures then
            table.insert(recording._numbers, native.record(sim._box, options))
        end
        if options.vcd then
            table.insert(recording._numbers, native.vcd(sim._box, options.vcd, wires.probes(sim, options.wires)))
        end
    end)
    if not started then
        finish(recording, false)
        error(problem, 0)
    end
    return recording
end
