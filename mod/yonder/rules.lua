-- Writes the file `rules`, which tells `serve` what may be shown.
local import = ...
local files = import("files")
local recipe_file = import("recipe_file")
local schedule = import("schedule")
local sight = import("sight")

local rules = {}

local DRAWTYPES = {
    normal = 0, airlike = 1, liquid = 2, flowingliquid = 3, glasslike = 4, allfaces = 5,
    allfaces_optional = 6, torchlike = 7, signlike = 8, plantlike = 9, fencelike = 10,
    raillike = 11, nodebox = 12, glasslike_framed = 13, firelike = 14,
    glasslike_framed_optional = 15, mesh = 16, plantlike_rooted = 17,
}

---Stands for what the last rules hide. `serve` repeats it once its prediction hides that too.
rules.stamp = ""

local node_lines -- nodes do not change while the server runs

---Sorted, so that equal rules are equal files.
local function sorted_text(lines)
    table.sort(lines)
    return table.concat(lines)
end

---A mod can register a name that would break a line into other fields. `serve` guesses at those.
local function is_one_field(name)
    return name:find("^[!-~]+$") ~= nil
end

local function describe_nodes()
    local lines = {}
    local function describe(name, def)
        if def and is_one_field(name) then
            local drawtype, walkable = DRAWTYPES[def.drawtype] or 0, def.walkable and 1 or 0
            local line = ("node %s %d %d %s\n"):format(name, drawtype, walkable, sight.of(def))
            table.insert(lines, line)
        end
        schedule.pause()
    end
    for name, def in pairs(minetest.registered_nodes) do
        describe(name, def)
    end
    for alias, name in pairs(minetest.registered_aliases) do
        describe(alias, minetest.registered_nodes[name])
    end
    return sorted_text(lines)
end

local function describe_hidden(areas, names)
    local lines = {}
    for _, box in ipairs(areas) do
        table.insert(lines, "area " .. box .. "\n")
    end
    for name in pairs(names) do
        if is_one_field(name) then
            table.insert(lines, "hide " .. name .. "\n")
        end
    end
    return sorted_text(lines)
end

---Leaves the file alone if it would not change.
---@param settings Settings
---@param hidden_names table<string, true>
---@return boolean? written
---@return string? trouble
function rules.write(settings, hidden_names)
    node_lines = node_lines or describe_nodes()
    local saves_s = tonumber(minetest.settings:get("server_map_save_interval") or "") or 5.3
    local hidden_lines = describe_hidden(settings.hidden_areas, hidden_names)
    rules.stamp = minetest.sha1(hidden_lines):sub(1, 16)
    local text = ("yonder 1\ngoanna %d\nsaves %d\n"):format(settings.goanna and 1 or 0,
                                                             math.ceil(saves_s))
        .. (settings.predict and "predict " .. rules.stamp .. "\n" or "")
        .. hidden_lines .. node_lines
    schedule.pause()
    minetest.mkdir(files.folder .. "edits")
    recipe_file.restore()
    if text == files.read("rules") then
        return true
    end
    schedule.pause()
    return files.write("rules", text)
end

---An operator may remove the folder, and without this file `serve` would hide too little.
---@return boolean
function rules.exist()
    return files.exists("rules")
end

return rules
