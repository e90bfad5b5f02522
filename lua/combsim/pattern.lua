-- Patterns: cells apart from any circuit.
local argument = require "combsim.argument"
local native = require "combsim.native"

---A rectangle of cell states. It never changes; `==` compares shapes, wherever they lie.
---@class combsim.Pattern
---@field x integer where its top-left cell lay, on the board or in the file
---@field y integer
---@field width integer
---@field height integer
---@field population integer
---@field rule string?
---@field _box userdata
local Pattern = {}

local patterns = {}

---@param x integer from 0, at the pattern's left edge
---@param y integer
---@return integer state
function Pattern:cell(x, y)
    return native.pattern_cell(self._box, x, y)
end

---@alias combsim.CellIterator fun(): x: integer?, y: integer?, state: integer?

---@param pattern combsim.Pattern
---@param left integer what to call its top-left cell
---@param top integer
---@return combsim.CellIterator
function patterns.cells(pattern, left, top)
    local packed, position = native.live_cells(pattern._box), 1
    return function()
        if position > #packed then
            return nil
        end
        local x, y, state
        x, y, state, position = string.unpack("i8i8B", packed, position)
        return left + x, top + y, state
    end
end

---For a loop over the cells that are not 0, row by row, counted as `cell` counts them.
---@return combsim.CellIterator
function Pattern:cells()
    return patterns.cells(self, 0, 0)
end

---@param quarters? integer clockwise quarter turns (1)
---@return combsim.Pattern
function Pattern:rotate(quarters)
    local turns = argument.integer(quarters or 1, "the number of quarter turns") % 4
    return patterns.wrap(native.transform(self._box, turns >= 2, turns == 1 or turns == 2, turns % 2 == 1))
end

---Mirrors it left to right.
---@return combsim.Pattern
function Pattern:flip()
    return patterns.wrap(native.transform(self._box, true, false, false))
end

---@param path string ending in .rle, .mc or .cells
function Pattern:save(path)
    native.write_pattern(self._box, argument.expect(path, "string", "the path"))
end

local properties = {}
for _, name in ipairs { "x", "y", "width", "height", "population", "rule" } do
    properties[name] = function(self) return self._facts[name] end
end

local class = argument.class("Pattern", Pattern, properties)

function class.__eq(a, b)
    return getmetatable(a) == getmetatable(b) and native.same_shape(a._box, b._box)
end

function class.__tostring(self)
    return (native.write_pattern(self._box):gsub("\n$", ""))
end

---@param box userdata
---@return combsim.Pattern
function patterns.wrap(box)
    return setmetatable({ _box = box, _facts = native.pattern_facts(box) }, class)
end

---@alias combsim.PatternSource combsim.Pattern|string|string[]

---@param source combsim.PatternSource
---@return string? text nil if the source names a file or a classic
function patterns.text_of(source)
    if getmetatable(source) == class then
        return tostring(source)
    elseif type(source) == "table" then
        for _, row in ipairs(source) do
            argument.expect(row, "string", "a row of the pattern")
        end
        return table.concat(source, "\n") .. "\n"
    end
    local text = argument.expect(source, "string", "a pattern") --[[@as string]]
    return (text:find("\n") or text:find("!$")) and text or nil
end

---@param source combsim.PatternSource
---@return combsim.Pattern
function patterns.of(source)
    if getmetatable(source) == class then
        return source --[[@as combsim.Pattern]]
    end
    local text = patterns.text_of(source)
    return patterns.wrap(native.read_pattern(text or source, text ~= nil))
end

return patterns
