#!/usr/bin/env bash
# Fuzzes one parser. What it learns stays in BUILD/corpus, and an input that fails goes to BUILD/finds.
# Once the fault is fixed, move that input to tests/fuzz/inputs/TARGET, which the tests replay.
# usage: run.sh BUILD TARGET SECONDS
set -eu
build=$1 target=$2 seconds=$3
seeds=("tests/fuzz/inputs/$target")
[ "$target" != netlist ] || seeds+=(netlists)
mkdir -p "$build/corpus/$target" "$build/finds"

# An input may take as long as the limits on expansion allow, which is far longer under the sanitizers.
if FUZZ_TARGET=$target "$build/fuzzer" -max_total_time="$seconds" -max_len=4096 -timeout=120 -rss_limit_mb=6000 \
    -artifact_prefix="$build/finds/$target-" "$build/corpus/$target" "${seeds[@]}" >"$build/$target.log" 2>&1; then
    echo "$target: $(tail -n 1 "$build/$target.log")"
else
    tail -n 60 "$build/$target.log"
    echo "$target: FAILED"
    exit 1
fi
