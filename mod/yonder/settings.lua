-- The operator's settings. One that cannot be read is never guessed at: that could show too much.
local import = ...
local areas = import("areas")

---@class Settings
---@field far_rendering boolean
---@field far_distance integer in nodes
---@field far_privilege string empty for everyone
---@field hidden_areas string[] as `areas.parse` gives them
---@field hidden_nodes string[] names, and "group:" with a name
---@field hide_ores boolean
---@field predict boolean
---@field goanna boolean

local settings = {}

local MAX_DISTANCE = 65536 -- from anywhere, this reaches the coarsest family
local MAX_AREAS = 4096 -- as many as `serve` takes

local TRUTHS = {
    ["true"] = true, yes = true, y = true, on = true, ["1"] = true,
    ["false"] = false, no = false, n = false, off = false, ["0"] = false,
}

-- Each of these gives a value, or nil and what is wrong.

local function parse_truth(text)
    return TRUTHS[text:lower()], ('"%s" is neither true nor false'):format(text)
end

local function parse_distance(text)
    if not text:find("^%d+$") then
        return nil, ('"%s" is not a whole number of nodes'):format(text)
    end
    return math.min(tonumber(text), MAX_DISTANCE)
end

local function parse_privilege(text)
    return text:match("^[%w_:.-]*$"), ('"%s" is not the name of one privilege'):format(text)
end

local function parse_areas(text)
    local boxes, unreadable = areas.parse(text)
    if not boxes then
        return nil, ('"%s" is not two corners, like (10,0,10) (90,60,90)'):format(unreadable)
    elseif #boxes > MAX_AREAS then
        return nil, ("there are more than %d areas"):format(MAX_AREAS)
    end
    return boxes
end

local function parse_names(text)
    local names = {}
    for name in text:gmatch("[^%s,;\"']+") do
        table.insert(names, name)
    end
    return names
end

local KINDS = {
    {key = "far_rendering", default = "true", parse = parse_truth},
    {key = "far_distance", default = "8192", parse = parse_distance},
    {key = "far_privilege", default = "", parse = parse_privilege},
    {key = "hidden_areas", default = "", parse = parse_areas},
    {key = "hidden_nodes", default = "", parse = parse_names},
    {key = "hide_ores", default = "true", parse = parse_truth},
    {key = "predict", default = "true", parse = parse_truth},
    {key = "goanna", default = "false", parse = parse_truth},
}

local function text_of(kind)
    local text = (minetest.settings:get("yonder_" .. kind.key) or ""):trim()
    return text == "" and kind.default or text
end

---A cheap way to tell whether any has changed.
---@return string
function settings.fingerprint()
    local texts = {}
    for i, kind in ipairs(KINDS) do
        texts[i] = text_of(kind)
    end
    return table.concat(texts, "\0")
end

---@return Settings?
---@return string? trouble
function settings.read()
    local values = {}
    for _, kind in ipairs(KINDS) do
        local value, trouble = kind.parse(text_of(kind))
        if value == nil then
            return nil, ("In yonder_%s, %s."):format(kind.key, trouble)
        end
        values[kind.key] = value
    end
    return values
end

return settings
