-- Assembles a program for the computer and runs it: combsim script examples/cpu/fibonacci.lua [FILE.net]
local assembler = require "assembler"

local numbers, sim = assembler.run [[
loop:   LOAD  a
        OUT
        ADD   b
        STORE b         ; b = a + b
        SUB   a
        STORE a         ; a = the old b
        SUB   limit
        JNEG  loop
        HALT
a:      WORD  0
b:      WORD  1
limit:  WORD  100
]]

print(table.concat(numbers, " "))
print(("halted after %d ticks"):format(sim.tick))
if arg[1] then
    sim:export(arg[1])
end
