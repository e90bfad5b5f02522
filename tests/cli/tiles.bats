# Tiles of several cells, and cells with no hold form, as users meet them.
# shellcheck shell=bash

load ../support/helpers

readonly ENGINES=(reference event lattice hashlife)

cells_of() {
    grep -v '^[#x]' "$@" | tr -d '\n'
}

# same_as_golly CELL FILE GENERATIONS [OPTION...]
same_as_golly() {
    bgolly -q -q -m "$3" -o golly.rle "$2" >/dev/null
    expect_equal "$(combsim run "$1" --pattern "$2" --gens "$3" --print rle "${@:4}" | cells_of)" "$(cells_of golly.rle)"
}

without_hold_form() {
    sed '/^  hold/,/^  end/d' "$@"
}

# Two cells side by side. Each copies its western neighbour, and they share one wire.
write_pair() {
    cat >pair.net <<'END'
cell pair
  cells 2 x 1
  wire both
  left:  B > 0 -> A = 1   in both@w   out both   cell 0, 0
  right: A > 0 -> B = 1   in both     out both   cell 1, 0
  lamp A > 0   in both   cell 0, 0
  lamp B > 0   in both   cell 1, 0
  state alive = A on both   cell 0, 0
  state alive = B on both   cell 1, 0
end
END
}

@test "life-one-decider agrees with Golly on every edge and engine" {
    need_command bgolly
    combsim run life --soup 0.4 --grid 21x14 --gens 0 --print rle >dead.rle
    combsim run life --soup 0.4 --grid 24x16 --edge wrap --gens 0 --print rle >torus.rle
    sed '/^x/s/:P.*//' dead.rle >plane.rle
    for engine in "${ENGINES[@]}"; do
        for board in dead torus plane; do
            same_as_golly life-one-decider $board.rle 30 --engine "$engine"
        done
    done
    combsim run life --soup 0.4 --grid 141x130 --gens 0 --print rle >large.rle
    same_as_golly life-one-decider large.rle 300
}

@test "life-one-decider jumps far on the plane, and resumes from a macrocell file" {
    combsim run life-one-decider --pattern gosper-gun --gens 2^20 --print macrocell >far.mc
    expect_output "$(combsim run life --pattern gosper-gun --gens 2^21 --print population)" \
        combsim run life-one-decider --pattern far.mc --gens 2^20 --engine hashlife --print population
    expect_contains "$(combsim analyze life-one-decider --pattern glider)" "period 4 from generation 0, moving (1, 1)"
}

@test "life-one-decider is proved, and a tile with one cell's constant changed is refuted" {
    expect_contains "$(combsim verify life-one-decider)" "proved: the cell plays B3/S23"
    sed 's/own <= 7/own <= (7 + (x == 3 and y == 1))/' "$ROOT/netlists/life-small-tile.net" >wrong.net
    for edge in dead wrap; do
        expect_failure 1 "refuted" combsim verify wrong.net --edge $edge -o fault.rle
        [ "$(combsim run wrong.net --pattern fault.rle --gens 1)" != "$(combsim run life --pattern fault.rle --gens 1)" ]
    done
}

@test "life-one-decider is the cell of the shared cases, with a signal for each lamp" {
    need_shared
    deciders() { combsim convert "$1" -o flat.net && tr -d '\\\n' <flat.net | tr -s ' ' | grep -oP '(cell|next)\d\d: \K.*? out \S+, \S+'; }
    deciders "$SHARED/cases/own/life-one-decider.net" >theirs
    expect_equal "$(wc -l <theirs)" 64
    expect_equal "$(deciders life-one-decider | sed -E 's/-> [a-z]+ = 1,/->/')" "$(cat theirs)"
}

@test "a torus that the tile does not divide is refused, with sizes that work" {
    expect_failure 2 "multiple of 8 and the height of 8, as in 24x16 or 32x24" \
        combsim run life-one-decider --grid 30x20 --edge wrap
    combsim cell B36/S23 -o tile.net
    expect_failure 2 "combsim cell 'B36/S23' --single -o FILE" combsim run tile.net --grid 21x16 --edge wrap
}

@test "a torus of no given size is one that the tile divides" {
    expect_output 5 combsim run life-one-decider --pattern glider --edge wrap --gens 8 --print population
    write_pair
    sed -i 's/cells 2 x 1/cells 3 x 1/; s/^end/  state alive = C on both   cell 2, 0\nend/' pair.net
    expect_contains "$(combsim run pair.net --edge wrap --soup 0.5 --gens 0 2>&1)" "66 x 64"
}

