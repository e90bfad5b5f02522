# What a user gets without asking: the endless plane, files that stay safe, and options that count.

load ../support/helpers

population() {
    combsim run "$@" --print population
}

golly_population() {
    bgolly -m "$2" -i "$2" "$1" | awk -F': ' 'END { gsub(",", "", $2); print $2 }'
}

@test "a pattern with no board has Golly's population" {
    need_command bgolly
    for case in glider-gun:1000 lwss:150 r-pentomino:1200 acorn:6000; do
        combsim run "${case%:*}" --gens 0 --print rle >start.rle
        want=$(golly_population start.rle "${case#*:}")
        expect_output "$want" population --pattern "${case%:*}" --gens "${case#*:}"
        expect_output "$want" population life --pattern start.rle --gens "${case#*:}"
    done
}

@test "it is the same as an open board on every engine" {
    want=$(combsim run life --pattern lwss --gens 150 --edge open --print rle)
    for engine in auto reference event lattice hashlife; do
        expect_output "$want" combsim run life --pattern lwss --gens 150 --engine $engine --print rle
    done
    expect_output 5 population --pattern lwss --gens 150 --edge dead
    expect_contains "$(combsim analyze r-pentomino)" "settled"
}

@test "a pattern may come on standard input" {
    expect_output 5 population - --gens 4 <<<$'.O.\n..O\nOOO'
    expect_output 5 population - --gens 4 <<<$'x = 3, y = 3\nbo$2bo$3o!'
    expect_failure 2 "--pattern gives another" combsim run glider --pattern block
}

@test "a cell that cannot fill a plane gets a board that outlasts the run, or asks for one" {
    expect_output 9 population life-chest --pattern lwss --gens 150
    expect_failure 2 "with --grid" combsim run life-chest --pattern lwss --save later.snap
    expect_failure 2 "with --grid" combsim run life-chest --pattern lwss --gens 1e6
    expect_failure 2 "with --grid" combsim analyze life-chest --pattern lwss
}

@test "soups and ants keep their boards" {
    expect_contains "$(combsim run life --soup 0.3 2>&1)" "on 64 x 64"
    expect_contains "$(combsim run ant 2>&1)" "on 101 x 101"
}

@test "the default plane is exported with a margin" {
    echo 'combsim.open("life-one-tick", { pattern = "block" }):export("lua.txt")' >export.lua
    combsim script export.lua
    combsim convert life-one-tick --pattern block -o cli.txt
    cmp lua.txt cli.txt
}

@test "an animation on the plane is framed around its whole run" {
    combsim run glider --gens 400 --scale 1 --gif flight.gif >/dev/null
    [ "$(od -An -tu2 -j6 -N2 flight.gif)" -ge 103 ]
}

# expect_kept FILE COMMAND...
expect_kept() {
    local file=$1 before
    shift
    before=$(cksum <"$file")
    expect_failure 2 "is also read" "$@"
    expect_equal "$(cksum <"$file")" "$before"
}

@test "no command overwrites a file that it reads" {
    cp "$ROOT/netlists/life.net" "$ROOT/examples/stale-count.net" "$ROOT/examples/glider-gun.lua" .
    echo 'const k = 1' >part.net
    printf 'include "part.net"\nwire w\nconstant A = (k) out w\n' >x.net
    combsim convert x.net -o x.txt
    combsim run glider --gens 0 --print rle >p.rle
    mkdir folder
    ln -s life.net soft.svg
    ln life.net hard.net
    expect_kept x.txt combsim convert x.txt -o x.txt
    expect_kept x.net combsim convert x.net -o ./folder/../x.net
    expect_kept part.net combsim convert x.net -o part.net
    expect_kept x.net sh -c 'combsim convert - -o x.net <x.net'
    expect_kept x.net sh -c 'combsim convert x.net -o - >>x.net'
    expect_kept life.net combsim convert life.net -o hard.net
    expect_kept life.net combsim draw life.net -o soft.svg
    expect_kept life.net combsim why life.net state -o soft.svg
    expect_kept life.net combsim convert life.net --grid 4x4 -o new.txt --setup-script life.net
    expect_kept stale-count.net combsim verify stale-count.net -o stale-count.net
    expect_kept p.rle combsim reverse p.rle -o p.rle
    for option in --save --vcd --png --gif --html; do
        expect_kept life.net combsim run life.net $option "$PWD/life.net"
        expect_kept p.rle combsim run life --pattern p.rle $option p.rle
        expect_kept glider-gun.lua combsim run life --script glider-gun.lua $option glider-gun.lua
    done
    for call in 'save("hard.net")' 'export("hard.net")' 'draw("soft.svg")' 'record { png = "life.net" }'; do
        echo "combsim.open('life.net'):$call" >program.lua
        expect_kept life.net combsim script program.lua
    done
}

