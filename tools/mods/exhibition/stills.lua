-- Holds every animated tile at its first frame. The client's clock for them starts again each
-- minute, and a frame may last up to 65 seconds.
local FRAME_SECONDS = 63

local function find_images(folder, paths)
    for _, name in ipairs(minetest.get_dir_list(folder, false)) do
        paths[name] = folder .. "/" .. name
    end
    for _, name in ipairs(minetest.get_dir_list(folder, true)) do
        find_images(folder .. "/" .. name, paths)
    end
end

local function height_over_width(png)
    local function number_at(place)
        local high, low = png:byte(place + 2, place + 3)
        return high * 256 + low
    end
    return number_at(21) / number_at(17)
end

-- Of the tallest image in the expression.
local function shape_of(texture, paths)
    local inline = texture:match("^%[png:([^^]*)")
    local shape = inline and height_over_width(minetest.decode_base64(inline)) or 0
    for name in texture:gmatch("[%w_.-]+%.png") do
        local file = paths[name] and io.open(paths[name], "rb")
        if file then
            shape = math.max(shape, height_over_width(file:read(24)))
            file:close()
        end
    end
    return shape
end

local function held(tiles, paths)
    tiles = table.copy(tiles)
    local changed = false
    for _, tile in pairs(tiles) do
        local animation = type(tile) == "table" and tile.animation
        if animation then
            local aspect = (animation.aspect_w or 16) / (animation.aspect_h or 16)
            local frames = math.floor(shape_of(tile.name or tile.image, paths) * aspect + 0.001)
            tile.animation = table.copy(animation)
            tile.animation.length = FRAME_SECONDS * math.max(frames, 1)
            tile.animation.frame_length = FRAME_SECONDS
            changed = true
        end
    end
    return changed and tiles or nil
end

return function()
    local paths = {}
    for _, mod in ipairs(minetest.get_modnames()) do
        find_images(minetest.get_modpath(mod) .. "/textures", paths)
    end
    for name, def in pairs(minetest.registered_nodes) do
        local changes = {}
        for _, field in ipairs({"tiles", "overlay_tiles", "special_tiles"}) do
            changes[field] = held(def[field] or {}, paths)
        end
        if next(changes) then
            minetest.override_item(name, changes)
        end
    end
end
