-- Puts a player at the bake's spawn. The engine cannot find one: to it the world is all air.
local import = ...
local place = vector.new(unpack(import("tiles").manifest.spawn))

local REACH = 12 -- within which to look for room, should a tree stand there

local function def_at(pos, up)
    return minetest.registered_nodes[minetest.get_node(vector.offset(pos, 0, up, 0)).name] or {}
end

local function is_clear(def)
    return def.name ~= "ignore" and not def.walkable and def.liquidtype == "none"
end

local function has_room(pos)
    local floor = def_at(pos, -1)
    return floor.walkable and (floor.groups.leaves or 0) == 0 and is_clear(def_at(pos, 0))
        and is_clear(def_at(pos, 1))
end

---@return vector? the nearest
local function find_room()
    local area = VoxelArea:new({MinEdge = place - vector.new(REACH, REACH, REACH),
                                MaxEdge = place + vector.new(REACH, REACH, REACH)})
    local nearest, least = nil, math.huge
    for index = 1, area:getVolume() do
        local pos = area:position(index)
        if vector.distance(pos, place) < least and has_room(pos) then
            nearest, least = pos, vector.distance(pos, place)
        end
    end
    return nearest
end

---Unless they have gone on, or the game has put them somewhere of its own.
local function make_room(name)
    local player = minetest.get_player_by_name(name)
    local room = player and vector.distance(player:get_pos(), place) < 2 and find_room()
    if room then
        player:set_pos(vector.offset(room, 0, -0.45, 0))
    end
end

---@param player ObjectRef
---@return boolean was_placed
return function(player)
    if minetest.setting_get_pos("static_spawnpoint") then
        return false
    end
    local name = player:get_player_name()
    player:set_pos(place)
    minetest.emerge_area(vector.subtract(place, REACH), vector.add(place, REACH),
                         function(_, _, blocks_left)
        if blocks_left == 0 then
            minetest.after(0, make_room, name)
        end
    end)
    return true
end
