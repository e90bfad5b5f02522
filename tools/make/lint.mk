# Formatting, linters and type checkers. `make tidy FILES='a.c b.c'` checks just those.

C_SOURCES := $(call files_in,sim lua tools tests examples,*.c)
C_HEADERS := $(call files_in,sim lua tools tests examples,*.h)
FILES ?= $(C_SOURCES)

.PHONY: format tidy

format:
	clang-format -i $(C_SOURCES) $(C_HEADERS)

tidy: export TIDY_FLAGS = $(filter-out -DCMB_VERSION=%,$(LANGUAGE)) -DCMB_VERSION="0" -DCLI_COMMANDS=X(run)
tidy:
	@printf '%s\n' $(filter %.c,$(FILES)) | xargs -P $(JOBS) -n 8 \
		sh -c 'clang-tidy --quiet "$$@" -- $$TIDY_FLAGS 2>&1 | { ! grep -v "warnings* generated"; }' -
