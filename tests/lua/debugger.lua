-- The debugger from Lua: time travel, why, timing tables, waveforms, differences, snapshots and benches.
local check = require "check"
local combsim = require "combsim"
local test, same, refused = combsim.test, check.same, check.refused

local function counter(options)
    return combsim.open("parts/counter.net", options)
end

for _, engine in ipairs { "reference", "event", "lattice" } do
    test("going back and forward again repeats every state, across edits, on " .. engine, function()
        local sim, states = combsim.open("life", { grid = "8x8", soup = 0.4, seed = 3, engine = engine }), {}
        local edits = {
            [3] = function() sim:unit("born", 2, 2):set("B == 1 -> A = 1") end,
            [6] = function() sim:stamp("glider", 1, 1) end,
            [9] = function() sim:wire("count", 4, 4):drive { B = 1 } end,
            [12] = function()
                sim:command [[/c script.on_nth_tick(5, function(event)
                    combsim.find_unit("stay", 5, 5).get_control_behavior().set_condition(1, {
                        first_signal = { type = "virtual", name = "signal-B" }, constant = event.tick % 4 }) end)]]
            end,
        }
        for tick = 0, 30 do
            (edits[tick] or os.clock)()
            states[tick] = sim:report("json")
            sim:step()
        end
        for _, tick in ipairs { 30, 2, 17, 9, 0, 8, 25, 6 } do
            sim:go_to(tick)
            assert(sim:report("json") == states[tick], "tick " .. tick .. " differs")
        end
        sim:back(2)
        sim:step(26)
        assert(sim:report("json") == states[30])
    end)
end

test("history can be turned off", function()
    local sim = counter { history = false }
    sim:step(5)
    refused("keeps no history", function() sim:back() end)
end)

test("why leads from a newborn cell to its three neighbours", function()
    local sim = combsim.open("life", { grid = "5x5", pattern = { "OOO" }, at = { 1, 2 } })
    sim:advance(3)
    local why, neighbours = sim:wire("state", 2, 1):why("A", { at = 2, draw = "why.svg" }), {}
    local function visit(node)
        if node.wire == "state" and node.tick == 0 and node.value == 1 then
            neighbours[node.x .. "," .. node.y] = true
        end
        for _, child in ipairs(node) do
            visit(child)
        end
    end
    visit(why)
    same({ neighbours, why[1][1].unit, sim.tick }, { { ["1,2"] = true, ["2,2"] = true, ["3,2"] = true }, "born", 6 })
    check.contains(why, "B == 2")
    check.contains(check.file("why.svg"), "born")
end)

test("waveforms agree with reads at every tick, whatever else looks at the past", function()
    local sim, reads = counter(), {}
    local recording = sim:record { vcd = "total.vcd", wires = { sim:wire("total") } }
    for tick = 0, 20 do
        sim:wire("input"):drive { C = tick % 3 }
        reads[tick] = sim:wire("total"):read("C")
        sim:timing { "total" }
        sim:step()
    end
    recording:finish()
    local changes, now = {}, 0
    for line in io.lines("total.vcd") do
        now = tonumber(line:match("^#(%d+)")) or now
        changes[now] = line:find("^b[01]+ ") and tonumber(line:match("[01]+"), 2) or changes[now]
    end
    local value = 0
    for tick = 0, 20 do
        value = changes[tick] or value
        same({ tick, value }, { tick, reads[tick] })
    end
end)

