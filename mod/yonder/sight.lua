-- How far one sees through a node. `serve` shows only what the open sky can see, so when in doubt
-- a node is the less clear, which can only hide more.
local sight = {}

local function set_of(words)
    local set = {}
    for word in words:gmatch("%S+") do
        set[word] = true
    end
    return set
end

local OPEN_DRAWTYPES = set_of("airlike torchlike signlike plantlike fencelike raillike firelike")
local LEAVES = set_of("allfaces allfaces_optional")
local GLASS = set_of("glasslike glasslike_framed glasslike_framed_optional")
local LIQUIDS = set_of("liquid flowingliquid")
local SHAPES = set_of("nodebox mesh")

-- Boxes and meshes of these groups are mostly air or glass.
local OPEN_GROUPS = set_of("pane fence torch rail flora flower sapling")
local SNOW_GROUPS = set_of("snowy snow_cover top_snow")

local function is_in_any(def, groups)
    for group, rating in pairs(def.groups or {}) do
        if groups[group] and rating ~= 0 then
            return true
        end
    end
    return false
end

---The boxes that a node always has, each as six numbers.
local function boxes_of(def)
    local shape = def.node_box or {type = "regular"}
    if def.drawtype ~= "nodebox" then
        return {}
    elseif shape.type == "regular" then
        return {{-0.5, -0.5, -0.5, 0.5, 0.5, 0.5}}
    end
    local fixed = shape.fixed or {}
    return type(fixed[1]) == "number" and {fixed} or fixed
end

local function fills_node(box)
    for axis = 1, 3 do
        if math.abs(box[axis + 3] - box[axis]) < 0.99 then
            return false
        end
    end
    return true
end

---Snow falls unless something holds it up. A carpet, which is as thin, can cover a shaft.
local function is_thin_snow(def, boxes)
    return def.buildable_to and is_in_any(def, SNOW_GROUPS) and #boxes == 1 and boxes[1][5] <= 0
end

local function sight_of_shape(def)
    local boxes = boxes_of(def)
    for _, box in ipairs(boxes) do
        if fills_node(box) then
            return "opaque"
        end
    end
    return (is_in_any(def, OPEN_GROUPS) or is_thin_snow(def, boxes)) and "clear" or "partial"
end

local function is_see_through_liquid(def)
    local alpha = def.use_texture_alpha
    local blends = alpha == "blend" or alpha == true or (def.alpha or 255) < 255
    return blends and (def.light_source or 0) == 0
end

---@param def table a node's definition
---@return "clear"|"partial"|"opaque"
function sight.of(def)
    local drawtype = def.drawtype
    if def.name == "ignore" then
        return "opaque"
    elseif drawtype == "airlike" and def.walkable then
        return "partial" -- such as the top half of a door, which the bottom half draws
    elseif OPEN_DRAWTYPES[drawtype] then
        return "clear"
    elseif SHAPES[drawtype] then
        return sight_of_shape(def)
    elseif LIQUIDS[drawtype] then
        return is_see_through_liquid(def) and "clear" or "opaque"
    elseif (LEAVES[drawtype] or GLASS[drawtype]) and def.paramtype == "light" then
        -- Lamps borrow these drawtypes, though their textures have no holes.
        return (def.light_source or 0) == 0 and "clear" or "partial"
    end
    return "opaque"
end

return sight
