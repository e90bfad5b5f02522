return {
    format = 1,
    name = "Third wheel",
    text = "These two will die of loneliness. A dead cell with exactly three live neighbours is born, and "
        .. "you have only one cell a turn.",
    cells = 1,
    turns = 4,
    board = {
        ".........",
        ".........",
        "...OO....",
        "....x....",
        ".........",
        ".........",
        ".........",
    },
    solution = {
        { { 3, 3 } },
    },
}
