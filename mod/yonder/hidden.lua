-- Which node names are never shown from afar, and the node that stands in for all that is hidden.
local import = ...
local schedule = import("schedule")

local hidden = {}

local FILLER = "yonder:hidden_stone"

local BIOME_NODES = {
    "node_dust", "node_top", "node_filler", "node_stone", "node_water_top", "node_water",
    "node_river_water", "node_riverbed",
}

-- Mineclonia's own generator registers no ores, and its redstone ore changes name when touched.
-- All of its ores can be smelted in a blast furnace, and its large veins hold raw blocks.
local ALSO_ORES = {
    "group:ore", "group:blast_furnace_smeltable", "mcl_raw_ores:raw_iron_block",
    "mcl_copper:block_raw",
}

local function resolve(name)
    return minetest.registered_aliases[name] or name
end

local function biome_nodes()
    local used = {[resolve("mapgen_stone")] = true}
    for _, biome in pairs(minetest.registered_biomes) do
        for _, field in ipairs(BIOME_NODES) do
            used[resolve(biome[field] or "air")] = true
        end
    end
    return used
end

---Other kinds of ore are sheets and blobs of common rock.
local function add_ores(names)
    local landscape = biome_nodes()
    for _, ore in pairs(minetest.registered_ores) do
        local name, kind = resolve(ore.ore), ore.ore_type or "scatter"
        local def = minetest.registered_nodes[name]
        local is_mineral = def and (def.liquidtype or "none") == "none" and not landscape[name]
        if is_mineral and (kind == "scatter" or kind == "vein") then
            names[name] = true
        end
        schedule.pause()
    end
end

---@return boolean found
local function add_entry(names, entry)
    local group = entry:match("^group:(.+)$")
    if not group then
        local name = resolve(entry)
        names[name] = minetest.registered_nodes[name] and true
        return names[name] == true
    end
    local found = false
    for name in pairs(minetest.registered_nodes) do
        if minetest.get_item_group(name, group) ~= 0 then
            names[name], found = true, true
        end
        schedule.pause()
    end
    return found
end

---A name that matches no node is probably a slip, which would leave the real one on show.
---@param settings Settings
---@return table<string, true>? names with their aliases, under which a map may store them
---@return string? trouble
function hidden.names(settings)
    local names = {}
    for _, entry in ipairs(settings.hidden_nodes) do
        if not add_entry(names, entry) then
            return nil, ('In yonder_hidden_nodes, "%s" matches no node.'):format(entry)
        end
    end
    if settings.hide_ores then
        add_ores(names)
        for _, entry in ipairs(ALSO_ORES) do
            add_entry(names, entry)
        end
    end
    for alias, name in pairs(minetest.registered_aliases) do
        names[alias] = names[alias] or names[name]
        schedule.pause()
    end
    return names
end

-- It is never placed. Clients look up its name, as they do any other.
minetest.register_node(FILLER, {
    description = "Hidden stone",
    tiles = {"[combine:1x1^[noalpha^[colorize:#808080:255"},
    groups = {not_in_creative_inventory = 1},
})

minetest.register_on_mods_loaded(function()
    local stone = minetest.registered_nodes[resolve("mapgen_stone")]
    if stone then
        minetest.override_item(FILLER, {
            tiles = stone.tiles,
            overlay_tiles = stone.overlay_tiles,
            color = stone.color,
        })
    end
end)

return hidden
