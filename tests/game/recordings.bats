# Circuits that others recorded in the game, tick by tick; ../shared/recordings/README.md has the format.

load ../support/helpers

# Every entity's recorded state at every tick, as lines of "TICK ID STATE" with sorted keys.
recorded() {
    jq -cS '.expected as $rows | range(.ticks[0]; .ticks[1] + 1) as $tick
        | [$rows[] | select(.[0] <= $tick)] | group_by(.[1])[] | [$tick, last[1], last[2]]' "$1"
}

# agrees RECORDING: standard input has [tick, id, state] for those entities and perhaps others.
agrees() {
    recorded "$1" >want
    [ -s want ] || fail "nothing is recorded in $1"
    jq -cS --argjson ids "$(jq -c '[.expected[][1]] | unique' "$1")" 'select(.[1] | IN($ids[]))' >got
    diff want got || fail "$1 differs (< is the game)"
}

# printed RECORDING ENGINE
printed() {
    local tick
    jq -r .script "$1" >case.lua
    for tick in $(jq 'range(.ticks[0]; .ticks[1] + 1)' "$1"); do
        combsim run "$1" --engine "$2" --script case.lua --ticks "$tick" --print json 2>errors ||
            fail "$(cat errors)"
    done | jq -c '.tick as $tick | .entities[] | [$tick, .id,
        if .lit == null then {out} elif .lit and .color then {lit, color} else {lit} end]'
}

# watched RECORDING ENGINE
watched() {
    {
        jq -r '"storage.first, storage.last = \(.ticks[0]), \(.ticks[1])"' "$1"
        cat "$ROOT/tests/console/record.lua"
        jq -r .script "$1"
    } >case.lua
    combsim run "$1" --engine "$2" --script case.lua --ticks "$(jq '.ticks[1] + 1' "$1")" 2>errors | grep '^\[' ||
        fail "$(cat errors)"
}

# matches_all OBSERVER
matches_all() {
    local file engine
    need_shared
    for file in "$SHARED"/recordings/*.json; do
        for engine in reference event lattice hashlife; do
            "$1" "$file" "$engine" | agrees "$file" || fail "on $engine"
        done
    done
}

@test "--print json gives what the game recorded" {
    matches_all printed
}

@test "a console handler reads what the game recorded" {
    matches_all watched
}
