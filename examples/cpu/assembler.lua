-- An assembler for the computer in netlists/parts/cpu.net. A line holds a label, an instruction, or both:
--
--     loop:  LOAD count   ; a comment
--     count: WORD 10
local combsim = require "combsim"

local OPERATIONS = {
    HALT = 0, SET = 1, LOAD = 2, STORE = 3, ADD = 4, SUB = 5, MUL = 6, JUMP = 7, JZ = 8, JNEG = 9, OUT = 10,
}
local OPERANDS = 256

local assembler = {}

local function parse(source)
    local instructions, labels, number = {}, {}, 0
    for line in (source .. "\n"):gmatch("(.-)\n") do
        number = number + 1
        local code = line:gsub(";.*", "")
        local label, rest = code:match("^%s*([%a_][%w_]*):(.*)$")
        if label then
            labels[label] = #instructions
        end
        local name, operand = (rest or code):match("^%s*(%S+)%s*(.-)%s*$")
        if name then
            table.insert(instructions, { name = name, operand = operand, line = number })
        end
    end
    return instructions, labels
end

local function encode(instruction, labels)
    local function check(ok, problem)
        return ok or error(("line %d: %s"):format(instruction.line, problem), 0)
    end
    local text = instruction.operand == "" and "0" or instruction.operand
    local operand = check(labels[text] or math.tointeger(tonumber(text)), "no label named " .. text)
    if instruction.name == "WORD" then
        return operand
    end
    check(operand >= 0 and operand < OPERANDS, "the operand must be from 0 to 255")
    return check(OPERATIONS[instruction.name], "no operation named " .. instruction.name) * OPERANDS + operand
end

-- The program's words, from address 0.
function assembler.assemble(source)
    local instructions, labels = parse(source)
    local words = {}
    for i, instruction in ipairs(instructions) do
        words[i] = encode(instruction, labels)
    end
    return words
end

-- A computer with just enough memory, and a constant combinator for each word of the program.
function assembler.build(source)
    local words = assembler.assemble(source)
    local builder = combsim.builder():text('include "parts/cpu.net"')
    builder:unit(("cpu(%d)"):format(#words), { name = "core", output = { "now", "output" } })
    for i, word in ipairs(words) do
        builder:unit("constant V = " .. word, { output = "core.ram.word" .. i - 1 })
    end
    return builder
end

-- Runs a program until it halts. Returns the numbers that it put out, and the simulation.
function assembler.run(source, options)
    local sim = assembler.build(source):open(options)
    local now, output, numbers = sim:wire("now"), sim:wire("output"), {}
    assert(sim:run_until(function()
        if output:read("C") == 1 then
            table.insert(numbers, output:read("A"))
        end
        return now:read("H") == 1
    end))
    return numbers, sim
end

return assembler
