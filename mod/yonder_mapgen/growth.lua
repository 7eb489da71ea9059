-- Puts one decoration on one node, with the draws that the engine makes for it.
local import = ...
local stencil = import("stencil")

local floor, max = math.floor, math.max

local growth = {}

local AIR, IGNORE = minetest.CONTENT_AIR, minetest.CONTENT_IGNORE
local ALWAYS = 127
local RANDOM_ROTATION = 4

local function set_of(names)
    local set = {}
    for _, name in ipairs(names) do
        set[minetest.get_content_id(name)] = true
    end
    return set
end

---Adds to a decoration of the recipe what is quicker to work with.
---@param decoration table
function growth.prepare(decoration)
    decoration.grows_on = set_of(decoration.place_on)
    decoration.grows_by = set_of(decoration.spawn_by)
    decoration.stencils = {}
end

local function neighbours_at(chunk, decoration, x, y, z)
    local count = 0
    for i = 0, 8 do
        local node = chunk.data[chunk.area:index(x + i % 3 - 1, y, z + floor(i / 3) - 1)]
        count = i ~= 4 and decoration.grows_by[node] and count + 1 or count
    end
    return count
end

local function can_grow(chunk, decoration, x, y, z)
    if y < decoration.y_min or y > decoration.y_max
            or not decoration.grows_on[chunk.data[chunk.area:index(x, y, z)]] then
        return false
    elseif decoration.num_spawn_by <= 0 then
        return true
    end
    local count = neighbours_at(chunk, decoration, x, y + 1, z)
    if decoration.check_offset ~= 0 then
        count = count + neighbours_at(chunk, decoration, x, y + 1 + decoration.check_offset, z)
    end
    return count >= decoration.num_spawn_by
end

local function fits(chunk, y, height)
    return y >= chunk.area.MinEdge.y and y + height - 1 <= chunk.area.MaxEdge.y
end

---@return boolean was_put
local function put(chunk, at, node, param2, forced)
    local old = chunk.data[at]
    if not forced and old ~= AIR and old ~= IGNORE then
        return false
    end
    chunk.data[at] = node
    chunk.param2[at] = param2 ~= 0 and param2 or nil
    return true
end

local function grow_simple(chunk, decoration, random, x, ground, z)
    local simple = decoration.simple
    local y = ground + decoration.place_offset_y + 1
    if not fits(chunk, y, max(simple.height, simple.height_max)) then
        return
    end
    local node = minetest.get_content_id(simple.nodes[random:next(0, #simple.nodes - 1) + 1])
    local height, param2 = simple.height, simple.param2
    if simple.height_max > 0 then
        height = random:next(height, max(simple.height_max, height))
    end
    if simple.param2_max > 0 then
        param2 = random:next(param2, max(simple.param2_max, param2))
    end
    for up = 0, height - 1 do
        local at = chunk.area:index(x, y + up, z)
        if not put(chunk, at, node, param2, decoration.flags.force_placement) then
            return
        end
    end
end

---The engine leaves these chances to a generator that all threads share, so none can be foreseen.
local function happens(chunk, chance)
    return chance == ALWAYS or chunk.luck:next(1, ALWAYS) < chance
end

local function stamp(chunk, decoration, slices, x, y, z)
    local area, forced = chunk.area, decoration.flags.force_placement
    for i, slice in ipairs(slices) do
        if happens(chunk, decoration.schematic.slice_chances[i]) then
            for _, dab in ipairs(slice) do
                if area:contains(x + dab.x, y, z + dab.z) and happens(chunk, dab.chance) then
                    local at = area:index(x + dab.x, y, z + dab.z)
                    put(chunk, at, dab.node, dab.param2, forced or dab.forced)
                end
            end
            y = y + 1
        end
    end
end

local function grow_schematic(chunk, decoration, random, x, ground, z)
    local size, flags = decoration.schematic.size, decoration.flags
    local y = ground + (flags.place_center_y and -floor((size[2] - 1) / 2)
        or decoration.place_offset_y)
    if not fits(chunk, y, size[2]) then
        return
    end
    local rotation = decoration.rotation
    rotation = rotation == RANDOM_ROTATION and random:next(0, 3) or rotation
    local back_x = flags.place_center_x and floor((size[1] - 1) / 2) or 0
    local back_z = flags.place_center_z and floor((size[3] - 1) / 2) or 0
    if rotation % 2 == 1 then
        back_x, back_z = back_z, back_x
    end
    local stencils = decoration.stencils
    stencils[rotation] = stencils[rotation] or stencil.make(decoration.schematic, rotation)
    stamp(chunk, decoration, stencils[rotation], x - back_x, y, z - back_z)
end

---@param chunk Chunk
---@param decoration table
---@param random PcgRandom the decoration's, in this mapchunk
---@param column Column
---@param y integer of the node that it is to stand on
function growth.try(chunk, decoration, random, column, y)
    if y >= chunk.minp.y and y <= chunk.maxp.y
            and can_grow(chunk, decoration, column.x, y, column.z) then
        local grow = decoration.simple and grow_simple or grow_schematic
        grow(chunk, decoration, random, column.x, y, column.z)
    end
end

return growth
