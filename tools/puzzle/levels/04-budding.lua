return {
    format = 1,
    name = "Budding",
    text = "A block sits still until it is disturbed. One cell beside it makes it sprout.",
    cells = 1,
    turns = 6,
    board = {
        "...........",
        "...........",
        "...........",
        "...........",
        "...OO.x....",
        "...OO......",
        "...........",
        "...........",
        "...........",
    },
    solution = {
        { { 6, 4 } },
        { { 6, 3 } },
    },
}
