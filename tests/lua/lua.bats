# The Lua module, and the commands script, test and console.

load ../support/helpers

# passes FILE...
passes() {
    local said
    said=$(combsim test "$@" 2>&1) || fail "$(grep -v -e '^ok' -e '^warning' <<<"$said")"
}

@test "the module" {
    passes "$ROOT"/tests/lua/{circuits,cells,debugger}.lua
}

@test "wrong arguments are errors" {
    passes "$ROOT/tests/lua/arguments.lua" </dev/null
}

@test "the parts pass their benches" {
    local part
    for part in "$ROOT"/netlists/parts/*.net; do
        part=$(basename "$part" .net)
        [ "$part" = cpu ] || passes "$ROOT/examples/parts/$part.lua"
    done
    passes "$ROOT/examples/cpu/bench.lua"
}

@test "the parts can be wired in red and green" {
    combsim script "$ROOT/examples/cpu/fibonacci.lua" fibonacci.net >/dev/null
    ls "$ROOT"/netlists/parts/*.net fibonacci.net >netlists
    passes "$ROOT/tests/lua/colours.lua" <netlists
}

@test "the computer runs an assembled program" {
    expect_contains "$(combsim script "$ROOT/examples/cpu/fibonacci.lua")" "0 1 1 2 3 5 8 13 21 34 55 89"
}

@test "the module loads in stock lua" {
    need_command lua5.4
    ! is_sanitized || skip "a sanitizer's build needs its own host"
    export LUA_CPATH="$BUILD/lua/?.so" LUA_PATH="$ROOT/tests/lua/?.lua"
    expect_equal "$(ldd "$BUILD/lua/combsim.so" | grep -c liblua)" 0
    expect_equal "$(lua5.4 "$ROOT/tests/lua/circuits.lua" | grep -v '^ok' || true)" ""
    expect_output "$(combsim script "$ROOT/examples/gliders.lua")" lua5.4 "$ROOT/examples/gliders.lua"
}

@test "script passes arguments and names errors" {
    printf '#!/usr/bin/env lua\nprint(arg[0], ...)\nlocal function f() error("oops") end\nf()\n' >program.lua
    expect_failure 2 $'program.lua\ta\t-b\nerror: program.lua:3: oops\n  called from program.lua:4' \
        combsim script program.lua a -- -b
    expect_failure 2 "missing.lua" combsim script missing.lua
    expect_failure 2 "--script" combsim script "$ROOT/examples/glider-gun.lua"
}

@test "test prints tap and tells failures apart" {
    echo 'combsim.test("good # really", function() end)' >good.lua
    printf '%s\n' 'combsim.test("bad", function() error("one\ntwo") end)' >bad.lua
    echo 'x =' >broken.lua
    touch empty.lua
    expect_output $'TAP version 13\nok 1 - good.lua: good \\# really\n1..1' combsim test good.lua
    expect_failure 1 $'not ok 2 - bad.lua: bad\n# bad.lua:1: one\n# two\n1..2' combsim test good.lua bad.lua
    expect_failure 2 $'not ok 1 - broken.lua: the file runs\n# broken.lua:2:' combsim test broken.lua good.lua
    expect_failure 2 "never calls combsim.test" combsim test empty.lua
}

@test "the console takes lua and game commands" {
    expect_output $'{A = 1}\n5\ntick 4\n2\t"x"' combsim console life --pattern block --grid 2x2 <<'LINES'
sim:wire("state"):read()
for _ = 1, 2 do
    sim:advance()
end
sim.tick + 1
/c if true then
    game.print("tick " .. game.tick) end
sim.generation, '"x"'
LINES
    expect_failure 2 $'needs a circuit: sim = combsim.open(...)\n2' combsim console <<<$'/c print(1)\n1 + 1'
    expect_failure 2 "ends inside a statement" combsim console <<<'do'
}

@test "the manual covers every function" {
    cat >manual.lua <<'LUA'
local manual = assert(io.open(...)):read("a")
local sim = combsim.open("life", { grid = "3x3" })
local objects = {
    ["sim"] = sim, ["wire"] = sim:wire("state"), ["unit"] = sim:unit("born"), ["pattern"] = sim:board(),
    ["builder"] = combsim.builder(), ["watch"] = sim:breakpoint(type), ["recording"] = sim:record { png = "x.png" },
}
for owner, object in pairs(objects) do
    for name in pairs(getmetatable(object).methods) do
        assert(manual:find("`" .. owner .. ":" .. name .. "[({]"), owner .. ":" .. name)
    end
end
for name in pairs(combsim) do
    assert(manual:find("`combsim." .. name, 1, true), name)
end
LUA
    combsim script manual.lua "$ROOT/docs/lua.md"
}
