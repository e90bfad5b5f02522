# The host of tests/allocation, which has its own malloc() beneath the library and the Lua module.

test-programs: $(BUILD)/tests/allocation/host

$(BUILD)/tests/allocation/host: $(call objects_in,tests/allocation) $(MODULE_OBJECTS) $(BUILD)/libcombsim.a
	@$(LINK) $^ $(LIBRARY_LIBS) -o $@
