-- What happens at which tick of a connection.
local import = ...
local constants = import("constants")

local timeline = {}

local FIRST_HUM_TICK = constants.OPENING_TICK + constants.AMBIENT_DELAY_TICKS

local function repeats_by(ticks, first, period)
    return math.max(0, math.floor((ticks - first) / period) + 1)
end

---@param ticks number
---@return integer chevrons that have begun to lock
function timeline.locks(ticks)
    local begun = repeats_by(ticks, constants.SPIN_TICKS, constants.GLYPH_TICKS)
    return math.min(begun, constants.ADDRESS_GLYPHS)
end

---@param ticks number
---@return integer times that the hum has begun
function timeline.hums(ticks)
    return repeats_by(ticks, FIRST_HUM_TICK, constants.AMBIENT_TICKS)
end

return timeline
