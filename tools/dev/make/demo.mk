# `make demo`: from a fresh checkout to a running glider gun.

# A second make, since this one looked for the libraries before they were installed.
.PHONY: demo
demo:
	@tools/dev/packages.sh build demo
	@$(MAKE) --no-print-directory -j$(JOBS) all
	@tools/dev/demo.sh $(BUILD)/combsim $(BUILD)
