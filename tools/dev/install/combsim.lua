-- Installed beside the module's annotated sources, which are there for the Lua language server. The code
-- that runs is built into combsim.so, so this keeps `require "combsim"` from loading those sources instead.
local library = assert(package.searchpath("combsim", package.cpath))
local open = assert(package.loadlib(library, "luaopen_combsim"))

---@type combsim
local combsim = open()

return combsim
