-- Keeps what was used lately, within a budget of bytes. When the newer of its two halves is full,
-- the older is dropped, so there is no list to keep in order.

---@class Recent
---@field private half_bytes integer
---@field private bytes integer in `newer`
---@field private newer table<string, {bytes: integer}>
---@field private older table<string, {bytes: integer}>
local Recent = {}
Recent.__index = Recent

---@param budget_bytes integer
---@return Recent
function Recent.new(budget_bytes)
    return setmetatable({half_bytes = budget_bytes / 2, bytes = 0, newer = {}, older = {}}, Recent)
end

---@param key string
---@param item {bytes: integer}
function Recent:put(key, item)
    if self.bytes + item.bytes > self.half_bytes then
        self.older, self.newer, self.bytes = self.newer, {}, 0
    end
    self.newer[key], self.bytes = item, self.bytes + item.bytes
end

---@param key string
---@return table?
function Recent:get(key)
    if not self.newer[key] and self.older[key] then
        self:put(key, self.older[key])
    end
    return self.newer[key]
end

---@param key string
function Recent:forget(key)
    self.newer[key], self.older[key] = nil, nil
end

function Recent:clear()
    self.newer, self.older, self.bytes = {}, {}, 0
end

return Recent
