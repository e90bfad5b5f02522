-- A bench for each of the players' blueprints in corpus/everyday, which checks what its README says it does.
local check = require "check"
local combsim = require "combsim"

local SETTLED = 8

local function open(name, options)
    return combsim.open(os.getenv("SHARED") .. "/corpus/everyday/" .. name .. ".txt", options)
end

local function enabled(sim, ids)
    local states = {}
    for i, id in ipairs(ids) do
        states[i] = sim:unit(id):enabled()
    end
    return states
end

local function give(sim, id, signals, how)
    local unit = sim:unit(id)
    unit[how or "supply"](unit, signals)
    sim:step(SETTLED)
end

combsim.test("even-fluid-loader fills three tanks evenly", function()
    local sim, pumps = open("even-fluid-loader"), { [16] = 36, [23] = 41, [28] = 43 }
    local levels = { [16] = 100, [23] = 3000, [28] = 9000 }
    for tank, level in pairs(levels) do
        sim:unit(tank):supply({ water = level })
    end
    sim:step(SETTLED)
    check.same(enabled(sim, { 36, 41, 43 }), { true, true, false })
    sim:each_tick(function()
        for tank, pump in pairs(pumps) do
            levels[tank] = levels[tank] + (sim:unit(pump):enabled() and 20 or 0)
            sim:unit(tank):supply({ water = levels[tank] })
        end
    end)
    sim:step(700)
    local least, most = math.min(levels[16], levels[23], levels[28]), math.max(levels[16], levels[23], levels[28])
    assert(least > 9000 and most - least <= 200, least .. " to " .. most)
end)

combsim.test("kovarex-belts counts uranium by pulses, and opens belts at set amounts", function()
    local sim = open("kovarex-belts")
    local function pass(id, item, times)
        for _ = 1, times do
            sim:unit(id):pulse({ [item] = 1 })
            sim:step(2)
        end
        sim:step(SETTLED)
    end
    pass(238, "uranium-235", 49)
    check.same(enabled(sim, { 133, 238 }), { false, true })
    pass(138, "uranium-235", 1)
    check.same(enabled(sim, { 133, 238 }), { true, true })
    pass(185, "uranium-235", 1) -- into a centrifuge
    check.same(enabled(sim, { 133 }), { false })
    pass(238, "uranium-235", 451)
    check.same(enabled(sim, { 133, 238, 342 }), { true, false, false })
    pass(288, "uranium-238", 41)
    check.same(enabled(sim, { 342, 241 }), { true, false })
    give(sim, 186, { ["uranium-235"] = 7 })
    check.same(enabled(sim, { 241 }), { true })
end)

combsim.test("multi-fluid-station loads until the order is met", function()
    local sim, cargo = open("multi-fluid-station"), 0
    give(sim, 7, { water = -5000 })
    check.same(enabled(sim, { 9, 10, 23, 24 }), { false, false, true, true })
    sim:each_tick(function()
        cargo = cargo + (sim:unit(23):enabled() and 100 or 0)
        sim:unit(6):supply({ water = cargo })
    end)
    sim:unit(23):expect({ enabled = false }, { within = 60 })
    sim:step(20)
    assert(cargo >= 5000 and cargo <= 5200, cargo)
    give(sim, 7, { ["crude-oil"] = -1 })
    check.same(enabled(sim, { 9, 10, 23, 24 }), { true, true, false, false })
end)

combsim.test("multi-item-station sets twelve inserters' filters to what the train lacks", function()
    local sim = open("multi-item-station")
    local function expect_filters(items)
        for _, id in ipairs { 8, 9, 12, 13, 16, 17, 20, 22, 24, 26, 28, 30 } do
            check.same(sim:unit(id):state().filters, items)
        end
    end
    give(sim, 2, { ["iron-plate"] = -200, coal = -50 })
    expect_filters({ "coal", "iron-plate" })
    give(sim, 1, { coal = 50, ["iron-plate"] = 199 })
    expect_filters({ "iron-plate" })
    give(sim, 1, { ["iron-plate"] = 200 })
    expect_filters({})
end)

combsim.test("robot-network-station requests and loads an order", function()
    local sim = open("robot-network-station")
    give(sim, 42, { coal = 900 })
    check.same(sim:unit(2):wire("in"):read("coal"), 900)
    check.same(enabled(sim, { 9, 16 }), { true, true })
    give(sim, 1, { T = 77 })
    check.same(enabled(sim, { 9, 16 }), { false, false })
    give(sim, 32, { coal = -30 })
    check.same({ sim:unit(8):state().requests, sim:unit(7):state().filters }, { { coal = 30 }, { "coal" } })
    check.same(sim:unit(14):state().requests, {})
    give(sim, 7, { coal = 12 }, "pulse")
    check.same(sim:unit(8):state().requests, { coal = 18 })
    give(sim, 7, { coal = 20 }, "pulse")
    check.same({ sim:unit(7):state().filters, sim:unit(10):state().filters }, { {}, { "coal" } })
end)

combsim.test("timed-power-switch is open for 1,800 of every 3,600 ticks, or as its parameters say", function()
    local function ticks_open(sim, cycle)
        local count, switch = 0, sim:unit(3)
        sim:step(cycle)
        sim:each_tick(function() count = count + (switch:enabled() and 0 or 1) end)
        sim:step(cycle)
        return count
    end
    check.same(ticks_open(open("timed-power-switch"), 3600), 1800)
    local brief = open("timed-power-switch", { param = { ["Cycle time"] = 100, ["Mischief time"] = 30 } })
    check.same(ticks_open(brief, 100), 70)
end)

combsim.test("backup-steam-power sounds two alarms at its parameters' levels", function()
    local function alarms(sim, charge)
        sim:unit(71):supply({ A = charge })
        give(sim, 67, { A = charge })
        return enabled(sim, { 74, 75 })
    end
    local sim = open("backup-steam-power")
    check.same({ alarms(sim, 60), alarms(sim, 59), alarms(sim, 40), alarms(sim, 39) },
        { { false, false }, { true, false }, { true, false }, { false, true } })
    -- No wire leads from an accumulator to the inserters, so the blueprint alone keeps them running.
    check.same(enabled(sim, { 33, 154 }), { true, true })
    sim:unit(33):wire("in"):drive({ ["signal-lightning"] = 20 })
    sim:step(SETTLED)
    check.same(enabled(sim, { 33, 154 }), { false, false })
    sim = open("backup-steam-power", { param = { x = 10, y = 90 } })
    check.same({ alarms(sim, 89), alarms(sim, 50), alarms(sim, 49) },
        { { true, false }, { true, false }, { false, true } })
end)

combsim.test("bacteria-cultivation sets filters from its belts and its biochamber", function()
    local sim = open("bacteria-cultivation")
    give(sim, 17, { ["iron-ore"] = 4 })
    give(sim, 51, { ["iron-bacteria"] = 1, bioflux = 1 })
    for _, id in ipairs { 18, 36, 41, 44 } do
        check.same(sim:unit(id):state().filters, { "iron-ore" })
    end
    for _, id in ipairs { 26, 49, 50, 70 } do
        local filters = sim:unit(id):state().filters
        table.sort(filters)
        check.same(filters, { "bioflux", "iron-bacteria" })
    end
end)
