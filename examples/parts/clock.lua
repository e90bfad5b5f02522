-- A test bench for the clock. Run it with `combsim test`.
local combsim = require "combsim"

combsim.test("it pulses at every fifth tick and at no other", function()
    local sim = combsim.open("parts/clock.net")
    sim:wire("pulse"):always(function(signals)
        return (signals.C == 1) == (sim.tick > 0 and sim.tick % 5 == 0)
    end)
    sim:step(100)
end)

combsim.test("the period and the signal are parameters", function()
    for _, ticks in ipairs { 1, 2, 60 } do
        local sim = combsim.builder()
            :text('include "parts/clock.net"')
            :unit(("clock(%d, signal = X)"):format(ticks), { output = "pulse" })
            :open()
        sim:wire("pulse"):expect({}, { at = ticks - 1 })
        sim:wire("pulse"):expect({ X = 1 }, { at = ticks })
        sim:wire("pulse"):expect({ X = 1 }, { at = 7 * ticks })
    end
end)
