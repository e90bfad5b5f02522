-- A plain model of the puzzle, which shares nothing with the program.
-- usage: lua model.lua moves|idle|near LEVEL.lua
local level = dofile(arg[2])
local width, height = #level.board[1], #level.board
local start, target = {}, nil

for y, row in ipairs(level.board) do
    start[y] = 0
    for x = 1, width do
        local character = row:sub(x, x)
        if character:find("[OX]") then start[y] = start[y] | 1 << x end
        if character:find("[xX]") then target = { x = x, y = y } end
    end
end

local function step(rows)
    local ones = { [0] = 0, 1, 1, 2, 1, 2, 2, 3 }
    local after = {}
    for y = 1, height do
        local above, row, below = rows[y - 1] or 0, rows[y], rows[y + 1] or 0
        after[y] = 0
        for x = 1, above | row | below == 0 and 0 or width do
            local nine = ones[above >> x - 1 & 7] + ones[row >> x - 1 & 7] + ones[below >> x - 1 & 7]
            if nine == 3 or nine == 4 and row >> x & 1 == 1 then after[y] = after[y] | 1 << x end
        end
    end
    return after
end

-- Calls `visit` with the rows after every way to add up to `left` of the nine cells around the target.
local function each_near_move(rows, first, left, visit)
    visit(rows)
    for spot = first, left > 0 and 8 or -1 do
        local marked = table.move(rows, 1, height, 1, {})
        local y = target.y + spot // 3 - 1
        marked[y] = marked[y] | 1 << target.x + spot % 3 - 1
        each_near_move(marked, spot + 1, left - 1, visit)
    end
end

local function can_win(cells_a_turn)
    local positions, won = { { rows = start, streak = 0 } }, false
    for turn = 1, level.turns do
        local following = {}
        for _, position in pairs(positions) do
            each_near_move(position.rows, 0, cells_a_turn, function(marked)
                local rows = step(marked)
                local streak = rows[target.y] >> target.x & 1 == 1 and position.streak + 1 or 0
                won = won or streak == 3
                if turn + 3 - streak <= level.turns then
                    following[streak .. ":" .. table.concat(rows, ",")] = { rows = rows, streak = streak }
                end
            end)
        end
        if won then return true end
        positions = following
    end
    return false
end

if arg[1] == "moves" then
    for turn = 1, level.turns do
        for _, cell in ipairs(level.solution[turn] or {}) do io.write(cell[1], ",", cell[2], " ") end
        io.write("/ ")
    end
else
    print(can_win(arg[1] == "near" and level.cells or 0) and "wins" or "loses")
end
