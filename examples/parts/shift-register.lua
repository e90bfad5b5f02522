-- A test bench for the shift register, against a model of it in Lua.
local combsim = require "combsim"

combsim.test("the stages follow the model", function()
    local sim = combsim.open("parts/shift-register.net")
    local model = { 0, 0, 0, 0 }
    math.randomseed(1)
    for _ = 1, 100 do
        local value, shift = math.random(-99, 99), math.random(0, 1)
        sim:wire("input"):drive { A = value, S = shift }
        sim:step()
        for stage, held in ipairs(model) do
            sim:wire("line.stage" .. stage):expect { A = held }
        end
        if shift == 1 then
            model = { value, model[1], model[2], model[3] }
        end
    end
    sim:wire("input"):drive {}
    sim:wire("output"):expect({ A = model[4] }, { at = sim.tick + 2 })
end)