@test "a resumed snapshot may be saved over itself, but not written over otherwise" {
    combsim run glider --gens 4 --save s >/dev/null
    expect_contains "$(combsim run s --gens 4 --save ./s 2>&1)" "generation 8"
    expect_contains "$(combsim run s --gens 4 2>&1)" "generation 12"
    expect_kept s combsim run s --png s
}

@test "outputs are checked before anything runs" {
    echo '/c game.print("it ran")' >loud.lua
    mkdir folder
    for option in --save --vcd --png --gif --html; do
        for path in no/such/folder/x folder ''; do
            said=$(combsim run life --grid 4x4 --script loud.lua $option "$path" 2>&1) && fail "$option $path"
            expect_contains "$said" "cannot write"
            [[ $said != *"it ran"* ]]
        done
    done
    expect_failure 2 "need different files" combsim run life --png out --save folder/../out
    expect_failure 2 "need different files" combsim run life --png - --gif -
    expect_failure 2 "both need standard output" combsim run life --png - --print population
    expect_equal "$(echo *)" "folder loud.lua"
}

@test "an output that fails does not cost the others" {
    local run=(combsim run life --grid 40x40 --soup 0.4 --gens 300 --print population) options=(--save --vcd --png --gif --html)
    "${run[@]}" --save good--save --vcd good--vcd --png good--png --gif good--gif --html good--html >want
    for failing in "${options[@]}"; do
        words=()
        for option in "${options[@]}"; do
            words+=("$option" "$([ "$option" = "$failing" ] && echo /dev/full || echo "new$option")")
        done
        status=0
        "${run[@]}" "${words[@]}" >got 2>said || status=$?
        expect_equal "$status" 2
        expect_contains "$(<said)" "cannot write"
        cmp want got
        for option in "${options[@]}"; do
            [ "$option" = "$failing" ] || cmp "good$option" "new$option"
        done
        rm new*
    done
}

@test "writing to /dev/stdout appends where the shell does" {
    echo before >log
    combsim cell Life -o /dev/stdout >>log
    expect_equal "$(sed -n 1p log)" before
    expect_contains "$(<log)" "period"
}

@test "diff takes a pick for each book" {
    jq -n '{blueprint_book: {blueprints: [0, 1] | map({index: ., blueprint: {wires: [[1, 1, 2, 1]], entities: [
        {entity_number: 1, name: "constant-combinator", position: {x: 0.5, y: 0.5}, control_behavior: {sections:
            {sections: [{index: 1, filters: [{index: 1, name: "coal", count: (. + 1)}]}]}}},
        {entity_number: 2, name: "small-lamp", position: {x: 1.5, y: 0.5}}]}})}}' >book.json
    expect_failure 1 "book.json, entry 1" combsim diff book.json book.json --pick 0 --pick 1
    expect_contains "$(combsim diff book.json book.json --pick 1)" "no difference"
    expect_failure 2 "given twice" combsim run book.json --pick 0 --pick 1
}

@test "an option that cannot be honoured is an error" {
    combsim run life --grid 8x8 --save s >/dev/null
    while IFS='|' read -r part words; do
        # shellcheck disable=SC2086 # several words
        expect_failure 2 "$part" combsim $words
    done <<'TABLE'
this circuit plays B3/S23|run life --rule B36/S23
names no rule|run counter --rule B36/S23
this circuit plays B3/S23|check life --rule B36/S23
is not that of --grid|run --rule B3/S23:T8,8 --grid 9x9
is not that of --grid|run --rule B3/S23:T8,8 --edge dead
an open board has no size|run glider --grid 9x9 --edge open
:T8,8|cell B3/S23:T8,8
:T8,8|verify life --rule B3/S23:T8,8
--rule cannot be changed|run s --rule B36/S23
--seed cannot be changed|run s --seed 5
--pitch cannot be changed|run s --pitch 9x9
--pick chooses from|run glider --pick 1
--pattern is given twice|run --pattern glider --pattern block
--settle needs --script|run life --settle 5
--scale needs|run life --scale 2
--every needs|run life --every 2 --png x.png
--fps needs|run life --fps 2
--palette needs|run life --palette light
--window does nothing|run glider --window 0,0,2x2 --print population
--window does nothing|run counter --window 0,0,2x2
--tune takes|run life --tune tier=fast
has no option '--soup'|check life --soup 0.3
does nothing with --layout|draw life --layout --neighbours -o x.svg
--game needs|draw life --game 1.1 -o x.svg
a netlist cannot hold|convert life --pattern glider --grid 8x8 -o x.net
TABLE
    expect_equal "$(echo *)" s
}

@test "a window is honoured in RLE of a bounded board" {
    combsim run pulsar --grid 13x13 --gens 0 --window 0,0,13x1 --print rle >row.rle
    expect_output 6 population row.rle --gens 0
}
