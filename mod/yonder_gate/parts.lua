-- Which nodes are which part of a frame. A part is loose until its gate is assembled. Then it is
-- swapped for a fitted node, which is turned to suit its slot and which Yonder does not draw.
local import = ...
local registry = import("registry")
local site = import("site")

local parts = {}

---The part that each of our nodes is.
parts.OF_NODE = {
    ["yonder_gate:base"] = "base",
    ["yonder_gate:base_fitted"] = "base",
    ["yonder_gate:ring"] = "ring",
    ["yonder_gate:ring_fitted"] = "ring",
    ["yonder_gate:ring_corner"] = "ring",
    ["yonder_gate:chevron"] = "chevron",
    ["yonder_gate:chevron_fitted"] = "chevron",
    ["yonder_gate:chevron_lit"] = "chevron",
}

-- Where a node's top points, for each four values of facedir.
local TOPS = {[0] = {x = 0, y = 1, z = 0}, {x = 0, y = 0, z = 1}, {x = 0, y = 0, z = -1},
              {x = 1, y = 0, z = 0}, {x = -1, y = 0, z = 0}, {x = 0, y = -1, z = 0}}

local UNFIT_GROUPS = {"falling_node", "attached_node", "door", "bed", "container"}

-- Each side of the frame has the corner at which it starts, going clockwise.
local function outward(slot)
    if slot.y == site.HALF and slot.x < site.HALF then
        return {x = 0, y = 1, z = 0}
    elseif slot.y == -site.HALF and slot.x > -site.HALF then
        return {x = 0, y = -1, z = 0}
    end
    return {x = slot.x / site.HALF, y = 0, z = 0}
end

local function facedir_of(slot, facing)
    local top, back = site.turn_to_world(facing, outward(slot)), minetest.facedir_to_dir(facing)
    for facedir = 0, 23 do
        if vector.equals(TOPS[math.floor(facedir / 4)], top)
            and vector.equals(minetest.facedir_to_dir(facedir), back) then
            return facedir
        end
    end
end

---@param part string
---@param facing integer
---@return node
function parts.loose(part, facing)
    return {name = "yonder_gate:" .. part, param2 = part == "base" and facing or 0}
end

---@param slot Slot
---@param facing integer
---@param locks integer how many chevrons are lit
---@return node
function parts.fitted(slot, facing, locks)
    local kind = "fitted"
    if slot.lock and slot.lock <= locks then
        kind = "lit"
    elseif math.abs(slot.x) == math.abs(slot.y) then
        kind = "corner"
    end
    return {name = ("yonder_gate:%s_%s"):format(slot.part, kind),
            param2 = slot.part == "base" and facing or facedir_of(slot, facing)}
end

-- As Mineclonia's doors and chests do, which also add a second node or an entity.
local function becomes_another(def)
    return def.name:find("[:_]door") or (def.drawtype == "mesh" and def.on_construct)
end

---Whether a node can be camouflage: it is solid, stays put, and has no use of its own.
---@param name string
---@return boolean
function parts.can_cover(name)
    local def = minetest.registered_nodes[name]
    if not def or not def.walkable or def.buildable_to or def.on_rightclick
        or becomes_another(def) then
        return false
    end
    for _, group in ipairs(UNFIT_GROUPS) do
        if minetest.get_item_group(name, group) ~= 0 then
            return false
        end
    end
    return not parts.OF_NODE[name]
end

---Whether the node there has an inventory or a form, which its definition does not tell.
---@param pos vector
---@return boolean
function parts.is_machine(pos)
    local meta = minetest.get_meta(pos):to_table()
    return next(meta.inventory) ~= nil or meta.fields.formspec ~= nil
end

---The part at a position, in sight or under a cover. A cover may change, as dirt does to grass.
---@param pos vector
---@return string? part
---@return integer? facing if it is a base
function parts.at(pos)
    local node = minetest.get_node(pos)
    if parts.OF_NODE[node.name] then
        return parts.OF_NODE[node.name], node.param2
    end
    local cover = registry.cover_at(pos)
    if cover and (node.name == cover.node or parts.can_cover(node.name))
        and not parts.is_machine(pos) then
        return cover.part, cover.facing
    end
end

return parts
