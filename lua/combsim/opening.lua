-- Opening a circuit with the command line's options.
local argument = require "combsim.argument"
local native = require "combsim.native"
local patterns = require "combsim.pattern"
local sims = require "combsim.sim"

---The options of `combsim run`. A pair may be a list of two numbers, or text as on the command line.
---@class combsim.Options
---@field circuit? string a file, or a library name such as "life"
---@field text? string a netlist or a blueprint string itself
---@field pick? string|integer an entry of a blueprint book
---@field param? table<string, number|string>|string[]|string values by name, or text such as "Low=20"
---@field game_data? string the game's data dump, for parameters that depend on recipes
---@field grid? integer[]|string
---@field pitch? number[]|string
---@field origin? number[]|string
---@field edge? "dead"|"wrap"|"open"
---@field rule? string
---@field rules? string a folder of rule files
---@field long_wires? "drop"|"keep"
---@field pattern? combsim.PatternSource
---@field at? integer[]|string
---@field soup? number
---@field seed? integer
---@field press? string|string[] such as "start@10"
---@field set? string|string[] such as "12:A=50@10"
---@field pulse? string|string[]
---@field stimulus? string|string[] CSV files
---@field script? string|string[] files of console commands
---@field settle? integer ticks between two scripts
---@field select? string|integer the entity under the player's cursor
---@field script_output? string the folder in which scripts may write
---@field script_time? integer
---@field history? integer|false megabytes for going back in time (128), or false for none; off on large boards
---@field engine? string
---@field threads? integer
---@field memory? string

local opening = {}

local allowed = native.option_names():gsub("-", "_") .. "circuit text history"

---@param values table by name, or as the command line has them
---@return string[]
local function spell_parameters(values)
    local list = {}
    for name, value in pairs(values) do
        if type(value) ~= "number" and type(value) ~= "string" then
            argument.fail("the parameter '%s' takes a number or a signal's name, not a %s", name, type(value))
        end
        list[#list + 1] = type(name) ~= "string" and type(value) == "string" and value or name .. "=" .. value
    end
    table.sort(list)
    return list
end

---@param circuit? string|combsim.Options
---@param options? combsim.Options
---@return combsim.Sim
function opening.open(circuit, options)
    local all = { circuit = type(circuit) ~= "table" and circuit or nil }
    for name, value in pairs(argument.options(type(circuit) == "table" and circuit or options, allowed)) do
        all[name] = value
    end
    all.param = type(all.param) == "table" and spell_parameters(all.param) or all.param
    local pattern_text = all.pattern ~= nil and patterns.text_of(all.pattern) or nil
    all.pattern = not pattern_text and all.pattern or nil
    return sims.wrap(native.open(all.circuit, all.text, pattern_text, all.history, all))
end

return opening
