# The names that the Lua module takes for wires, signals and parameters.

load ../support/helpers

# lua TEXT runs it with `sim` at tick 3
lua() {
    printf '%s\n' 'local sim = combsim.open { text = [[
        param gain = 2
        wire feed red, result green
        constant A = 5, item/mod-ore = 1 out feed
        double: A * gain -> B in feed out result]], grid = "2x1", param = { gain = 3 } }
        sim:step(3)' "$1" >names.lua
    combsim script names.lua
}

@test "wires have the command line's names" {
    expect_output $'true\ttrue\ttrue\ttrue\t15\tfeed of cell (0, 0): A = 5' lua 'print(sim:wire("2.red") == sim:wire("feed"),
        sim:wire("double.out", 1, 0) == sim:wire("result@1,0"), sim:wire("4.out") == sim:wire("result", 1),
        sim:unit("2").id == 2, sim:wire("#2.out"):read("signal-B"), sim:wire("feed:A"))'
    expect_failure 2 "unit 2 has no green wire" lua 'sim:wire("2.green")'
}

@test "a misspelt signal is refused, and a mod's is named with its type" {
    expect_failure 2 "did you mean 'iron-plate'?" lua 'sim:wire("feed"):read("iron-plat")'
    expect_failure 2 "did you mean 'A'?" lua 'sim:wire("feed"):expect { a = 5 }'
    expect_failure 2 "did you mean 'signal-red'?" lua 'sim:wire("feed"):drive { red = 1 }'
    expect_failure 2 "no quality named 'rar'" lua 'sim:unit(1):output("coal@rar")'
    expect_output $'1\t4\t4' lua 'local feed = sim:wire("feed")
        feed:drive { ["fluid/goo"] = 4, [ [[virtual/"a b"]] ] = 4 } sim:step()
        for name in pairs(feed:read()) do feed:read(name) end
        print(feed:read("mod-ore"), feed:read("fluid/goo"), feed:read("virtual/a b"))'
}

@test "a wrong unit or state is refused with the right ones" {
    expect_failure 2 "no unit named '99'; the entity numbers go up to" lua 'sim:unit(99)'
    expect_failure 2 "an entity number from 1 to" lua 'sim:wire("99.red")'
    printf '%s\n' "wire w" 'light: machine "rail-signal" if A > 0 in w' "constant A = 1 out w" >rail.net
    lua 'combsim.open("rail.net"):unit("light"):expect({ closed = true }, { at = 1 })'
    expect_failure 2 "a machine's 'enabled'" lua 'combsim.open("rail.net"):unit("light"):expect { enabld = true }'
}

@test "parameters and the selection" {
    expect_output $'gain\t2\t3\narithmetic-combinator\t4' lua 'local gain = sim:parameters()[1]
        print(gain.key, gain.stored, gain.value)
        sim:select(sim:unit("double", 1, 0))
        sim:command "print(game.player.selected.name, game.player.selected.unit_number)"'
}

@test "what a command builds and destroys is undone by going back" {
    echo 'local sim = combsim.open(arg[1])
        sim:step(3)
        sim:command [[combsim.find_unit("double").destroy() combsim.find_unit("far").destroy()
            new = game.player.surface.create_entity { name = "small-lamp", position = { 3, 3 } }]]
        for _, tick in ipairs { 6, 1, 6, 1 } do
            sim:go_to(tick)
            print(#sim:units(), sim:wire("result"):read("B"))
        end
        sim:command [[print(new.valid, combsim.find_unit("double").valid)]]' >travel.lua
    expect_output $'6\t0\n7\t10\n6\t0\n7\t10\nfalse\ttrue' combsim script travel.lua "$ROOT/tests/console/bench.net"
}
