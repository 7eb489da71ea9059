-- Keeps the registry and the map in agreement about which gates are assembled.
local import = ...
local parts = import("parts")
local registry = import("registry")
local site = import("site")

local frame = {}

local HALF = site.HALF
local MAP_EDGE = 31007
local BUILDING_EDGE = 30900 -- what a gate looks out on must be within the map too
local MAPGEN_MARGIN = 16 -- how far past its mapchunk a mapgen writes
local SETTLING_S = 10

-- Gates that `build` has just placed, each with whether a mapgen has been over it since. One in Lua
-- may ignore what it finds, and one that had already started writes back what was there before.
---@type table<Gate, boolean>
local fresh = {}

local function corners_of(gate)
    return site.box(gate, {{x = -HALF, y = -HALF, z = 0}, {x = HALF, y = HALF, z = 0}})
end

-- Calls test(base, facing, slot) for each frame that could pass through a position, until one gives
-- a gate. A frame is symmetrical, so two facings find them all.
local function search_frames(pos, test)
    for facing = 0, 1 do
        for _, slot in ipairs(site.SLOTS) do
            local gate = test(site.base_from(pos, slot, facing), facing, slot)
            if gate then
                return gate
            end
        end
    end
end

---@param pos vector
---@return Gate? gate the assembled one that has a part there
function frame.owner(pos)
    return search_frames(pos, function(base, facing)
        local gate = registry.at(base)
        return gate and gate.assembled and gate.facing % 2 == facing and gate
    end)
end

local function is_whole(place)
    for _, slot in ipairs(site.SLOTS) do
        local part, facing = parts.at(site.to_world(place, slot))
        if part ~= slot.part or (part == "base" and facing ~= place.facing) then
            return false
        end
    end
    return true
end

local function overlaps_another(place)
    for _, slot in ipairs(site.SLOTS) do
        local owner = frame.owner(site.to_world(place, slot))
        if owner and owner ~= registry.at(place.base) then
            return true
        end
    end
    return false
end

local function swap(pos, old, new)
    if old.name ~= new.name or old.param2 ~= new.param2 then
        minetest.swap_node(pos, new)
    end
end

local function loosen(pos)
    local node = minetest.get_node(pos)
    if parts.OF_NODE[node.name] then
        swap(pos, node, parts.loose(parts.OF_NODE[node.name], node.param2))
    end
end

---Makes the nodes of an assembled gate show its state.
---@param gate Gate
function frame.dress(gate)
    local locks = gate.connection and gate.connection.link.locks or 0
    for _, slot in ipairs(site.SLOTS) do
        local pos = site.to_world(gate, slot)
        local node = minetest.get_node(pos)
        if parts.OF_NODE[node.name] == slot.part then
            swap(pos, node, parts.fitted(slot, gate.facing, locks))
        end
    end
end

local function assemble(base, facing)
    local place = {base = base, facing = facing}
    if facing > 3 or not is_whole(place) or overlaps_another(place) then
        return nil
    end
    local gate = registry.at(base) or registry.add(base)
    gate.facing, gate.assembled = facing, true
    frame.dress(gate)
    registry.keep(gate)
    registry.announce(gate)
    return gate
end

local function take_apart(gate)
    gate.assembled = false
    for _, slot in ipairs(site.SLOTS) do
        loosen(site.to_world(gate, slot))
    end
    registry.keep(gate)
    registry.announce(gate)
end

-- When a cover burns or is pushed away, its part is left: unless the whole frame has been erased.
local function review_covers(gate)
    local remains = false
    for _, slot in ipairs(site.SLOTS) do -- from the top down
        local pos = site.to_world(gate, slot)
        local cover, name = registry.cover_at(pos), minetest.get_node(pos).name
        remains = remains or parts.OF_NODE[name] ~= nil
        if cover and (parts.OF_NODE[name] or not parts.at(pos)) then
            registry.remove_cover(cover)
            if remains and (minetest.registered_nodes[name] or {}).buildable_to then
                minetest.swap_node(pos, parts.loose(cover.part, cover.facing))
            end
        end
    end
end

