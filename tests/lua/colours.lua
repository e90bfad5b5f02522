-- Each netlist named on standard input must be buildable: two wires on one connector need two colours.
local combsim = require "combsim"

local function clashes_of(sim)
    local clashes = {}
    for _, wire in ipairs(sim:wires()) do
        clashes[wire.name] = {}
    end
    for _, unit in ipairs(sim:units()) do
        for _, side in ipairs { "in", "out" } do
            local first, second = unit:wire(side, "red"), unit:wire(side, "green")
            if first and second then
                table.insert(clashes[first.name], second.name)
                table.insert(clashes[second.name], first.name)
            end
        end
    end
    return clashes
end

for path in io.lines() do
    combsim.test(path, function()
        local clashes, red = clashes_of(combsim.open(path)), {}
        local function paint(wire, is_red)
            assert(red[wire] ~= not is_red, wire .. " would have to be both red and green")
            if red[wire] == nil then
                red[wire] = is_red
                for _, other in ipairs(clashes[wire]) do
                    paint(other, not is_red)
                end
            end
        end
        for wire in pairs(clashes) do
            paint(wire, red[wire] or false)
        end
    end)
end
