/c --[[ A console command that sets Gosper's glider gun up on a board of Life cells. Run it twice: the
first run stops the board and pins every cell to the picture, and the second starts it again.

    combsim run life --grid 48x32 --script examples/glider-gun.lua --script examples/glider-gun.lua --gens 60
]]
local gun = {
    "........................O...........",
    "......................O.O...........",
    "............OO......OO............OO",
    "...........O...O....OO............OO",
    "OO........O.....O...OO..............",
    "OO........O...O.OO....O.O...........",
    "..........O.....O.......O...........",
    "...........O...O....................",
    "............OO......................",
}
local margin = 1

--[[ Where the two deciders of the top-left cell are, and how far apart cells stand. ]]
local born, stay, pitch = { x = -3.5, y = -7 }, { x = -7, y = -3.5 }, 7

local function decider(first, column, row)
    local position = { first.x + column * pitch, first.y + row * pitch }
    return game.player.surface.find_entity("decider-combinator", position)
end

local function set_condition(entity, left, comparator, right)
    local function letter(name) return { type = "virtual", name = "signal-" .. name } end
    entity.get_control_behavior().set_condition(1, {
        first_signal = letter(left),
        comparator = comparator,
        second_signal = type(right) == "string" and letter(right) or nil,
        constant = tonumber(right),
    })
end

local function in_gun(column, row)
    local x, line = column + 1 - margin, gun[row + 1 - margin]
    return line and x >= 1 and line:sub(x, x) == "O"
end

--[[ B is the number of live neighbours less one, so it never reaches 99. ]]
local function stop(column, row)
    set_condition(decider(born, column, row), "B", in_gun(column, row) and "<" or ">", 99)
    set_condition(decider(stay, column, row), "A", ">", 99)
end

local function start(column, row)
    set_condition(decider(born, column, row), "B", "=", 2)
    set_condition(decider(stay, column, row), "A", "=", "B")
end

if not decider(born, margin + #gun[1] - 1, margin + #gun - 1) then
    error("the gun needs a board of at least " .. margin + #gun[1] .. " x " .. margin + #gun .. " cells")
end

storage.stopped = not storage.stopped
local change = storage.stopped and stop or start
local row = 0
while decider(born, 0, row) do
    local column = 0
    while decider(born, column, row) do
        change(column, row)
        column = column + 1
    end
    row = row + 1
end
game.print(storage.stopped and "Stopped, with the glider gun loaded." or "Started.")
