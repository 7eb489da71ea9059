-- Finds a traveller a safe place in front of a gate, and keeps the land there loaded.
local import = ...
local site = import("site")

local landing = {}

local SILL = 0.5 - site.HALF -- the top of the bottom row, in the gate's space
local CLEARANCE = 0.3 -- between the horizon and whoever has come out of it
local SKIN = 0.01 -- a box that only touches a node is not in it
local DROP_NODES = 8 -- how far down to look for lava

-- What a traveller needs at once, in the gate's space.
local SURROUNDINGS = {{x = -8, y = -site.HALF - DROP_NODES, z = -1}, {x = 8, y = 6, z = 12}}

---A player's collision box, in most games.
landing.PERSON = {-0.3, 0, -0.3, 0.3, 1.8, 0.3}

---@param gate Gate
function landing.load(gate)
    minetest.load_area(site.box(gate, SURROUNDINGS))
end

---@return "clear"|"solid"|"harmful"|"missing"
local function nature_at(pos)
    local name = minetest.get_node(pos).name
    local def = minetest.registered_nodes[name]
    if name == "ignore" then
        return "missing"
    elseif not def then
        return "solid"
    elseif (def.damage_per_second or 0) > 0 or minetest.get_item_group(name, "lava") > 0 then
        return "harmful"
    end
    return def.walkable and "solid" or "clear"
end

local function has_room(pos, box)
    local low = vector.round(vector.offset(pos, box[1] + SKIN, box[2] + SKIN, box[3] + SKIN))
    local high = vector.round(vector.offset(pos, box[4] - SKIN, box[5] - SKIN, box[6] - SKIN))
    low, high = vector.sort(low, high) -- a box may have no size
    for x = low.x, high.x do
        for z = low.z, high.z do
            for y = high.y, low.y - DROP_NODES, -1 do
                local nature = nature_at({x = x, y = y, z = z})
                if nature == "solid" and y < low.y then
                    break
                elseif nature ~= "clear" then
                    return false
                end
            end
        end
    end
    return true
end

-- Every place in the opening at which a box stands on a node's top, the nearest first.
local function places_near(wanted, box)
    local places = {}
    for x = 1 - site.HALF, site.HALF - 1 do
        for floor = SILL, site.HALF - 1 do
            local y = floor - box[2]
            local distance = (x - wanted.x) ^ 2 + (y - wanted.y) ^ 2
            table.insert(places, {x = x, y = y, z = wanted.z, distance = distance})
        end
    end
    table.sort(places, function(a, b) return a.distance < b.distance end)
    return places
end

---@param gate Gate
---@param wanted vector in the gate's space; only x and y count
---@param box number[] a collision box
---@return vector? pos as near to that as is safe
function landing.find(gate, wanted, box)
    local depth = CLEARANCE + math.max(-box[1], -box[3], box[4], box[6])
    landing.load(gate)
    wanted = {x = wanted.x, y = wanted.y, z = depth}
    local places = places_near(wanted, box)
    table.insert(places, 1, wanted)
    for _, place in ipairs(places) do
        local pos = site.to_world(gate, place)
        if has_room(pos, box) then
            return pos
        end
    end
end

---@param gate Gate
---@param pos vector
---@param box number[]
---@return boolean
function landing.is_safe(gate, pos, box)
    landing.load(gate)
    return has_room(pos, box)
end

---@param gate Gate whose land is loaded
---@return boolean
function landing.is_generated(gate)
    for y = -site.HALF - DROP_NODES, site.HALF do
        if nature_at(site.to_world(gate, {x = 0, y = y, z = 1})) == "missing" then
            return false
        end
    end
    return true
end

---Whether nobody could come out of it. Land that is not generated yet may turn out to be clear.
---@param gate Gate
---@return boolean
function landing.is_blocked(gate)
    return not landing.find(gate, {x = 0, y = SILL}, landing.PERSON) and landing.is_generated(gate)
end

return landing
