# The tests again under AddressSanitizer and UBSan, and the threaded ones under ThreadSanitizer.

SANITIZE := -O1 -g1 -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all

.PHONY: sanitize sanitize-threads

# The workbench forks while it has threads. glibc allows that, but GCC's AddressSanitizer may leave the child
# with its allocator locked. So the tests that start a workbench are left out, unless ONLY names them.
sanitize:
	@EXCEPT='$(if $(ONLY),^$$,browser|scenarios|$(or $(EXCEPT),^$$))' $(MAKE) --no-print-directory -j$(JOBS) BUILD=$(BUILD)/asan CFLAGS='$(SANITIZE)' check

sanitize-threads:
	@$(MAKE) --no-print-directory -j$(JOBS) BUILD=$(BUILD)/tsan CFLAGS='-O1 -g1 -fsanitize=thread' \
		$(BUILD)/tsan/tests/unit/test_lattice_threads
	@tests/run.sh $(BUILD)/tsan test_lattice_threads
