-- Keeps the engine's lists of biomes and decorations, in its order.
--
-- The engine reads a definition once, and its own Lua keeps only a table that the game may go on to
-- change. So each is copied as it is registered. Those of mods that ran before ours are taken as
-- they are when ours loads.
-- luacheck: globals minetest
local import = ...
local definitions = import("recipe_definitions")

---Both are keyed by the engine's index, from 0.
local registry = {biomes = {}, decorations = {}}

local INDEX_BITS, HANDLE_SALT = 2 ^ 18 - 1, 0x00585e6f

---@param key string|number a name or a handle
---@param find fun(name: string): integer?
---@return integer?
local function index_of(key, find)
    if type(key) == "string" then
        return find(key)
    end
    return bit.band(bit.bxor(key, HANDLE_SALT), INDEX_BITS)
end

local function note_biome(key, def)
    registry.biomes[index_of(key, minetest.get_biome_id)] = definitions.biome(def)
end

---A name that is not a biome's by now is passed over, and if none is left, any biome will do.
local function biomes_of(def)
    local listed = def.biomes
    local indices = {}
    for _, key in ipairs(type(listed) == "table" and not listed.name and listed or {listed}) do
        if type(key) == "table" then -- which defines one more
            note_biome(key.name, key)
            key = key.name
        end
        indices[#indices + 1] = index_of(key, minetest.get_biome_id)
    end
    table.sort(indices)
    return indices
end

local function note_decoration(key, def)
    local decoration = definitions.decoration(def)
    decoration.biomes = biomes_of(def)
    registry.decorations[index_of(key, minetest.get_decoration_id)] = decoration
end

---What we cannot follow must not stop the game.
local function try(note, key, def)
    local noted, trouble = pcall(note, key, def)
    if not noted then
        minetest.log("warning", ("yonder: cannot predict %s: %s"):format(key, trouble))
    end
end

---Also for when one is unregistered, which clears them all and registers the others again.
local function renew_biomes()
    registry.biomes = {[0] = definitions.biome({name = "default"})}
    for key, def in pairs(minetest.registered_biomes) do
        try(note_biome, key, def)
    end
    for _, decoration in pairs(registry.decorations) do
        decoration.biomes = {}
    end
end

---@param name string of a function of the engine's
---@param after fun(result: any, argument: any)
local function follow(name, after)
    local original = minetest[name]
    minetest[name] = function(argument)
        local result = original(argument)
        after(result, argument)
        return result
    end
end

local function follow_registration(name, note)
    follow(name, function(handle, def)
        if handle then
            try(note, handle, def)
        end
    end)
end

renew_biomes()
for key, def in pairs(minetest.registered_decorations) do
    try(note_decoration, key, def)
end

follow_registration("register_biome", note_biome)
follow_registration("register_decoration", note_decoration)
follow("clear_registered_biomes", renew_biomes)
follow("unregister_biome", renew_biomes)
follow("clear_registered_decorations", function()
    registry.decorations = {}
end)
follow("clear_registered_schematics", function()
    for _, decoration in pairs(registry.decorations) do
        decoration.schematic = nil
    end
end)

return registry
