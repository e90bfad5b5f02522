#!/bin/sh
# Plays the glider gun on a board of combinators, and draws the cell. On a terminal it is animated.
# usage: demo.sh PROGRAM FOLDER    the pictures go in FOLDER
set -eu
combsim=$1 folder=$2
script=$(dirname "$0")/../../examples/glider-gun.lua

# The script's first run stops the board and loads the gun, and its second starts it.
gun() {
    command=$1
    shift
    "$combsim" "$command" life --grid 48x32 --script "$script" --script "$script" "$@"
}

echo "Gosper's glider gun on 48 x 32 cells of six combinators each, set up by examples/glider-gun.lua."
if [ -t 0 ] && [ -t 1 ] && tput cup 0 0 >/dev/null 2>&1; then
    gun watch --gens 120
fi
gun run --gens 120 --gif "$folder/gun.gif"
"$combsim" draw life -o "$folder/life-cell.svg"
"$combsim" draw life -o "$folder/life-cell.png"

echo
echo "The cell's wiring diagram: $folder/life-cell.svg (and .png)"
echo "The run as an animation:   $folder/gun.gif"
echo "Next, try:                 $combsim watch life --grid 80x44 --edge wrap --soup 0.35"
