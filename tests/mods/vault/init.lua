-- A hill with secrets, for test_xray.c. Each marker is used in one place, and no name hints at ore.
local function node(name, def)
    def = def or {}
    def.tiles = {"yard_tile.png"}
    minetest.register_node("vault:" .. name, def)
end

for name in ("buried on_cliff in_room behind_door in_cave in_area named grouped open"):gmatch("%S+")
do
    node(name, {groups = {private = name == "grouped" and 1 or nil}})
end
node("lamp", {light_source = 14})

-- As in Minetest Game, the bottom half draws the whole door.
local LEAF = {type = "fixed", fixed = {-0.5, -0.5, -0.5, 0.5, 1.5, -0.4}}
node("entry", {drawtype = "nodebox", node_box = LEAF, paramtype = "light"})
node("entry_top", {drawtype = "airlike", paramtype = "light", sunlight_propagates = true})
node("false_wall", {walkable = false})

for _, name in ipairs({"vault:buried", "vault:on_cliff"}) do
    minetest.register_ore({ore_type = "scatter", ore = name, wherein = "yard:glass",
                           clust_scarcity = 1000, clust_num_ores = 1, clust_size = 1})
end

local LOW, HIGH = vector.new(128, -48, 0), vector.new(191, 47, 63)

local parts = {
    {"yard:stone", {128, -48, 0}, {191, 0, 63}},
    {"yard:stone", {136, 1, 8}, {183, 28, 55}},
    {"vault:buried", {170, 4, 30}, {177, 26, 37}},
    {"vault:on_cliff", {136, 10, 20}, {136, 11, 21}},
    -- A room under a roof of one node
    {"vault:in_room", {146, 22, 18}, {152, 22, 24}},
    {"air", {146, 23, 18}, {152, 27, 24}},
    {"vault:lamp", {146, 23, 18}, {146, 23, 18}},
    -- A room behind a door, and behind a wall that one can walk through
    {"air", {158, 1, 9}, {164, 4, 14}},
    {"vault:behind_door", {160, 1, 11}, {162, 2, 12}},
    {"vault:lamp", {158, 1, 14}, {158, 1, 14}},
    {"vault:entry", {161, 1, 8}, {161, 1, 8}},
    {"vault:entry_top", {161, 2, 8}, {161, 2, 8}},
    {"vault:false_wall", {163, 1, 8}, {163, 2, 8}},
    -- A cave at the end of a long tunnel
    {"air", {140, -30, 2}, {140, 0, 2}},
    {"air", {140, -30, 2}, {140, -29, 50}},
    {"vault:in_cave", {138, -31, 45}, {142, -31, 50}},
    -- On top
    {"vault:in_area", {140, 29, 44}, {147, 36, 51}},
    {"vault:named", {152, 29, 44}, {159, 36, 51}},
    {"vault:grouped", {162, 29, 44}, {167, 36, 51}},
    {"vault:open", {172, 29, 44}, {179, 36, 51}},
}

local function build()
    local map = VoxelManip(LOW, HIGH)
    local area = VoxelArea:new({MinEdge = LOW, MaxEdge = HIGH})
    local ids = map:get_data()
    for _, part in ipairs(parts) do
        local id, from, to = minetest.get_content_id(part[1]), part[2], part[3]
        for i in area:iter(from[1], from[2], from[3], to[1], to[2], to[3]) do
            ids[i] = id
        end
    end
    map:set_data(ids)
    map:write_to_map()
end

minetest.after(0, minetest.emerge_area, LOW, HIGH, function(_, _, left)
    if left == 0 and minetest.settings:get_bool("vault_build") then
        build()
        minetest.settings:set("vault_built", "true")
    end
end)
