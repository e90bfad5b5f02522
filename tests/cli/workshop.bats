# cell, verify, analyze and reverse, as a user meets them.
# shellcheck disable=SC2016 # RLE is full of dollar signs

load ../support/helpers

# some_counts FROM TO    sets `counts` to a random subset
some_counts() {
    counts=
    for ((count = $1; count <= $2; count++)); do
        ((RANDOM % 5 > 1)) || counts+=$count
    done
}

# expect_as_golly RULE ALGORITHM EDGE
expect_as_golly() {
    combsim run --rule "$1" --grid 21x16 --edge "$3" --soup 0.5 --seed $RANDOM --gens 0 --print rle >soup.rle
    bgolly -q -q -a "$2" -s /usr/share/golly/Rules/ -m 7 -o golly.rle soup.rle >/dev/null 2>&1
    for game in 1.1 2.0; do
        combsim cell "$1" --game $game --single -o cell.net 2>/dev/null
        combsim run cell.net --pattern soup.rle --gens 7 --print rle >ours.rle
        expect_equal "$1 $(grep -v '^[#x]' ours.rle | tr -d '\n')" "$1 $(grep -v '^[#x]' golly.rle | tr -d '\n')"
    done
}

@test "random rules match golly" {
    need_command bgolly
    RANDOM=1
    for edge in dead wrap; do
        for shape in 8 8 6H 4V; do
            some_counts 1 "${shape:0:1}"
            rule=B$counts
            some_counts 0 "${shape:0:1}"
            expect_as_golly "$rule/S$counts${shape:1}" QuickLife $edge
            expect_as_golly "$rule/S$counts/C$((3 + RANDOM % 30))${shape:1}" Generations $edge
        done
        [ ! -d /usr/share/golly/Rules ] || expect_as_golly WireWorld RuleLoader $edge
    done
}

@test "golly walks our ant on" {
    need_command bgolly
    [ -d /usr/share/golly/Rules ] || skip "no rules of Golly's"
    for rule in ant:RL ant:LLRR; do
        combsim run --rule $rule --grid 31x31 --gens 57 --print rle >start.rle
        bgolly -q -q -a RuleLoader -s /usr/share/golly/Rules/ -m 100 -o golly.rle start.rle >/dev/null 2>&1
        combsim run --rule $rule --grid 31x31 --gens 157 --print rle >ours.rle
        expect_equal "$(grep -v '^[#x]' ours.rle | tr -d '\n')" "$(grep -v '^[#x]' golly.rle | tr -d '\n')"
    done
}

@test "cell reports its cost" {
    expect_contains "$(combsim cell B3/S23 --game 1.1 -o life.net 2>&1)" "4 combinators per cell, 2 ticks per generation"
    expect_failure 2 "more neighbours" combsim cell B9/S
    expect_failure 2 "--game" combsim cell B3/S23 --game 0.17
}

