# Runs what the README and each page of the manual show, in order, in one folder a page:
#   ```sh              every command must succeed
#   ```console         lines after "$ " are run, and each other line must be in their output
#   ```LANG file=NAME  is saved as that file

load ../support/helpers

# Building, testing and measuring from inside the tests would never end, so those targets are only planned.
make() {
    case " $* " in
    *" demo "* | *" install "* | *" uninstall "*) command make -s -C "$ROOT" BUILD="${BUILD#"$ROOT"/}" DESTDIR="$PWD/root" "$@" ;;
    *) command make -n -C "$ROOT" BUILD="$PWD/planned" "$@" >/dev/null ;;
    esac
}

sudo() {
    "$@"
}

run_and_compare() {
    local command=$1 wanted=$2 status=0 said line
    [ -n "$command" ] || return 0
    said=$(eval "$command" 2>&1 </dev/null) || status=$?
    # A page may show an error or a failed check, and then shows its words too.
    [ "$status" -eq 0 ] || { [ "$status" -le 2 ] && [ -n "$wanted" ]; } || fail "status $status from: $command" "$said"
    while IFS= read -r line; do
        [[ $line =~ ^\ *\.\.\.$ || $said == *"$line"* ]] || fail "no '$line' from: $command" "${said:0:3000}"
    done <<<"$wanted"
}

run_console_block() {
    local command='' wanted='' line
    while IFS= read -r line; do
        if [[ $command == *\\ ]]; then
            command+=$'\n'$line
        elif [[ $line == '$ '* ]]; then
            run_and_compare "$command" "$wanted"
            command=${line#'$ '} wanted=''
        else
            wanted+=${wanted:+$'\n'}$line
        fi
    done <<<"$1"
    run_and_compare "$command" "$wanted"
}

run_block() {
    case $1 in
    *file=*) printf '%s\n' "$2" >"${1##*file=}" ;;
    console) run_console_block "$2" ;;
    sh)
        echo "running: $2"
        eval "$2" >/dev/null </dev/null
        ;;
    esac
}

check_links() {
    local page=$1 target
    while read -r target; do
        [ -e "$(dirname "$page")/$target" ] || fail "$page links to $target, which is not there"
    done <<<"$(grep -oE '\]\([^)#:]+[)#]' "$page" | sed -E 's/^\]\(|[)#]$//g')"
}

run_page() {
    local fence='' block='' inside=false line lines
    cp -r "$ROOT/examples" "$ROOT/netlists" .
    ln -s "$BUILD" build
    mapfile -t lines <"$1"
    for line in "${lines[@]}"; do
        if [[ $line != '```'* ]]; then
            block+=$line$'\n'
        elif $inside; then
            run_block "$fence" "${block%$'\n'}"
            inside=false
        else
            fence=${line#'```'} block='' inside=true
        fi
    done
    check_links "$1"
}

run_pages() {
    local page
    for page; do
        echo "page: $page"
        cd "$(mktemp -d -p "$BATS_TEST_TMPDIR")" || return
        run_page "$page"
    done
}

@test "the README does what it shows" {
    run_pages "$ROOT"/README.md
}

@test "the manual does what it shows" {
    local pages
    mapfile -t pages < <(find "$ROOT/docs" -name '*.md' | sort)
    run_pages "${pages[@]}"
}

@test "every limit is stated" {
    local name
    while read -r name; do
        expect_contains "$(cat "$ROOT/docs/limits.md")" "\`$name\`"
    done <<<"$(sed -nE 's/^#define CMB_LIMIT_([A-Z_]+) .*/\1/p' "$ROOT/sim/base/limits.h")"
}
