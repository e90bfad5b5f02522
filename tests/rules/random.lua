-- Writes seeded random rules of every family that Golly has, each with a soup, into the present folder.
-- usage: combsim script random.lua SEED
math.randomseed(tonumber(arg[1]))
local random = math.random

local function write(path, text)
    assert(assert(io.open(path, "w")):write(text)):close()
end

local function soup(name, rule, states, side)
    local rows = {}
    for y = 1, side do
        local row = {}
        for x = 1, side do
            row[x] = random() < 0.5 and "." or string.char(64 + (random() < 0.5 and 1 or random(states - 1)))
        end
        rows[y] = table.concat(row)
    end
    -- Centred, so that it lies on a bounded grid too.
    write(name .. ".rle", ("#CXRLE Pos=%d,%d\nx = %d, y = %d, rule = %s\n%s!\n"):format(-(side // 2), -(side // 2),
        side, side, rule, table.concat(rows, "$")))
end

local function hensel(first)
    local letters, text = { [0] = "", "ce", "cekain", "cekainyqjr", "cekainyqjrtwz" }, ""
    for count = first, 8 do
        local some = letters[math.min(count, 8 - count)]:gsub(".", function(c) return random() < 0.5 and c or "" end)
        if random() < 0.7 then
            text = text .. count .. (some ~= "" and random() < 0.5 and "-" or "") .. some
        end
    end
    return text
end

local function map(length)
    local alphabet, text = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/", "MAP"
    for i = 1, length do
        local at = i == length and 16 * random(0, 3) + 1 or random(i == 1 and 32 or 64)
        text = text .. alphabet:sub(at, at)
    end
    return text
end

soup("hensel", ("B%s/S%s"):format(hensel(1), hensel(0)), 2, 12)
soup("hensel-b0", ("B0%s/S%s"):format(hensel(1), hensel(0)), 2, 12)
local states = random(3, 6)
soup("hensel-generations", ("%s/%s/%d"):format(hensel(0), hensel(1), states), states, 12)
soup("map", map(86) .. ":T16,14", 2, 12)
soup("map-hexagonal", map(22), 2, 12)
soup("map-generations", map(6) .. "/" .. states, states, 12)
soup("wolfram", "W" .. 2 * random(0, 127), 2, 6)

for _, shape in ipairs { "M", "N", "C" } do
    local range = random(2, 6)
    local size = shape == "M" and (2 * range + 1) ^ 2 or 2 * range * (range + 1)
    local function span()
        local low = random(1, size // 3)
        return ("%d..%d"):format(low, low + random(0, size // 3))
    end
    states = random() < 0.5 and 2 or random(3, 5)
    soup("larger-" .. shape, ("R%d,C%d,M%d,S%s,B%s,N%s%s"):format(range, states, random(0, 1), span(), span(), shape,
        ({ "", ":T20,18", ":P20,18" })[random(3)]), states, 16)
end

local function transition(cells)
    local entries, named = {}, {}
    for i = 1, cells do
        entries[i] = random() < 0.35 and random(0, states - 1) or "v" .. random(12)
        named[#named + 1] = not math.type(entries[i]) and entries[i] or nil
    end
    entries[cells + 1] = #named > 0 and random() < 0.3 and named[random(#named)] or random(0, states - 1)
    return table.concat(entries, ",")
end

for _, layout in ipairs {
    { "vonNeumann", 5, "none rotate4 rotate4reflect reflect_horizontal permute" },
    { "Moore", 9, "none rotate4 rotate8 rotate4reflect rotate8reflect reflect_horizontal permute" },
    { "hexagonal", 7, "none rotate2 rotate3 rotate6 rotate6reflect permute" },
    { "oneDimensional", 3, "none reflect permute" },
} do
    for symmetry in layout[3]:gmatch("%S+") do
        states = random(2, tonumber(os.getenv("RULE_STATES")) or (layout[2] > 5 and 3 or 5))
        local name = layout[1] .. "-" .. symmetry
        local lines = { "@RULE " .. name, "@TABLE", "n_states:" .. states, "neighborhood:" .. layout[1],
            "symmetries:" .. symmetry }
        for v = 1, 12 do
            local members = { random(0, states - 1) }
            for _ = 1, random(1, 2 * states) do
                members[#members + 1] = random(0, states - 1)
            end
            lines[#lines + 1] = ("var v%d={%s}"):format(v, table.concat(members, ","))
        end
        -- Golly needs an empty plane to stay empty.
        lines[#lines + 1] = ("0,"):rep(layout[2]) .. "0"
        for _ = 1, symmetry == "permute" and 4 or 12 do
            lines[#lines + 1] = transition(layout[2])
        end
        write(name .. ".rule", table.concat(lines, "\n") .. "\n")
        soup(name, name, states, 12)
    end
end

-- Node 0 of each depth leads to state 0 on an empty plane.
for _, neighbors in ipairs { 4, 8 } do
    local width, nodes = 4, {}
    states = random(2, 4)
    for depth = 1, neighbors + 1 do
        for number = 0, depth > neighbors and 0 or width - 1 do
            local node = { depth }
            for state = 0, states - 1 do
                local choice = number + state == 0 and 0 or random(0, (depth == 1 and states or width) - 1)
                node[#node + 1] = choice + (depth > 1 and (depth - 2) * width or 0)
            end
            nodes[#nodes + 1] = table.concat(node, " ")
        end
    end
    local name = "tree-" .. neighbors
    write(name .. ".rule", ("@RULE %s\n@TREE\nnum_states=%d\nnum_neighbors=%d\nnum_nodes=%d\n%s\n"):format(name, states,
        neighbors, #nodes, table.concat(nodes, "\n")))
    soup(name, name, states, 12)
end
