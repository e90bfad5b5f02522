# Blueprint strings as people paste them, tiling and `combsim check`, through the program.

load ../support/helpers

# A constant combinator with 5 coal, wired to the second of two poles four tiles apart.
STRING=0eNqVUNtqwzAM/Rc9K6VJ427xr4RQnFRlBl+C7XQtxf8+OZTSrnsZBiPZ5ybdYDQLzUG7BPIG5JJOmiLI/t5cD26xIwWQNYJTlkDC5F1MyqVq8nbUTiUfAGH2kbneFZ0LwzcC4QpyuxEZCyUFbw4jfamzZjyDIk0FH19rNtbuSJfV8KRNovD79RFDGSjSSwkv8sAnZ3wL3jwYlo56sRUZdgt6qmZv6D359in5H3K7f8q1z3IDwrcO64L7GmvcYT1g39wr/j3zuCtX7Juu7Trx2e4/+Mr5B/PgjFg=

signal() {
    echo "{\"type\": \"virtual\", \"name\": \"signal-$1\"}"
}

# arithmetic X INPUT OUTPUT
arithmetic() {
    echo "{\"name\": \"arithmetic-combinator\", \"position\": {\"x\": $1, \"y\": 0}, \"control_behavior\":
        {\"arithmetic_conditions\": {\"first_signal\": $(signal "$2"), \"output_signal\": $(signal "$3")}}}"
}

@test "a pasted string reads as the clean one" {
    local want file
    want=$(combsim run - --ticks 1 --print json <<<"$STRING")
    expect_contains "$want" '"coal": 5'
    fold -w 30 <<<"$STRING" | sed 's/$/\r/' >wrapped
    printf '\xef\xbb\xbf%s' "$STRING" >marked
    echo "\"$STRING\"" >quoted
    printf '\xe2\x80\x9c%s\xe2\x80\x9d' "$STRING" >curly
    printf '[code]\n%s\n[/code]\nHave fun' "$STRING" >forum
    printf '%s\n' '```txt' "$STRING" '```' >fenced
    fold -w 60 <<<"$STRING" | sed 's/^/> /' >mailed
    printf 'My design:\n\n%s\n\nThanks\n' "$STRING" >titled
    iconv -t UTF-16 <<<"$STRING" >wide
    for file in *; do
        expect_output "$want" combsim run "$file" --ticks 1 --print json
    done
}

@test "a second string is reported" {
    expect_contains "$(printf '%s\n' "$STRING" "$STRING" | combsim check - 2>&1)" "only the first"
}

@test "json may follow a comment" {
    expect_contains "$(printf '// A lamp\n{"entities": [{"name": "small-lamp"}]}' | combsim check -)" "1  small-lamp"
}

@test "a string cut short says so" {
    local length
    for length in 1 3 40 $((${#STRING} - 5)); do
        echo "${STRING:0:length}" >cut.txt
        expect_failure 2 "cut short" combsim run cut.txt
    done
}

@test "tiling merges poles" {
    echo "$STRING" >bus.txt
    expect_failure 2 "needs --pitch" combsim run bus.txt --grid 3x2
    combsim run bus.txt --grid 3x2 --pitch 4x4 --ticks 1 --print json >state.json
    expect_equal "$(grep -o electric-pole state.json | wc -l)" 8
    expect_contains "$(cat state.json)" '"coal": 15'
}

@test "tiling reports a pitch that is too small" {
    need_shared
    expect_contains "$(combsim run "$SHARED/corpus/register.txt" --grid 3x3 --pitch 1x1 2>&1)" "copies overlap"
    expect_failure 2 "pitch is too small" combsim run "$SHARED/corpus/mandelbrot-display-still-frame.txt" --pitch 1x1
}

@test "check finds each mistake" {
    local report
    cat >faulty.json <<JSON
{"blueprint": {"entities": [$(arithmetic 0 A B), $(arithmetic 1 B C), $(arithmetic 30 C each),
    {"name": "a-mods-sensor"}, $(arithmetic 2 Z Y)],
  "wires": [[1, 3, 2, 1], [1, 4, 2, 2], [2, 3, 3, 1], [4, 1, 5, 1], [5, 3, 4, 1]]}}
JSON
    report=$(combsim check faulty.json --json | grep -o '"kind".*"signal": [^,]*' | sort)
    expect_equal "$report" '"kind": "doubled", "entities": [2], "signal": "signal-B"
"kind": "invalid-setting", "entities": [3], "signal": null
"kind": "never-written", "entities": [1], "signal": "signal-A"
"kind": "never-written", "entities": [3], "signal": "signal-C"
"kind": "not-simulated", "entities": [4], "signal": null
"kind": "unwired-output", "entities": [2], "signal": null
"kind": "wire-too-long", "entities": [2, 3], "signal": null'
    expect_failure 1 "1 a-mods-sensor" combsim check faulty.json --strict
    expect_contains "$(combsim run faulty.json 2>&1)" "entity #3 (arithmetic-combinator) has an invalid setting"
    expect_contains "$(echo "{\"entities\": [$(arithmetic 0 A B)]}" | combsim check -)" "wired to nothing"
}

@test "check passes a sound cell" {
    expect_contains "$(combsim check life --strict)" "no warnings"
}

@test "check names items that a selector cannot weigh" {
    cat >scale.json <<'JSON'
{"entities": [{"name": "selector-combinator", "control_behavior": {"operation": "rocket-capacity"}},
  {"name": "constant-combinator", "control_behavior": {"sections": {"sections": [{"filters":
    [{"name": "coal", "count": 1}, {"name": "rocket-silo", "count": 1}, {"name": "moon-rock", "count": 1}]}]}}}],
 "wires": [[1, 1, 2, 1]]}
JSON
    combsim check scale.json >report
    grep -q 'weight we lack: moon-rock$' report
}

@test "check lists a nested book" {
    need_shared
    expect_contains "$(combsim check - <"$SHARED/corpus/nested-book-with-planners.txt")" "(planner)"
}

@test "presses come in any order" {
    local tick presses=()
    printf '%s\n' 'wire sum' 'key: button A = 1 out sum id 7' 'A * 2 -> A in sum out sum' >bits.net
    for tick in 9 2 11 0 5 5 12 7 3; do
        presses+=(--press "key@$tick" --press "#15@$((12 - tick))")
    done
    expect_equal "$(combsim run bits.net --grid 2x1 "${presses[@]}" --ticks 12 --print wires | sed 's/.* //' | xargs)" \
        "$((2#1011010101011)) $((2#1101010101101))"
    expect_failure 2 "no entity '23'" combsim run bits.net --grid 2x1 --press 23@1
}

@test "many constants stay within the limits" {
    awk 'BEGIN { print "wire sum"; for (i = 1; i <= 12000; i++) print "const k" i " = " i
                 for (i = 1; i <= 12000; i++) print "constant A = (k" i ") out sum" }' >many.net
    expect_output "sum: A = $((12000 * 12001 / 2))" combsim run many.net --ticks 0 --print wires
}
