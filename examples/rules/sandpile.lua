-- The sandpile of Bak, Tang and Wiesenfeld. A cell's state is its number of grains. With four or more it
-- topples, and hands one to each neighbour.
--
--   combsim run examples/rules/sandpile.rle --gens 400 --png sandpile.png
--
-- combsim calls `next` once for every case, builds combinators from the answers, and then runs only those.
return {
    states = 8,
    neighbors = { { 0, -1 }, { 1, 0 }, { 0, 1 }, { -1, 0 } },
    next = function(grains, around)
        local left = grains % 4
        for _, neighbor in ipairs(around) do
            left = left + neighbor // 4
        end
        return left
    end,
    colors = { 0x14161E, 0x2B4C8C, 0x3FA7A0, 0xF2D16B, 0xF29E4C, 0xEF6F3C, 0xE0403F, 0xFFFFFF },
}
