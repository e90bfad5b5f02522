#!/usr/bin/env bash
# Runs each test_* function of a file in its own empty folder, under `set -e`, and prints TAP.
# Tests have the helpers below, `combsim` on the PATH, and ROOT, BUILD and SHARED.
# Pipes fail if any part does, so none may end in `grep -q` or `head`: those kill the writer now and then.
set -u
PATH=$BUILD:$PATH
readonly SKIPPED=77

fail() {
    printf '%s\n' "$@" >&2
    exit 1
}

skip() {
    echo "$1"
    exit $SKIPPED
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

# A bare chroot has none. Tests that could do without it avoid <(...), which needs it too.
need_proc() {
    [ -d /proc/self ] || skip_for_lack_of /proc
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

# shellcheck disable=SC1090 # the file under test
source "$1"
for test in $(compgen -A function test_); do
    folder=$(mktemp -d)
    said=$(
        exec 2>&1
        set -eo pipefail
        cd "$folder"
        "$test"
    )
    case $? in
    0) echo "ok - $test" ;;
    "$SKIPPED") echo "ok - $test # SKIP $test: ${said##*$'\n'}" ;;
    *) printf 'not ok - %s\n# %s\n' "$test" "${said//$'\n'/$'\n'# }" ;;
    esac
    rm -rf "$folder"
done
