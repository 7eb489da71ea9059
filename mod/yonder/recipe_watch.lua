-- Leaves a running world's recipe for `serve`, and then watches the first mapchunks that are
-- generated at sea level, in case the game replaces their terrain.
local import = ...
local recipe_file = import("recipe_file")
local witness = import("recipe_witness")

local VERDICTS_NEEDED = 5

local verdicts, replacements = 0, 0
local obstacle

local function weigh(ground)
    local is_replaced = witness.is_replaced(ground)
    if is_replaced == nil or verdicts == VERDICTS_NEEDED then
        return
    end
    verdicts, replacements = verdicts + 1, replacements + (is_replaced and 1 or 0)
    local found = replacements > verdicts / 2 and witness.OBSTACLE or nil
    if verdicts == VERDICTS_NEEDED and found ~= obstacle then
        obstacle = found
        recipe_file.write(obstacle)
    end
end

minetest.register_on_generated(function(low, high)
    local sea_y = tonumber(minetest.get_mapgen_setting("water_level")) or 1
    if verdicts < VERDICTS_NEEDED and low.y <= sea_y and sea_y <= high.y then
        minetest.after(0, weigh, witness.ground(low, high)) -- once every mod has had its turn
    end
end)

-- What an earlier run found still stands, if all else is the same.
minetest.after(0, function()
    obstacle = recipe_file.holds(witness.OBSTACLE) and witness.OBSTACLE or nil
    recipe_file.write(obstacle)
end)
