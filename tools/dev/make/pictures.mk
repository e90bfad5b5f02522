# The page player, and `make pictures`, which draws the manual's pictures afresh.

$(eval $(call EMBED,player,sim/view/player,player.*,LIBRARY_OBJECTS))

.PHONY: pictures
pictures:: $(BUILD)/combsim
	@mkdir -p docs/images
	@tools/dev/packages.sh pictures
	tools/dev/layers.sh --dot | dot -Tsvg -o docs/images/layers.svg
	$(BUILD)/combsim draw life -o docs/images/life-cell.svg
	$(BUILD)/combsim convert cpu -o $(BUILD)/cpu.txt
	$(BUILD)/combsim draw $(BUILD)/cpu.txt --collapse -o docs/images/cpu-folded.svg
	$(BUILD)/combsim run life --pattern r-pentomino --gens 20 --probe state@1,0 --probe state@0,1 --probe @1,1 \
		--timing docs/images/life-timing.svg > /dev/null
	$(BUILD)/combsim run life --grid 48x32 --script examples/glider-gun.lua --script examples/glider-gun.lua \
		--gens 149 --show lamps --window -1,-1,281x155 --scale 2 --fps 15 --gif docs/images/gun.gif > /dev/null
