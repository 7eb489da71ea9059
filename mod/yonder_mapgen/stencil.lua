-- A schematic at one rotation, ready to be copied into a mapchunk. The engine would do that only
-- for a schematic that was registered while the mods loaded, and the recipe is not final by then.
local stencil = {}

local FORCED = 128

---@param cycles integer[][] of values, each of which a quarter turn takes to the next
---@return table<integer, integer>
local function successors(cycles)
    local next_of = {}
    for _, cycle in ipairs(cycles) do
        for i, value in ipairs(cycle) do
            next_of[value] = cycle[i % #cycle + 1]
        end
    end
    return next_of
end

local FACINGS = successors({{0, 1, 2, 3}, {4, 13, 10, 19}, {5, 14, 11, 16}, {6, 15, 8, 17},
                            {7, 12, 9, 18}, {20, 23, 22, 21}})
local MOUNTINGS = successors({{2, 5, 3, 4}})

---For each paramtype2, how many values the part that turns has, and what a quarter turn does to it.
local TURNS = {
    facedir = {32, function(part) return FACINGS[part % 24] end},
    ["4dir"] = {4, function(part) return FACINGS[part] end},
    wallmounted = {8, function(part) return MOUNTINGS[part] or part end},
    degrotate = {256, function(part) return (part + 60) % 240 end},
    colordegrotate = {32, function(part) return (part + 6) % 24 end},
}

local function turned(name, param2, rotation)
    local kind = minetest.registered_nodes[name].paramtype2 or ""
    local turn = TURNS[kind] or TURNS[kind:match("^color(.+)")]
    for _ = 1, turn and rotation or 0 do
        local part = param2 % turn[1]
        param2 = param2 - part + turn[2](part)
    end
    return param2
end

---@return integer x
---@return integer z
local function place_of(size, x, z, rotation)
    local width, length = size[1], size[3]
    for _ = 1, rotation do
        x, z, width, length = z, width - 1 - x, length, width
    end
    return x, z
end

---@class Dab
---@field x integer from the corner
---@field z integer
---@field node integer
---@field param2 integer
---@field chance integer out of 127
---@field forced boolean

---@param schematic table as in the recipe
---@param rotation integer quarter turns
---@return Dab[][] slices from the lowest up
function stencil.make(schematic, rotation)
    local size, slices = schematic.size, {}
    for y = 1, size[2] do
        slices[y] = {}
    end
    local index = 0
    for place, chance, param2 in schematic.nodes:gmatch("(....)(..)(..)") do
        local name, odds = schematic.names[tonumber(place, 16) + 1], tonumber(chance, 16)
        if name ~= "ignore" and odds % FORCED > 0 then
            local row = math.floor(index / size[1])
            local x, z = place_of(size, index % size[1], math.floor(row / size[2]), rotation)
            table.insert(slices[row % size[2] + 1], {
                x = x,
                z = z,
                node = minetest.get_content_id(name),
                param2 = turned(name, tonumber(param2, 16), rotation),
                chance = odds % FORCED,
                forced = odds >= FORCED,
            })
        end
        index = index + 1
    end
    return slices
end

return stencil
