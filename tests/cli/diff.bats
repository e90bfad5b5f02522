# What `diff` pairs, and what it says of the rest.

load ../support/helpers

# entity NUMBER X Y NAME BEHAVIOUR
entity() {
    printf '{"entity_number":%s,"name":"%s","position":{"x":%s,"y":%s},"control_behavior":{%s}}' "$1" "$4" "$2" "$3" "$5"
}

signal() { printf '{"type":"virtual","name":"signal-%s"}' "$1"; }

adder() {
    entity "$@" arithmetic-combinator \
        "\"arithmetic_conditions\":{\"first_signal\":$(signal A),\"operation\":\"+\",\"second_constant\":${STEP:-1},\"output_signal\":$(signal A)}"
}

# lamp NUMBER X Y THRESHOLD
lamp() {
    entity "${@:1:3}" small-lamp \
        "\"circuit_enabled\":true,\"circuit_condition\":{\"first_signal\":$(signal A),\"constant\":$4,\"comparator\":\">\"}"
}

# blueprint WIRES ENTITY...
blueprint() {
    local IFS=,
    printf '{"blueprint":{"version":562949958467584,"entities":[%s],"wires":%s}}\n' "${*:2}" "$1"
}

# A counter, a like adder after it, and two lamps.
original() {
    blueprint '[[1,1,1,3],[1,3,2,1],[2,3,3,1],[3,1,4,1]]' \
        "$(adder 1 0.5 1)" "$(adder 2 1.5 1)" "$(lamp 3 2.5 0.5 5)" "$(lamp 4 3.5 0.5 9)" >a.json
}

@test "diff pairs entities that were renumbered, shifted, turned or moved" {
    original
    wires='[[4,1,4,3],[4,3,3,1],[3,3,2,1],[2,1,1,1]]'
    blueprint "$wires" "$(lamp 1 3.5 0.5 9)" "$(lamp 2 2.5 0.5 5)" "$(adder 3 1.5 1)" "$(adder 4 0.5 1)" >same.json
    blueprint "$wires" "$(lamp 1 13.5 7.5 9)" "$(lamp 2 12.5 7.5 5)" "$(adder 3 11.5 8)" "$(adder 4 10.5 8)" >shifted.json
    blueprint "$wires" "$(lamp 1 0.5 0.5 9)" "$(lamp 2 1.5 0.5 5)" "$(adder 3 2.5 1)" "$(adder 4 3.5 1)" >flipped.json
    blueprint "$wires" "$(lamp 1 3.5 0.5 9)" "$(lamp 2 2.5 0.5 5)" "$(adder 3 1.5 4)" "$(adder 4 0.5 1)" >moved.json
    for other in same shifted flipped moved; do
        expect_output 'no difference on 2 wires in 20 ticks' combsim diff a.json $other.json --ticks 20
    done
    sed -i 's/"name":"arithmetic-combinator"/&,"player_description":"adder"/g' a.json same.json
    expect_output 'no difference on 2 wires in 20 ticks' combsim diff a.json same.json --ticks 20
    blueprint "$wires" "$(lamp 1 13.5 7.5 9)" "$(lamp 2 12.5 7.5 5)" "$(STEP=2 adder 3 11.5 8)" "$(adder 4 10.5 8)" >b.json
    expect_failure 1 'wire out of #3) has A = 2' combsim diff a.json b.json
}

@test "diff compares lamps where they stand" {
    original
    blueprint '[[1,1,1,3],[1,3,2,1],[2,3,3,1],[3,1,4,1]]' \
        "$(adder 1 0.5 1)" "$(adder 2 1.5 1)" "$(lamp 3 3.5 0.5 5)" "$(lamp 4 2.5 0.5 9)" >swapped.json
    expect_failure 1 'they first differ at tick 7
  a.json: lamp #3 is on
  swapped.json: lamp #4 is off' combsim diff a.json swapped.json
    sed 's/"circuit_enabled":true/&,"use_colors":true,"color_mode":2,"rgb_signal":{"type":"virtual","name":"signal-A"}/' a.json >tinted.json
    expect_failure 1 'tinted.json: lamp #3 has the colour #000007' combsim diff a.json tinted.json
    sed 's/lamp   A == 1/lamp A == 2/' "$ROOT/netlists/life.net" >dark.net
    expect_failure 1 'is off' combsim diff life dark.net --pattern glider
}

@test "diff says what it could not pair" {
    printf 'wire clock, flag\nT + 1 -> T in clock out clock\nT > 9 -> F = 1 in clock out flag\nl: lamp F > 0 in flag\n' >a.net
    printf 'wire clock, x, y\nT + 1 -> T in clock out clock\n' >b.net
    expect_output 'no difference on 1 wire in 50 ticks
  not compared: only a.net has the wire flag
  not compared: only a.net has the lamp l
  not compared: only b.net has the wire x and 1 more' combsim diff a.net b.net --ticks 50
    expect_failure 2 "no wire to compare with 'flag'" combsim diff a.net b.net --probe clock --probe flag
}

@test "diff heeds stop conditions" {
    printf 'wire clock\nT + 1 -> T in clock out clock\n' >a.net
    { cat a.net && echo 'stop when T == 12 on clock'; } >b.net
    expect_failure 1 'they first differ at tick 12
  a.net: it runs on
  b.net: a stop condition holds' combsim diff a.net b.net
    expect_contains "$(combsim diff b.net b.net)" 'in 12 ticks
  cut short: b.net meets a stop condition at tick 12'
}

