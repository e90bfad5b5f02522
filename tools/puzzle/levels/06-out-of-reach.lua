return {
    format = 1,
    name = "Out of reach",
    text = "From here on, cells on or beside the target will not do. Lead the pattern to it.",
    cells = 1,
    turns = 8,
    board = {
        ".............",
        ".............",
        ".............",
        ".............",
        "..OOO..x.....",
        ".............",
        ".............",
        ".............",
        ".............",
    },
    solution = {
        { { 5, 4 } },
        { { 5, 4 } },
        { { 6, 4 } },
    },
}
