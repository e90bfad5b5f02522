# What `why` claims of held values, and the names that it and --probe take.

load ../support/helpers

# writes VALUE TICK...    a clock, and units w5, w20... that put A = VALUE and W = 1 on `data` a tick later
writes() {
    local value=$1 tick
    shift
    printf 'wire clock, data, reg, back\nconstant T = 1 out clock\nT + 0 -> T in clock out clock\n'
    for tick; do
        echo "w$tick: T == $tick -> A = $value, W = 1 in clock out data"
    done
}

@test "why names the last write, though it wrote the same value" {
    writes 7 5 20 >r.net
    printf 'write: W == 1 -> A in data out reg\nkeep: W == 0 -> A in data, reg out reg\n' >>r.net
    for ticks in 23 40 30000; do
        combsim why r.net reg:A --ticks $ticks >tree
        expect_contains "$(cat tree)" 'held since tick 21'
        expect_contains "$(cat tree)" 'w20 (T == 20 -> A = 7, W = 1) gives A = 7'
    done
    expect_contains "$(combsim why r.net reg:A --ticks 20)" 'held since tick 6'
}

@test "why finds a write that enters a longer loop elsewhere" {
    writes 7 5 6 20 21 >r.net
    printf 'W == 1 -> A in data out back\nW == 0 -> A in data, reg out back\nA + 0 -> A in back out reg\n' >>r.net
    combsim why r.net reg:A --ticks 60 >tree
    expect_contains "$(cat tree)" 'reg has A = 7 at tick 58, held since tick 23'
    expect_contains "$(cat tree)" 'w21 (T == 21 -> A = 7, W = 1) gives A = 7'
}

@test "why finds a write by the unit that also holds" {
    writes 1 5 20 >r.net
    echo 'latch: A > 0 -> A = 1 in data, reg out reg' >>r.net
    combsim why r.net reg:A --ticks 40 >tree
    expect_contains "$(cat tree)" 'held since tick 21'
    expect_contains "$(cat tree)" 'w20 (T == 20 -> A = 1, W = 1) gives A = 1'
}

@test "why states no tick for a write before its history" {
    writes 1 5 >r.net
    echo 'A > 0 -> A = 1 in data, reg out reg' >>r.net
    combsim run r.net --ticks 100 --save r.snap
    combsim why r.snap reg:A --ticks 50 >tree
    expect_contains "$(cat tree)" 'reg has A = 1 at tick 149, held for at least 49 ticks'
    expect_equal "$(grep -c 'held since' tree)" 0
}

@test "a wire's name is any text" {
    printf 'wire bus\nconstant A = 1 out bus\n' >n.net
    for name in bus:low a@b x.red @1,2 'p:q@3,4' 'end:'; do
        printf 'wire "%s"\n"u %s": constant A = 5 out "%s"\n' "$name" "$name" "$name" >>n.net
        for probe in "$name" "$name:A" "$name@0,0:A" "u $name.out:A"; do
            expect_contains "$(combsim why n.net "$probe" --ticks 1)" "$name has A = 5"
            expect_contains "$(combsim run n.net --ticks 1 --table --probe "$probe")" "  $name:A"
        done
    done
    expect_contains "$(combsim why n.net bus:A --ticks 1)" 'bus has A = 1'
    expect_failure 2 "'each' is no signal" combsim why n.net a@b:each
}

@test "why leaves out the drivers that gave nothing, unless asked" {
    writes 7 5 20 >r.net
    combsim why r.net data:A --ticks 20 >tree
    expect_equal "$(grep -c 'gives A' tree)" 1
    expect_contains "$(combsim why r.net data:A --ticks 20 --all)" 'w5 (T == 5 -> A = 7, W = 1) gives A = 0'
    # The western adder takes 1 from its one live neighbour, who is a parent all the same.
    printf 'OOO\n' >row.cells
    combsim why life state@2,3:A --grid 5x5 --pattern row.cells --at 1,2 --gens 1 >tree
    expect_equal "$(grep -o 'state@[0-9,]* has A = 1 at tick 0' tree | sort | cut -d' ' -f1 | xargs)" 'state@1,2 state@2,2 state@3,2'
    expect_equal "$(grep -c 'gives B = 0' tree)" 1
}

@test "why does not unroll a counter" {
    printf 'wire clock, n\ntick: T + 1 -> T in clock out clock\nload: T == 30 -> N = 100, W = 1 in clock out n\n' >c.net
    echo 'count: T != 30 -> N, N = 2 in clock, n out n' >>c.net
    combsim why c.net n:N --ticks 50 >tree
    expect_contains "$(cat tree)" 'n has N = 136 at tick 49, counting from 100 since tick 31'
    expect_contains "$(cat tree)" 'load (T == 30 -> N = 100, W = 1) gives N = 100'
    expect_output 'clock has T = 50 at tick 50
└─ tick (T + 1 -> T) gives T = 50
   └─ clock has T = 49 at tick 49, counting from 1 since tick 1
      └─ tick (T + 1 -> T) gives T = 1
         └─ clock has T = 0 at tick 0' combsim why c.net clock:T --ticks 50
    expect_contains "$(combsim why c.net clock:T --ticks 50000)" 'counting for at least'
}

@test "why names a cell's parents where wires do the adding" {
    combsim why life-one-decider alive@2,1 --grid 8x8 --pattern blinker --at 1,2 --gens 1 >tree
    expect_equal "$(grep -o 'next[0-9]*' tree | sort -u | xargs)" 'next12 next21 next22 next32'
}