@test "diff compares the state of cells that call it otherwise" {
    sed -E '/^ *(#|note)/d; s/\bstate(@|,|$| +at| +out)/live\1/g; s/born:  B == 2/born: B == 5/' "$ROOT/netlists/life.net" >other.net
    echo OOO >row.cells
    expect_failure 1 'they first differ' combsim diff life other.net --pattern row.cells --gens 1
}

@test "diff sees an open board's background, and all of an ant's state" {
    sed 's/born:  B == 2/born: B == -1/' "$ROOT/netlists/life.net" >b0.net
    expect_failure 1 'b0.net: state@0,0 has A = 1' combsim diff life b0.net --edge open --gens 2
    combsim cell ant:RL -o right.net
    combsim cell ant:LR --game 1.1 -o left.net
    expect_failure 1 'they first differ' combsim diff right.net left.net --grid 9x9 --gens 1
}

@test "diff names the unit that caused it, and lists the others that differ" {
    original
    blueprint '[[4,1,4,3],[4,3,3,1],[3,3,2,1],[2,1,1,1]]' \
        "$(lamp 1 -0.5 3.5 7)" "$(lamp 2 -0.5 2.5 5)" "$(adder 3 -1 1.5)" "$(STEP=2 adder 4 -1 0.5)" >turned.json
    expect_failure 1 '  cause: #1 at 0.5, 1, which in turned.json is #4 at -1, 0.5
    a.json: A + 1 -> A
    turned.json: A + 2 -> A
  also changed: #4 at 3.5, 0.5, which in turned.json is #1 at -0.5, 3.5
    a.json: lamp A > 9
    turned.json: lamp A > 7' combsim diff a.json turned.json
}

@test "diff looks past the units between a change and a probe" {
    printf 'wire a, b, c, d\nclock: T + 1 -> T in a out a\nearly: T > 3 -> F = 1 in a out b\n' >a.net
    printf 'idle: T > 90 -> G = 1 in a out c\npass: F + 0 -> F in b out c\nlast: F * 2 -> F in c out d\n' >>a.net
    sed 's/> 3/> 4/; s/> 90/> 91/' a.net >b.net
    expect_failure 1 'cause: early
    a.net: T > 3 -> F = 1
    b.net: T > 4 -> F = 1
  also changed: idle' combsim diff a.net b.net --probe d
    expect_contains "$(combsim diff a.net b.net --ticks 2)" 'no difference on 4 wires in 2 ticks
  changed: early'
    sed 's/in b out c/in b out d/' a.net >c.net
    expect_failure 1 'cause: pass, wired differently
    a.net: F + 0 -> F  in b  out c
    c.net: F + 0 -> F  in b  out d' combsim diff a.net c.net
}

@test "diff --boards compares any two cells" {
    sed 's/A - 1 -> B/A - 0 -> B/; s/north: A - 0/north: A - 1/' "$ROOT/netlists/life.net" >other.net
    expect_output 'the boards are the same for 9 generations' combsim diff life other.net --soup 0.4 --gens 9 --boards
    sed 's/born:  B == 2/born: B == 5/' "$ROOT/netlists/life.net" >barren.net
    expect_failure 1 'they first differ at generation 1
  life: cell 2,1 has alive = 1
  barren.net: cell 2,1 has alive = 0' combsim diff life barren.net --pattern blinker --grid 5x5 --boards
    expect_failure 2 'one of these circuits is none' combsim diff counter counter --boards
}

@test "diff blames a cut wire or a missing unit, not the units on the parted network" {
    local units=("$(adder 1 0.5 1)" "$(adder 2 1.5 1)" "$(adder 4 3.5 1)" "$(adder 5 4.5 1)")
    blueprint '[[1,1,1,3],[1,3,2,1],[2,1,3,1],[3,1,4,1],[4,1,5,1]]' "${units[@]}" "$(adder 3 2.5 1)" >a.json
    blueprint '[[1,1,1,3],[1,3,2,1],[3,1,4,1],[4,1,5,1]]' "${units[@]}" "$(adder 3 2.5 1)" >cut.json
    blueprint '[[1,1,1,3],[1,3,2,1],[4,1,5,1]]' "${units[@]}" >gone.json
    local wire='the red wire from the input of #2 at 1.5, 1 to the input of #3 at 2.5, 1, which only a.json has'
    expect_failure 1 "cause: $wire" combsim diff a.json cut.json
    expect_failure 1 "cause: $wire" combsim diff cut.json a.json
    expect_contains "$(combsim diff a.json cut.json --ticks 0)" "changed: $wire"
    expect_failure 1 'cause: #3 at 2.5, 1, which only a.json has' combsim diff a.json gone.json
    combsim diff a.json gone.json >said || true
    expect_equal "$(grep -c 'wired differently' said)" 0
}

@test "renumbering does not change what a random selector draws" {
    local source='source: constant A = 1, B = 2, C = 3 out a' pick='pick: select random in a out b'
    printf 'wire a, b\n%s\n%s\n' "$source" "$pick" >a.net
    printf 'wire a, b\n%s\n%s\n' "$pick" "$source" >b.net
    expect_output 'no difference on 2 wires in 200 ticks' combsim diff a.net b.net --ticks 200
    [ "$(combsim run a.net --ticks 40 --table --probe b)" != "$(combsim run b.net --ticks 40 --table --probe b)" ]
}
