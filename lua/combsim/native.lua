---@meta
-- The primitives that the C files beside this one provide. `sim` and `pattern` are the userdata that own
-- those objects. `wire, x, y` and `unit, x, y` are a number from 0 and a cell. Each checks its arguments.
-- luacheck: no unused args

local native = { version = "" }

-- module.c

---Raises an error at the user's line.
---@param message string
function native.fail(message) end

---@return integer
function native.apply(operation, a, b) end

---@return string?
function native.suggest(typed, candidates) end

---@return string
function native.printable(text) end

-- sim_natives.c

---@return string names with a space after each
function native.option_names() end

---@return userdata sim
function native.open(circuit, text, pattern_text, history, options) end

function native.close(sim) end

---@return integer
function native.tick(sim) end

---@return table<string, any>
function native.facts(sim) end

---@return string? reason that of a stop condition
function native.run(sim, ticks) end

function native.use_engine(sim, engine) end

function native.command(sim, text) end

function native.script(sim, path) end

function native.select(sim, entity) end

---@return combsim.Parameter[]
function native.parameters(sim) end

---@return boolean
function native.is_command(text) end

-- signal_natives.c. Those that take a signal give its value, and without one, all the signals.

---@return string
function native.signal_name(sim, signal) end

---@return string
function native.wire_name(sim, wire, x, y) end

---@return integer wire, integer x, integer y, string? signal
function native.find_wire(sim, name) end

---@return any
function native.read(sim, wire, x, y, signal) end

function native.drive(sim, wire, x, y, signals) end

---@return table
function native.describe(sim, unit, x, y) end

---@return any
function native.output(sim, unit, x, y, signal) end

---@return integer
function native.shown(sim, unit, x, y) end

---@return integer? wire, integer x, integer y
function native.port(sim, unit, x, y, connector) end

---@return string
function native.formula(sim, unit, x, y) end

function native.edit(sim, unit, x, y, formula) end

function native.press(sim, unit, x, y, tick) end

function native.supply(sim, unit, x, y, signals, tick, is_pulse) end

---@return combsim.State
function native.state(sim, unit, x, y) end

---@return {inputs: combsim.Input[], outputs: combsim.Output[]}
function native.ports(sim) end

-- cell_natives.c

---@return integer
function native.cell(sim, x, y) end

function native.set_cell(sim, x, y, state) end

function native.load(sim, pattern, x, y) end

function native.stamp(sim, pattern, x, y) end

---@return userdata pattern
function native.board(sim) end

---@return integer
function native.population(sim) end

function native.stop(sim) end

function native.start(sim) end

-- pattern_natives.c

---@return userdata pattern
function native.read_pattern(source, is_text) end

---@return table<string, any>
function native.pattern_facts(pattern) end

---@return integer
function native.pattern_cell(pattern, x, y) end

---@return userdata pattern
function native.soup(width, height, density, seed, states) end

---@return string cells x, y and state of each, packed as "i8i8B"
function native.live_cells(pattern) end

---@return userdata pattern
function native.transform(pattern, flip_x, flip_y, transpose) end

---@return boolean
function native.same_shape(pattern, other) end

---@return string rle if there is no path
function native.write_pattern(pattern, path) end

-- file_natives.c

---@return string
function native.report(sim, what) end

---@return string
function native.netlist(sim) end

---@return string
function native.spell_name(name) end

function native.export(sim, path, game) end

function native.save(sim, path) end

---@return table[]
function native.check(sim) end

---@return combsim.Match[]
function native.find(sim, text) end

function native.draw(sim, path, options, with_values) end

---@return integer recording
function native.record(sim, options, probes) end

function native.finish(sim, recording, keep) end

-- debug_natives.c. Probes are a list of {wire, x, y} or of text as for --probe.

function native.go_to(sim, tick) end

---@return combsim.Why[] roots, string text
function native.why(sim, wire, x, y, signal, options) end

---@return string
function native.timing(sim, probes, from, to, path) end

---@return combsim.Difference?
function native.diff(sim, other, ticks, probes, boards) end

-- rule_natives.c

---@return string
function native.generate(rule, options) end

---@return combsim.Cost
function native.cost(sim, name, options) end

---@return string? netlist, string report, boolean exhausted
function native.search(rule, sim, options) end

---@return "proved"|"refuted"|"undecided" verdict, string explanation, string? found_rule
function native.verify(sim, options) end

---@return combsim.Analysis
function native.analyze(sim, generations) end

---@return userdata? pattern, "impossible"|"undecided"|nil why_not
function native.reverse(sim, options) end

return native
