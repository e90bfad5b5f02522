# The Lua files of the console and the module are built into the program.
$(eval $(call EMBED,lua,lua,*.lua,LIBRARY_OBJECTS))

# For `require "combsim"`. The interpreter that loads it brings Lua's own functions. It stays loaded,
# since the time limit of console scripts leaves a signal handler behind.
all: $(BUILD)/lua/combsim.so
$(BUILD)/lua/combsim.so: $(MODULE_OBJECTS) $(BUILD)/libcombsim.a
	@echo "link $@"
	@$(LINK) -shared -Wl,--exclude-libs,ALL -Wl,-z,nodelete $^ $(filter-out $(call package_libs,lua5.4),$(LIBRARY_LIBS)) -o $@

.PHONY: lint-lua
lint-lua:
	luacheck --quiet .
	sed '1s|^/c||' examples/glider-gun.lua | luacheck --quiet --std lua52+console -
