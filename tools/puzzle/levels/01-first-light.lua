return {
    format = 1,
    name = "First light",
    text = "A live cell stays alive with two or three live neighbours. Mark the target and two cells that "
        .. "touch it and each other, then let three turns pass.",
    cells = 3,
    turns = 4,
    board = {
        ".........",
        ".........",
        ".........",
        "....x....",
        ".........",
        ".........",
        ".........",
    },
    solution = {
        { { 4, 3 }, { 5, 3 }, { 4, 4 } },
    },
}
