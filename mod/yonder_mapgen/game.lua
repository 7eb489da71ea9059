-- The world's recipe (see yonder/recipe.lua), with content ids in place of names.
-- Import this only once the server has started.
local recipe = yonder.import("recipe").gather()
local id_of = minetest.get_content_id

local BIOME_PARTS = {"top", "filler", "stone", "water_top", "water", "river_water", "riverbed",
                     "dust"}

local game = {
    engine_version = recipe.engine_version,
    stone = id_of(recipe.stone == "ignore" and "air" or recipe.stone),
    gravel = recipe.gravel and id_of(recipe.gravel),
    biomes = recipe.biomes,
    decorations = recipe.settings.flags.mg_flags.decorations ~= false and recipe.decorations or {},
    nodes = {}, -- by content id
    seed = 0, -- its low 32 bits
}

for digit in recipe.seed:gmatch("%d") do
    game.seed = (game.seed * 10 + tonumber(digit)) % 2 ^ 32
end

for name, node in pairs(recipe.nodes) do
    game.nodes[id_of(name)] = node
end

for place, biome in ipairs(game.biomes) do
    biome.id = place - 1
    for _, part in ipairs(BIOME_PARTS) do
        biome[part] = id_of(biome[part])
    end
end

return game
