-- Sets up the globals that console scripts see, and returns the functions that console.c calls.
local building = require "console.building"
local cursor = require "console.cursor"
local defines = require "console.defines"
local helpers = require "console.helpers"
local library = require "console.library"
local native = require "console.native"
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

local spell = helpers.spell

local function print_message(_, message) native.print(spell(message)) end

---@param value any
---@return fun(): any
local function always(value)
    return function() return value end
end

---@type console.Object?, integer, {x: number, y: number}
local selected, users_choice, standing = nil, 0, { x = 0, y = 0 }

local function get_selected()
    if not selected and users_choice == 0 then
        native.lack_selection()
    end
    return selected and selected.valid and selected or nil
end

local player = object.single("LuaPlayer", {
    get = {
        name = always "player", index = always(1), surface = always(surface.object), force = always(surface.force),
        connected = always(true), admin = always(true), cursor_stack = always(cursor), selected = get_selected,
        position = function() return { x = standing.x, y = standing.y } end,
    },
    set = {
        selected = function(_, entity) selected = entity and object.expect_class(entity, "LuaEntity", "selected") end,
    },
    call = {
        print = print_message,
        update_selected_entity = function(_, position) selected = surface.entity_at(position) end,
        clear_selected_entity = function() selected = nil end,
        clear_cursor = function() return cursor.set_stack(nil) end,
        teleport = function(_, position)
            standing.x, standing.y = object.coordinates(position)
            return true
        end,
    },
})

-- While the game is paused, ticks pass only up to `last_tick`. Ticks to run wait for a pause.
local paused, last_tick, waiting_ticks, speed = false, 0, 0, 1

---@return integer the first tick that has not begun
local function coming_tick() return native.tick() + (in_handler and 1 or 0) end

local function ticks_to_run() return paused and math.max(last_tick - coming_tick(), 0) or waiting_ticks end

---@param now_paused boolean
---@param ticks integer
local function set_pause(now_paused, ticks)
    paused, last_tick, waiting_ticks = now_paused, coming_tick() + ticks, ticks
    native.pause(paused and last_tick or nil)
end

---@type console.Members
local pace = {
    get = {
        tick_paused = function() return paused end, ticks_to_run = ticks_to_run, speed = function() return speed end,
    },
    set = {
        tick_paused = function(_, on) set_pause(object.expect(on, "boolean", "tick_paused"), ticks_to_run()) end,
        ticks_to_run = function(_, ticks)
            set_pause(paused, ticks == 0 and 0 or object.index(ticks, 0xFFFFFFFF, "ticks_to_run"))
        end,
        speed = function(_, factor) speed = object.expect(factor, "number", "the speed") end,
    },
}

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

local items, fluids = helpers.prototypes "item", helpers.prototypes "fluid"
local virtual_signals = helpers.prototypes "virtual"

globals.helpers = object.single("LuaHelpers", helpers.members)
globals.prototypes = object.single("LuaPrototypes", {
    get = { item = items, fluid = fluids, virtual_signal = virtual_signals },
})
globals.rcon = object.single("LuaRCON", { call = { print = print_message } })

globals.game = object.single("LuaGameScript", helpers.members, pace, {
    get = {
        item_prototypes = items, fluid_prototypes = fluids, virtual_signal_prototypes = virtual_signals,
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
    native.close_site()
    building.write_drafts()
end

return {
    begin_command = function()
        in_handler = false
        if native.selected() ~= users_choice then
            users_choice = native.selected()
            selected = surface.find_by_number(users_choice)
        end
    end,
    forget_facts = function()
        object.forget_facts()
        surface.forget_units()
    end,
    finish = finish,
    handle_tick = function()
        local tick = native.tick()
        in_handler = true
        if tick_handler then
            tick_handler { name = ON_TICK, tick = tick + 0.0 }
        end
        reschedule()
        for _, period in ipairs(periods) do
            if tick % period == 0 and nth_tick_handlers[period] then
                nth_tick_handlers[period] { nth_tick = period + 0.0, tick = tick + 0.0 }
            end
        end
        finish()
    end,
}
