-- A first-in, first-out queue of bounded length.

---@class Queue
---@field private limit integer
---@field private items any[] a ring, from 1 to `limit`
---@field private first integer
---@field length integer
local Queue = {}
Queue.__index = Queue

---@param limit integer
---@return Queue
function Queue.new(limit)
    return setmetatable({limit = limit, items = {}, first = 1, length = 0}, Queue)
end

---@return boolean
function Queue:is_full()
    return self.length == self.limit
end

---@param item any not nil
---@return boolean taken false if the queue is full
function Queue:push(item)
    if self:is_full() then
        return false
    end
    self.items[(self.first + self.length - 1) % self.limit + 1] = item
    self.length = self.length + 1
    return true
end

---@return any? item nil if the queue is empty
function Queue:pop()
    local item = self.items[self.first]
    if item ~= nil then
        self.items[self.first] = nil
        self.length = self.length - 1
        self.first = self.length == 0 and 1 or self.first % self.limit + 1
    end
    return item
end

---@param place integer from 1, for the oldest
---@return any? item nil if the queue is not that long
function Queue:peek(place)
    return place <= self.length and self.items[(self.first + place - 2) % self.limit + 1] or nil
end

function Queue:clear()
    self.items, self.first, self.length = {}, 1, 0
end

return Queue
