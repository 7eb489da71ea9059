local folder = minetest.get_modpath("yard")
dofile(folder .. "/things.lua")
dofile(folder .. "/yard.lua")
dofile(folder .. "/show.lua")
