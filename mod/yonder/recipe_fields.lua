-- Reads the fields of a definition as the engine does, with its defaults and its overflows.
local fields = {}

local LARGEST_FLOAT = 3.4e38

---@param value any
---@param otherwise number
---@return number finite
function fields.float(value, otherwise)
    local number = tonumber(value)
    if not number or number ~= number then
        return otherwise
    end
    return math.max(-LARGEST_FLOAT, math.min(number, LARGEST_FLOAT))
end

---@param value any
---@param otherwise integer
---@param bits integer? of the signed integer that the engine keeps it in; 16 unless given
---@return integer
function fields.integer(value, otherwise, bits)
    local half = 2 ^ ((bits or 16) - 1)
    return (math.modf(fields.float(value, otherwise)) + half) % (2 * half) - half
end

---@param value any one name, or a list of them
---@return string[]
function fields.names(value)
    local names = {}
    for _, name in ipairs(type(value) == "table" and value or {value}) do
        if type(name) == "string" then
            table.insert(names, name)
        end
    end
    return names
end

---@param value any such as "eased, noabsvalue" or {eased = true}
---@return table<string, boolean> flags those that it sets or clears
function fields.flags(value)
    local flags = {}
    if type(value) == "table" then
        for name, is_set in pairs(value) do
            flags[tostring(name)] = is_set == true
        end
    elseif type(value) == "string" then
        for word in value:lower():gmatch("[ \t]*([^,]+)") do
            flags[(word:gsub("^no", ""))] = word:sub(1, 2) ~= "no"
        end
    end
    return flags
end

---@class Noise
---@field offset number
---@field scale number
---@field spread number[]
---@field persistence number
---@field lacunarity number
---@field seed integer
---@field octaves integer
---@field flags table<string, boolean>

---@param params any
---@return Noise?
function fields.noise(params)
    if type(params) ~= "table" then
        return nil
    end
    local spread = {}
    for i, axis in ipairs({"x", "y", "z"}) do
        local nodes = fields.float(params.spread[axis], 0)
        spread[i] = nodes > 0 and nodes or 1 -- a flat noise may leave out the third
    end
    return {
        offset = fields.float(params.offset, 0),
        scale = fields.float(params.scale, 1),
        spread = spread,
        persistence = fields.float(params.persistence or params.persist, 0.6),
        lacunarity = fields.float(params.lacunarity, 2),
        seed = fields.integer(params.seed, 12345, 32),
        octaves = fields.integer(params.octaves, 3),
        flags = fields.flags(params.flags or "defaults"),
    }
end

local major, minor, patch = minetest.get_version().string:match("^(%d+)%.(%d+)%.?(%d*)")

---50601 is 5.6.1.
fields.engine_version = (tonumber(major) or 0) * 10000 + (tonumber(minor) or 0) * 100
    + (tonumber(patch) or 0)

return fields
