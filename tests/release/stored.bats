# Snapshots, netlists and levels that an earlier release wrote.

load ../support/helpers

STORED=$ROOT/tests/data/release-1.0.0

@test "stored snapshots and netlists go on as they did in 1.0.0" {
    "$STORED/go-on.sh" | diff "$STORED/results.txt" -
}

@test "stored snapshots go on likewise once they are saved again" {
    cp "$STORED"/* .
    for file in *.snapshot; do
        combsim run "$file" --ticks 0 --save "$file"
    done
    ./go-on.sh | diff results.txt -
}

@test "a stored open board goes on as in golly on each engine" {
    for engine in lattice hashlife; do
        expect_output 213 combsim run "$STORED/gun.snapshot" --gens 900 --engine $engine --print population
    done
}

@test "stored netlists lose nothing when they are written again" {
    for name in factory parts highlife brain strider; do
        combsim convert "$STORED/$name.net" -o again.net
        expect_contains "$(combsim diff "$STORED/$name.net" again.net)" "no difference"
    done
    for file in factory.net factory.snapshot; do
        combsim convert "$STORED/$file" -o again.json
        for kept in pipe concrete request_filters radar "adds up the chest"; do
            expect_contains "$(<again.json)" "$kept"
        done
    done
}

@test "stored levels are won as before" {
    expect_contains "$(combsim play "$STORED/corner.lua" --moves '2,2 / / /')" "won in 3 turns"
    expect_contains "$(combsim play "$STORED/catch.lua" --moves '5,5 / / 6,4 / 6,6 / / / /')" "won in"
    expect_contains "$(combsim play "$STORED/leapfrog.lua" --moves '/ 7,4 / 7,4 / 9,4 / 9,5 / / /')" "won in"
}
