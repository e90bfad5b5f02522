std = "lua54"
max_line_length = 120

-- Console commands start with "/c", which is not Lua. `make lint-lua` checks them with that word taken off.
exclude_files = { "build/**", "examples/glider-gun.lua" }
stds.console = {
    read_globals = { "bit32", "combsim", "defines", "game", "log", "script", "serpent", "table_size", "unpack" },
    globals = { "global", "storage" },
}
files["tests/console/*.lua"].std = "+console"
