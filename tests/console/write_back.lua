-- Reads every entity's settings in each era's way and writes them back, which must change nothing.
local function write_back(entity)
    local behavior = entity.get_control_behavior()
    if entity.type == "constant-combinator" then
        for _, section in ipairs(behavior.sections) do
            section.filters = section.filters
        end
    elseif entity.type:find("combinator") then
        behavior.parameters = behavior.parameters
        entity.set_circuit_condition(1, entity.get_circuit_condition(1))
    elseif entity.type == "lamp" then
        behavior.circuit_condition = behavior.circuit_condition
    elseif entity.type == "display-panel" then
        behavior.messages = behavior.messages
    end
end

for _, entity in ipairs(game.player.surface.find_entities()) do
    local ok, problem = pcall(write_back, entity)
    assert(ok or problem:find("the game does not allow this"), problem)
end
