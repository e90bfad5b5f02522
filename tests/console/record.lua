-- A console script that prints [tick, entity number, state] for each combinator and lamp, at the ticks that the
-- script before it names.

---@param entity table
---@return string
local function state_of(entity)
    local behavior, parts = entity.get_control_behavior(), {}
    if entity.type == "lamp" then
        local color = behavior.color
        local hex = color and (', "color": "#%02x%02x%02x"'):format(color.r * 255, color.g * 255, color.b * 255)
        return ('{"lit": %s%s}'):format(not behavior.disabled, hex or "")
    end
    for _, entry in ipairs(behavior.signals_last_tick or {}) do
        local quality = entry.signal.quality or "normal"
        local suffix = quality == "normal" and "" or "@" .. quality
        parts[#parts + 1] = ('"%s%s": %d'):format(entry.signal.name, suffix, entry.count)
    end
    return '{"out": {' .. table.concat(parts, ", ") .. "}}"
end

local types = { "arithmetic-combinator", "decider-combinator", "selector-combinator", "lamp" }
local entities = game.surfaces[1].find_entities_filtered { type = types }

script.on_nth_tick(1, function(event)
    if event.tick >= storage.first and event.tick <= storage.last then
        for _, entity in ipairs(entities) do
            game.print(("[%d, %d, %s]"):format(event.tick, entity.unit_number, state_of(entity)))
        end
    end
end)
