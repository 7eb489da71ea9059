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
---@field private newest? string the last name that was asked, until `send` has seen it
---@field private has_unlisted boolean? whether `serve` has not been told of some that are waiting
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
        self.newest = request.name
    end
    return taken
end

local function path_of(name)
    return "replies/" .. grant.revision .. "/" .. name
end

---A list costs as much as five replies. If the newest name has been answered for someone else, so
---probably have the rest, and the list can wait until one turns out to be missing.
function Asker:weigh_news()
    if not files.exists(path_of(self.newest)) then
        self.due_us = 0
    end
    self.newest, self.has_unlisted = nil, true
end

---Tells `serve` of all that has been asked. It costs nothing unless there is news.
function Asker:send()
    if self.waiting.length == 0 or not grant.revision then
        return
    elseif self.newest then
        self:weigh_news()
    end
    local now_us = minetest.get_us_time()
    if now_us < self.due_us then
        return
    end
    local names = {}
    for place = 1, self.waiting.length do
        names[#names + 1] = self.waiting:peek(place).name
    end
    self.due_us, self.has_unlisted = now_us + PATIENCE_US, false
    if #names > 0 then
        -- To rename over a file, ext4 first waits for the disk: 3,900 µs, against 100.
        os.remove(files.folder .. self.file_name)
        files.write(self.file_name, table.concat(names, "\n") .. "\n")
    end
end

---@return string? reply nil if it is not there, or is not whole
local function read_reply(name)
    local path = path_of(name)
    local file = files.open(path)
    if not file then
        return nil
    end
    local head = file:read("*l")
    local reply = file:read("*a")
    file:close()
    if reply and head == tostring(#reply) then
        return reply
    end
    os.remove(files.folder .. path) -- so that it is made again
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
    elseif self.has_unlisted then
        self.due_us = 0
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
