# Open boards and far jumps, as users meet them.
# shellcheck shell=bash disable=SC2016

load ../support/helpers

readonly GOLLY_PATTERNS=/usr/share/golly/Patterns
readonly ENGINES=(reference event lattice hashlife)

population() {
    combsim run --edge open --print population "$@"
}

# golly_population FILE GENERATIONS [OPTION...]
golly_population() {
    bgolly -a HashLife -m "$2" -i "$2" "${@:3}" "$1" | tail -n 1 | sed 's/.*: //; s/,//g'
}

need_golly_patterns() {
    need_command bgolly
    [ -d $GOLLY_PATTERNS ] || skip "no patterns from Golly"
}

@test "methuselahs reach their known populations" {
    for engine in auto lattice hashlife; do
        expect_output 116 population life --pattern r-pentomino --gens 1103 --engine $engine
        expect_output 633 population life --pattern acorn --gens 5206 --engine $engine
    done
}

@test "why answers about a cell that never changed in a far jump" {
    local tree
    tree=$(combsim why life state@2,1:A --edge open --pattern gosper-gun --gens 2^30)
    expect_contains "$tree" "state@2,1 has A = 0 at tick 2147483648"
    expect_contains "$tree" "held for at least"
}

@test "auto jumps on long runs only" {
    expect_contains "$(combsim run life --edge open --pattern gosper-gun --gens 2^40 2>&1)" "population 183251938004 "
    expect_contains "$(combsim run life --edge open --pattern glider --gens 2^40 2>&1)" "on the hashlife engine"
    expect_contains "$(combsim run life --edge open --pattern glider --gens 40 2>&1)" "on the lattice engine"
}

@test "auto gives up jumping where nothing repeats" {
    local said
    said=$(combsim run --edge open --rule ant:R9,L --gens 30000 --window 0,0,1x1 2>&1)
    expect_contains "$said" "on the lattice engine"
    expect_contains "$said" "population $(population --rule ant:R9,L --gens 30000 --engine lattice) "
}

# On the highway, every 104 steps add 12 cells and move the ant by (-2, 2).
@test "the ant runs a trillion steps" {
    local near=$((20000 + (10 ** 12 - 20000) % 104)) laps start
    laps=$(((10 ** 12 - near) / 104))
    start=$(population ant --gens $near --engine lattice)
    expect_output $((start + 12 * laps)) population ant --gens 1e12
    expect_output "$(combsim run ant --edge open --gens $near --engine lattice --print wires --window -230,190,30x30 | cut -d: -f2)" \
        eval "combsim run ant --edge open --gens 1e12 --print wires --window $((-230 - 2 * laps)),$((190 + 2 * laps)),30x30 | cut -d: -f2"
}

@test "patterns keep their coordinates" {
    printf '#Life 1.06\n-5 7\n' >one.lif
    expect_output $'...\n.O.\n...' combsim run life --edge open --pattern one.lif --gens 0 --window -6,6,3x3 --print board
    expect_output O combsim run life --edge open --pattern one.lif --gens 0 --print board
    printf '#Life 1.06\n%s 0\n%s 1\n%s 2\n0 0\n0 1\n0 2\n' $((2 ** 57)){,,} >far.lif
    for engine in "${ENGINES[@]}"; do
        expect_output OOO combsim run life --edge open --pattern far.lif --gens 101 --engine "$engine" --print board \
            --window $((2 ** 57 - 1)),1,3x1
    done
}

# One block in every 8 x 8 square of a plane 2^40 wide.
write_blocks() {
    printf '[M2]\n#R B3/S23\n$..**$..**$\n'
    for level in $(seq 4 40); do
        echo "$level $((level - 3)) $((level - 3)) $((level - 3)) $((level - 3))"
    done
}

@test "macrocells stay folded and populations pass 64 bits" {
    write_blocks >blocks.mc
    expect_output 75557863725914323419136 population life --pattern blocks.mc --gens 1000
    combsim run life --edge open --pattern blocks.mc --gens 3 --at 5,-7 --print macrocell >moved.mc
    expect_output 75557863725914323419136 population --pattern moved.mc --gens 0
    expect_output $'....\n.OO.\n.OO.\n....' combsim run --edge open --pattern moved.mc --gens 0 --window 4,-8,4x4 --print board
    combsim run --edge open --pattern moved.mc --gens 1 --png blocks.png --scale 1/2^34 --print population
    [ -s blocks.png ]
    expect_failure 2 "--window" combsim run --edge open --pattern blocks.mc --print board
    expect_failure 2 "--print macrocell" combsim run --edge open --pattern blocks.mc --print rle
}

@test "golly reads the macrocell of a jump" {
    need_command bgolly
    combsim run life --edge open --pattern gosper-gun --gens 2^39 --print macrocell >half.mc
    expect_output 183251938004 golly_population half.mc $((2 ** 39))
    expect_output 183251938004 population --pattern half.mc --gens 2^39
}

@test "the flat engines follow gliders as golly does" {
    need_command bgolly
    combsim run life --edge open --pattern r-pentomino --gens 0 --print macrocell >r.mc
    expect_output "$(golly_population r.mc 60)" population --pattern r.mc --gens 60 --engine reference
    expect_output "$(golly_population r.mc 400)" population --rule B3/S23 --pattern r.mc --gens 400 --engine event
}

@test "an ant goes on from a macrocell file" {
    combsim run ant --edge open --gens 500 --print macrocell >ant.mc
    expect_output "$(combsim run ant --edge open --gens 900 --print rle)" combsim run --edge open --pattern ant.mc --gens 400 --print rle
}

