-- Two gates 5,000 nodes apart, and a third in a sealed hut. The near one stands in the yard, and
-- the far one on a plain with pillars, which no turn or mirror leaves as it was.
local BASES = {near = vector.new(-15, 0, 10), far = vector.new(4985, 0, 10),
               hut = vector.new(4985, 0, -20)}
local PLAIN = {vector.new(4928, -1, -32), vector.new(5087, -1, 127)}

local crossroads = {bases = BASES}
rawset(_G, "crossroads", crossroads)

local function node_at(x, y, z)
    local in_hut = math.max(math.abs(x - BASES.hut.x), math.abs(y - 3), math.abs(z - BASES.hut.z))
    local luck = (math.floor(x / 3) * 7 + math.floor(z / 3) ^ 2 * 3) % 101
    if y <= 0 or in_hut == 5 then
        return "yard:stone"
    elseif z > 24 and luck < 14 and y <= luck then
        return luck % 2 == 0 and "yard:sand" or "yard:leaves"
    end
end

minetest.register_on_generated(function(low, high)
    if low.x < PLAIN[1].x or low.y > 0 or high.y < 0 then
        return
    end
    local map, edge_low, edge_high = minetest.get_mapgen_object("voxelmanip")
    local area, ids = VoxelArea:new({MinEdge = edge_low, MaxEdge = edge_high}), map:get_data()
    for i in area:iter(low.x, -3, low.z, high.x, 14, high.z) do
        local pos = area:position(i)
        local name = node_at(pos.x, pos.y, pos.z)
        ids[i] = name and minetest.get_content_id(name) or ids[i]
    end
    map:set_data(ids)
    map:set_lighting({day = 0, night = 0})
    map:calc_lighting(nil, nil, false)
    map:write_to_map()
end)

---@param name string
---@return table? gate
function crossroads.gate(name)
    for gate in yonder_gate.each() do
        if vector.equals(gate.base, BASES[name]) then
            return gate
        end
    end
end

function crossroads.build()
    minetest.emerge_area(BASES.near, BASES.near)
    minetest.emerge_area(PLAIN[1], PLAIN[2], function(_, _, blocks_left)
        if blocks_left == 0 then
            yonder_gate.build(BASES.near, 1)
            yonder_gate.build(BASES.far, 2)
            yonder_gate.build(BASES.hut, 0)
        end
    end)
end

---Moves the clock of the near gate's connection on, to the moment of opening.
function crossroads.hurry()
    local link = crossroads.gate("near").connection.link
    link.first_tick = link.first_tick + yonder_gate.constants.OPENING_TICK
end

---@param name string of the gate that the near one is to call
function crossroads.dial(name)
    yonder_gate.hang_up(BASES.near)
    return yonder_gate.dial(BASES.near, crossroads.gate(name).address)
end
