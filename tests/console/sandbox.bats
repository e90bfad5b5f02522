# The time limit of console scripts, and the library functions that were replaced for its sake.

load ../support/helpers

bench=$ROOT/tests/console/bench.net

endless=(
    'coroutine.wrap(function() while true do pcall(coroutine.wrap(forever)) end end)()'
    'xpcall(forever, forever)'
    'local _ <close> = closing coroutine.wrap(function() local _ <close> = closing forever() end)()'
    'for _ in ("a"):rep(200):gmatch(("a-"):rep(20) .. "b") do end'
    'string.gsub(("("):rep(1e7), "%b()", "")'
    'string.match(("a"):rep(1e7), "[" .. ("b"):rep(1e7) .. "a]*")'
    'while true do string.find(("a"):rep(1e7), ("a"):rep(5e6) .. "b", 1, true) string.rep("", 1e18) end'
    'table.move({}, 1, 1e18, 1)'
    'table.insert(long, 1, 1)'
    'table.remove(long, 1)'
    'local list, text = {}, ("a"):rep(1e7) for i = 1, 1e5 do list[i] = text end table.sort(list)'
)

@test "every endless script is stopped and the console goes on" {
    cat >program.lua <<'LUA'
local sim = require("combsim").open(..., { script_time = 1 })
sim:command [[/c function forever() while true do end end
    closing = setmetatable({}, { __close = forever })
    long = setmetatable({}, { __len = function() return 1 << 60 end })]]
for line in io.lines() do
    local _, said = pcall(sim.command, sim, line)
    assert(tostring(said):find("time limit of 1 s"), line)
    sim:command "/c assert(forever and coroutine.wrap(tostring)(1))"
end
LUA
    printf '%s\n' "${endless[@]}" | timeout 300 combsim script program.lua "$bench"
    need_command lua5.4
    is_sanitized || LUA_CPATH="$BUILD/lua/?.so" timeout 300 lua5.4 program.lua "$bench" <<<"${endless[2]}"
}

@test "the replaced functions agree with luas own" {
    need_command lua5.4
    lua5.4 "$ROOT/tests/console/stoppable.lua" >want
    combsim run "$bench" --script "$ROOT/tests/console/stoppable.lua" --script-time 100 --print lamps 2>got
    diff want got
}
