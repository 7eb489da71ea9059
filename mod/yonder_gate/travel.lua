-- Carries whatever goes into an open gate to the far one, or throws it back.
local import = ...
local access = import("access")
local constants = import("constants")
local crossing = import("crossing")
local landing = import("landing")
local links = import("links")
local settings = import("settings")
local site = import("site")

local travel = {}

local WATCHED_NODES = 40 -- to pass this unseen takes 800 nodes a second, at the usual step
local DELAY_S = 0.1 -- from a player's report of where they are until they hear from us
local SILENCE_S = 1 -- between two such reports, on a poor connection
local STRIDE_NODES = 6 -- that a player may have gone in that time, and then stopped
local REST_TICKS = 40 -- which outlasts the reports that a traveller sent from the old place
local THROWN_REST_TICKS = 10
local THROWN_TO = 1.85
local THROWN_FACTOR = 1.35
local THROWN_LEAST_SPEED = 0.75 * constants.TICKS_A_SECOND

-- Until when, in microseconds, each object is left alone.
local no_travel = setmetatable({}, {__mode = "k"})
local no_throw = setmetatable({}, {__mode = "k"})

local function rest(rests, object, ticks)
    rests[object] = minetest.get_us_time() + ticks * 1e6 / constants.TICKS_A_SECOND
end

local function is_resting(rests, object)
    return minetest.get_us_time() < (rests[object] or -math.huge)
end

---The object, if it is a player, and those who ride on it.
---@param object ObjectRef
---@return ObjectRef[]
function travel.players_with(object, found)
    found = found or {}
    if object:is_player() then
        table.insert(found, object)
    end
    for _, child in ipairs(object:get_children()) do
        travel.players_with(child, found)
    end
    return found
end

-- With room for a rider's head.
local function box_of(object)
    local box = object:get_properties().collisionbox
    if not object:is_player() and #travel.players_with(object) > 0 then
        box[5] = math.max(box[5], landing.PERSON[5])
    end
    return box
end

-- The carts of Minetest Game and Mineclonia would stop, or go back to the rail that they were on.
local function forget_rail(entity)
    if entity and entity.name:find("carts:") then
        entity.old_pos, entity._old_pos, entity._old_vel = nil, nil, nil
        entity._old_dir = vector.zero()
    end
end

local function move(object, pos, velocity)
    local change = vector.subtract(velocity, object:get_velocity())
    object:set_pos(pos)
    object:add_velocity(change) -- a player's cannot be set
    forget_rail(object:get_luaentity())
end

local function throw_back(gate, object, point, reason)
    if is_resting(no_throw, object) then
        return
    end
    rest(no_throw, object, THROWN_REST_TICKS)
    local box = box_of(object)
    local pos = site.to_world(gate, {x = point.x, y = point.y, z = THROWN_TO})
    local on_the_way = site.to_world(gate, {x = point.x, y = point.y, z = 1})
    if not (landing.is_safe(gate, pos, box) and landing.is_safe(gate, on_the_way, box)) then
        pos = landing.find(gate, point, box) or object:get_pos()
    end
    local velocity = site.turn_from_world(gate.facing, object:get_velocity())
    velocity.z = math.max(THROWN_FACTOR * math.abs(velocity.z), THROWN_LEAST_SPEED)
    move(object, pos, site.turn_to_world(gate.facing, velocity))
    for _, player in ipairs(travel.players_with(object)) do
        minetest.chat_send_player(player:get_player_name(), reason)
    end
end

local function turn(object, radians)
    if not object:is_player() then
        local rotation = object:get_rotation()
        rotation.y = (rotation.y + radians) % (2 * math.pi)
        object:set_rotation(rotation)
    end
    for _, player in ipairs(travel.players_with(object)) do
        player:set_look_horizontal((player:get_look_horizontal() + radians) % (2 * math.pi))
    end
end

local function carry(near, far, object, pos)
    local velocity = site.half_turn(site.turn_from_world(near.facing, object:get_velocity()))
    rest(no_travel, object, REST_TICKS)
    rest(no_throw, object, THROWN_REST_TICKS) -- a client may take a frame to turn
    move(object, pos, site.turn_to_world(far.facing, velocity))
    turn(object, site.turn_radians(near, far))
end

---@param gate Gate
---@return boolean
function travel.leads_out(gate)
    return not gate.connection.incoming or settings.two_way()
end

---@param far Gate
---@param object ObjectRef
---@return boolean
function travel.may_arrive(far, object)
    for _, player in ipairs(travel.players_with(object)) do
        if not access.may_use(far, player:get_player_name()) then
            return false
        end
    end
    return true
end

local function enter(gate, object, point)
    local far = gate.connection.far
    if not travel.leads_out(gate) then
        throw_back(gate, object, point, "This gate was called, so it only lets travellers out.")
    elseif not is_resting(no_travel, object) and links.review(gate.connection.link) then
        local pos = landing.find(far, site.half_turn(point), box_of(object))
        if not travel.may_arrive(far, object) then
            throw_back(gate, object, point, "The far gate is protected.")
        elseif not pos and not landing.is_generated(far) then
            throw_back(gate, object, point, "The land at the far gate has not been generated.")
        elseif not pos then
            throw_back(gate, object, point, "The far gate is blocked.")
        else
            carry(gate, far, object, pos)
        end
    end
end

-- As against the text on a sign, which must stay when a gate opens around it.
local function is_body(object)
    return object:is_player() or object:get_properties().physical
end

local function was_teleported(object, before, now)
    local reach = STRIDE_NODES + SILENCE_S * vector.length(object:get_velocity())
    return object:is_player() and vector.distance(before, now) > reach
end

-- `before` is where it was a step ago, if it was near. Gives where it goes in, if it does.
local function entry_of(gate, object, before, now, seconds)
    local velocity = site.turn_from_world(gate.facing, object:get_velocity())
    if before and was_teleported(object, before, now) then
        before = nil
    end
    if not before and crossing.is_in_horizon(now) and is_body(object) then
        return now
    end
    before = before or vector.subtract(now, vector.multiply(velocity, seconds))
    local lead = object:is_player() and math.max(-velocity.z, 0) * DELAY_S or 0
    return crossing.find(before, now, lead)
end

-- A player who is suddenly far off has been teleported, and not through the gate.
local function is_flying_by(object)
    return object:get_luaentity() ~= nil
end

local function follow(gate, object, before, seconds)
    local pos = gate.connection and not object:get_attach() and object:get_pos()
    if not pos then
        return nil
    end
    local now = site.from_world(gate, pos)
    local point = entry_of(gate, object, before, now, seconds)
    if point then
        enter(gate, object, point)
    end
    return now
end

---@alias Sightings table<ObjectRef, vector> where objects are, in a gate's space

---@param gate Gate an open one
---@param before Sightings from the last call
---@param seconds number since then
---@return Sightings
function travel.watch(gate, before, seconds)
    local sightings = {}
    for _, object in ipairs(minetest.get_objects_inside_radius(site.middle(gate), WATCHED_NODES)) do
        sightings[object] = follow(gate, object, before[object], seconds)
    end
    for object, at in pairs(before) do
        if not sightings[object] and is_flying_by(object) then
            follow(gate, object, at, seconds)
        end
    end
    return sightings
end

return travel
