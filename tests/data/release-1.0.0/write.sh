#!/usr/bin/env bash
# How the files here were made. It needs release 1.0.0's combsim on the PATH.
set -eu
cd "$(dirname "$0")"

# save NAME RUN_ARGUMENT...
save() {
    combsim run "${@:2}" --save "$1.snapshot" >/dev/null
}

combsim convert factory.json -o factory.net
combsim cell B36/S23 --game 1.1 -o highlife.net
combsim cell B2/S/C3 -o brain.net
combsim cell ant:R2,L -o strider.net

save torus life --soup 0.4 --seed 3 --grid 12x9 --edge wrap --ticks 7
save unasked-board --pattern glider --gens 3
save gun --pattern glider-gun --edge open --gens 100
save blinking --rule B017/S1 --pattern r-pentomino --edge open --gens 5
save brain brain.net --soup 0.3 --seed 1 --grid 10x10 --edge wrap --gens 2
save ant --rule ant:RL --grid 15x15 --gens 60
save presses parts.net --grid 2x1 --seed 5 --press 4@3 --press 4@15 --ticks 10
save factory factory.json --ticks 5 --script <(
    echo '/c game.surfaces[1].find_entities_filtered{name="steel-chest"}[1].insert{name="coal",count=4}'
)
save requests requests.json --ticks 2 --script <(
    echo '/c for i, chest in ipairs(game.surfaces[1].find_entities()) do chest.insert{name=({"coal", "wood"})[i],count=i+2} end'
)
combsim script <(
    cat <<'LUA'
local sim = combsim.open("life", { grid = "10x8", pattern = "glider", at = "1,1" })
sim:advance(2)
sim:unit("born", 5, 5):set("B == 1 -> A = 1")
sim:wire("count", 8, 1):drive { B = 3 }
sim:step(3)
sim:save("edited.snapshot")

sim = combsim.open("life", { edge = "open", pattern = "glider" })
sim:unit("born", -7, 9):set("B < 99 -> A = 1")
sim:advance(3)
sim:save("edited-open.snapshot")

sim = combsim.open("life", { grid = "8x8", pattern = "glider" })
sim:advance(2)
sim:stop()
sim:step(5)
sim:save("held.snapshot")
LUA
)

./go-on.sh >results.txt
