local function register(name, def)
    minetest.register_node("orchard:" .. name, def or {})
end

for _, name in ipairs({"stone", "gravel", "sand", "soil", "turf", "dry_turf", "ore", "frost"}) do
    register(name)
end
for _, name in ipairs({"water", "river"}) do
    register(name, {drawtype = "liquid", liquidtype = "source", walkable = false,
                    paramtype = "light", liquid_range = 0,
                    liquid_alternative_source = "orchard:" .. name,
                    liquid_alternative_flowing = "orchard:" .. name})
end
register("trunk", {groups = {tree = 1}})
register("bough", {groups = {tree = 1}, paramtype2 = "facedir"})
register("leaves", {groups = {leaves = 1}, drawtype = "allfaces", paramtype = "light"})
for _, name in ipairs({"reed", "lily"}) do
    register(name, {drawtype = "plantlike", walkable = false, paramtype = "light",
                    sunlight_propagates = true})
end

minetest.register_alias("mapgen_stone", "orchard:stone")
minetest.register_alias("mapgen_gravel", "orchard:gravel")
minetest.register_alias("mapgen_water_source", "orchard:water")
minetest.register_alias("mapgen_river_water_source", "orchard:river")

local function register_biome(name, def)
    def.name = name
    def.depth_top, def.depth_filler, def.depth_riverbed = 1, 2, 2
    def.node_filler, def.node_riverbed = "orchard:soil", "orchard:sand"
    minetest.register_biome(def)
end

register_biome("wood", {heat_point = 60, humidity_point = 75, node_top = "orchard:turf", y_min = 3})
register_biome("glade", {heat_point = 60, humidity_point = 20, node_top = "orchard:turf",
                         y_min = 3})
register_biome("heights", {heat_point = 56, humidity_point = 76, node_top = "orchard:dry_turf",
                           node_dust = "orchard:frost", y_min = 28, weight = 2})
register_biome("coast", {heat_point = 60, humidity_point = 50, node_top = "orchard:sand",
                         y_max = 2, vertical_blend = 2})

minetest.register_ore({ore_type = "scatter", ore = "orchard:ore", wherein = "orchard:stone",
                       clust_scarcity = 400, clust_num_ores = 4, clust_size = 3})

-- No turn or mirror leaves this tree the same. Its trunk wins over any leaves, whichever is first.
local PARTS = {
    ["."] = {name = "air", prob = 0},
    ["#"] = {name = "orchard:leaves"},
    ["T"] = {name = "orchard:trunk", force_place = true},
    ["B"] = {name = "orchard:bough", force_place = true, param2 = 4},
}
local PLAN = { -- from south to north, and in each from the ground up
    ".... .... .... ##..",
    ".T.. .T.. .TB# ####",
    ".... .... #... .#..",
}

local tree = {size = vector.new(4, 4, 3), data = {}}
for mark in table.concat(PLAN):gmatch("%S") do
    table.insert(tree.data, PARTS[mark])
end

local function register_tree(def)
    def.deco_type, def.schematic, def.place_offset_y = "schematic", tree, 1
    def.place_on = {"orchard:turf", "orchard:dry_turf"}
    minetest.register_decoration(def)
end

register_tree({biomes = {"wood"}, sidelen = 16, rotation = "random",
               flags = "place_center_x, place_center_z",
               noise_params = {offset = 0.008, scale = 0.006, spread = vector.new(60, 60, 60),
                               seed = 2, octaves = 2, persist = 0.6}})
register_tree({biomes = {"heights"}, sidelen = 8, fill_ratio = 0.003, rotation = "90"})

minetest.register_decoration({
    deco_type = "simple", decoration = "orchard:reed", place_on = "orchard:sand", sidelen = 80,
    fill_ratio = 0.3, height = 1, height_max = 3, param2_max = 3,
    spawn_by = "orchard:turf", num_spawn_by = 1, y_min = 4,
})
minetest.register_decoration({
    deco_type = "simple", decoration = "orchard:lily", place_on = "orchard:river",
    flags = "liquid_surface", fill_ratio = 0.02,
})
