-- Prints what the functions that the sandbox replaces give for seeded arguments. Lua's own are the model.
local state = 1
local function random(count)
    state = state * 48271 % 2147483647
    return state % count + 1
end

local function pick(list) return list[random(#list)] end

local function join(pieces, most)
    local text = ""
    for _ = 1, random(most + 1) - 1 do
        text = text .. pick(pieces)
    end
    return text
end

local function spell(value)
    if type(value) ~= "table" then
        return type(value) == "string" and ("%q"):format(value) or tostring(value)
    end
    local text = ""
    for i = -1, 9 do
        text = text .. " " .. tostring(value[i])
    end
    return text
end

-- The wording of errors differs between Lua's releases.
local function show(ok, ...)
    local line = tostring(ok)
    for i = 1, ok and select("#", ...) or 0 do
        line = line .. " " .. spell((select(i, ...)))
    end
    print((line:gsub("[^ -~]", string.byte)))
end

local LETTERS = { "a", "a", "a", "b", "b", "B", "1", " ", "(", ")", "-", "]", "^", "%", "\0", "\200" }
local ITEMS = {
    "a", "a", "b", ".", ".", "*", "*", "+", "-", "?", "(", ")", "()", "(a*)", "(.-)", "(.)", "^", "$", "%", "[", "]",
    "%a", "%A", "%c", "%d", "%g", "%l", "%p", "%s", "%S", "%u", "%w", "%x", "%z", "%q", "%(", "%1", "%2", "%0", "\0",
    "[ab]", "[^a]", "[a-c]", "[]]", "[^]]", "[a-]", "[%d%]]", "[b-\255]", "%b()", "%baa", "%b",
    "%f[%w]", "%f[%z]", "%f",
}
local REPLACEMENTS = {
    "", "x", "<%0>", "%1", "%2%1", "%%", "%", "%a", 7, true, { a = "A", b = false, B = {}, [2] = 2 },
    function(first, second) return second or first == "a" and "!" end,
}

local function all_matches(...)
    local found = ""
    for first, second in string.gmatch(...) do
        found = found .. spell(first) .. spell(second)
    end
    return found
end

for _ = 1, 10000 do
    local subject, pattern = join(LETTERS, 8), join(ITEMS, 4)
    local position = random(3) == 1 and random(21) - 11 or nil
    show(pcall(string.find, subject, pattern, position, random(8) == 1))
    show(pcall(string.match, subject, pattern, position))
    show(pcall(all_matches, subject, pattern, position))
    show(pcall(string.gsub, subject, pattern, pick(REPLACEMENTS), position))
end
for count = 31, 33 do
    show(pcall(string.match, ("a"):rep(40), ("(a)"):rep(count)))
end
show(pcall(string.find, ("a"):rep(300), ("a?"):rep(300)))

local function changed(change, ...)
    local list = { table.unpack({ 4, 1, 3, 2 }, 1, random(5) - 1) }
    return list, change(list, ...)
end

for _ = 1, 500 do
    local first, last, to = random(8) - 2, random(8) - 2, random(8) - 2
    show(pcall(changed, table.insert, table.unpack({ first, last, to }, 1, random(4) - 1)))
    show(pcall(changed, table.remove, random(3) > 1 and first or nil))
    show(pcall(changed, table.move, first, last, to, random(2) == 1 and {} or nil))
    show(pcall(changed, table.sort))
    show(pcall(string.rep, join(LETTERS, 1), first, join(LETTERS, 1)))
end
show(pcall(table.move, {}, math.mininteger, 1, 1))
show(pcall(table.move, {}, 1, 2, math.maxinteger))

local step = coroutine.wrap(function(...) error(coroutine.yield(...)) end)
show(pcall(step, 1, nil, 3))
print(select(2, pcall(step, 5)))
show(pcall(step))
