-- Copies what the engine takes from the definition of a biome or a decoration. Nodes are still
-- named as the game named them, since aliases and groups are not final until the server starts.
local import = ...
local fields = import("recipe_fields")

local definitions = {}

local EDGE = 31007
local WIDEST_SCHEMATIC = 128
local FORCED = 128 -- beside a chance from 0 to 127, as in a schematic's file
local ROTATIONS = {["90"] = 1, ["180"] = 2, ["270"] = 3, random = 4}

---@param y any stands in for that of the position, unless it is nil
local function triple(position, y, otherwise)
    position = type(position) == "table" and position or {}
    local function along(axis)
        return fields.integer(math.round(fields.float(position[axis], otherwise)), 0)
    end
    return {along("x"), fields.integer(y, along("y")), along("z")}
end

---@param def table
---@return table biome with the fields of yd_biome
function definitions.biome(def)
    return {
        name = tostring(def.name or ""),
        top = def.node_top,
        filler = def.node_filler,
        stone = def.node_stone,
        water_top = def.node_water_top,
        water = def.node_water,
        river_water = def.node_river_water,
        riverbed = def.node_riverbed,
        dust = def.node_dust,
        depth_top = fields.integer(def.depth_top, 0),
        depth_filler = fields.integer(def.depth_filler, -EDGE),
        depth_water_top = fields.integer(def.depth_water_top, 0),
        depth_riverbed = fields.integer(def.depth_riverbed, 0),
        low = triple(def.min_pos, def.y_min, -EDGE),
        high = triple(def.max_pos, def.y_max, EDGE),
        vertical_blend = fields.integer(def.vertical_blend, 0),
        heat = fields.float(def.heat_point, 0),
        humidity = fields.float(def.humidity_point, 0),
        weight = minetest.features.biome_weights and fields.float(def.weight, 1) or 1,
    }
end

---@return table<string, string>
local function replacements_of(def)
    local replacements = {}
    for from, to in pairs(type(def.replacements) == "table" and def.replacements or {}) do
        if type(to) == "table" then
            from, to = to[1], to[2]
        end
        replacements[from] = replacements[from] or to
    end
    return replacements
end

---A file or a handle gives the engine's own copy. That has the replacements of whoever loaded it
---first, and no later ones. A table is not passed to the engine, which would write into it.
local function read_schematic(def)
    local source = def.schematic
    if type(source) == "table" then
        return source, replacements_of(def)
    elseif type(source) == "string" and not source:find("^%a?:?[/\\]") then
        source = minetest.get_modpath(minetest.get_current_modname()) .. "/" .. source
    end
    return minetest.read_schematic(source, {}), {}
end

---@param prob any from 0 to 255
---@return integer chance from 0 to 127
local function chance_of(prob)
    return math.floor(fields.integer(prob, 255) % 256 / 2)
end

local function slice_chances_of(schematic, height)
    local by_y, chances = {}, {}
    for _, slice in pairs(schematic.yslice_prob or {}) do
        by_y[fields.integer(slice.ypos, -1)] = slice.prob
    end
    for y = 0, height - 1 do
        chances[y + 1] = chance_of(by_y[y])
    end
    return chances
end

---@return table? schematic each of whose nodes is eight hex digits: a place in `names` (from 0),
---then its chance, then its param2
local function schematic_of(def)
    local read, replacements = read_schematic(def)
    local size = triple(read.size, nil, 0)
    local count = size[1] * size[2] * size[3]
    if count == 0 or math.max(unpack(size)) > WIDEST_SCHEMATIC then
        return nil
    end
    local names, places, nodes = {}, {}, {}
    for i = 1, count do
        local node = read.data[i]
        if not places[node.name] then
            places[node.name] = #names
            table.insert(names, replacements[node.name] or node.name)
        end
        local chance = chance_of(node.param1 or node.prob) + (node.force_place and FORCED or 0)
        local param2 = fields.integer(node.param2, 0) % 256
        nodes[i] = ("%04x%02x%02x"):format(places[node.name], chance, param2)
    end
    return {size = size, names = names, nodes = table.concat(nodes),
            slice_chances = slice_chances_of(read, size[2])}
end

local function simple_of(def)
    return {
        nodes = fields.names(def.decoration),
        height = fields.integer(def.height, 1),
        height_max = fields.integer(def.height_max, 0),
        param2 = fields.integer(def.param2, 0),
        param2_max = fields.integer(def.param2_max, 0),
    }
end

---Only while the mods are loading: after that, Luanti 5.6 misreads its own schematics.
---@param def table
---@return table decoration with the fields of yd_decoration; an L-system is of neither kind
function definitions.decoration(def)
    return {
        name = tostring(def.name or ""),
        flags = fields.flags(def.flags),
        place_on = fields.names(def.place_on),
        spawn_by = fields.names(def.spawn_by),
        num_spawn_by = fields.integer(def.num_spawn_by, -1),
        check_offset = fields.engine_version >= 50800 and fields.integer(def.check_offset, -1)
            or -1,
        sidelen = fields.integer(def.sidelen, 8),
        fill_ratio = fields.float(def.fill_ratio, 0.02),
        noise = fields.noise(def.noise_params),
        y_min = fields.integer(def.y_min, -31000),
        y_max = fields.integer(def.y_max, 31000),
        place_offset_y = fields.integer(def.place_offset_y, 0),
        simple = def.deco_type == "simple" and simple_of(def) or nil,
        schematic = def.deco_type == "schematic" and schematic_of(def) or nil,
        rotation = ROTATIONS[tostring(def.rotation)] or 0,
    }
end

return definitions
