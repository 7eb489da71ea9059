-- Hands `serve` the mapblocks that players dig and place in, seconds before the server saves them.
-- Whatever is missed here, `serve` finds in the map.
local import = ...
local files = import("files")
local grant = import("grant")
local mapblock = import("mapblock")
local Queue = import("queue")
local schedule = import("schedule")

local MAX_WAITING = 64 -- more would not be written before the next save

local waiting = Queue.new(MAX_WAITING)
local is_waiting = {}

local function name_of(block)
    return ("edits/%d_%d_%d"):format(block.x, block.y, block.z)
end

local function note_edit(pos)
    if not grant.followed or waiting:is_full() then
        return
    end
    local block = vector.floor(vector.divide(vector.round(pos), 16))
    local name = name_of(block)
    if not is_waiting[name] then
        is_waiting[name] = waiting:push(block)
    end
end

local function write_edits()
    while waiting.length > 0 do
        local block = waiting:pop()
        local name = name_of(block)
        is_waiting[name] = nil
        local bytes = mapblock.read(block)
        schedule.pause()
        if bytes then
            files.write(name, bytes)
        end
        schedule.pause()
    end
end

minetest.register_on_dignode(note_edit)
minetest.register_on_placenode(note_edit)
schedule.add_chore(schedule.in_turns(write_edits))
