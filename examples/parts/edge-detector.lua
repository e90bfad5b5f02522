-- A test bench for the edge detector.
local combsim = require "combsim"

combsim.test("each edge gives one tick, and a change of level gives none", function()
    local sim = combsim.open("parts/edge-detector.net")
    local levels = { 0, 5, 5, -2, 0, 0, 1, 0, 1, 1 }
    local wanted = { {}, { U = 1 }, {}, {}, { D = 1 }, {}, { U = 1 }, { D = 1, U = 0 }, { U = 1, D = 0 }, {} }
    for tick = 1, #levels + 1 do
        sim:wire("input"):drive { A = levels[tick] }
        sim:wire("edges"):expect(wanted[tick - 1] or {}, { at = tick })
    end
end)
