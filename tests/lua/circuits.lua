-- The module on plain circuits: building, reading, driving, editing, running and writing them.
local check = require "check"
local combsim = require "combsim"
local test, same, refused = combsim.test, check.same, check.refused

local COUNTER = [[
wire count red, twice green
step:   constant A = 1   out count
loop:   A + 0 -> A       in count   out count
double: A * 2 -> B       in count   out twice
light:  lamp B > 5       in twice
kick:   button C = 4     out twice
stop when A == 100 on count "a hundred"
]]

test("wires and units are read by name, number and connector", function()
    local sim = combsim.open { text = COUNTER }
    sim:step(3)
    same({ sim.tick, sim:wire("count"):read(), sim:wire("twice"):read("signal-B") }, { 3, { A = 4 }, 6 })
    same({ sim:unit("double"):output(), sim:unit(3).name, sim:unit("#4").kind }, { { B = 6 }, "double", "lamp" })
    same({ sim:unit("double"):wire("out") == sim:wire("twice"), sim:unit("double"):wire("out", "red") }, { true })
    same(sim:unit("light"):lit(), false)
    sim:step()
    same(sim:unit("light"):lit(), true)
    same({ #sim:wires(), #sim:units(), tostring(sim:wire("count")) }, { 2, 5, "count: A = 5" })
end)

test("edits, presses and drives show at the next tick", function()
    local sim = combsim.open { text = COUNTER }
    local twice = sim:wire("twice")
    sim:unit("double"):set("A * 10 -> B")
    sim:unit("kick"):press()
    twice:drive { ["iron-plate@rare"] = 0xFFFFFFFF }
    same(twice:read(), {})
    sim:step()
    same(twice:read(), { B = 10, C = 4, ["iron-plate@rare"] = -1 })
    twice:drive {}
    sim:step()
    same({ twice:read(), sim:unit("double"):formula() }, { { B = 20 }, "A * 10 -> B" })
end)

test("A >= 3 with A = 2, 3 and 4", function()
    local sim = combsim.builder():unit("A >= 3 -> X = 1", { input = "a", output = "x" }):open()
    for a, x in pairs { [2] = 0, [3] = 1, [4] = 1 } do
        sim:wire("a"):drive { A = a }
        sim:wire("x"):expect({ X = x }, { at = sim.tick + 2 })
    end
end)

test("runs end at conditions, breakpoints and stop conditions", function()
    local sim = combsim.open { text = COUNTER }
    local count = sim:wire("count")
    same({ sim:run_until(function() return count:read("A") == 7 end), sim.tick }, { true, 6 })
    same({ sim:run_until(function() end, 4) }, { false, "the limit of 4 ticks" })
    local breakpoint = sim:breakpoint(sim:wire("twice"):changes("C"))
    sim:unit("kick"):press(20)
    same({ sim:step(50), sim.tick, sim:step(50), sim.tick }, { "twice changed", 20, "twice changed", 21 })
    breakpoint:remove()
    same({ sim:step(500), sim.tick }, { "a hundred", 99 })
end)

test("the state moves between engines", function()
    local sim = combsim.open { text = COUNTER, engine = "reference" }
    sim:step(5)
    sim:use_engine("event")
    sim:step(5)
    same({ sim.engine, sim:wire("count"):read("A") }, { "event", 11 })
end)

test("console commands run in their sandbox, and keep their globals", function()
    local sim = combsim.open { text = COUNTER }
    sim:command "/c assert(io == nil) step = combsim.find_unit('step').get_control_behavior()"
    sim:command "/c step.enabled = false"
    sim:step(5)
    same(sim:wire("count"):read("A"), 1)
    refused("has no member 'difficulty'", function() sim:command "/c game.difficulty = 2" end)
end)

test("the game's arithmetic", function()
    local int32 = combsim.int32
    same({ int32.div(-7, 2), int32.mod(-7, 2), int32.div(7, 0), int32.mul(2147483647, 2147483647), int32.pow(-2, 2) },
        { -3, -1, 0, 1, 4 })
    same({ int32.wrap(0xFFFFFFFF), int32.shr(-8, 1), int32.shl(1, 31), int32.bxor(-1, 5) }, { -1, -4, -2147483648, -6 })
end)

test("an edited circuit is exported, drawn and checked", function()
    local sim = combsim.open { text = COUNTER }
    sim:unit("double"):set("Q * 3 -> B")
    sim:export("edited.net")
    same(combsim.open("edited.net"):unit("double"):formula(), "Q * 3 -> B")
    same(sim:netlist(), check.file("edited.net"))
    same({ sim:check()[1].kind, sim:check()[1].units }, { "never-written", { 3 } })
    sim:draw("edited.svg", { feeds = "twice" })
    check.contains(check.file("edited.svg"), "double")
    sim:export("edited.v")
    check.contains(check.file("edited.v"), "module circuit")
    check.contains(sim:report("json"), '"tick": 0')
end)

test("mistakes name the line and the cause", function()
    local sim = combsim.open { text = COUNTER }
    refused("no wire named 'cuont'\nhint: did you mean 'count'?", function() sim:wire("cuont") end)
    refused("no option named 'gird'; did you mean 'grid'?", function() combsim.open("life", { gird = 3 }) end)
    refused("call this with a colon", function() sim.step(1) end)
    refused("the number of ticks must be from 0", function() sim:step(-1) end)
    refused("'each' can be the output only", function() sim:unit("double"):set("A + 1 -> each") end)
    refused("of the kind 'decider'", function() sim:unit("double"):set("A > 1 -> B") end)
    refused("'each' is no signal", function() sim:wire("count"):drive { each = 1 } end)
    refused("declares a cell", function() sim:population() end)
    local builder = combsim.builder()
    refused("'each' can be an output only", function()
        builder:unit("everything < 1 -> each", { input = "a" }):open()
    end)
    sim:close()
    refused("the simulation is closed", function() sim:step() end)
end)