@test "a snapshot holds a far jump" {
    combsim run life --edge open --pattern gosper-gun --gens 2^39 --save half.snapshot --print population
    [ "$(wc -c <half.snapshot)" -lt 100000 ]
    expect_output 183251938004 combsim run half.snapshot --gens 2^39 --print population
    expect_failure 2 "too large for the lattice engine" combsim run half.snapshot --engine lattice
    expect_failure 2 "too large for the event engine" combsim run half.snapshot --engine event
}

@test "snapshots move between engines in mid generation" {
    local want
    want=$(combsim run life --edge open --pattern acorn --ticks 200 --print wires)
    combsim run life --edge open --pattern acorn --ticks 17 --engine hashlife --save a.snapshot --print population
    for engine in reference lattice event hashlife event lattice reference; do
        expect_contains "$(combsim run a.snapshot --ticks 15 --engine $engine --save a.snapshot 2>&1)" "on the $engine engine"
    done
    expect_output "$want" combsim run a.snapshot --ticks 78 --engine hashlife --print wires
}

@test "why explains a wire after a jump" {
    local far=$((2 ** 38))
    expect_contains "$(combsim why life --edge open --pattern glider --gens 2^40 "state@$((far + 1)),$far")" "born"
}

@test "a script reads and edits after a jump" {
    cat >jump.lua <<'LUA'
local sim = require("combsim").open("life", { edge = "open", pattern = "gosper-gun" })
sim:advance(1 << 40)
local before = sim:population()
sim:set_cell(-9, 1 << 50, 1)
print(before, sim:population() - before, sim:wire("count", -8, 1 << 50):read("B"), sim:wire("count", -7, 1 << 50):read("B"))
sim:go_to(60)
print(sim:population())
LUA
    expect_output $'183251938004\t1\t0\t-1\n41' combsim script jump.lua
}

@test "a console script edits one cell of the plane" {
    echo 'combsim.find_unit("west", -70, 3).get_control_behavior().parameters =
        {first_signal = {type = "virtual", name = "signal-A"}, operation = "+", second_constant = 2,
         output_signal = {type = "virtual", name = "signal-B"}}' >edit.lua
    for engine in "${ENGINES[@]}"; do
        expect_output $'...\n.O.\n...' combsim run life --edge open --script edit.lua --gens 50 --engine "$engine" \
            --window -71,2,3x3 --print board
    done
}

@test "a background that blinks is counted as golly does" {
    need_command bgolly
    printf 'x = 4, y = 3, rule = B013/S2\nob2o$3o$bobo!\n' >blinking.rle
    for generations in 30 31; do
        local want
        want=$(golly_population blinking.rle $generations -a QuickLife)
        for engine in "${ENGINES[@]}"; do
            expect_output "$want" population --pattern blinking.rle --gens $generations --engine "$engine"
        done
    done
    expect_output OO combsim run --edge open --pattern blinking.rle --gens 31 --window 999,0,2x1 --print board
}

@test "tiles that cannot fill a plane are refused with the reason" {
    printf 'wire n\ncount: A + 1 -> A  in n  out n\n' >counter.net
    printf 'wire n\ndice: select random  in n  out n\n' >random.net
    expect_failure 2 "idle state" combsim run counter.net --edge open
    expect_failure 2 "'dice'" combsim run random.net --edge open
    expect_failure 2 "'reset'" combsim run life-chest --edge open
    expect_failure 2 "'reset'" combsim run life-chest --grid 8x8 --engine hashlife
}

@test "a run at its memory limit is right or says so" {
    expect_output 116 population life --pattern r-pentomino --gens 2^30 --memory 1M --engine hashlife
    printf 'x = 3, y = 3, rule = B2/S\n2o$obo$bo!\n' >seeds.rle
    for engine in auto "${ENGINES[@]}"; do
        expect_failure 2 "memory" population --pattern seeds.rle --gens 1e9 --memory 1M --engine "$engine"
    done
}

@test "analyze knows guns and what settles" {
    expect_output "gun: period 30 from generation 0" combsim analyze life --edge open --pattern gosper-gun
    expect_contains "$(combsim analyze --edge open --pattern r-pentomino)" "constant from generation 1103"
    expect_contains "$(combsim analyze --edge open --pattern lwss)" "spaceship: period 4"
}

@test "analyze tells golly s gun from a puffer" {
    need_golly_patterns
    expect_contains "$(combsim analyze --edge open --pattern $GOLLY_PATTERNS/Life/Guns/p59-gun-*.rle)" "gun: period 59 "
    expect_contains "$(combsim analyze --edge open --gens 600 --pattern $GOLLY_PATTERNS/Life/Puffers/puffer-train.rle)" "unknown"
}

plays_life_unbounded() {
    local rule
    rule=$(gzip -dcf "$1" | grep -aoiEm 1 '(rule *= *|^#R +)[^ ]+' | sed -E 's/.*(= *|#R +)//' | tr -d '\r')
    [[ ${rule^^} =~ ^(|B3/S23|S23/B3|23/3|LIFE)$ ]]
}

# Takes one in twelve of the small files. ALL_PATTERNS=1 takes every file, which needs some minutes.
@test "golly s patterns match at generation 1000" {
    need_golly_patterns
    local file number=0 compared=0 small=(-size -4k)
    [ -z "${ALL_PATTERNS:-}" ] || small=()
    find $GOLLY_PATTERNS "${small[@]}" -regextype egrep -regex '.*\.(rle|lif|mc)(\.gz)?' | LC_ALL=C sort >files
    while read -r file; do
        if { [ -n "${ALL_PATTERNS:-}" ] || ((number++ % 12 == 0)); } && plays_life_unbounded "$file"; then
            echo "$file"
            expect_output "$(golly_population "$file" 1000)" population --pattern "$file" --gens 1000 --engine hashlife
            compared=$((compared + 1))
        fi
    done <files
    ((compared >= 3))
}
