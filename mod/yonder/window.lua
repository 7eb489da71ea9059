-- Paces one player's stream. Mod channels share a queue with chat and edits, so whatever is
-- unacknowledged stands in their way.
local import = ...
local Queue = import("queue")

---@class Window
---@field size number how many bytes may be unacknowledged
---@field sent integer bytes, so far
---@field acknowledged integer
---@field private quickest_us number round trip
---@field private flights Queue of the messages that are unacknowledged
---@field private by_token table<string, table>
local Window = {}
Window.__index = Window

local SMALLEST, LARGEST = 16 * 1024, 512 * 1024
local MAX_FLIGHTS = 256
local TOLERATED_DELAY_US = 150e3

local random = SecureRandom()

---A client cannot acknowledge what it has not received: that takes a guess at 48 bits.
local function new_token()
    local bytes, number = random:next_bytes(6), 0
    for i = 1, #bytes do
        number = number * 256 + bytes:byte(i)
    end
    return ("%.0f"):format(number)
end

---@return Window
function Window.new()
    return setmetatable({
        size = SMALLEST,
        sent = 0,
        acknowledged = 0,
        quickest_us = math.huge,
        flights = Queue.new(MAX_FLIGHTS),
        by_token = {},
    }, Window)
end

---@return integer bytes that may be sent now
function Window:room()
    if self.flights:is_full() then
        return 0
    end
    return math.max(math.floor(self.size) - (self.sent - self.acknowledged), 0)
end

---Notes a message that there is room for.
---@param bytes integer
---@param now_us number
---@return string token
function Window:send(bytes, now_us)
    self.sent = self.sent + bytes
    local flight = {token = new_token(), sent_us = now_us, ends_at = self.sent,
                    acknowledged = self.acknowledged}
    self.flights:push(flight)
    self.by_token[flight.token] = flight
    return flight.token
end

---A quick round trip with little in flight says nothing against the window, so only a slow one
---shrinks it.
function Window:resize(delivered, round_trip_us)
    self.quickest_us = math.min(self.quickest_us, round_trip_us)
    local allowed_us = self.quickest_us + TOLERATED_DELAY_US
    local fitting = delivered * allowed_us / round_trip_us
    local size = round_trip_us > allowed_us and fitting or math.max(self.size, fitting)
    self.size = math.max(SMALLEST, math.min(size, LARGEST))
end

---@param token string
---@param now_us number when the acknowledgement arrived
---@return boolean known
function Window:acknowledge(token, now_us)
    local flight = self.by_token[token]
    if not flight then
        return false
    end
    while self.by_token[token] do
        self.by_token[self.flights:pop().token] = nil
    end
    self.acknowledged = flight.ends_at
    self:resize(flight.ends_at - flight.acknowledged, math.max(now_us - flight.sent_us, 1))
    return true
end

return Window
