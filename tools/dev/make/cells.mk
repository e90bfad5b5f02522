# The cells' diagrams, and `make example-ants`, which writes examples/ants afresh. Hyphens stand for commas.

EXAMPLE_ANTS := RL RLLR R2-L R2-U U-L2 R-U2 R-U2-L-R R-L-U2-R

.PHONY: example-ants pictures
example-ants: $(BUILD)/combsim
	for ant in $(EXAMPLE_ANTS); do \
		$(BUILD)/combsim cell "ant:$$(echo $$ant | tr - ,)" -o examples/ants/$$ant.net || exit; \
	done

pictures:: $(BUILD)/combsim
	@mkdir -p docs/images
	$(BUILD)/combsim draw life-one-tick -o docs/images/life-one-tick-cell.svg
	$(BUILD)/combsim draw examples/life-five.net --no-legend -o docs/images/life-five-cell.svg
	$(BUILD)/combsim search B3/S23 --game 0.12 | $(BUILD)/combsim draw - --no-legend -o docs/images/life-four-cell.svg
	$(BUILD)/combsim search B3/S23 --game 0.12 --edge wrap | \
		$(BUILD)/combsim draw - --no-legend -o docs/images/life-three-cell.svg
	$(BUILD)/combsim draw life-small-tile --find next11 --no-legend -o docs/images/life-small-tile-cell.svg
	$(BUILD)/combsim draw life-chest -o docs/images/life-chest-cell.svg
	$(BUILD)/combsim draw ant -o docs/images/ant-cell.svg
	$(BUILD)/combsim run ant --gens 11000 --scale 4 --png docs/images/ant.png > /dev/null
