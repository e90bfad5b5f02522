-- A test bench for the memory cell.
local combsim = require "combsim"

local sim = combsim.open("parts/memory-cell.net")
local input, stored = sim:wire("input"), sim:wire("stored")

local function write(signals)
    input:drive(signals)
    sim:step()
    input:drive { A = 999, Z = 1 }
    sim:step(10)
end

combsim.test("it keeps every signal but W, whatever comes later", function()
    write { A = 5, ["iron-plate"] = -7, W = 1 }
    stored:expect { A = 5, ["iron-plate"] = -7, W = 0, Z = 0 }
end)

combsim.test("a write replaces all of it", function()
    write { B = 2, W = 3 }
    stored:expect { A = 0, B = 2, ["iron-plate"] = 0 }
    write { W = 1 }
    stored:expect {}
end)
