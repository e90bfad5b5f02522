-- A test bench for the set-reset latch.
local combsim = require "combsim"

local sim = combsim.open("parts/latch.net")
local input, state = sim:wire("input"), sim:wire("state")

local function pulse(signals)
    input:drive(signals)
    sim:step()
    input:drive {}
end

local function stays(signals)
    state:expect(signals, { within = 2 })
    local watch = state:always(signals)
    sim:step(20)
    watch:remove()
end

combsim.test("it starts off", function() stays {} end)

combsim.test("S turns it on, however often", function()
    pulse { S = 1 }
    stays { Q = 1 }
    pulse { S = 1 }
    stays { Q = 1 }
end)

combsim.test("R turns it off, even against S", function()
    pulse { S = 1, R = 1 }
    stays {}
end)
