-- Opening a circuit with the command line's options.
local argument = require "combsim.argument"
local native = require "combsim.native"
local patterns = require "combsim.pattern"
local sims = require "combsim.sim"

local SETTLE = 60

---The options of `combsim run`. A pair may be a list of two numbers, or text as on the command line.
---@class combsim.Options
---@field circuit? string a file, or a library name such as "life"
---@field text? string a netlist or a blueprint string itself
---@field pick? string|integer an entry of a blueprint book
---@field grid? integer[]|string
---@field pitch? number[]|string
---@field origin? number[]|string
---@field edge? "dead"|"wrap"|"open"
---@field rule? string
---@field pattern? combsim.PatternSource
---@field at? integer[]|string
---@field soup? number
---@field seed? integer
---@field press? string|string[] such as "start@10"
---@field script? string|string[] files of console commands
---@field settle? integer ticks between two scripts
---@field script_time? integer
---@field history? integer|false megabytes for going back in time (128), or false for none; off on large boards
---@field engine? string
---@field threads? integer

local opening = {}

local setup_names = native.option_names()
local allowed = "circuit text script settle script_time history " .. table.concat(setup_names, " "):gsub("-", "_")

---@param value any
---@return any[]
local function as_list(value)
    return type(value) == "table" and value or { value }
end

---@param name string
---@param value any
---@return string
local function as_text(name, value)
    local parts = {}
    for i, part in ipairs(as_list(value)) do
        parts[i] = math.type(part) and tostring(math.tointeger(part) or part) or argument.expect(part, "string", name)
    end
    return table.concat(parts, (name == "grid" or name == "pitch") and "x" or ",")
end

---The command line's words for the options: a name, a value, a name...
---@param options table
---@return string[]
local function words_of(options)
    local words = {}
    for _, name in ipairs(setup_names) do
        local value = options[name:gsub("-", "_")]
        for _, each in ipairs(name == "press" and as_list(value) or { value }) do
            table.move({ name, as_text(name, each) }, 1, 2, #words + 1, words)
        end
    end
    return words
end

---@param circuit? string|combsim.Options
---@param options? combsim.Options
---@return combsim.Sim
function opening.open(circuit, options)
    local all = { circuit = type(circuit) ~= "table" and circuit or nil }
    for name, value in pairs(argument.options(type(circuit) == "table" and circuit or options, allowed)) do
        all[name] = value
    end
    local settle = argument.integer(all.settle or SETTLE, "settle", 0)
    local pattern_text = all.pattern ~= nil and patterns.text_of(all.pattern) or nil
    all.pattern = not pattern_text and all.pattern or nil
    local sim = sims.wrap(native.open(all.circuit, all.text, words_of(all), all.script_time, pattern_text))
    sims.start_history(sim, all.history)
    for i, path in ipairs(as_list(all.script)) do
        sim:step(i > 1 and settle or 0)
        sim:script(path)
    end
    return sim
end

return opening
