# `make` builds build/combsim and never installs anything. `make demo` and `make test` first install
# the Debian packages that they lack. Further targets live in tools/dev/make/.

VERSION := 1.0.0
BUILD ?= build
CFLAGS ?= -O2 -g
JOBS ?= $(shell nproc)

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla
LIBRARY_PACKAGES := zlib jansson libgvc libpng cgif lua5.4
PROGRAM_PACKAGES := libedit ncursesw libmicrohttpd

package_includes = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags-only-I $(1) 2>/dev/null))
package_libs = $(shell pkg-config --libs $(1) 2>/dev/null)

INCLUDES := -Isim -Ilua -Itools -Itests $(call package_includes,$(LIBRARY_PACKAGES) $(PROGRAM_PACKAGES))
SOURCE_FLAGS := -std=c11 -D_GNU_SOURCE -DCMB_VERSION='"$(VERSION)"' $(INCLUDES) $(WARNINGS)
COMPILE = $(CC) $(SOURCE_FLAGS) -fPIC -fvisibility=hidden -pthread $(CPPFLAGS) $(CFLAGS) -MMD -MP
LINK = $(CC) -pthread $(CFLAGS) $(LDFLAGS) -Wl,--as-needed
LIBRARY_LIBS := $(call package_libs,$(LIBRARY_PACKAGES)) -lcadical -lstdc++ -ldl -lm
# CaDiCaL needs little of the C++ library, and loading all of it would add a quarter to every start.
PROGRAM_LIBS := $(call package_libs,$(PROGRAM_PACKAGES)) $(subst -lstdc++,-l:libstdc++.a -static-libgcc,$(LIBRARY_LIBS))

files_in = $(sort $(shell find $(wildcard $(1)) /dev/null -name node_modules -prune -o -type f -name '$(2)' -print))
objects_in = $(patsubst %.c,$(BUILD)/%.o,$(call files_in,$(1),*.c))

LIBRARY_OBJECTS := $(call objects_in,sim lua/bind lua/console tools/library)
MODULE_OBJECTS := $(call objects_in,lua/combsim)
PROGRAM_OBJECTS := $(call objects_in,tools/cli tools/workbench)
SUPPORT_OBJECTS := $(call objects_in,tests/support)
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/test_*.c))

.PHONY: all clean test test-programs check
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/combsim

# $(call EMBED,name,folder,pattern,OBJECTS) adds the table cmb_embedded_<name> to that list of objects.
# The folders are prerequisites too, so that removing a file is noticed.
define EMBED
$(4) += $(BUILD)/embedded/$(1).o
$(BUILD)/embedded/$(1).c: tools/dev/embed.sh $(call files_in,$(2),$(3)) $(shell find $(2) -type d)
	@mkdir -p $$(@D)
	@tools/dev/embed.sh $(1) $(2) $(call files_in,$(2),$(3)) > $$@
endef
$(eval $(call EMBED,netlists,netlists,*.net,LIBRARY_OBJECTS))

include $(sort $(wildcard tools/dev/make/*.mk))

$(BUILD)/%.o: %.c | $(BUILD)/libraries-found
	@mkdir -p $(@D)
	@echo "cc $<"
	@$(COMPILE) -c $< -o $@

$(BUILD)/embedded/%.o: $(BUILD)/embedded/%.c
	@$(COMPILE) -c $< -o $@

$(BUILD)/libraries-found:
	@tools/dev/packages.sh --check build
	@mkdir -p $(@D) && touch $@

# Each file in tools/cli/commands defines cli_command_<its name>.
COMMANDS := $(sort $(basename $(notdir $(wildcard tools/cli/commands/*.c))))
COMMAND_LIST := -DCLI_COMMANDS='$(patsubst %,X(%),$(COMMANDS))'
$(BUILD)/tools/cli/main.o: SOURCE_FLAGS += $(COMMAND_LIST)
$(BUILD)/tools/cli/main.o: tools/cli/commands

$(BUILD)/libcombsim.a: $(LIBRARY_OBJECTS)
	@rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/combsim: $(PROGRAM_OBJECTS) $(MODULE_OBJECTS) $(BUILD)/libcombsim.a
	@echo "link $@"
	@$(LINK) $^ $(PROGRAM_LIBS) -o $@

$(BUILD)/tests/unit/%: $(BUILD)/tests/unit/%.o $(SUPPORT_OBJECTS) $(BUILD)/libcombsim.a
	@$(LINK) $^ $(LIBRARY_LIBS) -lcmocka -o $@

$(BUILD)/tests/frontends/library: $(BUILD)/tests/frontends/library.o $(BUILD)/libcombsim.a
	@$(LINK) $^ $(LIBRARY_LIBS) -o $@

test-programs: all $(UNIT_TESTS) $(BUILD)/tests/frontends/library

# `make check ONLY=netlist` runs just the test files whose path holds that word. EXCEPT is a pattern of
# paths to leave out.
check: test-programs
	@tests/run.sh $(BUILD) $(ONLY)

# A second make, since this one looked for the libraries before they were installed.
test:
	@tools/dev/packages.sh build test
	@$(MAKE) --no-print-directory js-packages || echo "npm failed, so the browser is not tested" >&2
	@$(MAKE) --no-print-directory -j$(JOBS) check

clean:
	rm -rf $(BUILD)

-include $(call files_in,$(addprefix $(BUILD)/,sim lua tools tests),*.d)
