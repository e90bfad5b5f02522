-- The tasks whose allocations main.c makes fail. Each calls `begin` once it is set up, and returns its answer.
local host, stride, only = ...
local combsim = require "combsim"
local begin = host.begin_failing
local OLD = os.getenv("ROOT") .. "/tests/data/release-1.0.0/"
local BENCH = os.getenv("ROOT") .. "/tests/console/bench.net"

---@class Plan
---@field ours? boolean only our own allocations fail: Graphviz, CaDiCaL and cgif do not survive a failure
---@field long? boolean the steps grow sooner, since there are many allocations and they are alike
---@field uncounted? boolean blocks are left to LeakSanitizer, which knows of those that Graphviz leaks

local faults = 0

---@param name string
---@param plan Plan
---@param run fun(): string
local function task(name, plan, run)
    local kinds = host.can_fail_any and not plan.ours and { "any one", "all from then on" } or { "one of ours" }
    for i, kind in ipairs(name:find(only or "", 1, true) and kinds or {}) do
        local steps = (i > 1 or plan.long) and stride // 30 + 1 or stride
        local ok, trials = pcall(host.fail_in_turn, run, kind, steps, plan.uncounted)
        print(name, kind, trials)
        faults = faults + (ok and trials > 3 and 0 or 1)
    end
end

---@param path string
---@return string
local function contents(path)
    local file <close> = assert(io.open(path, "rb"))
    return (assert(file:read("a")))
end

local BLUEPRINT = [[{"blueprint": {"wires": [[1, 1, 2, 1] ], "entities": [
    {"entity_number": 1, "name": "constant-combinator", "position": {"x": 0, "y": 0}, "tags": {"kept": [1]},
     "control_behavior": {"filters": [{"signal": {"type": "item", "name": "wood"}, "count": 7, "index": 1}]}},
    {"entity_number": 2, "name": "small-lamp", "position": {"x": 1, "y": 0}}]}}]]

task("combsim.h: a blueprint", {}, function()
    local value, report = host.use_library(BLUEPRINT, {}, "1", "constant wood = 9", "2.red:wood")
    assert(value == 9)
    return report
end)

for _, engine in ipairs { "reference", "event", "lattice" } do
    task("combsim.h: " .. engine, {}, function()
        local options = { engine = engine, grid = "7x7", pattern = "blinker", threads = "1" }
        local value, report = host.use_library("life", options, "born", "B == 9 -> A = 1", "state@3,3:A")
        assert(value == 1)
        return report
    end)
end

task("parameters, a blueprint as a module, and a script that builds", { long = true }, function()
    local file <close> = assert(io.open("module.json", "w"))
    local parameters = '"parameters": [{"type": "id", "id": "wood"}, {"type": "number", "number": "7"}], "wires"'
    assert(file:write((BLUEPRINT:gsub('"wires"', parameters)))):flush()
    local top <close> = assert(io.open("top.net", "w"))
    assert(top:write('param n = 1\ninclude "module.json" as part\na: part(coal, n)\n')):flush()
    begin()
    local sim <close> = combsim.open("top.net", { param = { n = 3 } })
    sim:command [[local pump = game.player.surface.create_entity { name = "pump", position = { 3, 0 } }
        pump.get_wire_connector(1).connect_to(combsim.find_unit("a.1").get_wire_connector(1))
        pump.get_control_behavior().circuit_enable_disable = true
        combsim.find_unit("a.2").destroy()]]
    sim:step(2)
    assert(sim:wire("3.red"):read("coal") == 3)
    return sim:report("json")
end)

combsim.open(BENCH):export("string.txt")
for _, path in ipairs {
    "string.txt", OLD .. "factory.json", OLD .. "parts.net", OLD .. "edited.snapshot", OLD .. "edited-open.snapshot",
} do
    task("loading " .. path:match("[^/]*$"), {}, function()
        begin()
        return combsim.open(path):netlist()
    end)
end

for _, path in ipairs { "gun.rle", "gun.mc", "gun.cells" } do
    task("patterns: " .. path, {}, function()
        begin()
        combsim.pattern("glider-gun"):rotate(1):save(path)
        return tostring(combsim.pattern(path))
    end)
end

---@param options? table
---@return combsim.Sim
local function glider(options)
    options = options or { grid = "8x8" }
    options.pattern = "glider"
    local sim = combsim.open("life", options)
    sim:advance(2)
    begin()
    return sim
end

