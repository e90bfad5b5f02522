-- What `combsim console` does with a line, and with the Tab key.
local argument = require "combsim.argument"
local native = require "combsim.native"

local prompt = {}

local HELP = [[
A line is Lua, and its value is shown. The circuit is the global 'sim'.
  sim = combsim.open("life", { pattern = "glider" })
  sim:step(10)    sim:back(2)    sim:wire("state", 3, 4)    sim:report("board")
A line that starts with /c is a game console command, run on 'sim'.
  /c game.print(game.tick)
Tab completes names, Ctrl-C stops a run, and Ctrl-D leaves. docs/lua.md lists every function.]]

local COMMANDS = { "/c", "/command", "/help", "/sc", "/silent-command" }
local GAME_MEMBERS = {
    [""] = { "bit32", "combsim", "defines", "game", "script", "serpent", "storage" },
    combsim = { "find_unit", "height", "width" },
    game = { "get_entity_by_unit_number", "player", "players", "print", "surfaces", "tick" },
    player = { "force", "position", "print", "surface" },
    script = { "on_event", "on_nth_tick" },
    surface = { "count_entities_filtered", "find_entities", "find_entities_filtered", "find_entity" },
}
local DEEPEST, MOST_ITEMS = 3, 100

local globals = _G --[[@as table]]

---@param value any
---@param depth integer
---@return string
local function show(value, depth)
    if type(value) ~= "table" or getmetatable(value) then
        return type(value) == "string" and depth > 0 and ("%q"):format(value) or tostring(value)
    elseif depth == DEEPEST then
        return "{...}"
    end
    local items = {}
    for i = 1, math.min(#value, MOST_ITEMS + 1) do
        items[i] = show(value[i], depth + 1)
    end
    for _, name in ipairs(argument.names_in(value)) do
        local label = name:find("^[%a_][%w_]*$") and name or ("[%q]"):format(name)
        items[#items + 1] = #items <= MOST_ITEMS and label .. " = " .. show(value[name], depth + 1) or nil
    end
    items[MOST_ITEMS + 1] = items[MOST_ITEMS + 1] and "..."
    return "{" .. table.concat(items, ", ") .. "}"
end

local function show_results(...)
    local results = table.pack(...)
    for i = 1, results.n do
        results[i] = show(results[i], 0):gsub("\n$", ""):gsub("[^\n\t]+", native.printable)
    end
    if results.n > 0 then
        print(table.concat(results, "\t"))
    end
end

---@param problem string?
---@return boolean
local function needs_more(problem)
    return problem ~= nil and problem:find("near <eof>$") ~= nil
end

---@param text string
---@return boolean finished false if it needs more lines
function prompt.evaluate(text)
    if text:find("^%s*/help%s*$") then
        print(HELP)
    elseif native.is_command(text) then
        if needs_more(select(2, load((text:gsub("^%s*%S+", ""))))) then
            return false
        end
        local sim = globals.sim or error("a game command needs a circuit: sim = combsim.open(...)", 0)
        sim:command(text)
    else
        local chunk, problem = load("return " .. text, "=input", "t")
        if not chunk then
            local expression_problem = problem
            chunk, problem = load(text, "=input", "t")
            if not chunk and (needs_more(problem) or needs_more(expression_problem)) then
                return false
            end
        end
        show_results((chunk or error(problem, 0))())
    end
    return true
end

---@param line string up to the cursor
---@return string[] names, string typed the part of a name that is there already
local function candidates(line)
    local owner, kind, quoted = line:match("([%a_][%w_]*):(%a+)%s*%(?%s*[\"']([^\"']*)$")
    if line:find("^/%S*$") then
        return COMMANDS, line
    elseif (kind == "wire" or kind == "unit") and type(globals[owner]) == "table" then
        local names = {}
        for i, each in ipairs(globals[owner][kind .. "s"](globals[owner])) do
            names[i] = each.name
        end
        return names, quoted
    end
    local path, typed = line:match("[%w_.:]*$"):match("^(.-)([%w_]*)$")
    if native.is_command(line) then
        return GAME_MEMBERS[path:match("([%w_]*)%.$") or path] or {}, typed
    end
    local value = globals
    for name in path:gmatch("[%w_]+") do
        value = type(value) == "table" and value[name] or {}
    end
    return type(value) == "table" and argument.members(value) or {}, typed
end

---@param line string up to the cursor
---@return string? addition, string? choices
function prompt.complete(line)
    local names, typed = candidates(line)
    local matches, common = {}, nil
    for _, name in ipairs(names) do
        if name:sub(1, #typed) == typed and name == native.printable(name) then
            matches[#matches + 1], common = name, common or name
            while name:sub(1, #common) ~= common do
                common = common:sub(1, -2)
            end
        end
    end
    if common and #common > #typed then
        return common:sub(#typed + 1)
    end
    return nil, #matches > 1 and table.concat(matches, "  ", 1, math.min(#matches, MOST_ITEMS)) or nil
end

return prompt
