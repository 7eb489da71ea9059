-- The alphabet and the timeline, from the file that Yonder's C includes too.
local _, folder = ...

local constants = {}

local function define(name, value)
    constants[name] = value
end

-- There a constant's name is a bare word, which here must stand for itself.
local words = setmetatable({TEXT = define, NUMBER = define}, {
    __index = function(_, word) return word end,
})
setfenv(assert(loadfile(folder .. "/constants.inc")), words)()

constants.HALF_FRAME_NODES = math.floor(constants.FRAME_NODES / 2)
constants.GLYPH_TICKS = constants.SPIN_TICKS + constants.LOCK_TICKS
constants.OPENING_TICK = constants.ADDRESS_GLYPHS * constants.GLYPH_TICKS

return constants