for _, engine in ipairs { "reference", "event", "lattice", "hashlife" } do
    local open = engine == "lattice" or engine == "hashlife"
    task("edits and history on " .. engine, {}, function()
        local sim = glider { engine = engine, edge = open and "open" or nil, grid = not open and "8x8" or nil }
        sim:advance(engine == "hashlife" and 100 or 1)
        sim:set_cell(0, 0, 1)
        sim:stamp("block", 5, 5)
        sim:advance(1)
        sim:back(3)
        sim:use_engine(engine == "lattice" and "hashlife" or "lattice")
        sim:unit("born", 1, 1):set("B == 1 -> A = 1")
        sim:advance(2)
        sim:save("saved")
        return sim:report("rle")
    end)
end

task("threads", { long = true }, function()
    begin()
    local sim = combsim.open("life", { grid = "1024x512", soup = 0.3, threads = 2, history = false })
    sim:advance(2)
    return sim:report("population")
end)

task("driving a wire", {}, function()
    local sim = combsim.open(BENCH)
    begin()
    sim:wire("feed"):drive { A = 2 }
    sim:step(3)
    return sim:report("json") .. sim:timing() .. #sim:check()
end)

task("why", {}, function() return tostring(glider():wire("state", 4, 4):why("A")) end)
task("analyze", { long = true }, function() return glider({ edge = "open" }):analyze().description end)
task("verify", { ours = true, long = true }, function()
    return table.concat { glider():verify { rule = "B36/S23" } }
end)
task("search", { ours = true, long = true }, function()
    begin()
    return table.concat({ combsim.search("B1/S1V", { game = "1.1", threads = 2 }) }, "", 1, 2)
end)
task("cost", { ours = true, long = true }, function() return tostring(combsim.cost(glider(), { seconds = 0 }).game) end)
task("reverse", { ours = true, long = true }, function() return tostring(glider():reverse()) end)

task("a new cell", { ours = true }, function()
    begin()
    return combsim.cell("B36/S23")
end)

for _, file in ipairs { "Rule110.rule", "sandpile.lua" } do
    task("a cell from " .. file, { ours = true, long = true }, function()
        local path = os.getenv("ROOT") .. "/examples/rules/" .. file
        begin()
        return combsim.cell(path, { single = true })
    end)
end

task("diff", {}, function()
    local other = combsim.open("life", { grid = "8x8", pattern = "block" })
    other:advance(2)
    return combsim.diff(glider(), other).description
end)

for _, path in ipairs { "out.net", "out.txt", "out.v" } do
    task("exporting " .. path, { long = true }, function()
        local sim = combsim.open("life", path ~= "out.net" and { grid = "2x1", soup = 1 } or { grid = "1x1" })
        begin()
        sim:export(path)
        return contents(path)
    end)
end

for _, format in ipairs { "vcd", "png", "gif", "html" } do
    task("recording " .. format, { ours = format == "gif" }, function()
        local sim = glider { grid = "4x4" }
        local recording = sim:record { [format] = "recorded" }
        sim:advance(1)
        recording:finish()
        return contents("recorded")
    end)
end

task("the console", { long = true }, function()
    local sim = combsim.open(BENCH)
    begin()
    sim:command [[/c local source = game.player.surface.find_entities{{0, 0}, {1, 1}}[1]
        source.get_control_behavior().set_signal(1, {signal = {type = "virtual", name = "signal-A"}, count = 7})
        combsim.find_unit("far").get_wire_connector(1).connect_to(source.get_wire_connector(1), false)
        script.on_nth_tick(2, function() source.get_signals(1) end)]]
    sim:step(3)
    return sim:report("json")
end)

task("a script cannot catch a failure", { ours = true }, function()
    local sim = combsim.open(BENCH)
    begin()
    sim:command [[/c pcall(function() combsim.find_unit("box").insert{name = "coal", count = 9} end)]]
    sim:step(1)
    return sim:report("json")
end)

-- These come last, since a cached kernel and the font libraries' threads would disturb the counts of others.
task("combsim.h: a native kernel", { ours = true, long = true }, function()
    local options = { engine = "lattice", tune = "tier=native", grid = "3x3", threads = "1" }
    return select(2, host.use_library("life", options, "born", "B == 9 -> A = 1", "state:A"))
end)

task("folding and timing", { ours = true, uncounted = true, long = true }, function()
    local sim = combsim.open("cpu")
    begin()
    sim:draw("out.dot", { open = { "core.ram.1" } })
    local recording = sim:record { timing = "timing.dot", wires = { "core.beat" } }
    sim:step(12)
    recording:finish()
    return contents("out.dot") .. contents("timing.dot") .. #sim:find("J")
end)

task("drawing", { ours = true, uncounted = true }, function()
    local sim = combsim.open(BENCH)
    begin()
    sim:draw("out.svg", { values = true })
    return contents("out.svg")
end)

assert(faults == 0, "some tasks went wrong")
