-- Gives a column its biome and its nodes, as src/bake/land.c does.
local import = ...
local game = import("game")
local manifest = import("tiles").manifest
local sea_y = manifest.sea_y

local min, max = math.min, math.max

local strata = {}

local GRAVEL_DEPTH, BIOME_STONE_DEPTH, DEEPEST = 2, 96, 32
local SUBSOIL_DEPTH = 3
local GLACIER_HEAT = 25

---@param top integer
---@return integer subsoil
local function subsoil_of(top)
    for _, biome in ipairs(game.biomes) do
        if biome.top == top then
            return biome.filler
        end
    end
    return top
end

local tops, subsoils = {}, {}
for layer, name in ipairs(manifest.layers or {}) do
    tops[layer] = minetest.get_content_id(name)
    subsoils[layer] = subsoil_of(tops[layer])
end

---The nearest in heat and humidity of those that reach it, or else the engine's own.
---@param column Column
---@param x integer
---@param z integer
---@return table biome
function strata.biome_of(column, x, z)
    local biomes, y = game.biomes, column.ground
    local nearest, least = biomes[1], math.huge
    if manifest.layers then
        return nearest
    end
    for i = 2, #biomes do
        local biome = biomes[i]
        local low, high = biome.low, biome.high
        if y >= low[2] and y <= high[2] then
            local hotter, wetter = column.heat - biome.heat, column.humidity - biome.humidity
            local distance = (hotter * hotter + wetter * wetter)
                / (biome.weight > 0 and biome.weight or 1)
            if distance < least and x >= low[1] and x <= high[1] and z >= low[3]
                    and z <= high[3] then
                nearest, least = biome, distance
            end
        end
    end
    return nearest
end

---@param column Column with its biome
---@param lay fun(y: integer, node: integer, depth: number): integer lays that many nodes from `y`
---down, if it is above 0, and returns the height under them
function strata.lay(column, lay)
    local biome, ground = column.biome, column.ground
    if column.water > sea_y then
        lay(column.water, biome.river_water, column.water - ground)
    else
        local y = lay(column.water, biome.water_top,
                      min(biome.depth_water_top, column.water - ground))
        lay(y, biome.water, y - ground)
    end
    local y = ground
    if manifest.layers then
        y = lay(y, tops[column.layer], 1)
        y = lay(y, subsoils[column.layer], SUBSOIL_DEPTH)
    elseif column.cover == "soil" then
        y = lay(y, biome.top, min(biome.depth_top, DEEPEST))
        y = lay(y, biome.filler, min(biome.depth_filler, DEEPEST))
    elseif column.cover == "riverbed" then
        y = lay(y, biome.riverbed, min(max(biome.depth_riverbed, 1), DEEPEST))
    elseif column.cover == "gravel" and game.gravel then
        y = lay(y, game.gravel, GRAVEL_DEPTH)
    end
    if not manifest.layers and (column.cover == "soil" or column.heat >= GLACIER_HEAT) then
        y = lay(y, biome.stone, BIOME_STONE_DEPTH)
    end
    lay(y, game.stone, math.huge)
end

return strata
