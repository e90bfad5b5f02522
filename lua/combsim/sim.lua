-- A running circuit.
local argument = require "combsim.argument"
local native = require "combsim.native"
local new_recording = require "combsim.recording"
local patterns = require "combsim.pattern"
local running = require "combsim.running"
local units = require "combsim.unit"
local wires = require "combsim.wire"

local RUN_UNTIL_LIMIT, TIMING_TICKS = 1000000, 20

---@class combsim.Sim
---@field tick integer
---@field earliest_tick integer the first that `go_to` can reach
---@field generation integer? nil unless the circuit is a cell
---@field period integer? ticks a generation
---@field width integer? of the grid, in cells; nil on an open board
---@field height integer?
---@field engine string the one that has the state now
---@field name string?
---@field _box userdata
---@field _has_history boolean
---@field _travelled boolean while the watches see a tick that `go_to` reached
---@field _watches combsim.Watch[]
---@field _driven combsim.Wire[] for the message of a failed expectation
---@field _numbers table<"wire"|"unit", table<string|integer, integer>>
local Sim = {}

-- Running

---@param ticks? integer (1)
---@return string? reason why it ended early: a breakpoint, or the circuit's stop condition
function Sim:step(ticks)
    return running.step(self, ticks or 1)
end

---@param count? integer generations (1)
---@return string? reason
function Sim:advance(count)
    local period = self.period or argument.fail("advance() needs a circuit that declares a cell")
    local generations = argument.integer(count or 1, "the number of generations", 0)
    return running.step(self, math.min(generations, math.maxinteger // period) * period)
end

---Runs at least one tick, and on until the condition holds.
---@param condition combsim.Condition
---@param limit? integer ticks (1,000,000)
---@return boolean met, string? reason why not
function Sim:run_until(condition, limit)
    return running.run_until(self, condition, limit or RUN_UNTIL_LIMIT)
end

---Ends any run at a tick at which the condition holds.
---@param condition combsim.Condition
---@return combsim.Watch
function Sim:breakpoint(condition)
    return running.watch(self, condition)
end

---Calls the function after every tick, as a model of the factory that reads machines and supplies them.
---Going back in time does not call it, since what it supplied is replayed.
---@param model fun(sim: combsim.Sim)
---@return combsim.Watch
function Sim:each_tick(model)
    argument.expect(model, "function", "the model")
    return running.watch(self, function(sim)
        if not sim._travelled then
            model(sim)
        end
    end)
end

---Goes to any tick, with the edits that were made up to it. An edit in the past starts a new future.
---@param tick integer
function Sim:go_to(tick)
    if not self._has_history and argument.integer(tick, "the tick") < self.tick then
        argument.fail("this simulation keeps no history: open it with the option history = 128")
    end
    native.go_to(self._box, tick)
    self._numbers = { wire = {}, unit = {} } -- those that were added later may be gone
    self._travelled = true
    local _ <close> = setmetatable({}, { __close = function() self._travelled = false end })
    running.test_watches(self) -- so that those which watch for a change start from here
end

---@param ticks? integer (1)
function Sim:back(ticks)
    self:go_to(self.tick - argument.integer(ticks or 1, "the number of ticks", 0))
end

---Moves the state to another engine.
---@param engine string
function Sim:use_engine(engine)
    native.use_engine(self._box, engine)
end

---Frees it now, instead of when Lua collects it.
function Sim:close()
    native.close(self._box)
end

-- Wires and units

---Finding each of many wires by its plain name must not cost a search.
---@param self combsim.Sim
---@param name string
---@return integer?
local function wire_number(self, name)
    local numbers = self._numbers.wire
    if next(numbers) == nil then
        for _, wire in ipairs(self:wires()) do
            numbers[wire.name] = wire._number
        end
    end
    return numbers[name]
end

---@param self combsim.Sim
---@param name any
---@return integer
local function unit_number(self, name)
    local numbers = self._numbers.unit
    local id = type(name) == "string" and tonumber(name:match("^#?(%d+)$"))
    if not (numbers[name] or numbers[id]) then
        for _, unit in ipairs(self:units()) do
            numbers[unit.name], numbers[unit.id] = unit._number, unit._number
        end
    end
    if not (numbers[name] or numbers[id]) and (id or math.type(name)) then
        local last = 0
        for key in pairs(numbers) do
            last = type(key) == "number" and math.max(last, key) or last
        end
        argument.fail("no unit named '%s'; the entity numbers go up to %d", tostring(name), last)
    end
    return numbers[name] or numbers[id] or argument.fail_unknown("unit", name, argument.names_in(numbers))
end

---@param name string as on the command line: "count", "2.red", "adder.out", "state@3,4", "count:A"
---@param x? integer the tile that owns the copy (0, 0)
---@param y? integer
---@return combsim.Wire
function Sim:wire(name, x, y)
    local number, dx, dy, signal = wire_number(self, argument.expect(name, "string", "the wire's name")), 0, 0, nil
    if not number then
        number, dx, dy, signal = native.find_wire(self._box, name)
        if (x or y) and name:find("@%-?%d") then
            argument.fail("'%s' names its tile already", name)
        end
    end
    return wires.new(self, number, dx + argument.integer(x or 0, "x"), dy + argument.integer(y or 0, "y"), signal)
end

---@param name string|integer its name, or its entity number in the first cell
---@param x? integer its tile (0, 0)
---@param y? integer
---@return combsim.Unit
function Sim:unit(name, x, y)
    return units.new(self, unit_number(self, name), argument.integer(x or 0, "x"), argument.integer(y or 0, "y"))
end

---@param x? integer
---@param y? integer
---@return combsim.Wire[] all those of one tile
function Sim:wires(x, y)
    local list = {}
    for i = 1, native.facts(self._box).wire_count do
        list[i] = wires.new(self, i - 1, argument.integer(x or 0, "x"), argument.integer(y or 0, "y"))
    end
    return list
end

---@param x? integer
---@param y? integer
---@return combsim.Unit[] all those of one tile
function Sim:units(x, y)
    local list = {}
    for i = 1, native.facts(self._box).unit_count do
        local unit = units.new(self, i - 1, argument.integer(x or 0, "x"), argument.integer(y or 0, "y"))
        list[#list + 1] = unit.kind ~= "reading" and unit.kind ~= "destroyed" and unit or nil
    end
    return list
end

---Runs a game console command, in the sandbox that `--script` uses.
---@param text string
function Sim:command(text)
    native.command(self._box, text)
end

---The same for a file.
---@param path string
function Sim:script(path)
    native.script(self._box, path)
end

---Puts an entity under the player's cursor, for the commands that follow.
---@param unit? combsim.Unit|string|integer nil for none
function Sim:select(unit)
    native.select(self._box, unit and tostring(type(unit) == "table" and unit.id or unit))
end

---@alias combsim.Input {id: integer, name: string, reading: string, signals: string, pulse: boolean, option: string}
---@alias combsim.Output {id: integer, name: string, formula: string}

---What can be supplied, and what shows a result, as `combsim check --json` lists them.
---@return combsim.Input[] inputs, combsim.Output[] outputs
function Sim:ports()
    local ports = native.ports(self._box)
    return ports.inputs, ports.outputs
end

---@class combsim.Parameter
---@field key string what the option `param` can call it
---@field name? string
---@field variable? string
---@field type "number"|"signal"
---@field stored number|string its default
---@field value? number|string nil while it is a placeholder
---@field source? string the formula, or which ingredient it is
---@field asked boolean

---The circuit's parameters, as they were filled in.
---@return combsim.Parameter[]
function Sim:parameters()
    return native.parameters(self._box)
end

-- Cells

---@param x integer from 0
---@param y integer
---@return integer state
function Sim:cell(x, y)
    return native.cell(self._box, x, y)
end

---First runs on to the end of the generation.
---@param x integer
---@param y integer
---@param state integer
function Sim:set_cell(x, y, state)
    native.set_cell(self._box, x, y, state)
end

---@param self combsim.Sim
---@param source combsim.PatternSource
---@param x? integer
---@param y? integer
---@return userdata pattern, integer x, integer y
local function placed(self, source, x, y)
    local pattern = patterns.of(source)
    return pattern._box, x or (self.width or 0) // 2 - pattern.width // 2,
        y or (self.height or 0) // 2 - pattern.height // 2
end

---Replaces the whole board, as generation 0.
---@param pattern combsim.PatternSource
---@param x? integer its top-left cell; centred by default
---@param y? integer
function Sim:load(pattern, x, y)
    native.load(self._box, placed(self, pattern, x, y))
end

---Puts a pattern's live cells over the board, and on a torus around its edges.
---First runs on to the end of the generation.
---@param pattern combsim.PatternSource
---@param x? integer its top-left cell; centred by default
---@param y? integer
function Sim:stamp(pattern, x, y)
    native.stamp(self._box, placed(self, pattern, x, y))
end

---@return combsim.Pattern cells the smallest rectangle around those that are not 0
function Sim:board()
    return patterns.wrap(native.board(self._box))
end

---For a loop over the cells that are not 0 now, row by row, in the board's coordinates.
---@return combsim.CellIterator
function Sim:cells()
    local board = self:board()
    return patterns.cells(board, board.x, board.y)
end

---@return integer
function Sim:population()
    return native.population(self._box)
end

---Holds the cells as they are at the end of the generation, while ticks go on.
function Sim:stop()
    native.stop(self._box)
end

---Lets stopped cells go on.
function Sim:start()
    native.start(self._box)
end

---@class combsim.Analysis
---@field fate string
---@field description string
---@field start? integer the generation from which it repeats
---@field period? integer
---@field dx? integer how far it moves in a period
---@field dy? integer
---@field last? integer the last generation for which the answer is known to hold, unless it holds for ever

---Runs until it is known what becomes of the pattern.
---@param generations? integer at most
---@return combsim.Analysis
function Sim:analyze(generations)
    return native.analyze(self._box, generations)
end

---Proves that the cell plays a rule, by default the one that it claims, or else seems to play.
---@param options? {rule?: string, edge?: "dead"|"wrap"|"open", seconds?: integer}
---@return "proved"|"refuted"|"undecided" verdict, string explanation, string? found_rule
function Sim:verify(options)
    return native.verify(self._box, argument.options(options, "rule edge seconds"))
end

---@class combsim.ReverseOptions
---@field generations? integer (1)
---@field margin? integer how far beyond the present cells to look; on a grid, the whole of it by default
---@field smallest? boolean
---@field rule? string
---@field seconds? integer

---Finds cells that become the present board. Their `x` and `y` say where they lie.
---@param options? combsim.ReverseOptions
---@return combsim.Pattern? predecessor, "impossible"|"undecided"|nil why_not
function Sim:reverse(options)
    options = argument.options(options, "generations margin smallest rule seconds")
    local found, why_not = native.reverse(self._box, argument.with(options, { gens = options.generations }))
    return found and patterns.wrap(found), why_not
end

-- Output

---What `--print` shows.
---@param what "board"|"population"|"rle"|"lamps"|"json"
---@return string
function Sim:report(what)
    return native.report(self._box, what)
end

---What `combsim check` warns of. `units` are entity numbers.
---@return {kind: string, message: string, units: integer[]}[]
function Sim:check()
    return native.check(self._box)
end

---@return string
function Sim:netlist()
    return native.netlist(self._box)
end

---As `combsim convert`: the name's extension says what to write.
---@param path string
---@param options? {game?: "1.1"|"2.0"|"2.1"} for a blueprint
function Sim:export(path, options)
    native.export(self._box, path, argument.options(options, "game").game)
end

---@class combsim.Match
---@field unit? string its name, or "#12"; or
---@field wire? string
---@field id? integer the unit's entity number
---@field reason "name"|"description"|"text"|"entity"|"reads"|"writes"|"reads and writes"

---As `combsim find`: the units and wires with this name, description or signal.
---@param text string
---@return combsim.Match[]
function Sim:find(text)
    return native.find(self._box, text)
end

---@class combsim.DrawOptions
---@field values? boolean show those of this tick (true)
---@field x? integer the cell whose values to show; the middle one by default
---@field y? integer
---@field neighbours? boolean
---@field collapse? boolean
---@field open? string[] the boxes and modules not to collapse
---@field feeds? string
---@field drives? string
---@field find? string
---@field hold? boolean the cell's hold form too
---@field sheet? boolean a panel for each tick of the coming generation
---@field depth? integer
---@field labels? integer
---@field legend? boolean
---@field layout? boolean the floor plan of the exported blueprint instead
---@field game? "1.1"|"2.0"|"2.1" for that

---As `combsim draw`.
---@param path string ending in .svg, .png, .pdf or .dot
---@param options? combsim.DrawOptions
function Sim:draw(path, options)
    options = argument.options(options,
        "values x y neighbours collapse open feeds drives find depth hold sheet labels legend layout game")
    local function middle(size) return (size or 0) // 2 end
    local cell = (options.x or options.y) and { options.x or middle(self.width), options.y or middle(self.height) }
    local spelled = { output = path, cell = cell, no_legend = options.legend == false }
    native.draw(self._box, path, argument.with(options, spelled), options.values ~= false)
end

---@class combsim.RecordOptions
---@field png? string the last frame
---@field gif? string
---@field html? string
---@field show? "board"|"lamps"
---@field window? integer[] x, y, width and height
---@field palette? string
---@field scale? integer pixels a cell; or
---@field shrink? integer cells a pixel
---@field every? integer
---@field fps? integer
---@field vcd? string waveforms
---@field timing? string a timing diagram
---@field wires? combsim.Probes those in the waveforms (all) and the diagram (the middle cell's)
---@field spacetime? string one row through the run
---@field row? integer

---Takes pictures and waveforms from now until the recording is finished.
---@param options combsim.RecordOptions
---@return combsim.Recording
function Sim:record(options)
    return new_recording(self, argument.options(options,
        "png gif html show window palette scale shrink every fps vcd timing wires spacetime row"))
end

---A table with a column for each signal and a row for each tick at which one changed. The present tick
---stays as it is. With `output`, a timing diagram is drawn to that file instead.
---@param probes? combsim.Probes all wires by default
---@param range? {from?: integer, to?: integer, output?: string} the last 20 ticks by default
---@return string
function Sim:timing(probes, range)
    range = argument.options(range, "from to output")
    local to = argument.integer(range.to or self.tick, "to", 0)
    if to > self.tick and not self._has_history then
        argument.fail("without history, a timing table could not come back from tick %d", to)
    end
    local from = range.from or math.max(self.earliest_tick, to - TIMING_TICKS)
    return native.timing(self._box, wires.probes(self, probes), from, to, range.output)
end

---Writes a snapshot, which `combsim.open` and every command can resume.
---@param path string
function Sim:save(path)
    native.save(self._box, path)
end

local properties = { tick = function(self) return native.tick(self._box) end }
for _, name in ipairs { "earliest_tick", "generation", "period", "width", "height", "engine", "name" } do
    properties[name] = function(self) return native.facts(self._box)[name] end
end

local class = argument.class("Sim", Sim, properties)
class.__close = Sim.close

function class.__tostring(self)
    local generation = self.generation and ", generation " .. self.generation or ""
    return ("%s at tick %d%s, on the %s engine"):format(self.name or "a circuit", self.tick, generation, self.engine)
end

local sims = {}

---@param box userdata
---@return combsim.Sim
function sims.wrap(box)
    return setmetatable({
        _box = box, _has_history = native.facts(box).has_history, _watches = {}, _driven = {},
        _travelled = false,
        _numbers = { wire = {}, unit = {} },
    }, class)
end

---@param value any
---@return combsim.Sim
function sims.expect(value)
    return getmetatable(value) == class and value or argument.fail("a simulation was expected")
end

return sims