@test "example ants are current and proved" {
    for file in "$ROOT"/examples/ants/*.net; do
        expect_output "$(cat "$file")" combsim cell "$(sed -n 's/^  rule "\(.*\)"/\1/p' "$file")"
        combsim verify "$file" >/dev/null
    done
}

@test "an ant says where and when it left" {
    said=$(combsim run ant --grid 101x101 --gens 20000 --print population 2>&1)
    expect_contains "$said" "generation 11669, tick 11669: the ant walked off the left side"
    combsim cell ant:R,U2,L,R --game 1.1 -o slow.net
    said=$(combsim run slow.net --grid 101x101 --gens 2000 --print population 2>&1)
    expect_contains "$said" "generation 1863,"
    expect_contains "$said" $'\n286'
}

@test "a counterexample is written and fails" {
    sed 's/state@sw/state@w/' "$ROOT/netlists/life.net" >wrong.net
    expect_failure 1 "at tick 2 (generation 1), wire 'state'" combsim verify wrong.net --rule B3/S23 -o fault.rle
    [ "$(combsim run wrong.net --pattern fault.rle --gens 1 --print board)" != \
        "$(combsim run life --pattern fault.rle --gens 1 --print board)" ] || fail "the counterexample does not fail"
}

@test "a proof says what it assumed" {
    expect_contains "$(combsim verify ant)" "at most one ant"
    expect_contains "$(combsim verify life-chest)" "reset stays off"
    echo 'wire w' >bare.net
    expect_failure 2 "declares a cell" combsim verify bare.net --rule B3/S23
}

@test "analyze knows the classics" {
    expect_output "still life: unchanged from generation 0" combsim analyze beehive
    expect_output "death: the board is empty from generation 130" combsim analyze diehard
    for row in blinker:2 toad:2 beacon:2 pulsar:3 pentadecathlon:15; do
        expect_output "oscillator: period ${row#*:} from generation 0" combsim analyze "${row%:*}"
    done
    expect_output "spaceship: period 4 from generation 0, moving (1, 1) a period, velocity c/4 diagonal" \
        combsim analyze life --pattern glider
    expect_contains "$(combsim analyze lwss --grid 12x12 --edge wrap)" "(-2, 0) a period, velocity c/2 orthogonal"
    expect_output "unknown: no repeat by generation 20" combsim analyze acorn --gens 20
}

@test "a glider at a dead edge is no spaceship" {
    expect_contains "$(combsim analyze glider --grid 4x4 --at 0,0)" "still life"
}

@test "analyze finds the period of the seed gun" {
    need_shared
    expect_output "oscillator: period 60 from generation 37" \
        combsim analyze life --pattern "$SHARED/seed/generation-0.cells" --grid 36x36
}

@test "analyze follows ants" {
    expect_contains "$(combsim analyze --rule ant:RL --grid 101x101)" \
        "highway: period 104 from generation 997"
    expect_contains "$(combsim analyze --rule ant:RL --grid 21x21)" "the ant walked off"
    expect_output "oscillator: period 4 from generation 0" combsim analyze --rule ant:R --grid 5x5
    torus=(--rule ant:RL --grid 3x3 --edge wrap)
    combsim run "${torus[@]}" --gens 0 --print rle >start.rle
    period=1
    until combsim run "${torus[@]}" --gens $period --print rle | cmp -s - start.rle; do
        period=$((period + 1))
    done
    expect_output "oscillator: period $period from generation 0" combsim analyze "${torus[@]}"
}

@test "a highway is not claimed while something lies in its way" {
    printf 'O\n' >stone.cells
    expect_contains "$(combsim analyze --rule 'ant:N>0,R>1' --pattern stone.cells --at 30,5 --grid 61x61)" \
        "from generation 26, moving (1, 0)"
}

@test "run until stable" {
    said=$(combsim run life --pattern diehard --until stable 2>&1 >/dev/null)
    expect_contains "$said" "death: the board is empty from generation 130"
    expect_contains "$said" "generation 131, tick 262"
    expect_failure 2 "stable" combsim run life --until dawn
}

@test "reverse finds a predecessor" {
    for rule in B3/S23 B2/S/C3 B03/S12V WireWorld ant:RLLR; do
        for edge in dead wrap; do
            combsim run --rule $rule --grid 7x6 --edge $edge --soup 0.4 --gens 2 --print rle >target.rle
            combsim reverse target.rle -o before.rle
            expect_output "$(cat target.rle)" combsim run before.rle --gens 1 --print rle
        done
    done
    combsim reverse life --pattern glider --gens 2 -o before.mc
    expect_output "$(combsim run glider --gens 0 --print rle)" combsim run before.mc --gens 2 --print rle
    expect_contains "$(combsim reverse block --smallest 2>&1)" "population 3,"
}

@test "reverse proves that there is none" {
    # In one row no cell has three neighbours, and the ends have only one.
    expect_failure 1 "none exists within the 3 x 1 box" combsim reverse blinker --grid 3x1
    sed 's/B == 2/B == 3/' "$ROOT/netlists/life.net" >wrong.net
    expect_failure 1 "another board" combsim reverse wrong.net --pattern blinker --smallest
}
