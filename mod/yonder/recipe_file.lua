-- Leaves the world's recipe in the file `recipe.json`, for whatever is to predict it.
local import = ...
local files = import("files")
local recipe = import("recipe")

local recipe_file = {}

local NAME = "recipe.json"

---@param obstacle string? why the mapgen's terrain is not what the world gets
---@param sought table<string, true>? see YD_SETTINGS_SOUGHT
---@return string json the same bytes for the same recipe, since the engine sorts the keys
local function text_of(obstacle, sought)
    local is_gathered, text = pcall(function()
        local gathered = recipe.gather()
        gathered.obstacle = obstacle
        gathered.settings.flags.settings_sought = sought
        return assert(minetest.write_json(gathered))
    end)
    return is_gathered and text or minetest.write_json({failure = tostring(text)})
end

---Whether the file is what `write` would make it.
---@param obstacle string?
---@return boolean
function recipe_file.holds(obstacle)
    return text_of(obstacle) == files.read(NAME)
end

local latest ---@type string?

local function put_latest()
    minetest.mkdir(files.folder)
    local written, trouble = files.write(NAME, latest)
    if not written then
        minetest.log("warning", "yonder: cannot leave the world's recipe: " .. trouble)
    end
end

---For when the server has started. Leaves the file alone if it would not change.
---@param obstacle string?
---@param sought table<string, true>?
function recipe_file.write(obstacle, sought)
    latest = text_of(obstacle, sought)
    if latest ~= files.read(NAME) then
        put_latest()
    end
end

---An operator may remove the folder.
function recipe_file.restore()
    if latest and not files.exists(NAME) then
        put_latest()
    end
end

return recipe_file
