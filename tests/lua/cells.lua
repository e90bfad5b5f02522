-- The module on boards of cells.
local check = require "check"
local combsim = require "combsim"
local test, same, refused = combsim.test, check.same, check.refused

local glider = combsim.pattern { ".O.", "..O", "OOO" }

test("patterns turn, mirror and come from text, files and names", function()
    assert(glider == combsim.pattern "glider" and glider == combsim.pattern "bo$2bo$3o!")
    assert(glider:rotate() == combsim.pattern { "O..", "O.O", "OO." })
    assert(glider:flip() == combsim.pattern { ".O.", "O..", "OOO" })
    assert(glider:rotate(-1) == glider:rotate(2):rotate() and glider:rotate(4) == glider and glider:rotate() ~= glider)
    local line = combsim.pattern { "OO." }:rotate()
    same({ line.width, line.height, line.population, line:cell(0, 1), line:cell(0, 2) }, { 1, 3, 2, 1, 0 })
    for _, path in ipairs { "saved.rle", "saved.cells", "saved.mc" } do
        glider:save(path)
        assert(combsim.pattern(path) == glider, path)
    end
end)

test("a glider moves one cell in four generations", function()
    local sim = combsim.open { pattern = glider, at = { 2, 3 }, grid = { 12, 12 } }
    sim:advance(4)
    local board = sim:board()
    same({ board == glider, board.x, board.y, sim.generation, sim.tick }, { true, 3, 4, 4, 4 * sim.period })
end)

test("a pattern is centred where the command line centres it", function()
    for _, grid in ipairs { "9x9", "10x12" } do
        local sim = combsim.open("life", { grid = grid })
        sim:load("lwss")
        same(sim:report("board"), combsim.open("life", { grid = grid, pattern = "lwss" }):report("board"))
    end
end)

test("cells are set, stamped, stopped and started", function()
    local sim = combsim.open("life", { grid = "8x5" })
    sim:set_cell(1, 1, 1)
    sim:stamp({ "O.O" }, 0, 1)
    sim:stop()
    sim:step(7)
    same({ sim:report("board"), sim:cell(1, 1) }, { "........\nOOO.....\n........\n........\n........\n", 1 })
    sim:start()
    sim:advance()
    same(sim:report("board"), ".O......\n.O......\n.O......\n........\n........\n")
    refused("do not lie on the 8 x 5 board", function() sim:stamp(glider, 6, 0) end)
    refused("states are 0 to 1", function() sim:set_cell(0, 0, 2) end)
end)

test("an ant's board keeps its states through a file", function()
    local sim = combsim.open { rule = "ant:RL", grid = "20x20" }
    sim:advance(30)
    sim:board():save("ant.rle")
    assert(combsim.pattern("ant.rle") == sim:board())
end)

test("generated cells are proved, and a wrong claim is refuted", function()
    local sim = combsim.open { text = combsim.cell("B36/S23", { game = "1.1" }), grid = "3x3" }
    same({ sim:verify(), (sim:verify { rule = "B3/S23" }) }, { "proved", "refuted" })
end)

test("analysis and reversal", function()
    local sim = combsim.open("life", { grid = "16x16", pattern = glider })
    local earlier = assert(sim:reverse { margin = 1 })
    local analysis = sim:analyze()
    same({ analysis.fate, analysis.period, analysis.dx, analysis.dy }, { "spaceship", 4, 1, 1 })
    sim:load(earlier, earlier.x, earlier.y)
    sim:advance()
    assert(sim:board() == glider)
    same({ combsim.open("life", { grid = "1x1", pattern = { "O" } }):reverse() }, { nil, "impossible" })
end)

test("pictures are written when the recording is finished", function()
    local sim = combsim.open("life", { grid = "8x8", pattern = "glider" })
    do
        local _ <close> = sim:record { gif = "run.gif", png = "last.png", scale = 2 }
        sim:advance(3)
        assert(not io.open("run.gif"))
    end
    same({ check.file("run.gif"):sub(1, 10), check.file("last.png"):sub(2, 4) }, { "GIF89a\16\0\16\0", "PNG" })
end)

test("a pattern given as text or rows is set up as a file would be", function()
    same(combsim.open { pattern = "x = 3, y = 1, rule = B3/S23:T8,6\n3o!" }.height, 6)
    same(combsim.open { rule = "B3/S23:P9,7", pattern = { ".O", "OO" } }.width, 9)
    same(combsim.open("glider"):population(), 5)
    local ant = combsim.open { rule = "ant:RL", pattern = combsim.pattern { "O..", "...", "..O" } }
    ant:advance()
    same(ant:population(), 3)
end)

test("export writes blueprints that open again", function()
    local sim = combsim.open("life", { grid = "2x2" })
    sim:export("board.txt", { game = "1.1" })
    sim:export("board.json")
    same(check.file("board.txt"):sub(1, 1), "0")
    check.contains(check.file("board.json"), '"entities"')
    assert(#combsim.open("board.txt"):units() >= 4 * #sim:units())
end)
