# `make bench` and `make bench-verilator` print the table of docs/performance.md. ROWS='word ...' chooses
# the rows whose names hold one of the words.

VERILATOR_CACHE ?= $(BUILD)/verilator

BENCH_GROUPS := $(sort $(basename $(notdir $(wildcard tools/dev/bench/rows/*.c))))
BENCH_GROUP_LIST := -DBENCH_GROUPS='$(patsubst %,X(%),$(BENCH_GROUPS))'
$(BUILD)/tools/dev/bench/main.o: SOURCE_FLAGS += $(BENCH_GROUP_LIST)
$(BUILD)/tools/dev/bench/main.o: tools/dev/bench/rows

# Some rows have release 1.0.0 as their peer. Without the project's history they are skipped.
RELEASE_COMMIT := 8d10fb1
$(BUILD)/release/build/combsim:
	@mkdir -p $(BUILD)/release
	@if git cat-file -e $(RELEASE_COMMIT) 2>/dev/null; then git archive $(RELEASE_COMMIT) | \
		tar -x -C $(BUILD)/release && $(MAKE) --no-print-directory -C $(BUILD)/release BUILD=build; fi

$(BUILD)/bench: $(call objects_in,tools/dev/bench) $(BUILD)/libcombsim.a
	@$(LINK) $^ $(LIBRARY_LIBS) -o $@

# Kernels are cached in the scratch folder, so that no row depends on what was run before it.
RUN_BENCH = rm -rf $(BUILD)/bench-scratch && mkdir -p $(BUILD)/bench-scratch && \
	COMBSIM='$(abspath $(BUILD))/combsim' SCRATCH='$(abspath $(BUILD))/bench-scratch' \
	RELEASE='$(abspath $(BUILD))/release/build/combsim' XDG_CACHE_HOME='$(abspath $(BUILD))/bench-scratch/cache' \
	VERILATOR_CACHE='$(abspath $(VERILATOR_CACHE))' JOBS=$(JOBS) $(BUILD)/bench

.PHONY: bench bench-verilator

bench:
	@tools/dev/packages.sh build bench
	@$(MAKE) --no-print-directory -j$(JOBS) all $(BUILD)/bench $(BUILD)/release/build/combsim >&2
	@$(RUN_BENCH) $(ROWS)

bench-verilator:
	@tools/dev/packages.sh build verilator
	@$(MAKE) --no-print-directory -j$(JOBS) all $(BUILD)/bench >&2
	@$(RUN_BENCH) --verilator $(ROWS)
