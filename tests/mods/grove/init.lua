-- A wood for mapgen v7. Its ground is just under y = 0 and its crowns are above, so a mapblock or
-- a section can hold nothing but crowns. No node of a tree is left to chance.
local function node(name, def)
    def.tiles = {"yard_tile.png"}
    minetest.register_node("grove:" .. name, def)
end

node("turf", {})
node("trunk", {groups = {tree = 1}})
node("leaves", {drawtype = "allfaces", paramtype = "light", groups = {leaves = 1}})

minetest.register_alias("mapgen_stone", "yard:stone")
minetest.register_alias("mapgen_water_source", "yard:water")
minetest.register_alias("mapgen_river_water_source", "yard:water")

minetest.set_mapgen_setting("water_level", "-24", true)
minetest.set_mapgen_setting("mg_flags", "nocaves,nodungeons,light,decorations,biomes", true)
minetest.set_mapgen_setting("mgv7_spflags", "nomountains,noridges,nofloatlands,nocaverns", true)
for _, name in ipairs({"mgv7_np_terrain_base", "mgv7_np_terrain_alt"}) do
    minetest.set_mapgen_setting_noiseparams(name, {
        offset = -4, scale = 2, spread = {x = 50, y = 50, z = 50}, seed = 1, octaves = 1,
        persistence = 0.5, lacunarity = 2,
    }, true)
end

minetest.register_biome({name = "wood", node_top = "grove:turf", depth_top = 1,
                         heat_point = 50, humidity_point = 50})

local function tree()
    local data = {}
    for z = -2, 2 do
        for y = 0, 11 do
            for x = -2, 2 do
                local is_trunk = x == 0 and z == 0 and y < 10
                local name = is_trunk and "grove:trunk" or y >= 8 and "grove:leaves"
                table.insert(data, {name = name or "air", prob = name and 255 or 0})
            end
        end
    end
    return {size = {x = 5, y = 12, z = 5}, data = data}
end

minetest.register_decoration({
    deco_type = "schematic", schematic = tree(), place_on = "grove:turf", sidelen = 16,
    fill_ratio = 0.004, flags = "place_center_x, place_center_z",
})
