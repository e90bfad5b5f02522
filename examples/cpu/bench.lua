-- A test bench for the computer: combsim test examples/cpu/bench.lua
local assembler = require "assembler"
local combsim = require "combsim"

local function puts_out(wanted, source)
    local got = table.concat(assembler.run(source), " ")
    assert(got == wanted, "it put out " .. got)
end

combsim.test("arithmetic", function()
    puts_out("7 -3 30 20", [[
        SET 7
        OUT
        ADD x
        OUT
        MUL x
        OUT
        ADD x
        OUT
        HALT
    x:  WORD -10
    ]])
end)

combsim.test("a loop works out 10!", function()
    puts_out("3628800", [[
    loop:   LOAD product
            MUL n
            STORE product
            LOAD n
            SUB one
            STORE n
            JZ done
            JUMP loop
    done:   LOAD product
            OUT
            HALT
    n:      WORD 10
    product: WORD 1
    one:    WORD 1
    ]])
end)

combsim.test("a program can rewrite its very next instruction", function()
    puts_out("42", [[
            LOAD next
            ADD one
            STORE next
    next:   ADD one     ; becomes ADD two
            SUB next
            ADD forty
            OUT
            HALT
    one:    WORD 1
    two:    WORD 2
    forty:  WORD 40
    ]])
end)

combsim.test("it stays halted", function()
    local _, sim = assembler.run "SET 9 \n HALT \n OUT"
    sim:wire("now"):always { A = 9, P = 1, H = 1 }
    sim:wire("output"):always {}
    sim:step(100)
end)

combsim.test("the assembler names a bad line", function()
    assert(select(2, pcall(assembler.assemble, "OUT \n JUMP nowhere")) == "line 2: no label named nowhere")
end)
