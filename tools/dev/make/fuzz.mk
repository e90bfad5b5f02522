# `make fuzz` runs libFuzzer on each parser. FUZZ_TARGETS and FUZZ_SECONDS choose which and for how long.

FUZZ_TARGETS ?= $(notdir $(wildcard tests/fuzz/inputs/*))
FUZZ_SECONDS ?= 600
FUZZ_BUILD := $(BUILD)/fuzz

$(BUILD)/fuzzer: $(BUILD)/tests/fuzz/main.o $(BUILD)/tests/support/fuzz_targets.o $(BUILD)/libcombsim.a
	@$(LINK) -fsanitize=fuzzer $^ $(LIBRARY_LIBS) -o $@

.PHONY: fuzz
fuzz:
	@tools/dev/packages.sh build fuzz
	@$(MAKE) --no-print-directory -j$(JOBS) BUILD=$(FUZZ_BUILD) CC=clang \
		CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link' $(FUZZ_BUILD)/fuzzer
	@printf '%s\n' $(FUZZ_TARGETS) | xargs -P $(JOBS) -I{} tests/fuzz/run.sh $(FUZZ_BUILD) {} $(FUZZ_SECONDS)
