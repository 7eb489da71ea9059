-- Copies a loaded mapblock into the form in which a map stores it. The version is 28, the last with
-- zlib, since Lua has no zstd on Luanti 5.6. src/luanti/mapblock.c draws the layout.
local import = ...
local schedule = import("schedule")

local mapblock = {}

local NODES = 16 * 16 * 16

-- Version, flags, all of the light is complete, and the widths of an id and of its params.
local HEAD = "\28\0\255\255\2\2"
local NO_METADATA = minetest.compress("\0", "deflate")
local NO_OBJECTS, NO_TIMESTAMP, NO_TIMERS = "\0\0\0", "\255\255\255\255", "\10\0\0"

-- The file lasts a moment, so it is not worth the time that real compression takes.
local STORED = 0

-- Kept between blocks, to spare the garbage collector.
local values, id_bytes = {}, {}

local function u16(number)
    return string.char(math.floor(number / 256), number % 256)
end

local function bytes_of(list, first)
    return string.char(unpack(list, first, first + NODES - 1))
end

---Numbers the block's names from 0, in `id_bytes`.
---@return string? name_table nil if the block is not all generated
local function renumber(content_ids)
    local numbers, entries = {}, {}
    for i = 1, NODES do
        local id = content_ids[i]
        local number = numbers[id]
        if not number then
            local name = minetest.get_name_from_content_id(id)
            number = #entries
            numbers[id], entries[number + 1] = number, u16(number) .. u16(#name) .. name
        end
        local low = number % 256
        id_bytes[2 * i - 1], id_bytes[2 * i] = (number - low) / 256, low
    end
    if not numbers[minetest.CONTENT_IGNORE] then
        return "\0" .. u16(#entries) .. table.concat(entries)
    end
end

local function encode(copy)
    local name_table = renumber(copy:get_data(values))
    if not name_table then
        return nil
    end
    schedule.pause()
    local planes = {bytes_of(id_bytes, 1), bytes_of(id_bytes, NODES + 1)}
    schedule.pause()
    planes[3] = bytes_of(copy:get_light_data(values), 1)
    schedule.pause()
    planes[4] = bytes_of(copy:get_param2_data(values), 1)
    schedule.pause()
    local nodes = minetest.compress(table.concat(planes), "deflate", STORED)
    return HEAD .. nodes .. NO_METADATA .. NO_OBJECTS .. NO_TIMESTAMP .. name_table .. NO_TIMERS
end

---Takes the block as it is now, though encoding it may take several turns. One at a time.
---@param block vector its position, in mapblocks
---@return string? bytes nil unless it is loaded and generated
function mapblock.read(block)
    local corner = vector.multiply(block, 16)
    if not minetest.get_node_or_nil(corner) then
        return nil -- a VoxelManip would load it
    end
    local copy = VoxelManip(corner, corner)
    local bytes = encode(copy)
    if copy.close then
        copy:close()
    end
    return bytes
end

return mapblock
