-- Finds out whether a game keeps the terrain that mapgen v7 makes, by generating one mapchunk.
-- luacheck: globals minetest
local import = ...
local witness = import("recipe_witness")

---@param generators function[] the game's callbacks for a generated mapchunk
---@param conclude fun(obstacle: string?)
return function(generators, conclude)
    if minetest.get_mapgen_setting("mg_name") ~= "v7" then
        return conclude()
    end
    local ground = {}
    local function on_generated(low, high, seed)
        ground = witness.ground(low, high)
        for _, generate in ipairs(generators) do
            pcall(generate, low, high, seed) -- it may need what a scratch server does not run
        end
    end
    minetest.callback_origins[on_generated] = {mod = "yonder_scratch", name = "on_generated"}
    minetest.registered_on_generateds = {on_generated}

    local shore = {x = 0, y = tonumber(minetest.get_mapgen_setting("water_level")) or 1, z = 0}
    minetest.emerge_area(shore, shore, function()
        conclude(witness.is_replaced(ground) and witness.OBSTACLE or nil)
    end)
end
