-- A client mod: logs the time of every frame, in microseconds.
minetest.register_globalstep(function()
    minetest.log("action", "FRAME " .. minetest.get_us_time())
end)
