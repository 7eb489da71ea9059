-- Where a gate stands. Its own space is that of src/gate/gate.h: the origin is in the middle of the
-- ring and, seen from the front, x is to the right, y is up, and z points at the viewer.
local import = ...
local constants = import("constants")

---@class Site
---@field base vector the node in the middle of the bottom row
---@field facing integer its facedir, from 0 to 3

---@class Slot a place in the frame, in the gate's space
---@field x integer
---@field y integer
---@field z integer
---@field part "base"|"ring"|"chevron"
---@field lock integer? how many chevrons have locked when this one has

local site = {}

---From the middle to the frame's nodes.
site.HALF = constants.HALF_FRAME_NODES

local FRONTS = {[0] = {x = 0, z = -1}, {x = -1, z = 0}, {x = 0, z = 1}, {x = 1, z = 0}}

-- A digit is a chevron, in the order of locking.
local PLAN = {
    "R6R7R1R",
    "R     R",
    "5     2",
    "R     R",
    "R     R",
    "4     3",
    "R9RBR8R",
}

---@type Slot[]
site.SLOTS = {}
for row, line in ipairs(PLAN) do
    for column, mark in line:gmatch("()(%S)") do
        table.insert(site.SLOTS, {
            x = column - 1 - site.HALF, y = site.HALF + 1 - row, z = 0,
            part = mark == "R" and "ring" or mark == "B" and "base" or "chevron",
            lock = tonumber(mark),
        })
    end
end

local function axes(facing)
    return FRONTS[(facing - 1) % 4], FRONTS[facing]
end

---@param facing integer
---@param own vector a direction in the gate's space
---@return vector
function site.turn_to_world(facing, own)
    local right, front = axes(facing)
    return {x = own.x * right.x + own.z * front.x, y = own.y, z = own.x * right.z + own.z * front.z}
end

---@param facing integer
---@param world vector a direction
---@return vector
function site.turn_from_world(facing, world)
    local right, front = axes(facing)
    return {x = world.x * right.x + world.z * right.z, y = world.y,
            z = world.x * front.x + world.z * front.z}
end

---@param gate Site
---@param own vector
---@return vector
function site.to_world(gate, own)
    local base, offset = gate.base, site.turn_to_world(gate.facing, own)
    return {x = base.x + offset.x, y = base.y + site.HALF + offset.y, z = base.z + offset.z}
end

---@param gate Site
---@param world vector
---@return vector
function site.from_world(gate, world)
    local base = gate.base
    return site.turn_from_world(gate.facing,
        {x = world.x - base.x, y = world.y - base.y - site.HALF, z = world.z - base.z})
end

---@param gate Site
---@param corners vector[] two opposite ones, in the gate's space
---@return vector low
---@return vector high
function site.box(gate, corners)
    return vector.sort(site.to_world(gate, corners[1]), site.to_world(gate, corners[2]))
end

---@param gate Site
---@return vector
function site.middle(gate)
    return site.to_world(gate, {x = 0, y = 0, z = 0})
end

---The base of a gate that has a slot at a position.
---@param pos vector
---@param slot Slot
---@param facing integer
---@return vector
function site.base_from(pos, slot, facing)
    local offset = site.turn_to_world(facing, slot)
    return {x = pos.x - offset.x, y = pos.y - offset.y - site.HALF, z = pos.z - offset.z}
end

---A connection joins two gates back to back: this goes from the space of one to the other's.
---@param own vector
---@return vector
function site.half_turn(own)
    return {x = -own.x, y = own.y, z = -own.z}
end

---@param near Site
---@param far Site
---@return number radians that going through adds to a yaw
function site.turn_radians(near, far)
    return (2 + near.facing - far.facing) % 4 * math.pi / 2
end

return site
