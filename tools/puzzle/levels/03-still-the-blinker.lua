return {
    format = 1,
    name = "Still the blinker",
    text = "The blinker flips for ever and never reaches the target. Make it grow.",
    cells = 2,
    turns = 5,
    board = {
        "...........",
        "...........",
        "...........",
        "...........",
        "...OOOx....",
        "...........",
        "...........",
        "...........",
        "...........",
    },
    solution = {
        { { 7, 3 }, { 5, 5 } },
    },
}
