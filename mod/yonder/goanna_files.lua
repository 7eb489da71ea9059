-- Goanna's ready-made replies. src/serve/goanna_files.c has the layout of their files.
local import = ...
local files = import("files")

local goanna_files = {}

local AREA_BLOCKS = 8
local FOLDER_WIDTH = 16 -- in areas
local ENTRY_BYTES = 6
local SUMMARY_ENTRY = 512

local UNAVAILABLE = "-"
local NOTHING_KNOWN = "|" .. ("A"):rep(62806) -- no names, and 512 records of zeroes

local function name_of(block)
    local x, y, z = math.floor(block.x / AREA_BLOCKS), math.floor(block.y / AREA_BLOCKS),
        math.floor(block.z / AREA_BLOCKS)
    local a, b = math.floor(x / FOLDER_WIDTH), math.floor(z / FOLDER_WIDTH)
    return ("goanna/%d_%d/%d_%d_%d"):format(a, b, x, y, z)
end

---@return string? bytes nil unless there are that many
local function read_at(file, offset, length)
    local bytes = file:seek("set", offset) and file:read(length)
    return bytes and #bytes == length and bytes or nil
end

local function big_endian(bytes)
    local number = 0
    for i = 1, #bytes do
        number = number * 256 + bytes:byte(i)
    end
    return number
end

local function read_body(file, entry)
    local place = read_at(file, entry * ENTRY_BYTES, ENTRY_BYTES)
    if not place then
        return nil
    end
    local offset, length = big_endian(place:sub(1, 4)), big_endian(place:sub(5))
    if length == 0 then
        return entry ~= SUMMARY_ENTRY and UNAVAILABLE or nil
    end
    local packed = read_at(file, offset, length)
    local is_sound, body = pcall(minetest.decompress, packed or "", "deflate")
    return packed and is_sound and body or nil
end

local function find_body(block, entry, if_missing)
    local name = name_of(block)
    local file = files.open(name)
    if not file then
        return if_missing
    end
    local body = read_body(file, entry)
    file:close()
    return body, name
end

---@param block vector any mapblock of the area
---@return string? body nil if its file is damaged
---@return string? name of that file
function goanna_files.summary(block)
    return find_body(block, SUMMARY_ENTRY, NOTHING_KNOWN)
end

---@param block vector
---@return string? body nil if its file is damaged
---@return string? name of that file
function goanna_files.fine(block)
    local x, y, z = block.x % AREA_BLOCKS, block.y % AREA_BLOCKS, block.z % AREA_BLOCKS
    return find_body(block, x + AREA_BLOCKS * (y + AREA_BLOCKS * z), UNAVAILABLE)
end

return goanna_files
