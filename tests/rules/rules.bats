#!/usr/bin/env bats
# Rules of every family as combinators: against bgolly and a plain model, proved, found by name, and refused.
# RULE_SEEDS=20 tries more random rules.

load ../support/helpers

GOLLY=/usr/share/golly
EXAMPLES=$ROOT/examples/rules

need_golly() {
    need_command bgolly
    [ -d $GOLLY/Rules ] || skip_for_lack_of "Golly's rules"
}

# expect_agreement GENERATIONS PATTERN...
expect_agreement() {
    expect_contains "$("$ROOT/tools/dev/golly.sh" "$BUILD/combsim" "$@")" "$(($# - 1)) agree, 0 differ, 0 refused"
}

# table NAME STATES LINE...    a table for four neighbours, without symmetry
table() {
    printf '%s\n' "@RULE $(basename "$1")" @TABLE "n_states:$2" neighborhood:vonNeumann symmetries:none "${@:3}" >"$1.rule"
}

@test "random rules of every family agree with bgolly" {
    need_command bgolly
    for seed in $(seq "${RULE_SEEDS:-1}"); do
        combsim script "$ROOT/tests/rules/random.lua" "$seed"
        expect_agreement 6 ./*.rle
        GAME=1.1 ENGINE=event expect_agreement 3 hensel*.rle larger*.rle map-gen*.rle vonNeumann-rotate4.rle tree-8.rle
    done
}

@test "random rules in Lua agree with a plain model" {
    combsim script "$ROOT/tests/rules/model.lua" 1 $((6 * ${RULE_SEEDS:-1}))
}

@test "a sample of Golly's patterns agrees with bgolly" {
    need_golly
    expect_agreement 30 $GOLLY/Patterns/{Loops/Langtons-Loops.rle,Larger-than-Life/Bosco.mcl,Margolus/BBM.rle} \
        $GOLLY/Patterns/{Non-Totalistic/rr14gun.rle,Other-Rules/golly-ants.rle,Turmites/WormTrails.rle}
}

@test "Golly goes on from a macrocell file of a table with two states" {
    need_command bgolly
    combsim run --rule "$EXAMPLES/Rule110.rule" --pattern block --gens 1 --print macrocell >rows.mc
    # In each row, 11 becomes 111 and then 1101.
    expect_contains "$(bgolly -a RuleLoader -s "$EXAMPLES/" -m 2 -i 1 rows.mc)" $'0: 6\n1: 6\n2: 10'
}

@test "what cannot be run is refused with its cause" {
    expect_failure 2 "29 states" combsim run --rule JvN29
    expect_failure 2 "limit of 16" combsim run --rule R100,C0,M1,S5612..9776,B5612..7585,NN
    expect_failure 2 "only planes (:P) and tori (:T)" combsim run --rule "$EXAMPLES/Rule110.rule:K40*,20"
}

@test "a rule that is Life-like gets that design and keeps its name" {
    echo 'return { states = 2, neighbors = "Moore", weight = function(s) return s end,
        next = function(cell, live) return (live == 3 or live + cell == 3) and 1 or 0 end }' >conway.lua
    local want
    want=$(combsim cell B3/S23 2>&1 >/dev/null)
    for rule in conway.lua R1,C0,M1,S3..4,B3..3,NM; do
        expect_equal "$(combsim cell $rule 2>&1 >/dev/null)" "${rule%.lua}${want#B3/S23}"
        expect_output 5 combsim run life --rule $rule --pattern glider --gens 4 --print population
    done
}

@test "a cell written by hand is proved against a Lua function, and a fault is found" {
    expect_contains "$(combsim verify "$EXAMPLES/sandpile.net")" "proved: the cell plays sandpile"
    sed 's|north: G / 4|north: G / 5|' "$EXAMPLES/sandpile.net" >faulty.net
    expect_failure 1 "refuted: the cell does not play sandpile" \
        combsim verify faulty.net --rule "$EXAMPLES/sandpile.lua" -o fault.rle
    # The smallest pile that topples under the rule and not in this cell.
    expect_equal "$(tail -n 1 fault.rle)" 'D!'
}

@test "a cell written by hand is proved against a table, and a fault is found" {
    cat >110.net <<'END'
cell
  period 2
  wire own, row
  A * 4 -> B in own out row@e
  A * 2 -> B in own out row
  A * 1 -> B in own out row@w
  B > 0 and B != 4 and B != 7 -> A = 1 in row out own
  state alive = A on own
end
END
    expect_contains "$(combsim verify 110.net --rule Rule110 --rules "$EXAMPLES")" "proved: the cell plays Rule110"
    sed -i 's/B != 7/B != 6/' 110.net
    expect_failure 1 refuted combsim verify 110.net --rule "$EXAMPLES/Rule110.rule"
}

@test "generated cells are proved, for both games" {
    table Drift 3 'var a={1,2}' 'var b={0,1,2}' 'var c={0,1,2}' 0,a,b,0,c,a 1,0,b,2,b,2 2,b,c,1,0,0
    for game in 2.0 1.1; do
        for rule in Drift W30 MAPAFqPAQ/3; do
            combsim cell $rule --game $game -o cell.net
            expect_contains "$(combsim verify cell.net)" "proved: the cell plays $rule"
        done
    done
    combsim cell "$EXAMPLES/sandpile.lua" -o cell.net
    expect_contains "$(combsim verify cell.net --rules "$EXAMPLES")" proved
    sed -i 's/plus4: A\[green\] >= 4/plus4: A[green] >= 5/; s/and C >= 4 /and C >= 5 /' cell.net
    expect_failure 1 refuted combsim verify cell.net --rules "$EXAMPLES"
}

@test "reverse and analyze take a rule's file" {
    printf '%s\n' 'x = 3, y = 3' '.A$' 'A.A$' '.A!' >toppled.rle
    combsim reverse --rule "$EXAMPLES/sandpile.lua" --pattern toppled.rle --smallest -o before.rle
    expect_equal "$(tail -n 2 before.rle)" $'x = 1, y = 1, rule = sandpile\nD!'
    expect_output "still life: unchanged from generation 1" combsim analyze before.rle --rules "$EXAMPLES"
}

@test "a rule is looked for beside its pattern, then in --rules" {
    mkdir own given
    table own/Mine 3 1,0,0,0,0,2
    table given/Mine 3 1,0,0,0,0,0
    printf 'x = 1, y = 1, rule = Mine\nA!\n' | tee own/one.rle >one.rle
    expect_output 2 combsim run own/one.rle --rules given --gens 1 --print board
    expect_output 0 combsim run one.rle --rules given --gens 1 --print population
    expect_contains "$(combsim run own/one.rle --gens 1 --print rle)" "rule = Mine"
    expect_failure 2 "no Mine.rule in ./, ., " combsim run one.rle --rules .
    expect_failure 2 $GOLLY/Rules combsim run one.rle
    expect_failure 2 "no folder 'absent'" combsim run one.rle --rules absent
    sed -i 's|Mine|own/Mine.rule|' one.rle
    expect_failure 2 "not give its path" combsim run one.rle
    expect_failure 2 "will not overwrite" combsim cell own/Mine.rule -o own/Mine.rule
    expect_failure 2 "will not overwrite" combsim run own/one.rle --save own/Mine.rule
}

@test "a user's file comes before a built-in name, and stays itself in a snapshot" {
    table Langtons-Ant 3 1,0,0,0,0,2
    printf 'x = 1, y = 1, rule = Langtons-Ant\nA!\n' >one.rle
    combsim run one.rle --gens 0 --save start.snapshot
    rm Langtons-Ant.rule
    expect_equal "$(combsim run start.snapshot --gens 1 --print rle | tail -n 2)" $'x = 1, y = 1, rule = Langtons-Ant\nB!'
}

@test "a table means the same however it was saved" {
    table Plain 3 '100002' '2 0 0 0 0 1'
    sed 's/Plain/Odd/; s/:/ : /; s/$/\t# note\r/; s/^2 0 /2,\xC2\xA00,/' Plain.rule | iconv -t UTF-16 >Odd.rule
    expect_equal "$(combsim cell Odd 2>&1 | sed s/Odd/Plain/)" "$(combsim cell Plain 2>&1)"
}

@test "a malformed rule file is refused at its line" {
    while IFS='|' read -r line message; do
        table Bad 3 'var a={0,1}' "$line"
        expect_failure 2 "Bad.rule:7:$message" combsim cell Bad.rule
    done <<'END'
0,1,2,3,0,1|7: error: there is no such state
0,b,0,0,0,1|3: error: 'b' is neither a state nor a variable
0,1,0,0,1|10: error: a transition has 6 entries in the vonNeumann neighborhood, and this has 5
0,1,0,0,1,1,1|13: error: a transition has 6 entries
0 1 0 0 1 1 2|13: error: a transition has 6 entries
0,1,0,0,0,a|11: error: a variable can be the result only if
n_states:4|1: error: 'n_states:' must come before
var b={}|9: error: a variable is written like
END
    printf '@RULE Bad\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=5\n1 0 1\n2 0 1\n' >Bad.rule
    expect_failure 2 "Bad.rule:7:5: error: an earlier node's number must be from 0 to 0" combsim cell Bad.rule
    printf '@RULE Bad\nwords\n' >Bad.rule
    expect_failure 2 "Bad.rule:2:1: error: the file ends without" combsim cell Bad.rule
}

@test "an enormous rule file is refused at its line" {
    local all
    all=$(seq -s , 0 255)
    table Vast 256 "var a={$all}" 'var b={a}' 'var c={a}' 0,0,0,0,0,1 a,b,c,b,a,c
    expect_failure 2 "Vast.rule:10:1: error: by this line, the rule takes more than the limit" combsim cell Vast.rule
    { echo '@RULE Vast' && head -c 17000000 /dev/zero | tr '\0' '\n'; } >Vast.rule
    expect_failure 2 "limit of 16 MiB" combsim cell Vast.rule
}

@test "a rule in Lua is sandboxed, and its mistakes are named" {
    while IFS='|' read -r fields message; do
        printf -- '-- a rule\nreturn { states = 2, neighbors = { { 1, 0 }, { 0, 1 } }, %s }\n' "$fields" >bad.lua
        expect_failure 2 "$message" combsim cell bad.lua
    done <<'END'
next = function() io.open("made", "w") end|bad.lua:2:1: error: attempt to index a nil value (global 'io')
next = function() return os.execute("true") end|(global 'os')
next = function() return math.random(0, 1) end|(field 'random')
next = function(c, n) return c + n[2] end|bad.lua:2:1: error: next(1, {0, 1}) returns 2, but the states go from 0 to 1
next = function(c) return c == 1 end|next(0, {0, 0}) returns false
nxt = function() end|no field 'nxt'
next = function() end, neighbors = { { 17, 0 } }|limit of 16
next = function() end, neighbors = "Moore", states = 8|give a 'weight' function
END
    [ ! -e made ]
}

@test "a mistake in a Lua rule is shown at its field, and an endless loop within a second" {
    printf '%s\n' '-- states and neighbors' 'return {' 'states = 2,' 'neighbors = "Moore",' 'next = function(c)' \
        'while c == 1 do end' 'return c end }' >endless.lua
    expect_failure 2 "endless.lua:6:1: error: the script ran past the time limit of 1 s" combsim cell endless.lua
    sed 's/= 2/= 1/' endless.lua >bad.lua
    expect_failure 2 "bad.lua:3:1: error: 'states' must be" combsim cell bad.lua
    sed 's/neighbors =/neighbours =/' endless.lua >bad.lua
    expect_failure 2 "bad.lua:4:1: error: a rule has no field" combsim cell bad.lua
}

@test "a rule may stand where a circuit would" {
    mkdir own
    table own/Mine 3 1,0,0,0,0,2
    combsim cell own/Mine.rule -o own/cell.net
    want=$(combsim cost own/cell.net --json | sed 's|own/cell.net||')
    expect_contains "$want" '"dead"'
    expect_equal "$(combsim cost own/Mine.rule --json | sed 's|own/Mine.rule||')" "$want"
    expect_contains "$(combsim verify Mine --rules own)" "proved: the cell plays Mine"
    expect_output 5 combsim run B36/S23 --pattern glider --gens 4 --print population
    expect_failure 2 "W110 is a rule, and --rule gives another" combsim run W110 --rule W30
    expect_failure 2 "cannot read Mine" combsim cost Mine
    expect_failure 2 "cannot read b" combsim run b
}

@test "a table's crowded plane is loaded on lattice, and a few cells on hashlife" {
    need_golly
    soup=(--rule Langtons-Loops --soup 0.5 --edge open --gens 0)
    expect_contains "$(combsim run "${soup[@]}" --grid 300x300 2>&1 | tail -n 1)" "on the lattice engine"
    expect_contains "$(combsim run "${soup[@]}" --grid 10x10 2>&1 | tail -n 1)" "on the hashlife engine"
}
