-- Fills a mapchunk with ground, water, caves and ores.
local import = ...
local game = import("game")
local grain_at = import("column").grain_at
local strata = import("strata")

local floor, ceil, min, max = math.floor, math.ceil, math.min, math.max

local ground = {}

local AIR, IGNORE = minetest.CONTENT_AIR, minetest.CONTENT_IGNORE
local SKIN = 5 -- nodes under any surface that no cave or ore may touch

---Ground replaces whatever a neighbour's trees have left in its place, and air does not.
---@param chunk Chunk
---@param only_skin boolean
local function fill(chunk, only_skin)
    local data, stride, top = chunk.data, chunk.area.ystride, chunk.maxp.y
    local origin, bottom
    local function lay(y, node, depth)
        depth = max(depth, 0)
        for at = origin + max(y - depth + 1, bottom) * stride, origin + min(y, top) * stride,
                stride do
            data[at] = node
        end
        return y - depth
    end
    for _, column in ipairs(chunk.plot) do
        origin = chunk.area:index(column.x, 0, column.z)
        bottom = only_skin and max(column.foot - SKIN, chunk.minp.y) or chunk.minp.y
        strata.lay(column, lay)
    end
end

-- Tunnels follow the lines where a noise is 0. They lie in storeys, which rise and fall enough to
-- meet one another.
local STOREY, RISE, HALF_HEIGHT, HALF_WIDTH = 48, 36, 4, 0.05

---@return integer? low
---@return integer? high
local function tunnel_in(column, storey)
    local shift = (game.seed + storey * 37) % 1000 * 1.618
    local u, v = column.x * 0.009 + column.z * 0.005, column.z * 0.009 - column.x * 0.005
    local off_middle = grain_at(u + shift, v) / HALF_WIDTH
    if off_middle < -1 or off_middle > 1 then
        return nil
    end
    local middle = storey * STOREY + RISE * grain_at(v * 0.7, u * 0.7 + shift)
    local half = HALF_HEIGHT * (1 - off_middle * off_middle) ^ 0.5
        * (0.8 + 0.2 * grain_at(u * 12, v * 12))
    return ceil(middle - half), min(floor(middle + half), column.foot - SKIN - 1)
end

---The engine takes it that the sun shines from a node that is not generated. So a tunnel that goes
---on upward is cut one node further, where it is dark.
local function cut_tunnels(chunk)
    local data, area, bottom, top = chunk.data, chunk.area, chunk.minp.y, chunk.maxp.y
    local reach = RISE + HALF_HEIGHT
    for storey = ceil((bottom - reach) / STOREY), floor((top + reach) / STOREY) do
        for _, column in ipairs(chunk.plot) do
            local low, high = tunnel_in(column, storey)
            if low and low <= top and high >= bottom then
                for y = max(low, bottom), min(high, top) do
                    data[area:index(column.x, y, column.z)] = AIR
                end
                local above = area:index(column.x, top + 1, column.z)
                data[above] = high >= top and data[above] == IGNORE and AIR or data[above]
            end
        end
    end
end

---Leaves the nodes in `chunk.data`, unless all are buried.
---@param chunk Chunk
---@return boolean is_buried
function ground.generate(chunk)
    chunk.vm:get_data(chunk.data)
    fill(chunk, false)
    cut_tunnels(chunk)
    chunk.vm:set_data(chunk.data)
    minetest.generate_ores(chunk.vm, chunk.minp, chunk.maxp)
    if chunk.maxp.y < chunk.plot.lowest - SKIN then
        return true
    end
    -- Here the engine puts each ore in every biome, which would stripe the cliffs.
    chunk.vm:get_data(chunk.data)
    fill(chunk, true)
    return false
end

return ground
