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
---@field destroyed boolean
---@field combinator boolean
---@field half_width number
---@field half_height number

---@class console.World
---@field version integer
---@field game? integer as a blueprint states it
---@field units integer
---@field last_id integer
---@field seed integer
---@field width? integer
---@field height? integer

---A wire as one of its entities sees it.
---@class console.Link
---@field from integer that entity's connector
---@field unit integer the other entity
---@field to integer its connector

---Raises an error at the script's line.
---@param message string
function native.fail(message) end

---@param text string
function native.print(text) end

---@return integer
function native.tick() end

---@return console.World
function native.world() end

---Asks for a call on the multiples of each period.
---@param periods integer[]
function native.schedule(periods) end

---@param tick integer? from which no tick passes
function native.pause(tick) end

---@return integer id of the entity that the user has selected, or 0
function native.selected() end

---Has the user told that the script wanted one.
function native.lack_selection() end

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

---Gives an entity the settings of another.
function native.copy(unit, x, y, other_unit, other_x, other_y) end

---@return table keys its settings as a blueprint has them
function native.read_entity(unit, x, y) end

---@return integer unit that holds what a machine emits
function native.source(unit, x, y) end

---The keys of `control_behavior` that bear on an entity's duties in the circuit's game.
---@return table<string, any> defaults, boolean obeys a condition, string? switch the key that turns that on
function native.duty_keys(prototype) end

---@return table as in `--print json`
function native.machine_state(unit, x, y) end

---Takes what `read_entity` gives, for a machine or a chest.
function native.write_machine(unit, x, y, keys) end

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
function native.reaches(unit, other_unit) end

---@return boolean
function native.connect(unit, connector, other_unit, other_connector) end

---@return boolean
function native.disconnect(unit, connector, other_unit, other_connector) end

---Takes away every wire at the connector.
---@return boolean any
function native.strip(unit, connector) end

---@return console.Link[] newest first
function native.links(unit) end

---@return integer first_unit, integer count
function native.build(blueprint_json, x, y) end

---@return boolean, string? meant
function native.knows_entity(name) end

function native.destroy(unit) end

function native.set_description(unit, text) end

---Gives the simulation the wires and entities that were added or removed.
function native.close_site() end

---@return string
function native.to_json(value) end

---@return any
function native.from_json(text) end

---@return string blueprint_string
function native.encode(text) end

---@return string?
function native.decode(blueprint_string) end

---@return number
function native.evaluate(expression, variables) end

function native.write_file(name, data, append) end

---@return {name: string, rank: integer, stack_size: number}[]
function native.prototypes(signal_type) end

return native
