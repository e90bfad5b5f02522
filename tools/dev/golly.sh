#!/usr/bin/env bash
# Runs patterns in combsim and in bgolly, and compares the cells. It prints a line for each, then the totals,
# and fails if any differ. A pattern that combsim refuses is listed with the reason.
# usage: golly.sh COMBSIM GENERATIONS [PATTERN...]    without patterns, all that Golly ships
# ENGINE chooses an engine, and for RLE files GAME=1.1 runs the cell for that game.
set -u
combsim=$1 generations=$2
shift 2
golly=/usr/share/golly
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
[ $# -gt 0 ] || {
    mapfile -t all < <(find $golly/Patterns -type f ! -name '*.zip' ! -name '*.lua' ! -name '*.py' | sort)
    set -- "${all[@]}"
}

# golly_run ALGORITHM GENERATIONS FROM TO
golly_run() {
    rm -f "$4"
    bgolly -q -q -a "$1" -s "$rules" -m "$2" -i "$(($2 ? $2 : 1))" -o "$4" "$3" >/dev/null 2>&1 && [ -s "$4" ]
}

# Both boards pass through one writer, so equal cells give equal text. That is bgolly's, unless the pattern is
# a macrocell file, which may be too large for RLE.
compare() {
    local pattern=$1 name=${1#"$golly"/Patterns/} rule algorithm print=rle end=rle cell=()
    [[ $pattern != *.mc && $pattern != *.mc.gz ]] || print=macrocell end=mc
    if [ -n "${GAME:-}" ]; then
        cell=("$scratch/cell.net")
        "$combsim" cell "$(sed -n 's/:.*//; s/^x = .*rule = //p' "$pattern")" --game "$GAME" \
            --rules "$(dirname "$pattern")" -o "${cell[0]}" 2>/dev/null || cell=(missing.net)
    fi
    "$combsim" run "${cell[@]}" --pattern "$pattern" --gens "$generations" --engine "${ENGINE:-auto}" \
        --print $print >"$scratch/printed" 2>"$scratch/said" || {
        echo "refused  $name: $(grep -m 1 error "$scratch/said" | sed "s|$pattern: ||")"
        return
    }
    sed -i 's/ Gen=1$//' "$scratch/printed"
    rule=$(sed -n 's/^#R //p; s/^x = .*rule = //p' "$scratch/printed")
    rules=$(dirname "$pattern")/
    [ -e "$rules${rule%:*}.rule" ] || rules=$golly/Rules/
    for algorithm in $([ $end = mc ] && echo HashLife || echo QuickLife) Generations RuleLoader 'Larger than Life'; do
        golly_run "$algorithm" 0 "$scratch/printed" "$scratch/ours.$end" && break
    done
    golly_run "$algorithm" "$generations" "$pattern" "$scratch/theirs.$end"
    if [ $end = mc ]; then
        cp "$scratch/printed" "$scratch/ours.mc"
        "$combsim" run --pattern "$scratch/theirs.mc" --rules "$rules" --gens 0 --print macrocell >"$scratch/printed"
        mv "$scratch/printed" "$scratch/theirs.mc"
    fi
    # An ant is given a board with edges.
    sed -i '/LangtonsAnt\|Langtons-Ant/ s/:P.*//' "$scratch/ours.$end"
    if cmp -s "$scratch/ours.$end" "$scratch/theirs.$end"; then
        echo "agrees   $name"
    else
        echo "DIFFERS  $name ($rule)"
    fi
}

for pattern; do
    compare "$pattern"
done | awk '{ print; fflush(); count[$1]++ }
    END { printf "%d agree, %d differ, %d refused\n", count["agrees"], count["DIFFERS"], count["refused"]
          exit count["DIFFERS"] > 0 }'
