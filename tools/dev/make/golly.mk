# `make check-golly` runs every pattern that Golly ships, here and in bgolly, and compares the cells.

GOLLY_GENERATIONS ?= 32

.PHONY: check-golly
check-golly: $(BUILD)/combsim
	@tools/dev/packages.sh build test
	@tools/dev/golly.sh $(BUILD)/combsim $(GOLLY_GENERATIONS)

pictures:: $(BUILD)/combsim
	$(BUILD)/combsim run examples/rules/sandpile.rle --gens 1000 --scale 4 --png docs/images/sandpile.png > /dev/null
