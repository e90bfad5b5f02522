# Native kernels: the compiler and the cache may only ever cost speed.

load ../support/helpers

soup() {
    combsim run life --grid 40x40 --edge wrap --soup 0.35 --gens 30 --print board "$@"
}

native_soup() {
    XDG_CACHE_HOME=$PWD/cache soup --engine lattice --tune tier=native
}

# A compiler that notes each call in ./calls.
use_counting_compiler() {
    need_command cc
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

@test "the second run finds every kernel in a private cache" {
    use_counting_compiler
    expect_output "$want" native_soup
    expect_compiler_was_used
    expect_output "$want" native_soup
    [ ! -e calls ] || fail "the compiler ran again"
    expect_equal "$(stat -c %a cache/combsim)" 700
    expect_equal "$(find cache/combsim temporary -type f ! -name '*.kernel')" ""
}

@test "a damaged entry is built again" {
    use_counting_compiler
    native_soup >/dev/null
    rm calls
    for entry in cache/combsim/*; do
        printf 'damage' | dd of="$entry" bs=1 seek=$(($(stat -c %s "$entry") - 4000)) conv=notrunc status=none
    done
    expect_output "$want" native_soup
    expect_compiler_was_used
}

@test "a cache that others can reach is not used" {
    use_counting_compiler
    native_soup >/dev/null
    rm calls
    chmod 777 cache/combsim
    expect_output "$want" native_soup
    expect_compiler_was_used
}

@test "a cache that cannot be made is done without" {
    use_counting_compiler
    touch cache
    expect_output "$want" native_soup
}

@test "a missing or broken compiler is done without" {
    local compiler want
    want=$(soup --engine reference)
    printf '#!/bin/sh\necho rubbish >&3\n' >rubbish-cc
    chmod +x rubbish-cc
    for compiler in "$PWD/no-such-cc" false true "$PWD/rubbish-cc"; do
        expect_equal "$(COMBSIM_CC=$compiler native_soup 2>&1)" "$want"
    done
    [ ! -e cache ] || fail "something was cached"
}

@test "a compiler that hangs is not waited for" {
    printf '#!/bin/sh\necho $$ > "%s/pid"\nexec sleep 600\n' "$PWD" >slow-cc
    chmod +x slow-cc
    COMBSIM_CC=$PWD/slow-cc XDG_CACHE_HOME=$PWD/cache timeout 60 \
        combsim run life --grid 1024x1024 --soup 0.35 --gens 200 --print population >/dev/null
    [ -s pid ] || fail "the compiler was not run"
    ! kill -0 "$(cat pid)" 2>/dev/null || fail "the compiler was left running"
}