local function restore_parts(gate)
    for _, slot in ipairs(site.SLOTS) do
        local pos = site.to_world(gate, slot)
        local part = parts.OF_NODE[minetest.get_node(pos).name]
        if part ~= slot.part and not registry.cover_at(pos) then
            minetest.swap_node(pos, parts.loose(slot.part, gate.facing))
        end
    end
end

---Looks at a gate's nodes, loading them if need be, and breaks or assembles it to match.
---@param gate Gate
---@return boolean assembled
function frame.review(gate)
    minetest.load_area(corners_of(gate))
    if fresh[gate] then
        fresh[gate] = false
        restore_parts(gate)
    end
    review_covers(gate)
    if gate.assembled and is_whole(gate) then
        frame.dress(gate)
        return true
    elseif gate.assembled then
        take_apart(gate)
    end
    local part, facing = parts.at(gate.base)
    return part == "base" and assemble(gate.base, facing) ~= nil
end

---To be called when a part may have come or changed.
---@param pos vector
function frame.notice(pos)
    if registry.trouble then
        return
    end
    local owner = frame.owner(pos)
    if owner then
        frame.review(owner)
        return
    end
    local part_here = parts.at(pos)
    local assembled = search_frames(pos, function(base, axis, slot)
        if slot.part == part_here then
            local part, facing = parts.at(base)
            return part == "base" and facing % 2 == axis and assemble(base, facing)
        end
    end)
    if not assembled then
        loosen(pos)
    end
end

---To be called when a part has been removed on purpose, so that it is not put back.
---@param pos vector
function frame.notice_removal(pos)
    local owner = frame.owner(pos)
    if owner then
        fresh[owner] = nil
        frame.review(owner)
    end
end

---@param pos any from another mod
---@param edge integer? how far from the origin it may be, if not anywhere in the map
---@return vector? node the position of one, if that is what it is
function frame.node_at(pos, edge)
    for _, axis in ipairs({"x", "y", "z"}) do
        local value = type(pos) == "table" and pos[axis]
        if type(value) ~= "number" or value ~= value or math.abs(value) > (edge or MAP_EDGE) then
            return nil
        end
    end
    return vector.round(pos)
end

local function place_parts(place)
    minetest.load_area(corners_of(place))
    for _, slot in ipairs(site.SLOTS) do
        minetest.set_node(site.to_world(place, slot), parts.loose(slot.part, place.facing))
    end
end

local function settle(gate)
    if fresh[gate] then
        frame.review(gate)
    end
    fresh[gate] = nil
end

local function keep_until_settled(gate)
    local low, high = corners_of(gate)
    fresh[gate] = fresh[gate] or false
    minetest.emerge_area(low, high, function(_, _, blocks_left)
        if blocks_left == 0 then
            minetest.after(SETTLING_S, settle, gate)
        end
    end)
end

-- Other mods' callbacks may write after this one, so the parts go back in the next step.
minetest.register_on_generated(function(low, high)
    local reach = MAPGEN_MARGIN + 2 * HALF
    local area = VoxelArea:new({MinEdge = vector.subtract(low, reach),
                                MaxEdge = vector.add(high, reach)})
    for gate in pairs(fresh) do
        if area:containsp(gate.base) then
            fresh[gate] = true
            minetest.after(0, frame.review, gate)
        end
    end
end)

---Places a frame, over whatever is there. Its inside is left as it is.
---@param base_pos vector
---@param facedir integer? 0, the default, looks toward -Z
---@return string? address
---@return string? reason
function frame.build(base_pos, facedir)
    local place = {base = frame.node_at(base_pos, BUILDING_EDGE), facing = facedir or 0}
    if registry.trouble then
        return nil, ("Gates are out of order: %s."):format(registry.trouble)
    elseif not place.base then
        return nil, ("The base must be a position within %d of the origin."):format(BUILDING_EDGE)
    elseif table.indexof({0, 1, 2, 3}, place.facing) < 0 then
        return nil, "The facedir must be 0, 1, 2 or 3."
    elseif overlaps_another(place) then
        return nil, "Another gate is in the way."
    end
    place_parts(place)
    local gate = registry.at(place.base)
    if not (gate and gate.assembled) then
        return nil, "The frame could not be placed there."
    end
    keep_until_settled(gate)
    return gate.address
end

return frame
