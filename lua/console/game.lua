-- Sets up the globals that console scripts see, and returns the functions that console.c calls.
local deciders = require "console.deciders"
local defines = require "console.defines"
local drafts = require "console.drafts"
local library = require "console.library"
local native = require "console.native"
local networks = require "console.networks"
local object = require "console.object"
local surface = require "console.surface"

local ON_TICK = defines.events.on_tick

local in_handler, handlers_changed = false, false

---@type function?, table<integer, function>, integer[]
local tick_handler, nth_tick_handlers, periods = nil, {}, {}

local function reschedule()
    if not handlers_changed then
        return
    end
    periods, handlers_changed = {}, false
    for period in pairs(nth_tick_handlers) do
        periods[#periods + 1] = period
    end
    table.sort(periods)
    native.schedule(tick_handler and { 1 } or periods)
end

---@param value any
---@return table
local function as_list(value)
    return type(value) == "table" and value or { value }
end

local function on_event(_, events, handler)
    for _, event in pairs(as_list(events == nil and "nil" or events)) do
        if event ~= ON_TICK and event ~= "on_tick" then
            object.fail("the only event in combsim is defines.events.on_tick, not %s", tostring(event))
        end
        tick_handler = handler and object.expect(handler, "function", "the handler")
    end
    handlers_changed = true
end

local function on_nth_tick(_, ticks, handler)
    if ticks == nil then
        nth_tick_handlers = {}
    end
    for _, period in pairs(as_list(ticks)) do
        period = object.index(period, 0xFFFFFFFF, "the number of ticks")
        nth_tick_handlers[period] = handler and object.expect(handler, "function", "the handler") or nil
    end
    handlers_changed = true
end

---A localised string is a key and its parameters. The empty key joins them.
---@param message any
---@return string
local function spell(message)
    if type(message) ~= "table" or getmetatable(message) or type(message[1]) ~= "string" then
        return tostring(message)
    end
    local parts = {}
    for i, part in ipairs(message) do
        parts[i] = spell(part)
    end
    return table.concat(parts, message[1] == "" and "" or " ")
end

local function print_message(_, message) native.print(spell(message)) end

---@param value any
---@return fun(): any
local function always(value)
    return function() return value end
end

local player = object.single("LuaPlayer", {
    get = {
        name = always "player", index = always(1), surface = always(surface.object), force = always(surface.force),
        selected = always(nil), position = function() return { x = 0, y = 0 } end,
    },
    call = { print = print_message },
})

---The game's tables of players, surfaces and forces answer to a number or a name, and list each once.
---@param only console.Object
---@return table
local function table_of(only)
    return setmetatable({ only }, { __index = { [only.name] = only } })
end

local players, surfaces = table_of(player), table_of(surface.object)

local function typing_player() return not in_handler and player or nil end

local globals = _G --[[@as table]]
library.add_to(globals)
math.randomseed(native.world().seed)
globals.defines, globals.global, globals.storage = defines, {}, {}

globals.game = object.single("LuaGameScript", {
    get = {
        player = typing_player, local_player = typing_player, tick = native.tick, ticks_played = native.tick,
        players = always(players), connected_players = always(players), surfaces = always(surfaces),
        forces = always(table_of(surface.force)),
    },
    call = {
        print = print_message,
        on_event = on_event,
        get_player = function(_, key) return players[key] end,
        get_surface = function(_, key) return surfaces[key] end,
        get_entity_by_unit_number = function(_, number) return surface.find_by_number(number) end,
    },
})

globals.script = object.single("LuaBootstrap", { call = { on_event = on_event, on_nth_tick = on_nth_tick } })

globals.combsim = object.single("combsim", {
    get = { width = always(native.world().width), height = always(native.world().height) },
    call = { find_unit = function(_, ...) return surface.find_unit(...) end },
})

function globals.print(...)
    local words = table.pack(...)
    for i = 1, words.n do
        words[i] = tostring(words[i])
    end
    native.print(table.concat(words, "\t"))
end

function globals.log(message) native.print(spell(message)) end

function globals.require(name)
    return name == "defines" and defines or object.fail("console scripts cannot require '%s'", tostring(name))
end

local function finish()
    reschedule()
    deciders.write_all()
    drafts.write_all()
    networks.lay_wires()
end

return {
    begin_command = function() in_handler = false end,
    finish = finish,
    handle_tick = function()
        local tick = native.tick()
        in_handler = true
        if tick_handler then
            tick_handler { name = ON_TICK, tick = tick }
        end
        reschedule()
        for _, period in ipairs(periods) do
            if tick % period == 0 and nth_tick_handlers[period] then
                nth_tick_handlers[period] { nth_tick = period, tick = tick }
            end
        end
        finish()
    end,
}
