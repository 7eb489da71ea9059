-- One kind of message on goanna:v1. Every member of the channel is sent all of them, so their rate
-- is limited for the whole server. Each sender has a queue, and they take turns.
local import = ...
local Queue = import("queue")
local schedule = import("schedule")

---@class LaneTerms
---@field per_second number
---@field burst integer the most in one tick
---@field max_waiting integer for each sender
---@field send fun(sender: string, job: table): boolean? true if it has sent a message

---@class Lane
---@field private terms LaneTerms
---@field private allowance number of messages that may be sent now
---@field private allowed_us number when that was last added to
---@field private senders table<string, table>
---@field private held table[] senders that wait for the allowance, the longest first
local Lane = {}
Lane.__index = Lane

---@param terms LaneTerms
---@return Lane
function Lane.new(terms)
    local self = setmetatable({terms = terms, allowance = terms.burst, senders = {}, held = {},
                               allowed_us = minetest.get_us_time()}, Lane)
    schedule.add_chore(function()
        self:start_tick()
    end)
    return self
end

function Lane:start_tick()
    local now_us = minetest.get_us_time()
    local earned = self.terms.per_second * (now_us - self.allowed_us) / 1e6
    self.allowance, self.allowed_us = math.min(self.allowance + earned, self.terms.burst), now_us
    if self.allowance >= 1 and #self.held > 0 then
        for _, sender in ipairs(self.held) do
            sender.is_held = false
            schedule.wake(sender.worker)
        end
        self.held = {}
    end
end

---@return boolean more
function Lane:take_turn(sender)
    if sender.jobs.length == 0 then
        return false
    elseif self.allowance < 1 then
        sender.is_held = true
        table.insert(self.held, sender)
        return false
    end
    local job = sender.jobs:pop()
    sender.is_waiting[job.key] = nil
    if self.terms.send(sender.name, job) then
        self.allowance = self.allowance - (job.weight or 1)
    end
    return sender.jobs.length > 0
end

function Lane:add_sender(name)
    local sender = {name = name, jobs = Queue.new(self.terms.max_waiting), is_waiting = {}}
    function sender.worker()
        return self:take_turn(sender)
    end
    self.senders[name] = sender
    return sender
end

---Drops the job if the sender has too many, or one with the same key.
---@param name string
---@param job {key: string, weight: number?} which is how many messages it counts as
function Lane:add(name, job)
    local sender = self.senders[name] or self:add_sender(name)
    if not sender.is_waiting[job.key] and sender.jobs:push(job) then
        sender.is_waiting[job.key] = true
        if not sender.is_held then
            schedule.wake(sender.worker)
        end
    end
end

---@param name string
function Lane:forget(name)
    if self.senders[name] then
        self.senders[name].jobs:clear()
        self.senders[name] = nil
    end
end

return Lane
