-- Counts the lines of a Graphviz SVG that pass through a box or a text, and prints that and the number of lines.
-- usage: crossings.lua FILE boxes|texts
local svg = assert(io.open(arg[1])):read("a")
local obstacles, lines, crossings = {}, 0, 0

local function points_of(text)
    local points = {}
    for x, y in text:gmatch("([-%d.]+),([-%d.]+)") do
        points[#points + 1] = { tonumber(x), tonumber(y) }
    end
    return points
end

for node in svg:gmatch('class="node.-</g>') do
    if arg[2] == "boxes" then
        local box = { math.huge, math.huge, -math.huge, -math.huge }
        for _, at in ipairs(points_of(node:match(' points="(.-)"') or node:match(' d="(.-)"'))) do
            box = { math.min(box[1], at[1]), math.min(box[2], at[2]), math.max(box[3], at[1]), math.max(box[4], at[2]) }
        end
        -- Lines end on corners that are rounded or cut.
        obstacles[#obstacles + 1] = { box[1] + 6, box[2] + 6, box[3] - 6, box[4] - 6 }
    else
        for x, y, size, text in node:gmatch(' x="(.-)" y="(.-)".-size="(.-)"[^>]*>(.-)</text>') do
            local letters = utf8.len((text:gsub("&.-;", "_")))
            obstacles[#obstacles + 1] = { x + 0, y - 0.75 * size, x + 0.6 * size * letters, y + 0 }
        end
    end
end

local function is_crossed(a, b, c, d)
    for step = 0, 100 do
        local t, s = step / 100, 1 - step / 100
        local x = s ^ 3 * a[1] + 3 * s * s * t * b[1] + 3 * s * t * t * c[1] + t ^ 3 * d[1]
        local y = s ^ 3 * a[2] + 3 * s * s * t * b[2] + 3 * s * t * t * c[2] + t ^ 3 * d[2]
        for _, box in ipairs(obstacles) do
            if x > box[1] and x < box[3] and y > box[2] and y < box[4] then
                return true
            end
        end
    end
    return false
end

for edge in svg:gmatch('class="edge.-</g>') do
    lines = lines + 1
    for path in edge:gmatch(' d="(.-)"') do
        local at = points_of(path)
        for i = 1, #at - 3, 3 do
            crossings = crossings + (is_crossed(table.unpack(at, i, i + 3)) and 1 or 0)
        end
    end
end
print(("%d of %d"):format(crossings, lines))
