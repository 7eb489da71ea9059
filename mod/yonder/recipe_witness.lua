-- Tells a game that adds things to the mapgen's terrain from one that replaces it. The engine's
-- heights are taken before any script runs, so they can be held against what is there in the end.
local witness = {}

witness.OBSTACLE = "its mods replace the mapgen's terrain with their own"

local SPACING = 8 -- between the columns that are looked at
local HEADROOM = 3 -- snow, or a path, may lie on the ground
local FEWEST_COLUMNS = 20

---For a callback of `register_on_generated`.
---@param low vector
---@param high vector
---@return vector[] ground some of the highest nodes that the mapgen made in the mapchunk
function witness.ground(low, high)
    local heights = minetest.get_mapgen_object("heightmap") or {}
    local ground = {}
    for z = low.z, high.z, SPACING do
        for x = low.x, high.x, SPACING do
            local y = heights[(z - low.z) * (high.x - low.x + 1) + x - low.x + 1]
            if y and y >= low.y and y + HEADROOM <= high.y then
                table.insert(ground, {x = x, y = y, z = z})
            end
        end
    end
    return ground
end

local function is_kept(place)
    local top = minetest.registered_nodes[minetest.get_node(place).name] or {}
    local above = minetest.get_node({x = place.x, y = place.y + HEADROOM, z = place.z})
    local cover = minetest.registered_nodes[above.name] or {}
    local is_buried = cover.walkable and cover.is_ground_content and cover.drawtype == "normal"
    return top.walkable and not is_buried
end

---For when the mapchunk is finished, and still loaded.
---@param ground vector[]
---@return boolean? replaced nil if there is too little ground to tell
function witness.is_replaced(ground)
    if #ground < FEWEST_COLUMNS then
        return nil
    end
    local kept = 0
    for _, place in ipairs(ground) do
        kept = kept + (is_kept(place) and 1 or 0)
    end
    return kept < #ground / 2
end

return witness
