-- Leaves the world's recipe in the file `recipe.json`, for whatever is to predict it.
local import = ...
local files = import("files")
local recipe = import("recipe")

local recipe_file = {}

local NAME = "recipe.json"

local function text_of(obstacle)
    local gathered = recipe.gather()
    gathered.obstacle = obstacle
    return assert(minetest.write_json(gathered)) -- which sorts the keys
end

---For when the server has started. Leaves the file alone if it would not change.
---@param obstacle string? why the mapgen's terrain is not what the world gets
---@return boolean? written
---@return string? trouble
function recipe_file.write(obstacle)
    local gathered, text = pcall(text_of, obstacle)
    if not gathered then
        text = minetest.write_json({failure = tostring(text)})
    end
    minetest.mkdir(files.folder)
    if text == files.read(NAME) then
        return true
    end
    return files.write(NAME, text)
end

return recipe_file
