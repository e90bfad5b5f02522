# Timing diagrams and space-time pictures.

load ../support/helpers
load ../support/drawings

# The texts at the height of this one, from left to right, in all strips.
line_of() {
    sed -n 's/.*<text.* x="\([-0-9.]*\)" y="\([-0-9.]*\)".*>\(.*\)<\/text>/\2 \1 \3/p' "$2" | sed 's/&#45;/-/' |
        awk -v name="$1" '$3 == name { y = $1; next } y && ($1 - y) ^ 2 < 4 { print $3 } $1 - y > 4 { y = 0 }' | xargs
}

@test "every value of 200 ticks is written" {
    printf 'wire count, odd\nT + 1000 -> T in count out count\nT %% 2000 -> P in count out odd\n' >count.net
    combsim run count.net --ticks 200 --timing count.svg --probe count >/dev/null 2>&1
    expect_equal "$(line_of count:T count.svg)" "$(seq 1000 1000 200000 | xargs)"
}

@test "a cell has levels values and generations" {
    combsim run life --grid 5x5 --pattern blinker --gens 3 --probe @2,1 --timing cell.svg >/dev/null 2>&1
    expect_equal "$(line_of generation cell.svg)" "0 1 2 3"
    expect_equal "$(line_of count@2,1:B cell.svg)" "2 2"
    expect_equal "$(line_of state@2,1:A cell.svg)" ""
    expect_count 1 '<polyline.*#15803d' cell.svg
    combsim run life --pattern glider --gens 3 --timing cell.png >/dev/null 2>&1
    expect_equal "$(head -c 4 cell.png | tail -c 3)" PNG
}

@test "what has no room is said" {
    printf 'wire w\nfor i in 1 .. 60\nwire w{i}\nconstant A = 1 out w{i}\nend\nT + 1 -> T in w out w\n' >many.net
    expect_contains "$(combsim run many.net --ticks 3 --timing many.dot 2>&1)" "room for 48 of the 61 signals"
    expect_contains "$(combsim run many.net --ticks 3000 --probe w --timing long.dot 2>&1)" "only for the ticks from"
    expect_failure 2 ".svg, .png, .pdf or .dot" combsim run clock --timing clock.jpg
    expect_failure 2 "will not overwrite" combsim run many.net --timing many.net
}

@test "names stay text" {
    printf 'wire "<b>&x;\\""\nconstant A = 5 out "<b>&x;\\""\n' >odd.net
    combsim run odd.net --ticks 3 --timing odd.svg >/dev/null 2>&1
    expect_contains "$(words_of odd.svg)" '<b>&x;'
}

@test "one row through time" {
    runs() { sed -n 's/<rect x="\([0-9]*\)" y="\([0-9]*\)" width="\([0-9]*\)".*/\2:\1+\3/p' "$1" | xargs; }
    echo OOO >blinker.cells
    combsim run life --grid 5x5 --pattern blinker.cells --gens 3 --spacetime middle.svg >/dev/null 2>&1
    expect_equal "$(runs middle.svg)" "0:1+3 1:2+1 2:1+3 3:2+1"
    combsim run life --grid 5x5 --pattern blinker.cells --gens 9 --every 3 --row 1 --spacetime top.svg >/dev/null 2>&1
    expect_equal "$(runs top.svg)" "1:2+1 3:2+1"
    combsim run life --pattern blinker.cells --gens 1 --window 0,0,3x1 --spacetime plane.svg --print population
    expect_equal "$(runs plane.svg)" "0:0+3 1:1+1"
    expect_failure 2 "there is no row 5" combsim run life --grid 5x5 --row 5 --spacetime x.png
    expect_failure 2 "--row needs --spacetime" combsim run life --grid 5x5 --row 1
}

@test "Lua draws them too" {
    cat >draw.lua <<'LUA'
local sim = combsim.open("life", { grid = "5x5", pattern = "blinker" })
do
    local _ <close> = sim:record { timing = "recorded.svg", spacetime = "rows.svg", row = 1, wires = { "@2,1" } }
    sim:draw("sheet.svg", { sheet = true, hold = true })
    assert(sim.tick == 0)
    sim:step(6)
end
sim:timing({ "@2,1" }, { from = 0, output = "replayed.svg" })
local found = sim:find("born")
print(sim.tick, #found, found[1].unit, found[1].reason)
LUA
    expect_output $'6\t1\tborn\tname' combsim script draw.lua
    combsim run life --grid 5x5 --pattern blinker --ticks 6 --probe @2,1 --timing run.svg --spacetime row.svg --row 1 >/dev/null 2>&1
    cmp run.svg recorded.svg
    cmp run.svg replayed.svg
    cmp row.svg rows.svg
}
