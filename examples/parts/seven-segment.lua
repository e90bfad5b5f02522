-- A test bench for the seven-segment display, which compares its lamps with a picture.
local combsim = require "combsim"

local font = {
    " OO  | ..  | OO  | OO  | ..  | OO  | OO  | OO  | OO  | OO  | ..  |",
    "O  O |.  O |.  O |.  O |O  O |O  . |O  . |.  O |O  O |O  O |.  . |",
    "O  O |.  O |.  O |.  O |O  O |O  . |O  . |.  O |O  O |O  O |.  . |",
    " ..  | ..  | OO  | OO  | OO  | OO  | OO  | ..  | OO  | OO  | ..  |",
    "O  O |.  O |O  . |.  O |.  O |.  O |O  O |.  O |O  O |.  O |.  . |",
    "O  O |.  O |O  . |.  O |.  O |.  O |O  O |.  O |O  O |.  O |.  . |",
    " OO  | ..  | OO  | OO  | ..  | OO  | OO  | ..  | OO  | OO  | ..  |",
}
local DARK = 10

local function glyph(place)
    local rows = {}
    for i, row in ipairs(font) do
        rows[i] = row:sub(6 * place + 1, 6 * place + 4) .. "\n"
    end
    return table.concat(rows)
end

local sim = combsim.open("parts/seven-segment.net")

local function shows(value, place)
    sim:wire("input"):drive { N = value }
    sim:step(4)
    assert(sim:report("lamps") == glyph(place), "for " .. value .. " it shows\n" .. sim:report("lamps"))
end

combsim.test("it shows the ten digits", function()
    for digit = 0, 9 do
        shows(digit, digit)
    end
end)

combsim.test("it is dark for any other value", function()
    for _, value in ipairs { -1, 10, 32 } do
        shows(value, DARK)
    end
end)
