# Rules with B0, whose empty plane is live, always or at odd generations. Files mean what they do in Golly.
# shellcheck shell=bash disable=SC2016

load ../support/helpers

readonly STEADY=(B0123478/S01234678 B01/S6H B0/S4V) BLINKING=(B013/S2 B03/S23H B01/S1V)

write_pattern() {
    printf 'x = 4, y = 3, rule = %s\nb2o$2obo$bo!\n' "$1" >start.rle
}

# golly_cells FILE GENERATION    the size and the cells, without the rule
golly_cells() {
    bgolly -m "$2" -o golly.rle "$1" >/dev/null
    sed 's/, rule.*//' golly.rle | tr -d '\n'
}

golly_population() {
    bgolly -m "$2" "$1" | tail -n 1 | sed 's/.*: //; s/,//g'
}

# Runs start.rle, and has both programs go on from what it writes. Golly counts from a file's generation.
expect_like_golly() {
    local generations=$1 odd=0
    shift
    expect_output "$(golly_population start.rle "$generations")" \
        combsim run --pattern start.rle --gens "$generations" --print population "$@"
    combsim run --pattern start.rle --gens "$generations" --print rle "$@" >middle.rle
    combsim run --pattern start.rle --gens "$generations" --print macrocell "$@" >middle.mc
    ! grep -q Gen=1 middle.rle || odd=1
    expect_output "$(golly_cells start.rle "$generations")" golly_cells middle.rle $odd
    expect_output "$(golly_cells start.rle $((generations + 3)))" golly_cells middle.rle $((odd + 3))
    for file in middle.rle middle.mc; do
        combsim run --pattern $file --gens 3 --print rle "$@" >end.rle
        expect_output "$(cat end.rle)" combsim run --pattern start.rle --gens $((generations + 3)) --print rle "$@"
    done
}

@test "antilife is life" {
    printf 'x = 3, y = 3, rule = B0123478/S01234678\nb2o$2o$bo!\n' >antilife.rle
    combsim cell B0123478/S01234678 -o antilife.net
    for engine in auto lattice hashlife; do
        expect_output 32 combsim run antilife.rle --edge open --gens 20 --engine $engine --print population
        expect_output 32 combsim run antilife.net --pattern antilife.rle --edge open --gens 20 --engine $engine --print population
    done
    expect_output 116 combsim run antilife.rle --edge open --gens 2^30 --print population
    expect_output 32 combsim run antilife.rle --grid 64x64 --gens 20 --print population
    expect_output $'OO..\nO..O\nOO.O' combsim run antilife.rle --edge open --at 1,0 --gens 0 --window 0,0,4x3 --print board
}

@test "an open board is as in golly" {
    need_command bgolly
    for rule in "${STEADY[@]}" "${BLINKING[@]}"; do
        write_pattern "$rule"
        expect_like_golly 6 --edge open
        expect_like_golly 7 --edge open --engine hashlife
    done
}

@test "a torus is as in golly" {
    need_command bgolly
    for rule in "${STEADY[@]}" "${BLINKING[@]}"; do
        write_pattern "$rule:T10,8"
        expect_like_golly 12
        expect_like_golly 13
    done
}

@test "a bounded plane is as in golly, or refused" {
    need_command bgolly
    for rule in "${STEADY[@]}"; do
        write_pattern "$rule:P7,6"
        expect_like_golly 9
    done
    write_pattern B013/S2:P7,6
    expect_failure 2 "beyond the edge" combsim run start.rle
}

@test "a board with dead edges goes on from its own file" {
    for rule in B0123478/S01234678 B013/S2; do
        local run=(combsim run --rule "$rule" --grid 9x7 --soup 0.4)
        for format in rle macrocell; do
            "${run[@]}" --gens 3 --print $format >middle
            expect_output "$("${run[@]}" --gens 8 --print board)" combsim run --pattern middle --gens 5 --print board
        done
    done
}

@test "golly goes on from a soup" {
    need_command bgolly
    for rule in B0123478/S01234678 B013/S2; do
        for edge in wrap open; do
            local run=(combsim run --rule "$rule" --grid 12x12 --edge "$edge" --soup 0.4)
            "${run[@]}" --gens 0 --print rle >soup.rle
            expect_output "$(golly_population soup.rle 5)" "${run[@]}" --gens 5 --print population
        done
    done
}

@test "a script's boards and snapshots keep the background" {
    cat >keep.lua <<'LUA'
for _, rule in ipairs { "B0123478/S01234678", "B013/S2" } do
    for _, board in ipairs { { edge = "open" }, { edge = "wrap", grid = "12x12" } } do
        local function start()
            local sim = combsim.open { rule = rule, pattern = "r-pentomino", edge = board.edge, grid = board.grid }
            sim:advance(3)
            return sim
        end
        local plain, moved = start(), start()
        moved:load(moved:board())
        moved:stop()
        moved:save("stopped.snapshot")
        moved = combsim.open("stopped.snapshot")
        moved:start()
        plain:advance(5)
        moved:advance(5)
        assert(plain:population() == moved:population() and plain:population() < 72, rule .. " " .. board.edge)
    end
end

-- Nothing reads Z, so the board must stay empty.
local sim = combsim.open { rule = "B0123478/S01234678", edge = "open" }
sim:step(5)
sim:wires(29, -10)[1]:drive { Z = 1 }
sim:wires(165, -115)[1]:drive { Z = 1 }
sim:save("edited.snapshot")
local again = combsim.open("edited.snapshot")
sim:step(6)
again:step(6)
print(sim:population(), again:population())
LUA
    expect_output $'0\t0' combsim script keep.lua
}
