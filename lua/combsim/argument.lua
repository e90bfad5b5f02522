-- Checks of arguments, and the classes whose methods take them. Errors name the user's line.
local native = require "combsim.native"

local argument = {}

---@param format string
function argument.fail(format, ...)
    native.fail(string.format(format, ...))
end

---@param value any
---@param wanted type
---@param what string
---@return any value
function argument.expect(value, wanted, what)
    if type(value) ~= wanted then
        argument.fail("%s must be a %s, not %s", what, wanted, value == nil and "nil" or "a " .. type(value))
    end
    return value
end

---@param value any
---@param what string
---@param least? integer
---@return integer
function argument.integer(value, what, least)
    local whole = math.tointeger(argument.expect(value, "number", what))
    if not whole or least and whole < least then
        argument.fail("%s must be a whole number%s, not %s", what, least and " from " .. least or "", value)
    end
    return whole --[[@as integer]]
end

---@param items table
---@return string[]
function argument.names_in(items)
    local names = {}
    for key in pairs(items) do
        names[#names + 1] = type(key) == "string" and key or nil
    end
    table.sort(names)
    return names
end

---@param what string "wire", "option"
---@param name any
---@param known string[]
function argument.fail_unknown(what, name, known)
    local meant = type(name) == "string" and not name:find("\0", 1, true) and native.suggest(name, known)
    argument.fail("no %s named '%s'%s", what, native.printable(tostring(name)),
        meant and "; did you mean '" .. native.printable(meant) .. "'?" or "")
end

---Nil is no options. A name that is not allowed is an error, so that a typing mistake shows.
---@param options any
---@param allowed string the names, with spaces between
---@return table
function argument.options(options, allowed)
    for name in pairs(argument.expect(options == nil and {} or options, "table", "the options")) do
        if type(name) ~= "string" or not (" " .. allowed .. " "):find(" " .. name .. " ", 1, true) then
            local known = {}
            for word in allowed:gmatch("%S+") do
                known[#known + 1] = word
            end
            argument.fail_unknown("option", name, known)
        end
    end
    return options or {}
end

---A copy of the options with these added, for those that the command line spells otherwise.
---@param options table
---@param more table
---@return table
function argument.with(options, more)
    for name, value in pairs(options) do
        if more[name] == nil then
            more[name] = value
        end
    end
    return more
end

---Makes the metatable for a class, once all its methods are defined. They then check their `self`.
---@param name string
---@param methods table<string, any>
---@param properties? table<string, fun(self: any): any>
---@return table metatable
function argument.class(name, methods, properties)
    local class = { __name = name, methods = {}, properties = properties or {} }
    for key, method in pairs(methods) do
        class.methods[key] = function(self, ...)
            if getmetatable(self) ~= class then
                argument.fail("call this with a colon, on a %s: %s:%s(...)", name, name:lower(), key)
            end
            return method(self, ...)
        end
    end
    function class.__index(self, key)
        if class.properties[key] then
            return class.properties[key](self)
        end
        return class.methods[key] or argument.fail_unknown("member of " .. name, key, argument.members(self))
    end
    function class.__newindex(_, key)
        argument.fail("%s.%s cannot be set", name, tostring(key))
    end
    return class
end

---The public names of a table, or of an object of one of our classes.
---@param object table
---@return string[]
function argument.members(object)
    local class, all = getmetatable(object), {}
    local ours = type(class) == "table" and rawget(class, "methods")
    for _, members in ipairs(ours and { object, class.methods, class.properties } or { object }) do
        for key in next, members do
            all[key] = not (ours and key:find("^_")) or nil
        end
    end
    return argument.names_in(all)
end

return argument
