# A circuit obeys the game that it declares. The versions are those of the game's changelog.

load ../support/helpers

# netlist GAME UNIT
netlist() {
    printf '%s\n' "game $1" "wire r red, g green, o" "it: $2" >it.net
}

@test "a setting fails in the last game that lacks it, and passes in the first that has it" {
    local lacks has unit
    while IFS='|' read -r lacks has unit; do
        netlist "$lacks" "$unit"
        expect_failure 1 "'it') needs Factorio $has," combsim check it.net
        expect_contains "$(combsim run it.net --ticks 2 2>&1)" "needs Factorio $has,"
        netlist "$has" "$unit"
        combsim check it.net >report || fail "$unit: $(cat report)"
    done <<EOF
0.14|0.15|A % 7 -> B
0.14|0.15|A XOR 7 -> B
0.15|0.16|7 - A -> B
1.0|1.1|A - each -> each
1.1|2.0|each * each -> each
1.1|2.0|A[r] + 1 -> B in r, g
1.1|2.0|A + 1 -> B@rare
1.1|2.0|recipe/pipe + 1 -> B
0.14|0.15|A >= 1 -> A
0.14|0.15|A != 1 -> A
0.12|0.13|A > 1 -> B era 1.1
1.1.12|1.1.13|anything > 1 -> anything
1.1|2.0|anything > 1 -> anything era 2.0
1.1|2.0|_ == 0 -> A = 1 era 2.0
1.1|2.0|A > 0 or B > 0 -> A
1.1|2.0|A > 0 -> A, B
1.1|2.0|A > 0 -> A = 2
1.1|2.0|A > 0 -> A[g] in r, g
1.1|2.0|A > each -> each
2.0|2.1.9|A > 0 -> A else B
2.1.8|2.1.9|A > 0 -> A else B
1.1|2.0|select max 0
2.1.6|2.1.7|select time -> T, D, L
2.1.20|2.1.21|select max <= 2
2.1.20|2.1.21|select quality highest
0.12|0.13|constant A = 1 off
0.14|0.15|constant A = 1 slot 16
1.0|1.1|constant A = 1 slot 19
1.1|2.0|constant A = 1 slot 21
1.1|2.0|constant section A = 1 section B = 1
1.1|2.0|constant section group "g" A = 1
2.0.17|2.0.18|constant section times -1 A = 1
1.1|2.0|chest wood@rare = 1
0.14|0.15|lamp A <= 0
0.12|0.13|lamp A > 0 colors
1.1|2.0|lamp A > 0 colors packed W
1.1|2.0|lamp A > 0 color 0xFF0000
1.1|2.0|lamp A > 0 always-on
1.1|2.0|lamp A > 0 ignored
2.0|2.1.7|lamp A[r] > 0 in r, g
2.0|2.1.7|chest nothing out r extra '{"control_behavior": {"output_networks": {"red": false}}}'
2.0|2.1.7|entity "radar" in r extra '{"control_behavior": {"mode": 2}}'
2.0|2.1.7|lamp _[g] < 0 ignored colors in r, g
1.1|2.0|panel text "a"
2.0|2.1.7|panel when A[r] > 0 text "a" in r, g
1.1|2.0|pole quality rare
1.1|2.0|pole facing 3
1.1|2.0|entity "turbo-transport-belt"
1.1|2.0|entity "assembling-machine-1" in r
1.1|2.0|entity "radar" in r
0.14|0.15|entity "programmable-speaker" in r
2.0.66|2.0.67|entity "splitter" in r
EOF
}

@test "a version without a patch number is the last of its series" {
    netlist 2.1 "select quality highest"
    combsim check it.net
}

@test "an old entity that takes no wire yet is no fault" {
    netlist 1.1 'entity "assembling-machine-1"'
    combsim check it.net --strict
}

@test "later games lack the copying rule of 0.12" {
    netlist 1.1 "A > 0 -> B era 0.12"
    expect_failure 1 "needs Factorio 0.12," combsim check it.net
}

@test "a circuit that needs a later game runs by that game's rules" {
    netlist 1.1 "A == 0 and B == 0 -> C = 5 out o"
    expect_contains "$(combsim run it.net --ticks 1 --print json)" '"out": {"signal-C": 5}'
    expect_contains "$(combsim check it.net --json || true)" '"not-in-game"'
}

@test "no cell is proved that its game cannot build" {
    combsim cell B3/S23 --game 2.0 -o - | sed 's/game 2.0$/game 1.1/' >new.net
    expect_failure 2 "but the circuit is for 1.1" combsim verify new.net
    printf '%s\n' "cell still" "game 0.12" "period 1" "wire w" "keep: A > 0 -> A = 1 in w out w" \
        "state alive = A on w" "hold" "keep: B <= (alive - 1) -> A = 1" "end" "end" >held.net
    expect_failure 2 "the hold form of entity #1 (decider-combinator 'keep')" \
        combsim verify held.net --rule B/S012345678
    expect_failure 1 "the hold form of" combsim check held.net
}

@test "the library and the generated cells obey their games" {
    local file game rule
    for file in life life-chest life-one-tick ant; do
        combsim check "$file"
    done
    for game in 1.1 2.0; do
        for rule in B3/S23 B0123478/S34678 B2/S34H B2/S/3 B345/S2/30 B1357/S02468 WireWorld; do
            combsim cell "$rule" --game "$game" -o - | combsim check -
        done
    done
}

@test "no blueprint that the game wrote is accused" {
    local file report
    need_shared
    for file in "$SHARED"/corpus/*.txt "$SHARED"/corpus/everyday/*.txt "$SHARED"/seed/*.txt; do
        report=$(combsim check "$file" --json) || fail "$file: $report"
        [[ $report != *wire-too-long* ]] || fail "$file has a wire that is too long"
    done
}

@test "machines without a wire change no result, and give no warning" {
    printf '%s\n' "wire w" "constant A = 4 out w" "lamp A > 0 in w" 'entity "transport-belt"' >loose.net
    expect_contains "$(combsim check loose.net --strict)" "no warnings"
    echo 'entity "a-mods-wall" in w' >>loose.net
    expect_failure 1 "gives them: 1 a-mods-wall" combsim check loose.net --strict
}
