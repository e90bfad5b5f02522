# What the bats files share. A test runs in its own empty folder, with `combsim` on the PATH, and ROOT, BUILD
# and SHARED set. Pipes fail if any part does, so none may end in `grep -q` or `head`: those kill the writer
# now and then.

PATH=$BUILD:$PATH

setup() {
    set -o pipefail
    : "${BATS_TEST_TMPDIR:=$(mktemp -d -p "$BATS_RUN_TMPDIR")}" # bats has it from 1.4
    mkdir "$BATS_TEST_TMPDIR/work"
    cd "$BATS_TEST_TMPDIR/work" || return
}

fail() {
    printf '%s\n' "$@" >&2
    exit 1
}

need_shared() {
    [ -d "$SHARED" ] || skip "no ../shared"
}

# CI has everything, so there a skip would hide a test.
skip_for_lack_of() {
    [ -z "${CI:-}" ] || fail "CI lacks $1"
    skip "no $1"
}

need_command() {
    command -v "$1" >/dev/null || skip_for_lack_of "$1"
}

need_node() {
    node -e 'require("node:test")' 2>/dev/null || skip_for_lack_of "Node.js 18"
}

is_sanitized() {
    grep -qE '__[at]san_init' "$BUILD/combsim"
}

# expect_equal GOT WANT
expect_equal() {
    [ "$1" = "$2" ] || fail "got:" "${1:0:2000}" "want:" "${2:0:2000}"
}

# expect_output WANT COMMAND...
expect_output() {
    local want=$1 got
    shift
    got=$("$@") || fail "exit status $? from: $*"
    expect_equal "$got" "$want"
}

# expect_contains TEXT PART
expect_contains() {
    [[ $1 == *"$2"* ]] || fail "no '$2' in:" "${1:0:2000}"
}

# expect_failure STATUS PART COMMAND...    PART must be in what the command prints, on either stream
expect_failure() {
    local want=$1 part=$2 status=0 said
    shift 2
    said=$("$@" 2>&1) || status=$?
    [ "$status" -eq "$want" ] || fail "exit status $status, not $want, from: $*" "${said:0:2000}"
    expect_contains "$said" "$part"
}