@test "an export puts the lamps of a tile without positions where their cells are" {
    cat >square.net <<'END'
cell square
  cells 3 x 2
  for y in 0 .. 1
    for x in 0 .. 2
      wire w{x}{y}
    end
    for x in 0 .. 2
      A > 0 -> A = 1   in w{(x + 2) % 3}{y}@((0 - (x == 0)), 0)   out w{x}{y}   cell x, y
      lamp A > 0   in w{x}{y}   cell x, y
      state alive = A on w{x}{y}   cell x, y
    end
  end
end
END
    combsim run square.net --soup 0.5 --grid 8x5 --gens 0 >soup.cells
    combsim convert square.net --pattern soup.cells --grid 8x5 --at 0,0 -o board.txt
    expect_equal "$(combsim run board.txt --ticks 20 --print lamps | tr -d ' ' | grep .)" "$(cat soup.cells)"
}

@test "the export of life-one-decider plays Life, by its switch and by its set-up script" {
    combsim run life --soup 0.4 --grid 13x10 --gens 0 --print rle >soup.rle
    combsim convert life-small-tile --pattern soup.rle -o small.txt
    expect_contains "$(combsim check small.txt)" "no warnings"
    combsim convert life-one-decider --pattern soup.rle -o board.txt --setup-script load.lua
    expect_equal "$(combsim check board.txt --all | grep -E '^(warning|error)' | grep -vc ' doubled: ')" 0
    expect_contains "$(combsim check board.txt)" "130  small-lamp"
    echo '/c game.player.surface.find_entities_filtered{name = "constant-combinator"}[1].get_control_behavior().enabled = true' >on.lua
    lamps() { combsim run board.txt --print lamps "$@" | tr -d ' ' | grep .; }
    expect_output "$(combsim run life --pattern soup.rle --gens 0)" lamps --ticks 20
    expect_output "$(combsim run life --pattern soup.rle --gens 9)" lamps --script on.lua --ticks $((6 + 3 + 9 + 1)) # a new board waits until tick 6
    expect_output "$(combsim run life --pattern soup.rle --gens 9)" lamps --script load.lua --script load.lua --ticks $((9 + 1))
}

@test "a board that cuts its last tiles has only the units of its own cells, also after a snapshot" {
    write_pair
    echo "O.O.." >row.cells
    for engine in "${ENGINES[@]}"; do
        combsim run pair.net --pattern row.cells --grid 5x1 --at 0,0 --gens 2 --engine "$engine" --save half.snapshot >/dev/null
        expect_output "...O." combsim run half.snapshot --gens 1
        expect_output "..O.O" combsim run half.snapshot --gens 1 --print lamps
    done
    expect_contains "$(combsim run half.snapshot --gens 0 2>&1)" "5 combinators"
    expect_equal "$(combsim run half.snapshot --gens 0 --print json | grep -c small-lamp)" 5
    expect_contains "$(combsim why half.snapshot alive@3,0 --gens 1)" "right@1,0"
    expect_failure 2 "not on the 5 x 1 board" combsim why half.snapshot alive@5,0
}

@test "a tile that is not square runs on the plane" {
    write_pair
    printf 'OO.O\n...O\n' >rows.cells
    for engine in "${ENGINES[@]}"; do
        expect_output "$(cat rows.cells)" combsim run pair.net --pattern rows.cells --at -3,0 --gens 9 --engine "$engine" --window 6,0,4x2
    done
}

@test "mistakes in a tile's cells name the place and the cure" {
    write_pair
    sed '/state.*cell 1, 0/d' pair.net >bad.net
    expect_failure 2 "state alive = A on WIRE cell 1, 0" combsim run bad.net
    sed '/state/s/cell 1, 0//' pair.net >bad.net
    expect_failure 2 "already a state named 'alive'" combsim run bad.net
    sed '/cells 2/d' pair.net >bad.net
    expect_failure 2 "has no cell 1, 0" combsim run bad.net
    printf 'const some = [A, 2]\nwire w\nsome[0] + some[2] -> A in w\n' >bad.net
    expect_failure 2 "bad.net:3:16: error: 'some' has the items 0 to 1" combsim run bad.net
}

@test "the library's cells and generated ones are proved without their hold forms" {
    for cell in life life-one-tick life-chest ant; do
        without_hold_form "$ROOT/netlists/$cell.net" >bare.net
        expect_contains "$(combsim verify bare.net)" "by forcing their state wires"
    done
    for game in 1.1 2.0; do
        combsim cell B2/S345/C4 --game $game | without_hold_form >bare.net
        expect_contains "$(combsim verify bare.net)" "proved"
    done
}

