-- Crashes two gliders into each other at several offsets, and says what comes of each crash.
-- Run it with `combsim script examples/gliders.lua`, or with lua5.4 as docs/lua.md describes.
local combsim = require "combsim"

local glider = combsim.pattern("glider")

for offset = 0, 5 do
    local sim <close> = combsim.open("life", { grid = { 48, 48 } })
    sim:stamp(glider, 16, 16)
    sim:stamp(glider:flip(), 26, 16 + offset)
    local analysis = sim:analyze(300)
    print(("offset %d: %d cells; %s"):format(offset, sim:population(), analysis.description))
end
