# Running out of memory in a process that lives on. The tasks are in tasks.lua.
# STRIDE=1000000 leaves out no allocation, and takes minutes.

load ../support/helpers

@test "every allocation may fail" {
    local stride=${STRIDE:-500}
    ! is_sanitized || stride=${STRIDE:-30}
    export XDG_CACHE_HOME=$BATS_TEST_TMPDIR/cache
    "$BUILD/tests/allocation/host" "$ROOT/tests/allocation/tasks.lua" "$stride" 2>said ||
        fail "$(grep -v -e '^warning' -e '^note' said)"
}

# An attempt would release such a block a second time.
@test "only the allocator calls the plain free" {
    need_command nm
    cd "$BUILD"
    expect_equal "$(nm -A libcombsim.a lua/*/*.o tools/{cli,workbench,puzzle}/*.o | grep ' U free$' | cut -d: -f2)" memory.o
}
