-- Generates one mapchunk, which the engine has filled with air and sunlight.
local import = ...

local TALLEST_TREE = 48

---@class Chunk
---@field vm VoxelManip
---@field area VoxelArea the mapchunk, and a mapblock more all around
---@field minp vector
---@field maxp vector
---@field width integer
---@field plot Plot
---@field data integer[] content ids
---@field param2 table<integer, integer> those that decorations have, if not 0
---@field luck PcgRandom

local data = {} -- used again and again, as it is large

local function write_nodes(chunk)
    chunk.vm:set_data(chunk.data)
    for at, param2 in pairs(chunk.param2) do
        local name = minetest.get_name_from_content_id(chunk.data[at])
        chunk.vm:set_node_at(chunk.area:position(at), {name = name, param2 = param2})
    end
end

---Our crowns shade the neighbours too, so their light is worked out afresh, but for the outermost
---nodes. Those stand for all that is beyond.
local function light(chunk)
    local low, high = chunk.area.MinEdge, chunk.area.MaxEdge
    chunk.vm:set_lighting({day = 0, night = 0}, vector.new(low.x + 1, chunk.minp.y, low.z + 1),
                          vector.new(high.x - 1, chunk.maxp.y, high.z - 1))
    chunk.vm:calc_lighting()
end

---@param minp vector
---@param maxp vector
return function(minp, maxp)
    local plot = import("plot")(minp, maxp)
    if minp.y > plot.highest + TALLEST_TREE then
        return
    end
    local vm, low, high = minetest.get_mapgen_object("voxelmanip")
    local chunk = {
        vm = vm,
        area = VoxelArea:new({MinEdge = low, MaxEdge = high}),
        minp = minp,
        maxp = maxp,
        width = maxp.x - minp.x + 1,
        plot = plot,
        data = data,
        param2 = {},
    }
    if minp.y <= plot.highest and not import("ground").generate(chunk) then
        import("planting")(chunk)
        import("dust")(chunk)
        write_nodes(chunk)
    end
    light(chunk)
    vm:write_to_map()
end
