-- A cover is a real node that stands in place of a part of the bottom row. The registry remembers
-- the part, which comes back when the cover goes.
local import = ...
local parts = import("parts")
local registry = import("registry")
local site = import("site")

local camouflage = {}

local function in_bottom_row(gate, x)
    return site.to_world(gate, {x = x, y = -site.HALF, z = 0})
end

-- Calls no destructor. One that drops its node, as a shulker box's does, would double a refund.
local function replace(pos, node)
    minetest.swap_node(pos, {name = "air"})
    minetest.set_node(pos, node)
end

---The base waits for a neighbour, so that it can be used with a block in hand.
---@param gate Gate
---@param pos vector of one of its parts
---@param stack ItemStack
---@return boolean
function camouflage.applies(gate, pos, stack)
    if pos.y ~= gate.base.y or not parts.can_cover(stack:get_name()) then
        return false
    end
    return not vector.equals(pos, gate.base) or registry.cover_at(in_bottom_row(gate, -1)) ~= nil
        or registry.cover_at(in_bottom_row(gate, 1)) ~= nil
end

---The item places itself, as it would in an empty spot, so its game turns it and charges for it.
---@param gate Gate
---@param pos vector
---@param player ObjectRef
---@param stack ItemStack
---@param pointed pointed_thing
---@return ItemStack left
function camouflage.cover(gate, pos, player, stack, pointed)
    local name = player:get_player_name()
    if minetest.is_protected(pos, name) then
        minetest.record_protection_violation(pos, name)
        return stack
    end
    local part, whole = minetest.get_node(pos), ItemStack(stack)
    minetest.swap_node(pos, {name = "air"})
    stack = stack:get_definition().on_place(stack, player, pointed) or stack
    local placed = minetest.get_node(pos).name
    if placed == "air" then
        minetest.swap_node(pos, part)
    elseif parts.is_machine(pos) then
        replace(pos, part)
        return whole
    else
        local paid = stack:get_count() < whole:get_count()
        registry.add_cover({
            pos = vector.copy(pos), part = parts.OF_NODE[part.name], facing = gate.facing,
            node = placed, item = paid and whole:peek_item():to_string() or "",
        })
    end
    return stack
end

local function uncover(cover)
    registry.remove_cover(cover)
    replace(cover.pos, parts.loose(cover.part, cover.facing))
end

-- What it cost, if it is still the same node.
local function refund_of(cover)
    local node = minetest.get_node(cover.pos)
    if node.name == cover.node or cover.item == "" then
        return {cover.item}
    end
    return minetest.get_node_drops(node, "")
end

local function give(player, item)
    local left = player:get_inventory():add_item("main", item)
    if not left:is_empty() then
        minetest.add_item(player:get_pos(), left)
    end
end

---@param gate Gate
---@return Cover[]
function camouflage.covers_of(gate)
    local covers = {}
    for x = -site.HALF, site.HALF do
        covers[#covers + 1] = registry.cover_at(in_bottom_row(gate, x))
    end
    return covers
end

---Gives a player the covers that they may dig.
---@param gate Gate which has just been reviewed, so that its covers are known to be there
---@param player ObjectRef
function camouflage.clear(gate, player)
    for _, cover in ipairs(camouflage.covers_of(gate)) do
        if not minetest.is_protected(cover.pos, player:get_player_name()) then
            local items = refund_of(cover)
            uncover(cover)
            for _, item in ipairs(items) do
                give(player, item)
            end
        end
    end
end

-- Whoever digs a cover has had its drops.
minetest.register_on_dignode(function(pos, node)
    local cover = registry.cover_at(pos)
    if cover and parts.OF_NODE[node.name] then
        registry.remove_cover(cover)
    elseif cover then
        uncover(cover)
    end
end)

return camouflage
