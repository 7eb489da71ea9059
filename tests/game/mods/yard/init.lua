local folder = minetest.get_modpath("yard")
dofile(folder .. "/things.lua")
if minetest.get_mapgen_setting("mg_name") == "singlenode" then
    dofile(folder .. "/yard.lua")
end
dofile(folder .. "/show.lua")
