-- The columns of a stack of mapchunks. The last few are kept, as the next mapchunk is often above
-- or below one of them.
local import = ...
local column = import("column")
local strata = import("strata")
local tiles = import("tiles")

local MOST_KEPT = 12

---@class Plot: Column[] in rows along x, from 1. Each also has its `x`, `z` and `biome`, and its
---`foot`: the lowest ground in it or beside it, down to which it may be seen.
---@field lowest integer of any foot
---@field highest integer of any ground or water
---@field has_biome table<integer, true>

---With a ring of one more all around.
local function find_rows(minp, maxp)
    local along_x, rows = {}, {}
    for x = minp.x - 1, maxp.x + 1 do
        along_x[#along_x + 1] = tiles.place_of(1, x)
    end
    for z = minp.z - 1, maxp.z + 1 do
        local along_z, row = tiles.place_of(2, z), {}
        for i = 1, #along_x do
            row[i] = column.at(along_x[i], along_z)
        end
        rows[#rows + 1] = row
    end
    return rows
end

---@return Plot
local function make(minp, maxp)
    local rows = find_rows(minp, maxp)
    local plot = {lowest = math.huge, highest = -math.huge, has_biome = {}}
    for j = 2, #rows - 1 do
        local row = rows[j]
        for i = 2, #row - 1 do
            local here = row[i]
            here.x, here.z = minp.x + i - 2, minp.z + j - 2
            here.biome = strata.biome_of(here, here.x, here.z)
            here.foot = math.min(here.ground, row[i - 1].ground, row[i + 1].ground,
                                 rows[j - 1][i].ground, rows[j + 1][i].ground)
            plot.lowest = math.min(plot.lowest, here.foot)
            plot.highest = math.max(plot.highest, here.ground, here.water)
            plot.has_biome[here.biome.id] = true
            plot[#plot + 1] = here
        end
    end
    return plot
end

local kept = {}

---@param minp vector of a mapchunk
---@param maxp vector
---@return Plot
return function(minp, maxp)
    for _, plot in ipairs(kept) do
        if plot[1].x == minp.x and plot[1].z == minp.z then
            return plot
        end
    end
    table.insert(kept, 1, make(minp, maxp))
    kept[MOST_KEPT + 1] = nil
    return kept[1]
end
