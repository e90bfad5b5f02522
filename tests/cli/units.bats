# What follows from the lowered form, as users see it. tests/unit/test_lowered.c holds the form itself to `reference`.

load ../support/helpers

@test "why follows the signal that a decider of its era copies" {
    printf 'wire a, b\nconstant A = 5, B = 7 out a\nold: A > 0 -> B era 0.12 in a out b\n' >old.net
    combsim why old.net b:B --ticks 1 >old.txt
    expect_contains "$(cat old.txt)" "a has A = 5"
    expect_equal "$(grep -c 'B = 7' old.txt)" 0

    sed 's/ era 0.12//' old.net >new.net
    expect_contains "$(combsim why new.net b:B --ticks 1)" "a has B = 7"
}

@test "the lattice engine picks at random among a thousand signals" {
    cat >dice.net <<'NET'
wire all, one
for i in 1 .. 1000
  constant item/s{i} = 1  out all
end
select random  in all  out one
NET
    for engine in lattice reference; do
        combsim run dice.net --grid 2x2 --ticks 3 --engine "$engine" --print json >"$engine.json"
    done
    cmp lattice.json reference.json
}
