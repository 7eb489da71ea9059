-- Lets each biome's dust, such as snow, fall on the ground and on the crowns.
local import = ...
local game = import("game")

local min, max = math.min, math.max

local IGNORE = minetest.CONTENT_IGNORE
local EMPTY = {[minetest.CONTENT_AIR] = true, [IGNORE] = true}
local CUBES = {normal = true, allfaces = true, allfaces_optional = true, glasslike = true,
               glasslike_framed = true, glasslike_framed_optional = true}

local takes_dust = {}
for id, node in pairs(game.nodes) do
    takes_dust[id] = node.walkable and CUBES[node.drawtype]
end

local function fall(chunk, dust, x, z, bottom)
    local data, area = chunk.data, chunk.area
    local top = area.MaxEdge.y
    if not EMPTY[data[area:index(x, top, z)]] then
        return
    end
    for at = area:index(x, top - 1, z), area:index(x, bottom, z), -area.ystride do
        if not EMPTY[data[at]] then
            if takes_dust[data[at]] and data[at] ~= dust then
                data[at + area.ystride] = dust
            end
            return
        end
    end
end

---Crowns reach over the mapchunk's sides, and there get the dust of its nearest column.
---@param chunk Chunk
return function(chunk)
    local REACH, CLEARANCE = 8, 2
    local minp, last = chunk.minp, chunk.width - 1
    for z = -REACH, last + REACH do
        for x = -REACH, last + REACH do
            local column = chunk.plot[min(max(z, 0), last) * chunk.width + min(max(x, 0), last) + 1]
            local surface = max(column.ground, column.water)
            if column.biome.dust ~= IGNORE and surface <= chunk.maxp.y then
                local is_within = column.x == minp.x + x and column.z == minp.z + z
                fall(chunk, column.biome.dust, minp.x + x, minp.z + z,
                     max(is_within and surface or surface + CLEARANCE, minp.y))
            end
        end
    end
end
