-- Textures that look different however they are turned or mirrored: an F on a speckled ground.
local paint = {}

local LETTER = {
    "........", ".#####..", ".#......", ".####...", ".#......", ".#......", ".#......", "........",
}
local HUES = {
    {240, 80, 70}, {80, 220, 90}, {90, 120, 250}, {240, 220, 70}, {220, 90, 230}, {80, 220, 230},
    {230, 230, 230},
}
paint.GREY = #HUES

local function expression(width, height, pixels)
    return "[png:" .. minetest.encode_base64(minetest.encode_png(width, height, pixels))
end

-- Options: `alpha` of the ground, `frames` one below another, and a `seed` for the speckles.
function paint.tile(hue, options)
    options = options or {}
    local random, pixels = PcgRandom(options.seed or hue), {}
    local height = #LETTER * (options.frames or 1)
    for y = 0, height - 1 do
        for mark in LETTER[y % #LETTER + 1]:gmatch(".") do
            local shade = mark == "#" and 1 or random:next(30, 80) / 100
            local r, g, b = unpack(HUES[hue])
            local alpha = mark == "#" and 255 or options.alpha or 255
            if options.holes and mark ~= "#" and shade < 0.5 then
                alpha = 0
            end
            pixels[#pixels + 1] = {r = r * shade, g = g * shade, b = b * shade, a = alpha}
        end
    end
    return expression(#LETTER, height, pixels)
end

function paint.six_tiles(options)
    local tiles = {}
    for side = 1, 6 do
        tiles[side] = paint.tile(side, options)
    end
    return tiles
end

-- Eight colours, so that the top three bits of param2 choose one.
function paint.palette()
    local pixels = {}
    for i = 1, 8 do
        local r, g, b = unpack(HUES[(i - 1) % #HUES + 1])
        pixels[i] = {r = r, g = g, b = b, a = 255}
    end
    return expression(8, 1, pixels)
end

return paint
