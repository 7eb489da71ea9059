-- Generates the bake that is in the world's folder, if there is one. See docs/bakes.md.
local world = minetest.get_worldpath()
local bake_folder = world .. "/yonder_bake"
local was_baked = Settings(world .. "/world.mt"):get_bool("yonder_baked") -- luacheck: ignore 113
if not was_baked and #minetest.get_dir_list(bake_folder) == 0 then
    return
end
assert(minetest.get_mapgen_setting("mg_name") == "singlenode",
       "this world has a bake, so its map_meta.txt must say: mg_name = singlenode")

local import = yonder.importer(minetest.get_modpath("yonder_mapgen"))
import("tiles").open(bake_folder)

---The game's own callbacks expect to find land, and may overrule our choice of a place.
---@param callbacks function[] to which one has just been added
local function put_first(callbacks)
    table.insert(callbacks, 1, table.remove(callbacks))
end

minetest.register_on_generated(import("whole")(import("chunk")))
put_first(minetest.registered_on_generateds)

local spawn = import("spawn")
minetest.register_on_newplayer(spawn)
put_first(minetest.registered_on_newplayers)
minetest.register_on_respawnplayer(spawn)
put_first(minetest.registered_on_respawnplayers)
