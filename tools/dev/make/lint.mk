# Formatting, linters and type checkers. `make tidy FILES='a.c b.c'` checks just those.

C_SOURCES := $(call files_in,sim lua tools tests examples,*.c)
C_HEADERS := $(call files_in,sim lua tools tests examples,*.h)
SHELL_SCRIPTS := .ci/run $(filter-out %/node_modules/%,$(call files_in,tools tests examples,*sh)) \
	$(wildcard tests/*/*.bats)
FILES ?= $(C_SOURCES)
LUA_LANGUAGE_SERVER ?= lua-language-server

.PHONY: format lint lint-format lint-layers lint-names lint-shell tidy types-lua

format:
	@clang-format -i $(C_SOURCES) $(C_HEADERS)

lint: lint-format lint-layers lint-names lint-shell lint-lua lint-js types-lua tidy

lint-format:
	@clang-format --dry-run --Werror $(C_SOURCES) $(C_HEADERS)

lint-layers:
	@tools/dev/layers.sh

# A type's name has one meaning in the whole source, so that a search for it finds that one.
lint-names:
	@! grep -rhE --include='*.[ch]' '^} \w+;' sim lua tools | sort | uniq -d | \
	    sed -E 's/} (.*);/error: the type \1 is defined twice/' | grep .

lint-shell:
	@shellcheck $(SHELL_SCRIPTS)

types-lua:
	@mkdir -p $(BUILD)/luals
	@$(LUA_LANGUAGE_SERVER) --check . --checklevel Warning --logpath $(BUILD)/luals \
		> $(BUILD)/luals/said || { tr '\r' '\n' < $(BUILD)/luals/said; false; }
	@grep -q 'no problems found' $(BUILD)/luals/said

# .clang-tidy also turns Clang's own warnings into errors, so this stands for a build with Clang.
tidy: export TIDY_FLAGS = $(filter-out -DCMB_VERSION=%,$(SOURCE_FLAGS)) -DCMB_VERSION="0" -DCLI_COMMANDS=X(run) \
	-DBENCH_GROUPS=X(lattice)
tidy:
	@printf '%s\n' $(filter %.c,$(FILES)) | xargs -P $(JOBS) -n 8 \
		sh -c 'clang-tidy --quiet "$$@" -- $$TIDY_FLAGS 2>&1 | { ! grep -v "warnings* generated"; }' -
