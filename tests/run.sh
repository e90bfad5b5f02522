#!/usr/bin/env bash
# Runs the test files side by side and totals the TAP that they print.
# usage: run.sh BUILD [WORD]    WORD picks the files whose path holds it, unless that matches $EXCEPT
set -u
cd "$(dirname "$0")/.." || exit 2
ROOT=$PWD
BUILD=$(cd "$1" && pwd)
logs=$(mktemp -d)
trap 'rm -rf "$logs"' EXIT
export ROOT BUILD SHARED=$ROOT/../shared CMOCKA_MESSAGE_OUTPUT=TAP XDG_CACHE_HOME=$logs/cache
export XDG_STATE_HOME=$logs/state
export LSAN_OPTIONS=suppressions=$ROOT/tests/support/lsan.supp:print_suppressions=0

run_file() {
    local file=$1 log=$2/${1//\//_}.tap start=$SECONDS command
    case $file in
    *.c) command=("$BUILD/${file%.c}") ;;
    *) command=(bats --tap "$file") ;;
    esac
    # bats needs /dev/fd, which a bare chroot lacks.
    [[ $file == *.c || -d /dev/fd/ || -n ${CI:-} ]] || command=(echo "ok # SKIP $file: no /dev/fd")
    timeout 600 "${command[@]}" </dev/null >"$log" 2>&1 || grep -q '^not ok' "$log" ||
        echo "not ok - $file ended abnormally" >>"$log"
    grep -qE '^(not )?ok' "$log" || echo "not ok - $file ran no test" >>"$log"
    # cmocka marks a skipped test "not ok".
    sed -i -E 's/^not (ok .*# SKIP)/\1/; s/^(ok [0-9]+ (.*)) # skip (.*)/\1 # SKIP \2: \3/' "$log"
    if grep -q '^not ok' "$log"; then
        printf 'FAILED  %s\n%s\n' "$file" "$(grep -v '^ok' "$log" | sed 's/^/    /')"
    else
        printf 'ok      %s (%d s)\n' "$file" $((SECONDS - start))
        sed -nE 's/^ok .*# SKIP (.*)/        skipped: \1/p' "$log"
    fi
}
export -f run_file

printf '%s\n' tests/unit/test_*.c tests/*/*.bats | grep -F -- "${2:-}" | grep -vE -- "${EXCEPT:-^$}" |
    xargs -P "$(nproc)" -I{} bash -c 'run_file "$@"' - {} "$logs"

cat "$logs"/*.tap | awk '
    /^ok.*# SKIP/ { skipped++; next }
    /^ok/ { passed++ }
    /^not ok/ { failed++ }
    END { printf "%d passed, %d failed, %d skipped\n", passed, failed, skipped; exit failed || !(passed + skipped) }'
