-- Sends what a gate looks out on to those who are about to come out of it. These mapblocks are not
-- masked, so they go only to a player who is a few steps from being sent them by the engine.
local import = ...
local landing = import("landing")
local registry = import("registry")
local site = import("site")
local travel = import("travel")

local preview = {}

local APPROACH_NODES = 16
local BLOCK_NODES = 16
local EYE_NODES = 1.5

-- In the gate's space. It holds all that landing.lua looks at.
local CHAMBER = {{x = -16, y = -12, z = -1}, {x = 16, y = 12, z = 32}}

local hiders = {}

---@param hider fun(low: vector, high: vector): boolean whether any of those nodes is secret
function preview.register_hider(hider)
    table.insert(hiders, hider)
end

---Has the land before a gate generated, if it is not.
---@param gate Gate
---@param done fun()
function preview.emerge(gate, done)
    local low, high = site.box(gate, CHAMBER)
    minetest.emerge_area(low, high, function(_, _, blocks_left)
        if blocks_left == 0 then
            done()
        end
    end)
end

local function blocks_of(gate)
    local low, high = site.box(gate, CHAMBER)
    return vector.floor(vector.divide(low, BLOCK_NODES)),
           vector.floor(vector.divide(high, BLOCK_NODES))
end

local function is_hidden(gate)
    local first, last = blocks_of(gate)
    local low = vector.multiply(first, BLOCK_NODES)
    local high = vector.add(vector.multiply(last, BLOCK_NODES), BLOCK_NODES - 1)
    for _, hider in ipairs(hiders) do
        if hider(low, high) then
            return true
        end
    end
    return false
end

local function send(gate, player)
    local first, last = blocks_of(gate)
    minetest.load_area(site.box(gate, CHAMBER))
    for z = first.z, last.z do
        for y = first.y, last.y do
            for x = first.x, last.x do
                player:send_mapblock(vector.new(x, y, z))
            end
        end
    end
end

local function has_clear_way(player, gate)
    local eye = vector.offset(player:get_pos(), 0, EYE_NODES, 0)
    for hit in minetest.raycast(eye, site.middle(gate), false, false) do
        local def = minetest.registered_nodes[minetest.get_node(hit.under).name]
        if not def or def.walkable then
            return false
        end
    end
    return true
end

local function offer_to(player, gate)
    local connection = gate.connection
    if connection and connection.previews[player] == nil and has_clear_way(player, gate) then
        local far = connection.far
        connection.previews[player] = not landing.is_blocked(far) and not is_hidden(far)
        if connection.previews[player] then
            send(far, player)
            registry.announce(gate)
        end
    end
end

---@param gate Gate an open one, whose far end has been generated
---@param sightings Sightings
function preview.offer(gate, sightings)
    if not travel.leads_out(gate) then
        return
    end
    local far = gate.connection.far
    for object, at in pairs(sightings) do
        local approaches = at.z > 0 and vector.length(at) <= APPROACH_NODES and object:get_pos()
        if approaches and travel.may_arrive(far, object) then
            for _, player in ipairs(travel.players_with(object)) do
                offer_to(player, gate)
            end
        end
    end
end

return preview