@test "a derived hold form is exported, and is left out of a netlist" {
    without_hold_form "$ROOT/netlists/life.net" >bare.net
    combsim convert bare.net --pattern glider --grid 5x5 --game 1.1 -o bare.txt --setup-script bare.lua
    combsim convert life --pattern glider --grid 5x5 --game 1.1 -o life.txt --setup-script life.lua
    expect_output "$(combsim run life.txt --script life.lua --script life.lua --ticks 9 --print lamps)" \
        combsim run bare.txt --script bare.lua --script bare.lua --ticks 9 --print lamps
    combsim convert bare.net -o again.net
    expect_equal "$(grep -c hold again.net)" 0
}

@test "a state that no unit of its cell can set is simulated, and export says what to add" {
    printf 'cell drift\nwire w\nA > 0 -> A = 1 in w out w@e\nlamp A > 0 in w\nstate alive = A on w\nend\n' >drift.net
    echo "OO.O." >row.cells
    expect_output ".OO.O" combsim run drift.net --pattern row.cells --grid 5x1 --at 0,0 --gens 1
    expect_contains "$(combsim run drift.net --grid 5x1 --gens 1 2>&1)" "5 combinators"
    convert() { combsim convert drift.net --pattern row.cells --grid 5x1 --at 0,0 -o drift.txt --setup-script load.lua; }
    expect_failure 2 "add the line 'load: constant nothing out w'" convert
    sed -i 's/^lamp/load: constant nothing out w\nlamp/' drift.net
    convert
    expect_equal "$(combsim run drift.txt --script load.lua --script load.lua --ticks 2 --print lamps | tr -d ' ')" ".OO.O"
}

@test "a state that only shows what another unit keeps is not taken for the cell's memory" {
    printf 'cell shown\nwire kept, seen\nB > 0 -> B = 1 in kept@w out kept\nB > 0 -> A = 1 in kept out seen\n' >shown.net
    printf 'state alive = A on seen\nend\n' >>shown.net
    expect_failure 2 "no combinator reads the state 'alive'" combsim run shown.net --pattern glider
}

@test "the generator gives one decider a cell to every rule of two states and near neighbours" {
    need_command bgolly
    for rule in B36/S23 B2/S34H B13/S012V B2-a/S12; do
        expect_contains "$(combsim cell $rule -o tile.net 2>&1)" "1 combinator per cell, 1 tick per generation"
        combsim run --rule $rule --soup 0.4 --grid 12x8 --edge wrap --gens 0 --print rle >soup.rle
        same_as_golly tile.net soup.rle 7
    done
    for rule in B0/S8 B/S B012345678/S012345678; do
        combsim cell $rule -o tile.net
        expect_contains "$(combsim verify tile.net)" "proved"
    done
    combsim cell B36/S23 --single -o single.net
    combsim run single.net --grid 5x7 --edge wrap --gens 1
}

@test "Lua makes soups, walks live cells, and wraps stamps on a torus" {
    cat >cells.lua <<'END'
local combsim = require "combsim"
local function listed(cells)
    local list = {}
    for x, y, state in cells do list[#list + 1] = x .. "," .. y .. "=" .. state end
    return table.concat(list, " ")
end
for _, cell in ipairs { "life", "life-small-tile" } do
    local sim = combsim.open(cell, { grid = "72x68", edge = "wrap", soup = 0.3, seed = 7 })
    local soup, count, last = combsim.soup(72, 68, { density = 0.3, seed = 7 }), 0, -1
    assert(listed(sim:cells()) == listed(soup:cells()))
    for x, y in soup:cells() do
        assert(soup:cell(x, y) == 1 and y * 72 + x > last)
        count, last = count + 1, y * 72 + x
    end
    assert(count == sim:population())
    sim:load({ "OO" }, 71, 30)
    sim:stamp("block", -1, 67)
    print(listed(sim:cells()))
    sim:advance(2)
    print(listed(sim:cells()), pcall(sim.stamp, sim, combsim.soup(73, 1, { density = 1 })) and "" or "refused")
end
END
    local once=$'0,0=1 71,0=1 0,30=1 71,30=1 0,67=1 71,67=1\n0,0=1 71,0=1 0,67=1 71,67=1\trefused'
    expect_output "$once"$'\n'"$once" combsim script cells.lua
}
