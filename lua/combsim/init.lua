-- The `combsim` module. docs/lua.md is its manual.
local argument = require "combsim.argument"
local native = require "combsim.native"
local new_builder = require "combsim.builder"
local opening = require "combsim.opening"
local patterns = require "combsim.pattern"
local sims = require "combsim.sim"
local tap = require "combsim.tap"
local wires = require "combsim.wire"

---@class combsim
local combsim = {}

---@type string
combsim.version = native.version

---Loads a circuit and sets it up as `combsim run` does. The circuit may be among the options instead.
---@param circuit? string|combsim.Options a file, or a library name such as "life"
---@param options? combsim.Options
---@return combsim.Sim
function combsim.open(circuit, options)
    return opening.open(circuit, options)
end

---Starts a circuit to be built unit by unit.
---@return combsim.Builder
function combsim.builder()
    return new_builder()
end

---@param source combsim.PatternSource a file, a classic such as "glider", a pattern's text, or a list of rows
---@return combsim.Pattern
function combsim.pattern(source)
    return patterns.of(source)
end

---Random cells: those that `--soup` gives a board of this size with the same seed.
---@param width integer
---@param height integer
---@param options? {density?: number, seed?: integer, states?: integer} (0.5, 0, 2)
---@return combsim.Pattern
function combsim.soup(width, height, options)
    options = argument.options(options, "density seed states")
    return patterns.wrap(native.soup(width, height, options.density or 0.5, options.seed or 0, options.states or 2))
end

---@alias combsim.Game "0.12"|"1.1"|"2.0"

---As `combsim cell --from`. The blueprint is a file, `from`, or the string itself, `text`.
---@class combsim.CellSource
---@field from? string
---@field text? string
---@field pitch? number[]|string
---@field state? string
---@field period? integer
---@field pick? string|integer
---@field param? string|string[]
---@field long_wires? "drop"|"keep"

---As `combsim cell`: the netlist of a cell that plays the rule, or of the one that a blueprint repeats.
---@param rule string|combsim.CellSource
---@param options? {game?: combsim.Game, single?: boolean, rules?: string}
---@return string netlist
---@return string? report what was found in a blueprint
function combsim.cell(rule, options)
    if type(rule) == "table" then
        local source = argument.options(rule, "from text pitch state period pick param long_wires")
        if options or not source.from == not source.text then
            argument.fail("cell() takes a rule, or one table with either from or text")
        end
        return native.generate(nil, source)
    elseif rule == nil then
        argument.fail("cell() needs a rule, or a table such as { from = \"blueprint.txt\" }")
    end
    return native.generate(rule, argument.options(options, "game single rules"))
end

---@param circuit string|combsim.Sim
---@return combsim.Sim
local function sim_of(circuit)
    return type(circuit) == "string" and opening.open(circuit, { history = false }) or sims.expect(circuit)
end

---@class combsim.Cost
---@field name? string
---@field rule? string
---@field combinators number a cell, as are `wires` and `game_tiles`
---@field period? integer
---@field cells? integer in a tile
---@field wires number
---@field signals? integer
---@field game_tiles? number nil if it cannot be laid out
---@field game string the earliest that can build it
---@field edges? ("dead"|"wrap"|"open")[] those on which it is proved

---As `combsim cost`.
---@param circuit string|combsim.Sim a file, a library name, or a simulation with its edits
---@param options? {seconds?: integer} for each proof, or 0 for none
---@return combsim.Cost
function combsim.cost(circuit, options)
    options = argument.options(options, "seconds")
    return native.cost(sim_of(circuit)._box, type(circuit) == "string" and circuit or nil, options)
end

---@class combsim.SearchOptions
---@field game? combsim.Game
---@field period? integer
---@field edge? "dead"|"wrap"|"open"
---@field from? string|combsim.Sim a cell to beat and to trim
---@field seconds? integer
---@field threads? integer
---@field rules? string a folder of rule files

---As `combsim search`: the smallest cell that it finds, proved.
---@param rule? string by default that of `options.from`
---@param options? combsim.SearchOptions
---@return string? netlist nil if it found none
---@return string report
---@return boolean exhausted whether there was nothing left to try
function combsim.search(rule, options)
    options = argument.options(options, "game period edge from seconds threads rules")
    return native.search(rule, options.from ~= nil and sim_of(options.from)._box or nil, options)
end

---@class combsim.Difference
---@field tick integer
---@field wire? string nil if a lamp or a stop condition differs
---@field x integer
---@field y integer
---@field signal? string
---@field first integer its value in each simulation
---@field second integer
---@field unit? string the one that caused it
---@field description string

---As `combsim diff`: runs both until they differ, and leaves them there.
---@param first combsim.Sim
---@param second combsim.Sim
---@param options? {ticks?: integer, wires?: combsim.Probes, boards?: boolean}
---@return combsim.Difference? difference nil if there was none
---@return string? verdict in that case, with what was not compared
function combsim.diff(first, second, options)
    options = argument.options(options, "ticks wires boards")
    return native.diff(sims.expect(first)._box, sims.expect(second)._box, options.ticks,
        wires.probes(first, options.wires), options.boards)
end

---Runs a test, which fails by raising an error, and prints its line of TAP.
---@param name string
---@param body fun()
---@return boolean passed
function combsim.test(name, body)
    return tap.test(name, body)
end

---@param operation string
---@return fun(a: integer, b: integer): integer
local function int32(operation)
    return function(a, b) return native.apply(operation, a, b) end
end

---The game's 32-bit arithmetic, for models of circuits: `div(-7, 2)` is -3, where Lua's `//` gives -4.
combsim.int32 = {
    add = int32 "+", sub = int32 "-", mul = int32 "*", div = int32 "/", mod = int32 "%", pow = int32 "^",
    shl = int32 "<<", shr = int32 ">>", band = int32 "AND", bor = int32 "OR", bxor = int32 "XOR",
    ---@type fun(value: integer): integer
    wrap = function(value) return native.apply("+", value, 0) end,
}

return combsim
