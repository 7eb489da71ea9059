-- Generates a square around the origin, then stops the server. It goes one strip of mapchunks at a
-- time, so that the emerge queue and memory stay small.
local radius = tonumber(minetest.settings:get("make_world_radius"))
local STRIP = 80

---@param z integer the strip's southern edge
local function generate_from(z)
    if z >= radius then
        io.open(minetest.get_worldpath() .. "/.finished", "w"):close()
        minetest.request_shutdown()
        return
    end
    local low = vector.new(-radius, -32, z)
    local high = vector.new(radius - 1, 207, math.min(z + STRIP, radius) - 1)
    minetest.emerge_area(low, high, function(_, _, blocks_left)
        if blocks_left == 0 then
            minetest.after(0, generate_from, z + STRIP)
        end
    end)
end

minetest.after(0, generate_from, -radius)
