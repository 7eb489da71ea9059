-- Chooses where the game's decorations go, by the engine's rule and so as src/predict/planting.c
-- does. The engine's generate_decorations would not do, since it knows no biomes here.
local import = ...
local game = import("game")
local growth = import("growth")

local floor = math.floor

local FINE_ODDS_SINCE = 51200
local COVERS_ALL = 10
local DECORATION_SALT = 53
local WORD = 2 ^ 32

-- The engine's arithmetic

local function as_float(number)
    local fraction, exponent = math.frexp(number)
    return math.ldexp(fraction + 3 * 2 ^ 27 - 3 * 2 ^ 27, exponent) -- the sum keeps 24 bits of it
end

local function times(a, b)
    local low = b % 2 ^ 16
    return (a * ((b - low) / 2 ^ 16) % 2 ^ 16 * 2 ^ 16 + a * low) % WORD
end

local function seed_of(corner)
    local n = (1619 * corner.x + 31337 * corner.y + 52591 * corner.z + 1013 * game.seed) % WORD
    n = bit.bxor(n, floor(n / 2 ^ 13)) % WORD
    return (times(n, (times(times(n, n), 60493) + 19990303) % WORD) + 1376312589) % WORD
end

-- The decorations

local function noise_of(noise)
    local flags = {}
    for flag, is_set in pairs(noise.flags) do
        table.insert(flags, is_set and flag or "no" .. flag)
    end
    local params = table.copy(noise)
    params.spread = vector.new(unpack(noise.spread))
    params.flags = table.concat(flags, ",")
    return (rawget(_G, "ValueNoise") or PerlinNoise)(params)
end

for _, decoration in ipairs(game.decorations) do
    growth.prepare(decoration)
    decoration.density = decoration.noise and noise_of(decoration.noise)
    decoration.grows_in = {}
    for _, id in ipairs(decoration.biomes) do
        decoration.grows_in[id] = true
    end
end

---Floors are those that are open to the sky, so caves have no decorations.
local function try_column(chunk, decoration, random, x, z)
    local column = chunk.plot[z * chunk.width + x + 1]
    if #decoration.biomes > 0 and not decoration.grows_in[column.biome.id] then
        return
    end
    local flags = decoration.flags
    if not flags.all_floors and not flags.liquid_surface then
        growth.try(chunk, decoration, random, column, math.min(column.ground, chunk.maxp.y))
        return
    end
    local top = column.water > column.ground
        and game.nodes[chunk.data[chunk.area:index(column.x, column.water, column.z)]]
    if top and top[flags.all_floors and "walkable" or "is_liquid"] then
        growth.try(chunk, decoration, random, column, column.water)
    end
    if flags.all_floors then
        growth.try(chunk, decoration, random, column, column.ground)
    end
end

local function count_tries(random, expected)
    if expected >= 1 then
        return floor(expected)
    elseif expected <= 0 then
        return 0
    elseif game.engine_version >= FINE_ODDS_SINCE then
        return as_float(random:next() + WORD / 2) <= expected * WORD and 1 or 0
    end
    return random:next(0, 999) <= as_float(expected * 1000) and 1 or 0
end

local function sow_square(chunk, decoration, random, x, z, side)
    local density = as_float(decoration.fill_ratio)
    if decoration.density then
        local half = floor(side / 2)
        density = decoration.density:get_2d({x = chunk.minp.x + x + half,
                                             y = chunk.minp.z + z + half})
    end
    if density >= COVERS_ALL then
        for i = 0, side * side - 1 do
            try_column(chunk, decoration, random, x + i % side, z + floor(i / side))
        end
        return
    end
    for _ = 1, count_tries(random, as_float(side * side * density)) do
        local try_x = random:next(x, x + side - 1)
        try_column(chunk, decoration, random, try_x, random:next(z, z + side - 1))
    end
end

local function may_grow_in(chunk, decoration)
    local has_biome = #decoration.biomes == 0
    for _, id in ipairs(decoration.biomes) do
        has_biome = has_biome or chunk.plot.has_biome[id]
    end
    return has_biome and decoration.y_min <= chunk.maxp.y and decoration.y_max >= chunk.minp.y
        and (decoration.flags.all_floors or not decoration.flags.all_ceilings)
end

---@param chunk Chunk
return function(chunk)
    local seed, width = seed_of(chunk.area.MinEdge), chunk.width
    chunk.luck = PcgRandom(seed)
    for _, decoration in ipairs(game.decorations) do
        if may_grow_in(chunk, decoration) then
            local random = PcgRandom((seed + decoration.number + DECORATION_SALT) % WORD)
            local side = width % decoration.sidelen == 0 and decoration.sidelen or width
            for z = 0, width - 1, side do
                for x = 0, width - 1, side do
                    sow_square(chunk, decoration, random, x, z, side)
                end
            end
        end
    end
end
