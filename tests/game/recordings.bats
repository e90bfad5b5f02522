# Circuits that others recorded in the game, tick by tick; ../shared/recordings/README.md has the format.

load ../support/helpers

# Every entity's recorded state at every tick, as lines of [tick, id, state] with sorted keys.
recorded() {
    jq -cS '.expected as $rows | range(.ticks[0]; .ticks[1] + 1) as $tick
        | [$rows[] | select(.[0] <= $tick)] | group_by(.[1])[] | [$tick, last[1], last[2]]' "$1"
}

# Each observer takes a recording, an engine, and the first and last tick. It gives such lines for all entities.
printed() {
    local tick
    for ((tick = $3; tick <= $4; tick++)); do
        combsim run "$1" --engine "$2" --script case.lua --ticks "$tick" --print json 2>errors ||
            fail "$(cat errors)"
    done | jq -c '.tick as $tick | .entities[] | [$tick, .id,
        if .lit == null then {out} elif .lit and .color then {lit, color} else {lit} end]'
}

watched() {
    cat - "$ROOT/tests/console/record.lua" case.lua <<<"storage.first, storage.last = $3, $4" >both.lua
    combsim run "$1" --engine "$2" --script both.lua --ticks $(($4 + 1)) 2>errors | grep '^\[' || fail "$(cat errors)"
}

# matches_all OBSERVER
matches_all() {
    local file engine first last
    need_shared
    for file in "$SHARED"/recordings/*.json; do
        recorded "$file" >want
        [ -s want ] || fail "nothing is recorded in $file"
        jq -r .script "$file" >case.lua
        read -r first last < <(jq -r '.ticks | @tsv' "$file")
        for engine in reference event lattice hashlife; do
            # Hashlife refuses circuits whose output depends on the tick.
            [ $engine != hashlife ] || ! grep -qE '"(time|random)"' "$file" || continue
            "$1" "$file" "$engine" "$first" "$last" |
                jq -cS --slurpfile want want 'select(.[1] | IN($want[][1]))' >got
            diff want got || fail "$file differs on $engine (< is the game)"
        done
    done
}

@test "--print json gives what the game recorded" {
    matches_all printed
}

@test "a console handler reads what the game recorded" {
    matches_all watched
}
