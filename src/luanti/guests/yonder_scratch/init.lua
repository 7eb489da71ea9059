-- Keeps a scratch server quiet, and has it write its recipe if that is wanted. The files that do
-- that are those of mod/yonder, which are put beside this one.
-- luacheck: globals minetest
local folder = minetest.get_modpath("yonder_scratch")
local modules = {}

---@param name string
---@return any
local function import(name)
    modules[name] = modules[name] or assert(loadfile(folder .. "/" .. name .. ".lua"))(import)
    return modules[name]
end

local generators = minetest.registered_on_generateds
local steps = {}

if minetest.settings:get_bool("yonder_wants_recipe") then
    local recipe_file, try_mapgen = import("recipe_file"), import("trial")
    local settings_sought = import("sought")
    local has_begun = false
    steps[1] = function()
        if not has_begun then
            has_begun = true
            try_mapgen(generators, function(obstacle)
                recipe_file.write(obstacle, settings_sought())
            end)
        end
    end
    minetest.register_globalstep(steps[1]) -- so that the engine knows whose it is
end

-- Once the mods have defined their nodes, nothing of theirs is to run: no list of who may join, and
-- nothing that could fail later.
minetest.register_on_mods_loaded(function()
    minetest.registered_on_prejoinplayers = {}
    minetest.registered_on_authplayers = {}
    minetest.registered_on_generateds = {}
    minetest.registered_globalsteps = steps
    minetest.registered_auth_handler = nil
end)
