-- Calls every function of the module with wrong arguments. Each must return or raise an error that is
-- meant for the user; a crash ends the run.
local combsim = require "combsim"

local function open()
    return combsim.open("life", { grid = "4x4", pattern = "block", engine = "reference" })
end

local cycle = {}
cycle[1] = cycle

local function odd_values()
    local other = open()
    return table.pack(nil, false, true, -1, 0, 1, 1.5, 0 / 0, math.huge, math.mininteger, "", "state", "A", "a\0b",
        {}, { 1 }, { {} }, { A = "x" }, cycle, type, io.stdout, other, other:wire("state"), combsim.pattern "block")
end

local function abuse(name, call)
    local values = odd_values()
    for i = 1, values.n do
        for _, arguments in ipairs { { values[i] }, { "state", values[i] }, { 1, values[i], values[i] },
            { values[i], values[i], values[i] } } do
            local ok, message = pcall(call, table.unpack(arguments, 1, 3))
            if not ok and message:find("[combsim]", 1, true) then
                error(name .. ": " .. message)
            end
        end
    end
end

local makers = {
    Sim = open,
    Wire = function() return open():wire("state") end,
    Unit = function() return open():unit("born") end,
    Pattern = function() return combsim.pattern "glider" end,
    Builder = combsim.builder,
}

for _, class in ipairs { "Sim", "Wire", "Unit", "Pattern", "Builder" } do
    combsim.test("the methods of " .. class, function()
        for name, method in pairs(getmetatable(makers[class]()).methods) do
            local object = makers[class]()
            if name ~= "verify" then -- slow when its arguments are right
                abuse(name, function(...) return method(object, ...) end)
            end
            assert(not pcall(method, {}), name .. " takes any self")
        end
    end)
end

combsim.test("the module's own functions", function()
    for name, value in pairs(combsim) do
        if type(value) == "function" and name ~= "test" then
            abuse(name, value)
        end
    end
    abuse("int32.div", combsim.int32.div)
    for option in ("circuit text pick grid pitch origin edge rule pattern at soup seed press script settle " ..
        "script_time history engine threads"):gmatch("%S+") do
        abuse(option, function(value) return combsim.open { circuit = "life", grid = "4x4", [option] = value } end)
    end
end)
