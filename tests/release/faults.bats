# Input past the limits, and a machine that fails under us.

load ../support/helpers

# Under a cap of 2 GiB, which a sanitizer's shadow memory would not fit in. The time limit is for hangs.
expect_refusal() {
    local part=$1
    shift
    (
        is_sanitized || ulimit -v $((2 << 20))
        expect_failure 2 "$part" timeout 120 combsim "$@"
    )
}

million() {
    head -c 1000000 /dev/zero | tr '\0' "$1"
}

@test "a decompression bomb is refused" {
    head -c 8M /dev/zero | tr '\0' ' ' | gzip >piece
    for _ in $(seq 200); do cat piece; done >bomb.gz
    expect_refusal 'past the limit of 512 MiB' run bomb.gz
    base64 bomb.gz >old-string.txt
    expect_refusal 'past the limit of 512 MiB' run old-string.txt
    expect_refusal 'past the limit of 512 MiB' run life --pattern bomb.gz
}

@test "a million nested brackets are refused" {
    { printf '{"blueprint":{"entities":' && million '['; } >deep.json
    expect_refusal 'limit of 100' run deep.json
    { printf 'do local _=' && million '{'; } | gzip | base64 >deep.txt
    expect_refusal 'limit of 100' run deep.txt
    { printf 'constant A = ' && million '('; } >deep.net
    expect_refusal 'limit of 100' run deep.net
}

@test "code in an old blueprint is not run" {
    echo 'do local _={entities=(function() io.open("ran", "w") end)()};return _;end' | gzip | base64 >code.txt
    expect_refusal 'code.txt' run code.txt
    [ ! -e ran ]
}

@test "a recursive include is refused" {
    echo 'include "b"' >a.net
    echo 'include "a"' >b.net
    expect_refusal 'recursive include' run a.net
}

@test "an absurd grid is refused" {
    expect_refusal 'limit' run life --grid 99999999999x99999999999
    expect_refusal 'limit' run life --grid 1000000x1000000
    expect_refusal 'limit' run life --grid 20000x20000 --engine reference
}

@test "a soup that cannot fit is refused before it is made" {
    expect_refusal 'a soup of 16000000x64 needs' run life --grid 16000000x64 --soup 0.3 --memory 512M
    expect_refusal 'a soup of 1x16000000 needs' run life --grid 1x16000000 --soup 0.3 --memory 512M
    expect_refusal 'a soup of 16000000x16000000 needs' run life --grid 16000000x16000000 --edge open --soup 0.3
    expect_refusal 'and the limit is 10 MB' run --rule B2/S/C9 --grid 4000x4000 --soup 0.3 --memory 10M
    is_sanitized || expect_refusal 'and the limit is 512 MB' run life --grid 30000x30000 --soup 0.3
}

@test "a pattern that cannot fit is refused before it is loaded" {
    awk 'BEGIN { for (i = 0; i < 2000; i++) printf "2o$2o63$"; print "!" }' >blocks.rle
    expect_refusal 'the pattern needs' run --pattern blocks.rle --memory 4M
    expect_output 8000 combsim run --pattern blocks.rle --memory 4M --engine hashlife --print population
}

@test "running out of memory is an error" {
    ! is_sanitized || skip "a sanitized build"
    ulimit -v $((400 << 10))
    expect_failure 2 memory combsim run life --grid 30000x30000 --soup 0.5 --print population
    expect_failure 2 "out of memory" combsim run life --grid 30000x30000 --soup 0.5 --memory 8G --print population
}

@test "a full disk keeps the old file" {
    local options
    for options in '--save out' '--vcd out --probe @1,1 --probe @5,5 --probe @9,9 --probe @20,20 --probe @30,30' '--png out' '--gif out' '--html out'; do
        echo good >out
        (
            ulimit -f 1
            # shellcheck disable=SC2086 # several words
            expect_failure 2 'cannot write' combsim run life --grid 200x200 --soup 0.5 --gens 200 --print population $options
        )
        expect_equal "$(cat out)" good
        expect_equal "$(ls)" out
    done
    expect_failure 2 'No space left' sh -c 'combsim run life --print board >/dev/full'
}

@test "a closed pipe ends quietly" {
    { combsim run life --grid 2000x2000 --gens 0 --print board 2>said || true; } | head -c 1 >/dev/null
    expect_equal "$(grep -v 'Broken pipe' said || true)" ''
}

@test "ctrl c ends a run and saves it" {
    local status=0
    printf 'wire w\nA + 1 -> A in w out w\n' >counter.net
    # B never changes, so a run that goes on does not fill the disk.
    combsim run counter.net --ticks 1e15 --vcd waves.vcd --probe w:B --save kept 2>said &
    until compgen -G 'waves.vcd.*' >/dev/null; do
        kill -0 $! || fail "$(cat said)"
        sleep 0.05
    done
    sleep 0.2
    kill -INT $!
    wait $! || status=$?
    expect_equal "$status" 130
    expect_equal "$(echo *)" 'counter.net kept said waves.vcd'
    expect_output "w: A = $(sed -n 's/interrupted at tick //p' said)" combsim run kept --ticks 0 --print wires
}
