-- Seeded random rules in Lua, each run as combinators beside a plain loop over the same function.
-- usage: combsim script model.lua SEED COUNT
local combsim = require "combsim"
local random = math.random
local WIDTH, HEIGHT, GENERATIONS = 9, 7, 4

local function random_rule(number)
    local states, offsets, taken = random(2, 5), {}, { [0] = true }
    local weighted = number % 3 == 0
    while #offsets < (weighted and 10 or number % 4 + 1) do
        local dx, dy = random(-2, 2), random(-3, 3)
        offsets[#offsets + 1] = not taken[dx * 10 + dy] and ("{%d, %d}"):format(dx, dy) or nil
        taken[dx * 10 + dy] = true
    end
    local body = weighted and ("weight = function(s) return (s + %d) %% 3 end, next = function(c, h) ")
        :format(number // 3)
        or "next = function(c, n) local h = 0 for _, s in ipairs(n) do h = h * 7 + s end "
    -- One case in three changes the cell, or else all may.
    return ("return { states = %d, neighbors = { %s }, %s h = (h * 11 + c) * %d %% 1009 "
        .. "return h %% %d == 0 and h // 3 %% %d or c end }"):format(states, table.concat(offsets, ", "), body,
        random(2, 1000), random() < 0.5 and 3 or 1, states)
end

local function step(rule, cells, wraps)
    local after = {}
    for y = 0, HEIGHT - 1 do
        for x = 0, WIDTH - 1 do
            local around, total = {}, 0
            for i, offset in ipairs(rule.neighbors) do
                local u, v = x + offset[1], y + offset[2]
                local inside = wraps or (u >= 0 and u < WIDTH and v >= 0 and v < HEIGHT)
                around[i] = inside and cells[v % HEIGHT * WIDTH + u % WIDTH] or 0
                total = total + (rule.weight and rule.weight(around[i]) or 0)
            end
            after[y * WIDTH + x] = rule.next(cells[y * WIDTH + x], rule.weight and total or around)
        end
    end
    return after
end

math.randomseed(tonumber(arg[1]))
for number = 1, tonumber(arg[2]) do
    local text, wraps = random_rule(number), random() < 0.5
    local rule = load(text)()
    assert(assert(io.open("random.lua", "w")):write(text)):close()
    for _, game in ipairs { "2.0", "1.1" } do
        local sim <close> = combsim.open { text = combsim.cell("random.lua", { game = game }), soup = 0.6,
            grid = WIDTH .. "x" .. HEIGHT, edge = wraps and "wrap" or "dead", engine = "event" }
        local cells = {}
        for i = 0, WIDTH * HEIGHT - 1 do
            cells[i] = sim:cell(i % WIDTH, i // WIDTH)
        end
        for generation = 1, GENERATIONS do
            cells = step(rule, cells, wraps)
            sim:advance(1)
            for i = 0, WIDTH * HEIGHT - 1 do
                assert(sim:cell(i % WIDTH, i // WIDTH) == cells[i],
                    ("game %s, generation %d: %s"):format(game, generation, text))
            end
        end
    end
end
