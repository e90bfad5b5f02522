return {
    format = 1,
    name = "Corner",
    text = "One cell makes these two a block.",
    cells = 1,
    turns = 4,
    board = { "......", "..OO..", "...x..", "......" },
}
