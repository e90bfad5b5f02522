# What `analyze` claims. The generations and populations are those that bgolly gives.

load ../support/helpers

# cells X Y DX DY CELL...    Life 1.06 lines for cells such as 1,0, flipped by DX and DY and put at X, Y
cells() {
    local cell
    for cell in "${@:5}"; do
        echo "$(($1 + $3 * ${cell%,*})) $(($2 + $4 * ${cell#*,}))"
    done
}

glider() { cells "$@" 1,0 2,1 0,2 1,2 2,2; }
block() { cells "$@" 1 1 0,0 1,0 0,1 1,1; }

# fate [OPTION...]    of the cells on standard input
fate() {
    { echo '#Life 1.06' && cat; } >p.lif
    combsim analyze --edge open --pattern p.lif "$@"
}

@test "nothing has settled while a spaceship is bound for something" {
    said=$({ glider 0 0 1 1 && glider -20 -20 -1 -1 && block 400001 400000; } | fate)
    expect_contains "$said" 'unknown: no repeat by generation 100000; a spaceship may hit something after generation 1599'
    said=$({ glider 0 0 1 1 && glider 900000 1 -1 1; } | fate)
    expect_contains "$said" 'unknown: no repeat by generation 100000; a spaceship may hit something after generation 1799'
    said=$(combsim run --edge open --pattern p.lif --until stable --gens 5000 2>&1 >/dev/null)
    expect_contains "$said" 'unknown: no repeat by generation 5000'
    expect_contains "$said" 'generation 5000, tick '
}

@test "spaceships that miss have settled, however far they have to go" {
    constant='settled: spaceships fly off, and the population is constant from generation 0'
    expect_equal "$({ glider 0 0 1 1 && block 400100 400000; } | fate)" "$constant"
    expect_equal "$({ glider 0 0 1 1 && glider 900000 500 -1 1; } | fate)" "$constant"
    expect_equal "$({ glider 0 0 1 1 && block 20012 20000; } | fate)" "$constant"
    expect_equal "$({ for at in 0 8 16 24 32; do glider $at $at 1 1; done && block -9 0; } | fate)" "$constant"
}

@test "a collision within the generations asked for is followed" {
    expect_equal "$({ glider 0 0 1 1 && glider -20 -20 -1 -1 && block 20001 20000; } | fate)" \
        'spaceship: period 4 from generation 79993, moving (-1, -1) a period, velocity c/4 diagonal'
}

@test "a gun's stream must be clear too" {
    combsim run --edge open --pattern gosper-gun --gens 0 --print board |
        awk '{ for (x = 1; x <= length; x++) if (substr($0, x, 1) == "O") print x - 1, NR - 1 }' >gun
    expect_equal "$({ cat gun && block 500000 400000; } | fate)" 'gun: period 30 from generation 0'
    expect_contains "$({ cat gun && block 400014 400000; } | fate --gens 1000)" 'unknown: '
    # This one crosses the stream long after its front has passed.
    expect_contains "$({ cat gun && glider 0 800000 1 -1; } | fate --gens 1000)" 'may hit something'
    expect_contains "$({ cat gun && glider -900000 700000 1 1; } | fate --gens 1000)" 'gun: '
}

@test "a puffer is no gun" {
    # shellcheck disable=SC2016 # in RLE, $ ends a row
    printf 'x = 9, y = 18\n3bo$bo3bo$o$o4bo$5o4$b2o$2ob3o$b4o$2b2o2$5b2o$3bo4bo$2bo$2bo5bo$2b6o!\n' >blinkers.rle
    expect_output 'unknown: no repeat by generation 1500' combsim analyze --edge open --pattern blinkers.rle --gens 1500
}

@test "a board that repeats is not at rest while its cells count" {
    cat >fuse.net <<'END'
cell fuse
  period 1
  wire state, clock
  constant T = 1 out clock
  count: T < 500 -> T in clock out clock
  keep: T < 400 -> A in state, clock out state
  state alive = A on state
  hold
    if alive
      keep: T >= 0 -> A = 1
    else
      keep: T < 0 -> A = 1
    end
  end
end
END
    expect_output 'unknown: no repeat by generation 300' combsim analyze fuse.net --pattern block --grid 4x4 --gens 300
    expect_output 4 combsim run fuse.net --pattern block --grid 4x4 --gens 397 --print population
    expect_output 'death: the board is empty from generation 398' combsim analyze fuse.net --pattern block --grid 4x4
}

@test "a fate does not speak for a script's handler" {
    echo 'script.on_event(defines.events.on_tick, function() end)' >late.lua
    expect_output 'still life: unchanged from generation 0, unless a script changes it' \
        combsim analyze life --pattern block --grid 6x6 --script late.lua
}

@test "a fate waits for the buttons that are to be pressed" {
    sed 's/^  state alive/  spark: button A = 1 out state\n&/' "$ROOT/netlists/life.net" >spark.net
    expect_output 'death: the board is empty from generation 26' combsim analyze spark.net --grid 1x1 --press spark@50
}

@test "a spaceship and a highway end with their board" {
    said=$(combsim analyze glider --grid 30x30)
    last=${said##*, up to generation }
    # shape GENERATION
    shape() { combsim run glider --grid 30x30 --gens "$1" --print board | grep O | tr -d '.\n'; }
    expect_equal "$(shape "$last")" OOOOO
    expect_equal "$(shape $((last + 9)))" OOOO
    said=$(combsim analyze --rule ant:RL --grid 101x101)
    last=${said##*, up to generation }
    expect_equal "$(combsim run --rule ant:RL --grid 101x101 --gens "$last" 2>&1 | grep -c 'walked off')" 0
    expect_contains "$(combsim run --rule ant:RL --grid 101x101 --gens $((last + 104)) 2>&1)" 'walked off'
}

@test "every engine proves the same" {
    for engine in reference event lattice hashlife; do
        expect_equal "$({ glider 0 0 1 1 && block -9 0; } | fate --engine $engine)" \
            'settled: spaceships fly off, and the population is constant from generation 0'
        expect_output 'oscillator: period 2 from generation 0' combsim analyze blinker --engine $engine
    done
}
