# The Lua files of the console and the module are built into the program.
$(eval $(call EMBED,lua,lua,*.lua,LUA_OBJECTS))

.PHONY: lint-lua
lint-lua:
	luacheck --quiet .
	sed '1s|^/c||' examples/glider-gun.lua | luacheck --quiet --std lua52+console -
