-- Assertions for the tests beside this file.
local check = {}

local function spell(value)
    if type(value) ~= "table" or getmetatable(value) then
        return tostring(value)
    end
    local parts = {}
    for key, item in pairs(value) do
        parts[#parts + 1] = key .. " = " .. spell(item)
    end
    table.sort(parts)
    return "{" .. table.concat(parts, ", ") .. "}"
end

function check.same(got, want)
    if spell(got) ~= spell(want) then
        error(("got %s, want %s"):format(spell(got), spell(want)), 2)
    end
end

function check.contains(text, part)
    if not tostring(text):find(part, 1, true) then
        error(("no '%s' in: %s"):format(part, text), 2)
    end
end

-- The error must also name the line of the test file that made the call.
function check.refused(part, action)
    local ok, message = pcall(action)
    local source = debug.getinfo(action, "S")
    local line = not ok and tonumber(message:match("^" .. source.short_src:gsub("%p", "%%%0") .. ":(%d+):"))
    if not (line and line >= source.linedefined and line <= source.lastlinedefined and message:find(part, 1, true)) then
        error(("expected an error about '%s' at that line, got: %s"):format(part, message), 2)
    end
end

function check.file(path)
    local file <close> = assert(io.open(path, "rb"))
    return file:read("a")
end

return check
