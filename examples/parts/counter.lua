-- A test bench for the counter. What is driven at one tick is on the wire from the next.
local combsim = require "combsim"

local function open()
    local sim = combsim.open("parts/counter.net")
    return sim, sim:wire("input"), sim:wire("total")
end

combsim.test("it adds up its input, and holds the total", function()
    local sim, input, total = open()
    input:drive { C = 3 }
    sim:step(4)
    input:drive {}
    total:expect({ C = 12 }, { within = 3 })
    total:always { C = 12 }
    sim:step(20)
end)

combsim.test("a tick of R clears it", function()
    local sim, input, total = open()
    input:drive { C = 1 }
    total:expect({ C = 8 }, { at = 10 })
    input:drive { R = 1 }
    sim:step()
    input:drive { C = -5 }
    total:expect({}, { at = 13 })
    total:expect({ C = -5 }, { at = 14 })
end)

combsim.test("it wraps as the game's numbers do", function()
    local _, input, total = open()
    input:drive { C = 0x7FFFFFFF }
    total:expect({ C = combsim.int32.mul(0x7FFFFFFF, 2) }, { at = 4 })
end)
