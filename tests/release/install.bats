# What `make install` gives a user.

load ../support/helpers

install_here() {
    # A sanitized library cannot be loaded by programs that are not.
    ! is_sanitized || skip "a sanitized build"
    prefix=$PWD/prefix
    make -s -C "$ROOT" BUILD="${BUILD#"$ROOT"/}" PREFIX="$prefix" install >/dev/null
    export PKG_CONFIG_PATH=$prefix/lib/pkgconfig LD_LIBRARY_PATH=$prefix/lib
}

expect_example_works() {
    expect_contains "$("$1")" 'cell (4, 4) has 1 live neighbours'
}

@test "an installation works and uninstalls" {
    install_here
    expect_output 5 "$prefix/bin/combsim" run life --pattern glider --gens 4 --print population

    # shellcheck disable=SC2046 # lists of flags
    {
        cc -Wall -Werror "$ROOT/examples/embed.c" $(pkg-config --cflags --libs combsim) -o shared
        cc "$ROOT/examples/embed.c" $(pkg-config --cflags combsim) "$prefix/lib/libcombsim.a" \
            -Wl,--as-needed $(pkg-config --static --libs combsim) -o static
    }
    expect_example_works ./shared
    LD_LIBRARY_PATH='' expect_example_works ./static
    expect_equal "$(nm -D --defined-only "$prefix/lib/libcombsim.so" | awk '{ print $3 }' | sort)" \
        "$(grep -oE 'cmb_[a-z_]+\(' "$prefix/include/combsim.h" | tr -d '(' | sort -u)"
    expect_equal "$(nm -g --defined-only "$prefix/lib/libcombsim.a" | awk 'NF == 3 && $3 !~ /^cmb_/')" ''

    LUA_PATH="$prefix/share/lua/5.4/?.lua;$prefix/share/lua/5.4/?/init.lua" LUA_CPATH="$prefix/lib/lua/5.4/?.so" \
        expect_output 5 lua5.4 -e 'print(require("combsim").open("life", {pattern = "glider"}):population())'

    expect_contains "$(cat "$prefix/share/man/man1/combsim.1")" '.B \-\-grid WxH'
    [ -f "$prefix/share/combsim/netlists/life.net" ]

    make -s -C "$ROOT" BUILD="${BUILD#"$ROOT"/}" PREFIX="$prefix" uninstall
    expect_equal "$(find "$prefix" ! -type d)" ''
}

complete_words() {
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    _combsim combsim
    echo "${COMPREPLY[*]}"
}

@test "bash completes commands options and choices" {
    # shellcheck source=tools/dev/install/completion.bash
    source "$ROOT/tools/dev/install/completion.bash"
    expect_output 'verify' complete_words combsim ver
    expect_output '--pattern' complete_words combsim run life --patt
    expect_output 'wrap' complete_words combsim run life --edge w
}

@test "the tarball holds the sources alone" {
    make -s -C "$ROOT" BUILD="$PWD/out" dist >/dev/null
    tar -tzf out/combsim-*.tar.gz | cut -d/ -f2- >listed
    grep -qx Makefile listed
    grep -qx netlists/life.net listed
    expect_equal "$(grep -E '^(build|\.git)/' listed || true)" ''
}
