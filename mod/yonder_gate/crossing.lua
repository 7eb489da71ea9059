-- Tells when something goes into a gate. Everything here is in the gate's own space.
local import = ...
local site = import("site")

local crossing = {}

local HALF_WIDTH = 2.35
local UNDERSIDE = -site.HALF - 0.5
local BOTTOM, TOP = UNDERSIDE + 0.1, UNDERSIDE + 5.9

-- A traveller leaves this far before the horizon, so that their eye never gets behind it,
local REACH = 0.4
-- and sooner if their client will go on for a while before it hears.
local MAX_REACH = 1.35

local function is_in_opening(point)
    return math.abs(point.x) <= HALF_WIDTH and point.y >= BOTTOM and point.y <= TOP
end

---@param point vector
---@return boolean
function crossing.is_in_horizon(point)
    return math.abs(point.z) <= REACH and is_in_opening(point)
end

---Follows a straight move, however long. Only a move from the front counts.
---@param from vector
---@param to vector
---@param lead number how much farther it will get before it can be moved
---@return vector? point where it goes in
function crossing.find(from, to, lead)
    if from.z <= 0 or to.z >= from.z or to.z > math.min(REACH + lead, MAX_REACH) then
        return nil
    end
    local part = math.min(from.z / (from.z - to.z), 1)
    local point = {x = from.x + part * (to.x - from.x), y = from.y + part * (to.y - from.y), z = 0}
    return is_in_opening(point) and point or nil
end

return crossing
