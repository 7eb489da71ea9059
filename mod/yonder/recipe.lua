-- Gathers all that decides what the world will generate, as in src/predict/recipe.h. Nodes go by
-- their names, and biomes by their place in the list, from 0.
-- Import this while the mod loads, so that it sees what the others register.
local import = ...
local fields = import("recipe_fields")
local registry = import("recipe_registry")
local settings_in_force = import("recipe_settings")

local recipe = {}

local FORMAT = 1

---For each node of a biome, the alias that stands in for it.
local STAND_INS = {
    top = "mapgen_stone", filler = "mapgen_stone", stone = "mapgen_stone",
    riverbed = "mapgen_stone", water_top = "mapgen_water_source", water = "mapgen_water_source",
    river_water = "mapgen_river_water_source", dust = "ignore",
}

local function describe(def)
    local groups = def.groups or {}
    return {
        drawtype = def.drawtype,
        paramtype2 = def.paramtype2,
        walkable = def.walkable ~= false,
        is_liquid = def.liquidtype == "source" or def.liquidtype == "flowing",
        is_ground_content = def.is_ground_content ~= false,
        is_of_tree = (groups.tree or 0) ~= 0 or (groups.leaves or 0) ~= 0,
    }
end

---Gives the true name of a node, and adds it to `nodes`. Like the engine, it follows one alias.
---@param nodes table<string, table>
---@param name any
---@return string?
local function resolve(nodes, name)
    name = minetest.registered_aliases[name] or name
    local def = name and rawget(minetest.registered_nodes, name)
    if not def then
        return nil
    end
    nodes[name] = nodes[name] or describe(def)
    return name
end

local groups = {} -- nodes do not change once the server runs

local function members_of(group)
    if not groups[group] then
        groups[group] = {}
        for name, def in pairs(minetest.registered_nodes) do
            if def.groups and (def.groups[group] or 0) ~= 0 then
                table.insert(groups[group], name)
            end
        end
        table.sort(groups[group])
    end
    return groups[group]
end

local function resolve_list(nodes, names)
    local resolved = {}
    for _, name in ipairs(names) do
        local group = name:match("^group:(.*)")
        for _, member in ipairs(group and members_of(group) or {name}) do
            resolved[#resolved + 1] = resolve(nodes, member)
        end
    end
    return resolved
end

local function biomes_of(nodes)
    local biomes = {}
    for index = 0, table.maxn(registry.biomes) do
        assert(registry.biomes[index], "a biome's definition is lost")
        local biome = table.copy(registry.biomes[index])
        for part, stand_in in pairs(STAND_INS) do
            biome[part] = resolve(nodes, biome[part]) or resolve(nodes, stand_in) or "air"
        end
        table.insert(biomes, biome)
    end
    return biomes
end

---@return boolean places_anything
local function resolve_decoration(nodes, decoration)
    decoration.place_on = resolve_list(nodes, decoration.place_on)
    decoration.spawn_by = resolve_list(nodes, decoration.spawn_by)
    local simple, schematic = decoration.simple, decoration.schematic
    if simple then
        simple.nodes = resolve_list(nodes, simple.nodes)
        return #simple.nodes > 0
    end
    for i, name in ipairs(schematic and schematic.names or {}) do
        schematic.names[i] = resolve(nodes, name) or "air"
    end
    return schematic ~= nil
end

local function decorations_of(nodes)
    local decorations = {}
    for index = 0, table.maxn(registry.decorations) do
        local decoration = registry.decorations[index] and table.copy(registry.decorations[index])
        if decoration and resolve_decoration(nodes, decoration) then
            decoration.number = index
            table.insert(decorations, decoration)
        end
    end
    return decorations
end

local function name_of_game()
    local file = io.open(minetest.get_worldpath() .. "/world.mt", "rb")
    local text = file and file:read("*a") or ""
    if file then
        file:close()
    end
    return text:match("gameid%s*=%s*([^\r\n]*)") or ""
end

---Mineclonia turns the engine's decorations off, and has a mapgen script ask for them instead.
local function is_decorated_by_script()
    local levelgen = rawget(_G, "mcl_levelgen")
    return type(levelgen) == "table" and levelgen.enable_ersatz == true
end

---For when the server has started. It may throw an error.
---@return table recipe which is the caller's own
function recipe.gather()
    local setting = minetest.get_mapgen_setting
    local nodes, settings = {}, settings_in_force()
    local flags = settings.flags.mg_flags
    flags.decorations = flags.decorations or is_decorated_by_script()
    return {
        format = FORMAT,
        game = name_of_game(),
        mapgen = setting("mg_name"),
        engine_version = fields.engine_version,
        seed = setting("seed"), -- as text, since a Lua number has too few bits
        water_level = fields.integer(setting("water_level"), 1),
        chunksize = fields.integer(setting("chunksize"), 0), -- 0 if a mapchunk is not a cube
        limit_nodes = fields.integer(setting("mapgen_limit"), 31007),
        stone = resolve(nodes, "mapgen_stone") or "ignore",
        water = resolve(nodes, "mapgen_water_source") or "ignore",
        river_water = resolve(nodes, "mapgen_river_water_source") or "ignore",
        gravel = resolve(nodes, "mapgen_gravel"),
        settings = settings,
        is_decorated_by_script = is_decorated_by_script(),
        biomes = biomes_of(nodes),
        decorations = decorations_of(nodes),
        nodes = nodes,
    }
end

return recipe
