-- Reads the world's bake, as src/bake/files.c writes it.

---@class Manifest
---@field format integer
---@field sea_y integer
---@field tiles integer[] how many there are along x and z
---@field origin number[] the pixel at node 0
---@field pixel_nodes number[]
---@field spawn integer[]
---@field layers string[]? the nodes of a bake of regions

---@class Tiles
---@field manifest Manifest
local tiles = {}

local PLAIN_FORMAT, LAYERED_FORMAT = 1, 2
local CELLS = 128
local WIDTH = CELLS + 3
local PIXELS = WIDTH * WIDTH
local BYTE_FIELDS = {"rough", "bare", "shore", "depth", "heat", "humidity"}
local PLANES = 6 + #BYTE_FIELDS
local MOST_KEPT = 16
local DAMAGED = "is damaged; restore it, or bake the map again"

tiles.WIDTH = WIDTH
tiles.LAYERS = 4

local folder
local kept, kept_count = {}, 0

---Land that is generated wrongly stays wrong, so any trouble stops the server.
local function refuse(name, trouble)
    error(("%s/%s %s"):format(folder, name, trouble), 0)
end

local function read(name)
    local file = io.open(folder .. "/" .. name, "rb")
    if not file then
        refuse(name, "cannot be read; restore it, or bake the map again")
    end
    local content = file:read("*a")
    file:close()
    return content
end

---@param names string[]
local function check_layers(names)
    for layer = 1, tiles.LAYERS do
        if not minetest.registered_nodes[names[layer] or ""] then
            refuse("manifest.json", ("has %s for layer %d, and the game has no such node")
                   :format(tostring(names[layer]), layer))
        end
    end
end

local function has_numbers(list, count)
    for i = 1, count do
        if type(list) ~= "table" or type(list[i]) ~= "number" then
            return false
        end
    end
    return true
end

local function is_whole(manifest)
    return type(manifest.sea_y) == "number" and has_numbers(manifest.tiles, 2)
        and has_numbers(manifest.origin, 2) and has_numbers(manifest.pixel_nodes, 2)
        and has_numbers(manifest.spawn, 3)
end

---@param bake_folder string
function tiles.open(bake_folder)
    folder = bake_folder
    local manifest = minetest.parse_json((read("manifest.json"):gsub("^\239\187\191", "")))
    if type(manifest) ~= "table" or not manifest.format then
        refuse("manifest.json", DAMAGED)
    elseif manifest.format == LAYERED_FORMAT then
        minetest.register_on_mods_loaded(function() check_layers(manifest.layers or {}) end)
    elseif manifest.format == PLAIN_FORMAT then
        manifest.layers = nil
    else
        refuse("manifest.json", "is of a format that needs the mod of a newer Yonder")
    end
    if not is_whole(manifest) then
        refuse("manifest.json", DAMAGED)
    end
    tiles.manifest = manifest
end

---@class Pixel the fields of yd_pixel, in its units
---@field ground integer
---@field water integer

---@return Pixel
local function pixel_of(planes, index)
    local function signed(first, count)
        local value = (planes:byte(first * PIXELS + index + 1) + 128) % 256 - 128
        for plane = first + 1, first + count - 1 do
            value = value * 256 + planes:byte(plane * PIXELS + index + 1)
        end
        return value
    end
    local pixel = {ground = signed(0, 4), water = signed(4, 2)}
    for i, field in ipairs(BYTE_FIELDS) do
        pixel[field] = planes:byte((5 + i) * PIXELS + index + 1)
    end
    return pixel
end

local function load_tile(name)
    local unpacked, planes = pcall(minetest.decompress, read(name), "deflate")
    if not unpacked or #planes ~= PLANES * PIXELS then
        refuse(name, DAMAGED)
    end
    return setmetatable({}, {__index = function(tile, index)
        tile[index] = pixel_of(planes, index)
        return tile[index]
    end})
end

---@param x integer
---@param z integer
---@return table<integer, Pixel> tile in rows, from 0; a pixel is decoded when it is first wanted
function tiles.get(x, z)
    local key = z * tiles.manifest.tiles[1] + x
    if not kept[key] then
        if kept_count == MOST_KEPT then
            kept, kept_count = {}, 0
        end
        kept[key] = load_tile(("tiles/%d_%d.bin"):format(x, z))
        kept_count = kept_count + 1
    end
    return kept[key]
end

---@class Place
---@field node integer
---@field tile integer
---@field cell integer
---@field part number how far across that cell

---@param axis 1|2 x or z
---@param node integer
---@return Place
function tiles.place_of(axis, node)
    local manifest = tiles.manifest
    local at = manifest.origin[axis] + node / manifest.pixel_nodes[axis]
    at = math.min(math.max(at, 0), manifest.tiles[axis] * CELLS - 1)
    local cell = math.floor(at)
    return {node = node, tile = math.floor(cell / CELLS), cell = cell % CELLS, part = at - cell}
end

return tiles
