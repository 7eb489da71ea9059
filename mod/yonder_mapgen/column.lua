-- One column of the bake. These are the sums of src/bake/column.c, in the same order, and
-- that file explains them.
local import = ...
local tiles = import("tiles")

local floor, min, max = math.floor, math.min, math.max

local column = {}

local WIDTH = tiles.WIDTH
local GRAIN_WIDTH = 128
local GRAVEL_SLOPE, ROCK_SLOPE = 0.58, 0.84
local HEIGHT_LIMIT = 30900
local GROUND_UNITS, ROUGH_UNITS, BARE_UNITS = 256, 8, 128
local SHORE_UNITS, DEPTH_UNITS, CLIMATE_UNITS = 32, 8, 2
local SHORE_LINE = 128

local grain = {}
local state = 1
for i = 1, GRAIN_WIDTH * GRAIN_WIDTH do
    state = state * 48271 % 2147483647
    grain[i] = floor(state / 2 ^ 23)
end

local function ease(t)
    return t * t * (3 - 2 * t)
end

local function mix(a, b, t)
    return a + (b - a) * t
end

---@param u number
---@param v number
---@return number noise from -1 to 1
local function grain_at(u, v)
    local i, j = floor(u), floor(v)
    local across = ease(u - i)
    local left, right = i % GRAIN_WIDTH + 1, (i + 1) % GRAIN_WIDTH + 1
    local row, next_row = j % GRAIN_WIDTH * GRAIN_WIDTH, (j + 1) % GRAIN_WIDTH * GRAIN_WIDTH
    local near = mix(grain[row + left], grain[row + right], across)
    local far = mix(grain[next_row + left], grain[next_row + right], across)
    return mix(near, far, ease(v - j)) / 128 - 1
end

column.grain_at = grain_at

local function cubic(a, b, c, d, t)
    return b + 0.5 * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)))
end

local function along_row(tile, at, t)
    return cubic(tile[at - 1].ground, tile[at].ground, tile[at + 1].ground, tile[at + 2].ground, t)
end

local function smooth_ground(tile, at, across, along)
    return cubic(along_row(tile, at - WIDTH, across), along_row(tile, at, across),
                 along_row(tile, at + WIDTH, across), along_row(tile, at + 2 * WIDTH, across),
                 along) / GROUND_UNITS
end

local function blend(tile, at, across, along, field)
    return mix(mix(tile[at][field], tile[at + 1][field], across),
               mix(tile[at + WIDTH][field], tile[at + WIDTH + 1][field], across), along)
end

local function shape_bed(ground, level, depth, shore)
    local nearness = ease(min(1 - shore, 1))
    local within = shore < 0 and ease(min(shore * -4, 1)) or 0
    local bed = level - depth * within
    return mix(ground, bed, nearness * (ground > bed and min(depth, 1) or 1 - within))
end

local function cover_of(slope)
    if slope > ROCK_SLOPE then
        return "rock"
    end
    return slope > GRAVEL_SLOPE and "gravel" or "soil"
end

---@class Column
---@field ground integer
---@field water integer no more than `ground` where it is dry
---@field cover "soil"|"riverbed"|"gravel"|"rock"
---@field heat integer
---@field humidity integer
---@field layer integer from 1; a bake of regions has it in place of the last three

---@param along_x Place
---@param along_z Place
---@return Column
function column.at(along_x, along_z)
    local tile = tiles.get(along_x.tile, along_z.tile)
    local at = (along_z.cell + 1) * WIDTH + along_x.cell + 1
    local x, z, u, v = along_x.node, along_z.node, along_x.part, along_z.part
    local broad = grain_at(x * 0.022 + z * 0.012, z * 0.022 - x * 0.012)
    local middle = grain_at(x * 0.027 - z * 0.056, z * 0.027 + x * 0.056)
    local fine = grain_at(x * 0.158 + z * 0.047, z * 0.158 - x * 0.047)

    local noise = broad * 0.62 + middle * 0.28 + fine * 0.1
    local ground = smooth_ground(tile, at, u, v)
        + noise * blend(tile, at, u, v, "rough") / ROUGH_UNITS
    local slope = blend(tile, at, u, v, "bare") / BARE_UNITS
    local cover = cover_of(slope * (1 + middle * 0.16 + fine * 0.12))
    local water = tiles.manifest.sea_y
    local shore = (blend(tile, at, u, v, "shore") - SHORE_LINE) / SHORE_UNITS
    if shore < 1 then
        local level = blend(tile, at, u, v, "water")
        ground = shape_bed(ground, level, blend(tile, at, u, v, "depth") / DEPTH_UNITS, shore)
        local inland = floor(level + 0.5)
        water = shore < 0 and max(inland, water) or water
        cover = shore < 0.1 and ground < inland + 0.5 and "riverbed" or cover
    end
    return {
        ground = min(max(floor(ground + 0.5), -HEIGHT_LIMIT), HEIGHT_LIMIT),
        water = water,
        cover = cover,
        layer = tile[at].bare % tiles.LAYERS + 1,
        heat = floor(blend(tile, at, u, v, "heat") / CLIMATE_UNITS + middle + fine),
        humidity = floor(blend(tile, at, u, v, "humidity") / CLIMATE_UNITS + broad * 4 - fine * 3),
    }
end

return column
