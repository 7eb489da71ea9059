-- Asks `serve` for replies that cannot be prepared ahead, and takes them in the same order.
-- See "Requests" in docs/protocol.md.
local import = ...
local files = import("files")
local grant = import("grant")
local Queue = import("queue")
local schedule = import("schedule")

---@class Request
---@field name? string such as "family_3_0_-1_2"; with none, it only keeps its place in the queue

---@class Asker
---@field waiting Queue of requests
---@field private worker Worker
---@field private file_name string
---@field private due_us number when the list is next to be written
local Asker = {}
Asker.__index = Asker

local MAX_WAITING = 128 -- as many as `serve` takes
local PATIENCE_US = 2e6 -- `serve` may have started again, or removed a reply to make room

local askers = {} ---@type table<Asker, true>
local last_number = 0

---@param worker Worker is woken each tick while a request waits, to call `send` and `take`
---@return Asker
function Asker.new(worker)
    last_number = last_number + 1
    local self = setmetatable({waiting = Queue.new(MAX_WAITING), worker = worker,
                               file_name = "requests/" .. last_number, due_us = 0}, Asker)
    askers[self] = true
    return self
end

function Asker:close()
    askers[self] = nil
end

---@param request Request may have fields of the caller's own
---@return boolean taken false if too many are waiting
function Asker:ask(request)
    local taken = self.waiting:push(request)
    if taken and request.name then
        self.due_us = 0
    end
    return taken
end

---Tells `serve` of all that has been asked. It costs nothing unless there is news.
function Asker:send()
    local now_us = minetest.get_us_time()
    if now_us < self.due_us or self.waiting.length == 0 or not grant.revision then
        return
    end
    local names = {}
    for place = 1, self.waiting.length do
        names[#names + 1] = self.waiting:peek(place).name
    end
    self.due_us = now_us + PATIENCE_US
    if #names > 0 then
        -- To rename over a file, ext4 first waits for the disk: 3,900 µs, against 100.
        os.remove(files.folder .. self.file_name)
        files.write(self.file_name, table.concat(names, "\n") .. "\n")
    end
end

---@return string? reply nil if it is not there, or is not whole
local function read_reply(name)
    local path = "replies/" .. grant.revision .. "/" .. name
    local file = files.open(path)
    if not file then
        return nil
    end
    local head = file:read("*l") or ""
    local bytes = file:seek("end") - #head - 1
    local is_whole = head == tostring(bytes) and file:seek("set", #head + 1)
    local reply = is_whole and (file:read(bytes) or "") or nil
    file:close()
    if not reply then
        os.remove(files.folder .. path) -- so that it is made again
    end
    return reply
end

---Takes the oldest request, unless its reply is still to come.
---@return Request?
---@return string? reply in the present `grant.revision`; nil if there will be none
function Asker:take()
    local request = self.waiting:peek(1)
    if not (request and request.name and grant.revision) then
        return self.waiting:pop()
    end
    local reply = read_reply(request.name)
    if reply then
        return self.waiting:pop(), reply ~= "" and reply or nil
    end
end

schedule.add_chore(function()
    for asker in pairs(askers) do
        if asker.waiting.length > 0 then
            schedule.wake(asker.worker)
        end
    end
end)

return Asker