-- The values of a VCD file's only variable, as text with a character a tick.
local function waveform(path)
    local values, value = "", nil
    for line in io.lines(path) do
        local tick = tonumber(line:match("^#(%d+)"))
        values = values .. (value or ""):rep(tick and tick - #values or 0)
        value = line:match("^b(%w+) ") or value
    end
    return values .. value
end

test("waveforms and tables show a cell that was set, from that very tick", function()
    local sim = combsim.open("life", { grid = "5x5" })
    local recording = sim:record { vcd = "set.vcd", wires = { "state@2,2:A" } }
    for _ = 1, 2 do
        sim:set_cell(2, 2, 1)
        sim:step(4)
    end
    sim:set_cell(2, 2, 1)
    recording:finish()
    same(waveform("set.vcd"), "100010001")
    same(sim:timing({ "state@2,2:A" }):gsub("%s+", " "), "tick state@2,2:A 0 1 1-3 . 4 1 5-7 . 8 1 ")
end)

test("a recording survives time travel, unless its past is changed", function()
    local sim = combsim.open("life", { grid = "5x5", pattern = "blinker" })
    local recording = sim:record { vcd = "travel.vcd", wires = { "state@2,1:A" } }
    sim:step(3)
    sim:back(2)
    sim:step(4)
    sim:go_to(9)
    sim:step(2)
    recording:finish()
    same(waveform("travel.vcd"), "011001xxx110")
    sim:record { vcd = "changed.vcd" }
    sim:step(4)
    sim:back(4)
    sim:unit("born"):set("B == 1 -> A = 1")
    refused("the past has been changed", function() sim:step() end)
end)

test("why does not blame the tick before for a cell that was set", function()
    local sim = combsim.open("life", { grid = "5x5" })
    sim:advance(2)
    sim:set_cell(2, 2, 1)
    local why = sim:wire("state", 2, 2):why("A")
    check.contains(why, "gives A = 1, because cells were set at this tick")
    same(#why[1][1], 0)
end)

test("a name does not outlive the future in which its unit was added", function()
    local sim = counter()
    sim:step(3)
    sim:wire("input"):drive { C = 1 }
    sim:unit("drive input")
    sim:go_to(0)
    sim:wire("total"):drive { C = 5 }
    refused("drive input", function() sim:unit("drive input") end)
end)

test("a snapshot keeps like lamps apart when edits or new wires make them differ", function()
    local function resumed(sim)
        sim:save("lamps.snap")
        same(combsim.open("lamps.snap"):report("json"), sim:report("json"))
    end
    local sim = combsim.open { text = [[
        wire w red
        constant A = 1 out w at 0.5, 0.5
        first: lamp A == 1 in w at 1.5, 0.5
        second: lamp A == 1 in w at 2.5, 0.5
        third: lamp A == 1 in w at 3.5, 0.5
        apart: lamp A == 1 at 4.5, 0.5]] }
    sim:step(2)
    resumed(sim)
    sim:unit("first"):set("lamp A == 2")
    sim:step()
    sim:unit("first"):set("lamp A == 1")
    resumed(sim)
    sim:unit(1):set("constant A = 2")
    sim:step(2)
    assert(sim:unit("apart"):lit() ~= sim:unit("third"):lit())
    sim:command [[/c local red = defines.wire_connector_id.circuit_red
        combsim.find_unit("apart").get_wire_connector(red, true).connect_to(
            combsim.find_unit("third").get_wire_connector(red, true))]]
    resumed(sim)
end)

test("diff finds the first tick and wire", function()
    local a, b = combsim.open("parts/clock.net"), combsim.open("parts/clock.net")
    same(combsim.diff(a, b, { ticks = 7 }), nil)
    b:unit("beat.fire"):set("T == 4 -> C = 1")
    local difference = combsim.diff(a, b)
    difference.description = nil
    same(difference,
        { tick = 9, wire = "pulse", signal = "C", unit = "beat.fire", x = 0, y = 0, first = 0, second = 1 })
end)

test("a snapshot resumes with its edits", function()
    local sim = counter()
    sim:wire("input"):drive { C = 2 }
    sim:step(10)
    sim:save("counter.snapshot")
    local resumed = combsim.open("counter.snapshot", { engine = "reference" })
    resumed:wire("total"):expect({ C = 20 }, { at = 12 })
    resumed:wire("input"):drive {}
    resumed:wire("total"):expect({ C = 24 }, { at = 30 })
end)

test("a failed expectation shows the ticks around it", function()
    local sim = counter()
    sim:wire("input"):drive { C = 101 }
    refused("expected total to carry C = 5 at some tick from 8 to 10, but at tick 10 it has C = 808", function()
        sim:wire("total"):expect({ C = 5 }, { at = 8, within = 2 })
    end)
    local _, message = pcall(function() sim:wire("total"):expect {} end)
    for _, part in ipairs { "input", "707", "909" } do
        check.contains(message, part)
    end
    sim:wire("total"):always(function(signals) return signals.C < 1000 end)
    sim:back(10)
    refused("expected total always to pass the test, but at tick 12 it has C = 1010", function() sim:step(20) end)
end)
