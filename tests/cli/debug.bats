# why, diff, waveforms and snapshots, from the command line.

load ../support/helpers

@test "why finds a newborn cells three parents" {
    printf '.O.\n..O\nO..\n' >parents.cells
    combsim why life state@5,5:A --grid 9x9 --pattern parents.cells --at 4,4 --gens 1 >tree
    expect_equal "$(grep -o 'state@[0-9,]* has A = 1 at tick 0' tree | sort | cut -d' ' -f1 | xargs)" 'state@4,6 state@5,4 state@6,5'
    combsim why life state@5,5 --grid 9x9 --pattern parents.cells --at 4,4 --gens 1 -o tree.svg
    expect_contains "$(cat tree.svg)" 'born@5,5'
}

@test "why explains a zero" {
    printf 'wire a, b\nconstant A = 1 out a\ngate: A > 5 -> B = 1 in a out b\n' >gate.net
    expect_contains "$(combsim why gate.net b:B --ticks 9)" 'gate (A > 5 -> B = 1) gives B = 0
   └─ a has A = 1 at tick 8'
    expect_failure 2 "no wire named 'c'" combsim why gate.net c
    expect_failure 2 "a wire's name (state, count)" combsim why life neighbours@1,1
    expect_failure 2 'no green wire' combsim why gate.net gate.green
}

@test "why skips to where a memory was written" {
    printf 'wire m\nwrite: button A = 7 out m\nkeep: A + 0 -> A in m out m\n' >memory.net
    combsim why memory.net m:A --press write@12 --ticks 5000 >tree
    expect_contains "$(cat tree)" 'held since tick 12'
    expect_contains "$(cat tree)" 'write (button) gives A = 7'
}

@test "why on a cpu register" {
    need_shared
    combsim why "$SHARED/corpus/scalar-cpu-fibonacci.txt" 101.red:shape-t-3 --ticks 363 >tree
    expect_contains "$(head -1 tree)" 'has shape-t-3 = 89 at tick 363'
    expect_contains "$(cat tree)" 'held since tick'
}

@test "diff names the first tick and wire" {
    printf 'wire clock, flag\nT + 1 -> T in clock out clock\nT > 9 -> F = 1 in clock out flag\n' >a.net
    printf 'wire flag, clock\nT >= 9 -> F = 1 in clock out flag\nT + 1 -> T in clock out clock\n' >b.net
    expect_failure 1 'they first differ at tick 10
  a.net: flag has F = 0
  b.net: flag has F = 1' combsim diff a.net b.net
    expect_output 'no difference on 1 wire in 50 ticks' combsim diff a.net b.net --probe clock --ticks 50
}

@test "diff on boards" {
    sed 's/in state@e, state@se/in state@e, state@s /' "$ROOT/netlists/life.net" >broken.net
    echo O >one.cells
    expect_failure 1 'life: count@3,3 has B = 0' combsim diff life broken.net --grid 9x9 --pattern one.cells
    expect_output 'the boards are the same for 40 generations' combsim diff life life-one-tick --soup 0.4 --gens 40
}

@test "diff pairs a blueprint with its netlist" {
    need_shared
    combsim convert "$SHARED/corpus/counter-and-doubler.txt" -o same.net
    expect_contains "$(combsim diff "$SHARED/corpus/counter-and-doubler.txt" same.net)" 'no difference'
}

@test "a timing table folds quiet ticks" {
    printf 'wire w\nA < 2 -> A = 1, A in w out w\nA >= 2 -> A in w out w\n' >climb.net
    expect_output 'tick  w:A
   0    .
   1    1
 2-9    2' combsim run climb.net --ticks 9 --table
}

@test "waveforms convert" {
    need_command vcd2fst
    combsim run life --grid 6x6 --pattern glider --gens 8 --vcd all.vcd >/dev/null
    vcd2fst all.vcd all.fst
    expect_contains "$(fst2vcd all.fst)" 'count@2,3'
    expect_failure 2 'choose some with --probe' combsim run life --grid 500x500 --vcd all.vcd
}

@test "a snapshot resumes where it left off" {
    local engine want
    want=$(combsim run life --grid 70x20 --edge wrap --soup 0.4 --ticks 61 --print lamps)
    combsim run life --grid 70x20 --edge wrap --soup 0.4 --ticks 31 --save half >/dev/null
    for engine in reference event lattice; do
        expect_output "$want" combsim run half --ticks 30 --engine "$engine" --print lamps
    done
    expect_failure 2 'cannot be changed' combsim run half --grid 5x5
    head -c -1 half >short
    expect_failure 2 'cut short or altered' combsim run short
}

# A glider saved after 5 ticks, in which cell (7, 7) was edited never to be born.
@test "a snapshot of format 1 opens" {
    expect_output '........
........
........
........
.....O..
......O.
....OOO.
........' combsim run "$ROOT/tests/data/format-1.snapshot" --ticks 3 --print board
    combsim run "$ROOT/tests/data/format-1.snapshot" --ticks 0 --print json >state.json
    expect_output 5 jq .tick state.json
    # Without the edit it would end as a block in that corner.
    expect_output 0 combsim run "$ROOT/tests/data/format-1.snapshot" --gens 40 --print population
}

@test "a kill while saving leaves the old file" {
    combsim run life --pattern glider --save kept >/dev/null
    cp kept before
    combsim run life --grid 1500x1500 --soup 0.5 --gens 1 --save kept --print population >/dev/null &
    # Until the new file is being written, or if that was missed, until it is in place.
    until compgen -G 'kept.*' >/dev/null || ! kill -0 $! 2>/dev/null; do :; done
    kill -KILL $! 2>/dev/null || true
    wait || true
    cmp -s kept before || combsim run kept --gens 0 --print population
}

@test "why a lamp is lit leaves out the drivers that gave nothing" {
    printf 'wire a, b\nsource: constant P = 5 out a\nidle: T > 9 -> P = 1, Q = 1 in b out a\n' >lit.net
    printf 'high: lamp P > 3 in a\nnone: lamp Q == 0 in a\n' >>lit.net
    combsim why lit.net high --ticks 5 >said
    expect_contains "$(cat said)" 'source (constant) gives P = 5'
    expect_equal "$(grep -c idle said)" 0
    expect_contains "$(combsim why lit.net none --ticks 5)" 'gives Q = 0'
}
