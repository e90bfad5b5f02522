# shellcheck shell=bash
# Native kernels: the compiler and the cache may only ever cost speed.

soup() {
    combsim run life --grid 40x40 --edge wrap --soup 0.35 --gens 30 --print board "$@"
}

native_soup() {
    XDG_CACHE_HOME=$PWD/cache soup --engine lattice --tune tier=native
}

# A compiler that notes each call in ./calls.
use_counting_compiler() {
    need_command cc
    need_proc
    printf '#!/bin/sh\necho >> "%s/calls"\nexec cc "$@"\n' "$PWD" >counting-cc
    chmod +x counting-cc
    export COMBSIM_CC=$PWD/counting-cc TMPDIR=$PWD/temporary
    mkdir temporary
    want=$(soup --engine reference)
}

expect_compiler_was_used() {
    [ -s calls ] || fail "the compiler was not run"
    rm calls
}

test_the_second_run_finds_every_kernel_in_a_private_cache() {
    use_counting_compiler
    expect_output "$want" native_soup
    expect_compiler_was_used
    expect_output "$want" native_soup
    [ ! -e calls ] || fail "the compiler ran again"
    expect_equal "$(stat -c %a cache/combsim)" 700
    expect_equal "$(find cache/combsim temporary -type f ! -name '*.kernel')" ""
}

test_a_damaged_entry_is_built_again() {
    use_counting_compiler
    native_soup >/dev/null
    rm calls
    for entry in cache/combsim/*; do
        printf 'damage' | dd of="$entry" bs=1 seek=$(($(stat -c %s "$entry") - 4000)) conv=notrunc status=none
    done
    expect_output "$want" native_soup
    expect_compiler_was_used
}

test_a_cache_that_others_can_reach_is_not_used() {
    use_counting_compiler
    native_soup >/dev/null
    rm calls
    chmod 777 cache/combsim
    expect_output "$want" native_soup
    expect_compiler_was_used
}

test_a_cache_that_cannot_be_made_is_done_without() {
    use_counting_compiler
    touch cache
    expect_output "$want" native_soup
}

test_a_missing_or_broken_compiler_is_done_without() {
    local compiler want
    want=$(soup --engine reference)
    printf '#!/bin/sh\necho rubbish >&3\n' >rubbish-cc
    chmod +x rubbish-cc
    for compiler in "$PWD/no-such-cc" false true "$PWD/rubbish-cc"; do
        expect_equal "$(COMBSIM_CC=$compiler native_soup 2>&1)" "$want"
    done
    [ ! -e cache ] || fail "something was cached"
}

test_a_compiler_that_hangs_is_not_waited_for() {
    printf '#!/bin/sh\necho $$ > "%s/pid"\nexec sleep 600\n' "$PWD" >slow-cc
    chmod +x slow-cc
    COMBSIM_CC=$PWD/slow-cc XDG_CACHE_HOME=$PWD/cache timeout 60 \
        combsim run life --grid 1024x1024 --soup 0.35 --gens 200 --print population >/dev/null
    [ -s pid ] || fail "the compiler was not run"
    ! kill -0 "$(cat pid)" 2>/dev/null || fail "the compiler was left running"
}
