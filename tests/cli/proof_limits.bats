# `verify` and `reverse` say what a proof rests on, and give none where that fails.

load ../support/helpers

@test "no predecessor is claimed for a circuit that plays another rule" {
    expect_failure 1 'no predecessor: proved' combsim reverse life --pattern blinker --grid 3x1
    sed 's/born:  B == 2/born: B >= 0/' "$ROOT/netlists/life.net" >eager.net
    echo OO. >two.cells
    expect_output 3 combsim run eager.net --pattern two.cells --grid 3x1 --at 0,0 --gens 1 --print population
    expect_failure 1 'this circuit does not play that rule' combsim reverse eager.net --pattern blinker --grid 3x1
}

@test "reverse refuses boards that its search leaves out" {
    printf 'x = 5, y = 1\nC3.C!\n' >two.rle
    expect_failure 2 'the board has 2 ants' combsim reverse --rule ant:RL --pattern two.rle --grid 9x9
}

@test "a proof states that further states and machines are left out" {
    combsim cell B3/S23/C3 -o three.net
    sed 's/states 3/states 4/; s/^end$/  entity "inserter" in state\nend/' three.net >more.net
    sed 's/^end$/  idle: constant Z = 0 out state\n  supply idle: Z = 1\nend/' three.net >supplied.net
    expect_contains "$(combsim verify supplied.net)" "lines are left out"
    said=$(combsim verify more.net)
    expect_contains "$said" "assumed: every cell starts in one of the rule's 3 states, though it has 4"
    expect_contains "$said" 'assumed: machines put nothing on their wires'
}
