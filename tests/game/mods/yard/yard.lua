-- The paving's top is at y = 0.5. Each lane runs toward +Z, from z = 0.
local parts = {
    {"stone", {-32, -3, -32}, {47, 0, 47}},
    -- x = 4: half a step, a whole one, and a wall
    {"slab", {4, 1, 2}, {4, 1, 2}},
    {"stone", {4, 1, 5}, {4, 1, 8}},
    {"stone", {4, 2, 8}, {4, 3, 8}},
    -- x = 8: a ladder up a tower
    {"ladder", {8, 1, 1}, {8, 6, 1}},
    {"stone", {8, 1, 2}, {8, 6, 4}},
    -- x = 14: standing water
    {"water", {13, 1, -1}, {15, 8, 1}},
    -- x = 20: things to dig
    {"sand", {20, 2, 2}, {20, 2, 2}},
    {"stone", {20, 2, 3}, {20, 2, 3}},
    {"glass", {20, 2, 4}, {20, 2, 4}},
}

minetest.register_on_generated(function()
    local map, low, high = minetest.get_mapgen_object("voxelmanip")
    local area = VoxelArea:new({MinEdge = low, MaxEdge = high})
    local ids = map:get_data()
    for _, part in ipairs(parts) do
        local id, from, to = minetest.get_content_id("yard:" .. part[1]), part[2], part[3]
        if area:contains(from[1], from[2], from[3]) and area:contains(to[1], to[2], to[3]) then
            for i in area:iter(from[1], from[2], from[3], to[1], to[2], to[3]) do
                ids[i] = id
            end
        end
    end
    map:set_data(ids)
    map:set_lighting({day = 0, night = 0})
    map:calc_lighting(nil, nil, false)
    map:write_to_map()
end)
