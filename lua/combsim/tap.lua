-- Runs tests and reports them in the Test Anything Protocol.
local argument = require "combsim.argument"
local native = require "combsim.native"

local tap = {}

local number, failed, first_number, file = 0, 0, 0, nil

---@param passed boolean
---@param name string
---@param message any
local function report(passed, name, message)
    number, failed = number + 1, failed + (passed and 0 or 1)
    local title = native.printable(file and file .. ": " .. name or name):gsub("#", "\\#")
    io.stdout:write(passed and "ok " or "not ok ", number, " - ", title, "\n")
    if not passed then
        for line in tostring(message):gmatch("[^\n]+") do
            io.stdout:write("# ", native.printable(line), "\n")
        end
    end
    io.stdout:flush()
end

---@param name string
---@param body function
---@return boolean passed
function tap.test(name, body)
    argument.expect(name, "string", "the test's name")
    local passed, message = pcall(argument.expect(body, "function", "the test"))
    report(passed, name, message)
    return passed
end

---For `combsim test`, which numbers the tests of all its files in one run.
---@param path string
---@param tests_before integer
function tap.begin_file(path, tests_before)
    file, number, first_number = path, tests_before, tests_before
end

---@param message? string the error that ended the file
---@return integer last_number, integer failed, boolean ran
function tap.end_file(message)
    message = message or number == first_number and "it never calls combsim.test(name, function)" or nil
    if message then
        report(false, "the file runs", message)
    end
    return number, failed, not message
end

return tap
