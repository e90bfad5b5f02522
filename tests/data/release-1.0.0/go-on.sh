#!/usr/bin/env bash
# Opens each file here, runs on, and prints what came of it. results.txt is what release 1.0.0 printed.
set -eu
cd "$(dirname "$0")"

go_on() {
    echo "== $*"
    combsim run "$@"
}

for name in torus brain ant edited held; do
    go_on $name.snapshot --ticks 21 --print board
done
go_on held.snapshot --ticks 1 --print wires
go_on unasked-board.snapshot --gens 400 --print rle
for name in blinking edited-open; do
    go_on $name.snapshot --gens 7 --window -12,-12,28x28 --print board
done
for file in presses.snapshot factory.snapshot factory.net parts.net; do
    go_on $file --ticks 21 --print wires
    go_on $file --ticks 21 --print lamps
done
for file in highlife.net brain.net strider.net; do
    go_on $file --grid 15x15 --edge wrap --pattern r-pentomino --gens 6 --print board
done
