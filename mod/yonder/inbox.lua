-- What one client has said, kept unread until it is that player's turn.
local import = ...
local Queue = import("queue")
local schedule = import("schedule")

---@class Inbox
---@field bytes integer that are waiting
---@field private messages Queue
---@field private reading? {text: string, arrived_us: number, next: integer}
---@field private faults integer in the tick `faults_tick`
---@field private faults_tick integer
local Inbox = {}
Inbox.__index = Inbox

local MAX_MESSAGE_BYTES = 16384
local MAX_LINE_BYTES = 160

-- A client that keeps to the protocol cannot reach these.
local MAX_BYTES = 64 * 1024
local MAX_MESSAGES = 512
local MAX_FAULTS_A_TICK = 16

---@return Inbox
function Inbox.new()
    local messages = Queue.new(MAX_MESSAGES)
    return setmetatable({bytes = 0, messages = messages, faults = 0, faults_tick = -1}, Inbox)
end

function Inbox:is_deaf()
    return self.faults_tick == schedule.ticks and self.faults >= MAX_FAULTS_A_TICK
end

---@param text string
---@return boolean taken
function Inbox:add(text)
    if self:is_deaf() or #text > MAX_MESSAGE_BYTES or self.bytes + #text > MAX_BYTES
        or self.messages:is_full() then
        return false
    end
    self.bytes = self.bytes + #text
    return self.messages:push({text = text, arrived_us = minetest.get_us_time(), next = 1})
end

---Notes a line that was of no use. After too many, the rest of this tick's are not even read.
function Inbox:note_fault()
    self.faults = self.faults_tick == schedule.ticks and self.faults + 1 or 1
    self.faults_tick = schedule.ticks
    if self:is_deaf() then
        self.messages:clear()
        self.reading, self.bytes = nil, 0
    end
end

---@return string? line empty if it is too long or has no end, and nil if there is none
---@return number? arrived_us
function Inbox:next_line()
    local message = self.reading or self.messages:pop()
    if not message then
        return nil
    end
    local text, first = message.text, message.next
    local last = text:find("\n", first, true)
    if last and last < #text then
        self.reading, message.next = message, last + 1
    else
        self.reading, self.bytes = nil, self.bytes - #text
    end
    local is_sound = last and last - first <= MAX_LINE_BYTES
    return is_sound and text:sub(first, last - 1) or "", message.arrived_us
end

return Inbox
