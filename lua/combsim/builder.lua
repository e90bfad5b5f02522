-- Building a circuit from Lua, as the lines of a netlist.
local argument = require "combsim.argument"
local native = require "combsim.native"
local opening = require "combsim.opening"

---@class combsim.Builder
---@field _lines string[]
---@field _places string[] where in the user's code each line came from
---@field _wires table<string, boolean>
local Builder = {}

---@param name any
---@return string
local function spell(name)
    return native.spell_name(argument.expect(name, "string", "a name"))
end

---Adds any statements of the netlist language, such as `include "parts/clock.net"`.
---@param text string
---@return combsim.Builder self
function Builder:text(text)
    local _, place = pcall(native.fail, "")
    for line in (argument.expect(text, "string", "the text") .. "\n"):gmatch("(.-)\n") do
        table.insert(self._lines, line)
        table.insert(self._places, place)
    end
    return self
end

---Declares a wire. Only one with a colour needs this, since `unit` declares those that it meets.
---@param name string
---@param color? "red"|"green"
---@return combsim.Builder self
function Builder:wire(name, color)
    self._wires[spell(name)] = true
    return self:text("wire " .. spell(name) .. (color and " " .. spell(color) or ""))
end

---@param self combsim.Builder
---@param word string
---@param ports any
---@return string
local function connection(self, word, ports)
    local spelled = {}
    for i, port in ipairs(type(ports) == "table" and ports or { ports }) do
        local name, offset = argument.expect(port, "string", "a wire"):match("^([^@]*)(.*)$")
        if not self._wires[spell(name)] and not name:find(".", 1, true) then
            self:wire(name)
        end
        spelled[i] = (name:find(".", 1, true) and name or spell(name)) .. offset
    end
    return #spelled > 0 and "  " .. word .. " " .. table.concat(spelled, ", ") or ""
end

---@class combsim.UnitOptions
---@field name? string
---@field input? string|string[] wires, such as "count" or "state@ne"
---@field output? string|string[]
---@field at? number[] its centre, in game tiles

---Adds a unit, or an instance of a module.
---@param formula string such as "A + 1 -> A", "lamp A > 0" or "clock(5)"
---@param options? combsim.UnitOptions
---@return combsim.Builder self
function Builder:unit(formula, options)
    options = argument.options(options, "name input output at")
    local at = options.at and argument.expect(options.at, "table", "at")
    local position = at and (" at %s, %s"):format(argument.expect(at[1], "number", "x"),
        argument.expect(at[2], "number", "y"))
    return self:text(table.concat {
        options.name and spell(options.name) .. ": " or "",
        argument.expect(formula, "string", "the formula"),
        connection(self, "in", options.input),
        connection(self, "out", options.output),
        position or "",
    })
end

---@return string
function Builder:netlist()
    return table.concat(self._lines, "\n") .. "\n"
end

---An error in the netlist names the line of Lua that added the statement.
---@param options? combsim.Options
---@return combsim.Sim
function Builder:open(options)
    local with_text = { text = self:netlist() }
    for name, value in pairs(argument.expect(options or {}, "table", "the options")) do
        with_text[name] = value
    end
    local opened, result = pcall(opening.open, with_text)
    if opened then
        return result
    end
    local line, message = tostring(result):match("text:(%d+):%d+: (.*)")
    error(line and (self._places[tonumber(line)] or "") .. message or result, 0)
end

local class = argument.class("Builder", Builder)

---@return combsim.Builder
return function()
    return setmetatable({ _lines = {}, _places = {}, _wires = {} }, class)
end
