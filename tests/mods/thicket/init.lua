-- Biomes and decorations for mapgen v7, registered in every awkward way. The setting
-- `thicket_variant` of map_meta.txt changes one thing.
local variant = minetest.get_mapgen_setting("thicket_variant")
minetest.settings:get_bool("thicket.has_elms") -- as many a mod has a switch for each biome
minetest.settings:get_bool("creative_mode")

local function node(name, def)
    minetest.register_node("thicket:" .. name, def)
end

node("stone", {})
node("turf", {groups = {soil = 1}})
node("dirt", {groups = {soil = 1}})
node("gravel", {groups = {soil = 0}})
node("water_source", {drawtype = "liquid", liquidtype = "source", walkable = false})
node("leaves", {drawtype = "allfaces", groups = {leaves = 1}, is_ground_content = false})
node("grass", {drawtype = "plantlike", walkable = false})
for _, name in ipairs({"oak_tree", "ash_tree", "elm_tree"}) do
    node(name, {paramtype2 = "facedir", groups = {tree = 1}, is_ground_content = false})
end
minetest.register_alias("mapgen_stone", "thicket:stone")
minetest.register_alias("mapgen_water_source", "thicket:water_source")
minetest.register_alias("mapgen_river_water_source", "thicket:water_source")
minetest.register_alias("sod", "thicket:turf")

-- Settings

minetest.set_mapgen_setting("mg_flags", "nocaves, nodungeons", true)
minetest.set_mapgen_setting("mgv7_spflags", "nomountains, noridges", true)
minetest.register_on_mods_loaded(function()
    for _, name in ipairs({"mgv7_np_terrain_base", "mgv7_np_terrain_alt"}) do
        minetest.set_mapgen_setting_noiseparams(name, {
            offset = variant == "settings" and 21 or 20, scale = 6, seed = -7, octaves = 2,
            spread = {x = 90, y = 80, z = 70}, persistence = 0.5, flags = "eased",
        }, true)
    end
end)

-- Biomes

minetest.register_biome({name = "cleared"})
minetest.register_decoration({deco_type = "simple", decoration = "thicket:grass"})
minetest.clear_registered_biomes()
minetest.clear_registered_decorations()

minetest.register_biome({name = "unregistered"})
minetest.register_biome({name = "hollow", y_max = -10, node_top = "nowhere:nothing"})
minetest.register_decoration({ -- 0, which then loses its biome, and so may be anywhere
    deco_type = "simple", decoration = "thicket:grass", place_on = "sod", biomes = "hollow",
})
minetest.unregister_biome("unregistered")

local biome = {name = "Wood", node_top = "sod", depth_top = 1, y_min = -9,
               heat_point = variant == "biomes" and 51 or 50, humidity_point = 50}
minetest.register_biome(biome)
biome.name, biome.node_top, biome.y_min = "peak", "thicket:gravel", 200 -- in the same table
local peak = minetest.register_biome(biome)
minetest.register_biome({name = "wood"}) -- refused, for its name

-- Decorations

local function tree(trunk)
    local data = {}
    for i = 0, 3 * 6 * 3 - 1 do
        local x, y, z = i % 3, math.floor(i / 3) % 6, math.floor(i / 18)
        if x == 1 and z == 1 and y < 5 then
            data[i + 1] = {name = trunk, param2 = 4, force_place = true}
        else
            data[i + 1] = y == 5 and {name = "thicket:leaves", prob = 201}
                or {name = "nowhere:nothing", param1 = 0}
        end
    end
    local odds = variant == "schematics" and 102 or 100
    return {size = {x = 3, y = 6, z = 3}, data = data, yslice_prob = {{ypos = 5, prob = odds}}}
end

local function plant(def)
    def.deco_type, def.place_on = "schematic", def.place_on or "group:soil"
    def.flags = def.flags or "place_center_x,place_center_z, noforce_placement"
    def.fill_ratio = variant == "decorations" and 0.003 or 0.002
    def.sidelen = 40
    minetest.register_decoration(def)
end

local file = minetest.get_worldpath() .. "/tree.mts"
minetest.safe_file_write(file, minetest.serialize_schematic(tree("thicket:oak_tree"), "mts", {}))

plant({ -- 1
    name = "table", schematic = tree("thicket:oak_tree"), rotation = 90, y_max = 40000 + 65536,
    flags = {place_center_x = true, place_center_y = false, all_floors = true},
})
plant({name = "TABLE", schematic = tree("thicket:ash_tree")}) -- refused, for its name
plant({ -- 2
    name = "", schematic = file, replacements = {{"thicket:oak_tree", "thicket:ash_tree"}},
    biomes = {"wood", "missing", peak},
})
plant({ -- 3, with the file as the engine has already loaded it
    name = "", schematic = file, replacements = {["thicket:oak_tree"] = "thicket:elm_tree"},
    biomes = {"missing"},
})
minetest.register_decoration({ -- 4, which places nothing
    deco_type = "simple", decoration = "nowhere:nothing", place_on = "sod",
})
plant({ -- 5
    schematic = minetest.register_schematic(tree("sod"), {sod = "thicket:elm_tree"}),
    rotation = "random", place_on = {"sod", "nowhere:nothing"},
    noise_params = {offset = 0.003, scale = 0.002, persist = 0.25,
                    spread = {x = 50, y = 50, z = 50}},
})
minetest.register_decoration({ -- 6, in those engines that have L-systems
    deco_type = "lsystem", place_on = "thicket:gravel",
    treedef = {axiom = "F", trunk = "thicket:oak_tree", leaves = "thicket:leaves"},
})
plant({
    name = "last", schematic = tree("thicket:ash_tree"),
    replacements = {["thicket:ash_tree"] = "thicket:oak_tree"},
})

-- What happens to a mapchunk afterwards

minetest.register_on_generated(function(low, high)
    if variant == "replaced" then
        local map = minetest.get_mapgen_object("voxelmanip")
        local data = map:get_data()
        for i = 1, #data do
            data[i] = minetest.CONTENT_AIR
        end
        map:set_data(data)
        map:write_to_map()
    else
        minetest.set_node({x = low.x, y = high.y, z = low.z}, {name = "thicket:leaves"})
    end
end)
