-- The mapgen's settings as they are in force, by their names in map_meta.txt.
local import = ...
local fields = import("recipe_fields")

local FLAGS = {"mg_flags", "mgv7_spflags"}

local NUMBERS = {
    "mgv7_mount_zero_level", "mgv7_floatland_ymin", "mgv7_floatland_ymax", "mgv7_floatland_taper",
    "mgv7_float_taper_exp", "mgv7_floatland_density", "mgv7_floatland_ywater", "mgv7_cave_width",
    "mgv7_large_cave_depth", "mgv7_small_cave_num_min", "mgv7_small_cave_num_max",
    "mgv7_large_cave_num_min", "mgv7_large_cave_num_max", "mgv7_large_cave_flooded",
    "mgv7_cavern_limit", "mgv7_cavern_taper", "mgv7_cavern_threshold",
}

local NOISES = {
    "mg_biome_np_heat", "mg_biome_np_heat_blend", "mg_biome_np_humidity",
    "mg_biome_np_humidity_blend", "mgv7_np_terrain_base", "mgv7_np_terrain_alt",
    "mgv7_np_terrain_persist", "mgv7_np_height_select", "mgv7_np_filler_depth",
    "mgv7_np_mount_height", "mgv7_np_ridge_uwater", "mgv7_np_mountain", "mgv7_np_ridge",
    "mgv7_np_floatland", "mgv7_np_cavern", "mgv7_np_cave1", "mgv7_np_cave2",
}

---A flag that the world does not mention is as the server or its game has it.
local function flags_of(name)
    local flags = minetest.settings:get_flags(name) or {}
    for flag, is_set in pairs(fields.flags(minetest.get_mapgen_setting(name))) do
        flags[flag] = is_set
    end
    return flags
end

---Mods may change these until the server starts.
---@return {flags: table, numbers: table<string, number>, noises: table<string, Noise>}
return function()
    local settings = {flags = {}, numbers = {}, noises = {}}
    for _, name in ipairs(FLAGS) do
        settings.flags[name] = flags_of(name)
    end
    for _, name in ipairs(NUMBERS) do
        local text = minetest.get_mapgen_setting(name)
        settings.numbers[name] = text and fields.float(text, 0)
    end
    for _, name in ipairs(NOISES) do
        settings.noises[name] = fields.noise(minetest.get_mapgen_setting_noiseparams(name))
    end
    return settings
end
