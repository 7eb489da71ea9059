-- A scratch server has none of the user's settings. This notes those that mods look for as they
-- load, so that the user can be told if any might have changed a biome or a decoration.
-- luacheck: globals minetest
local seekers = {} ---@type table<string, table<string, true>> the mods that sought each setting
local shapers = {} ---@type table<string, true> the mods that have biomes or decorations

local methods = getmetatable(minetest.settings)
local get = methods.get

for _, method in ipairs({"get", "get_bool", "get_np_group", "get_flags"}) do
    local original = methods[method]
    methods[method] = function(settings, name, ...)
        local mod = minetest.get_current_modname()
        if mod and settings == minetest.settings and get(settings, name) == nil then
            seekers[name] = seekers[name] or {}
            seekers[name][mod] = true
        end
        return original(settings, name, ...)
    end
end

for _, name in ipairs({"register_biome", "register_decoration"}) do
    local original = minetest[name]
    minetest[name] = function(def)
        shapers[minetest.get_current_modname() or ""] = true
        return original(def)
    end
end

---@return table<string, true> names
return function()
    local names = {}
    for name, mods in pairs(seekers) do
        for mod in pairs(mods) do
            names[tostring(name)] = names[tostring(name)] or shapers[mod]
        end
    end
    return names
end
