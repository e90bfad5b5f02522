---@meta
-- The primitives that the C files beside this one provide. `unit, x, y` name an entity: a unit of the
-- circuit, from 0, and the tile that it is in. A version is a number such as 12, 101 or 200.
-- luacheck: no unused args

local native = {}

---@class console.Signal
---@field type? string
---@field name string
---@field quality? string

---@class console.Slot: console.Signal
---@field count integer
---@field index? integer

---@class console.Facts
---@field id integer
---@field kind string
---@field prototype string
---@field type string
---@field name? string
---@field description? string
---@field quality string
---@field direction integer
---@field placed boolean
---@field combinator boolean
---@field half_width number
---@field half_height number

---Raises an error at the script's line.
---@param message string
function native.fail(message) end

---@param text string
function native.print(text) end

---@return integer
function native.tick() end

---@return {version: integer, units: integer, last_id: integer, seed: integer, width?: integer, height?: integer}
function native.world() end

---Asks for a call on the multiples of each period.
---@param periods integer[]
function native.schedule(periods) end

---Checks a signal and a count for a constant combinator or chest.
---@return console.Slot slot, integer stack_size
function native.slot(signal, count) end

---@return console.Facts
function native.describe(unit) end

---@return integer id, number x, number y
function native.locate(unit, x, y) end

---A combinator's parameters, a source's behaviour or any other whole entity, in that version's form.
---@return table
function native.read(unit, x, y, version) end

---Takes what `read` gives, in any version's form.
function native.write(unit, x, y, settings) end

---Refuses what `write` would, and else gives the settings as `read` would in 2.0. It changes nothing.
---@return table
function native.check(unit, x, y, settings) end

---@return integer shown, integer? color that a lamp takes from its wires
function native.shown(unit, x, y) end

---Without `left` it searches everywhere, and without a metatable it only counts. The filters are sets.
---@return table[] entities, integer count
function native.find(left, top, right, bottom, radius, names, types, directions, invert, limit, metatable) end

---@return integer? id
function native.network(unit, x, y, connector) end

---@return boolean
function native.connected(unit, x, y, connector) end

---A signal on the sum of one or two connectors, or without any, in the unit's output.
---@return integer
function native.value(unit, x, y, connector, other_connector, signal) end

---@return {signal: console.Signal, count: integer}[]?
function native.signals(unit, x, y, connector, other_connector) end

---@return boolean
function native.connect(unit, connector, other_unit, other_connector, check_reach) end

function native.lay_wires() end

return native
