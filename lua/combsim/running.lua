-- Running a simulation past its breakpoints and standing expectations. With none, the engine gets the
-- whole run at once; with any, it goes tick by tick.
local argument = require "combsim.argument"
local native = require "combsim.native"

local running = {}

---Tested after each tick. A string that it returns is the reason that the run gives for ending.
---@alias combsim.Condition fun(sim: combsim.Sim): any

---A breakpoint or a standing expectation.
---@class combsim.Watch
---@field _sim combsim.Sim
---@field _test combsim.Condition
local Watch = {}

function Watch:remove()
    local kept = {}
    for _, watch in ipairs(self._sim._watches) do
        kept[#kept + 1] = watch ~= self and watch or nil
    end
    self._sim._watches = kept
end

local class = argument.class("Watch", Watch)

---@param sim combsim.Sim
---@param test combsim.Condition
---@return combsim.Watch
function running.watch(sim, test)
    local watch = setmetatable({ _sim = sim, _test = argument.expect(test, "function", "the condition") }, class)
    table.insert(sim._watches, watch)
    return watch
end

---Every watch sees every tick, since one may remember the tick before.
---@param sim combsim.Sim
---@return string? reason
function running.test_watches(sim)
    local reason
    for _, watch in ipairs(sim._watches) do
        local result = watch._test(sim)
        reason = reason or result and (type(result) == "string" and result or "breakpoint") or nil
    end
    return reason
end

---@param sim combsim.Sim
---@param ticks integer
---@return string? reason why it ended early
function running.step(sim, ticks)
    if #sim._watches == 0 then
        return native.run(sim._box, ticks)
    end
    for _ = 1, argument.integer(ticks, "the number of ticks", 0) do
        local stopped = native.run(sim._box, 1)
        local reason = running.test_watches(sim) or stopped
        if reason then
            return reason
        end
    end
    return nil
end

---@param sim combsim.Sim
---@param condition combsim.Condition
---@param limit integer
---@return boolean met, string? reason
function running.run_until(sim, condition, limit)
    argument.expect(condition, "function", "the condition")
    for _ = 1, argument.integer(limit, "the limit", 0) do
        local reason = running.step(sim, 1)
        if condition(sim) then
            return true
        elseif reason then
            return false, reason
        end
    end
    return false, "the limit of " .. limit .. (limit == 1 and " tick" or " ticks")
end

return running
