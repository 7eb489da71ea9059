-- One player's stream: hears what the client says, and answers with records.
local import = ...
local Asker = import("asker")
local families = import("families")
local GateWatch = import("gate_watch")
local grant = import("grant")
local Inbox = import("inbox")
local Queue = import("queue")
local schedule = import("schedule")
local Window = import("window")

---@class Stream
---@field name string the player's
---@field inbox Inbox
---@field window Window
---@field wants Queue
---@field asker Asker with the wants of predicted families
---@field gates GateWatch
---@field greeted boolean whether the client has said hello
---@field worker Worker
---@field private channel table?
---@field private told_grant? string
---@field private far integer as last told
---@field private watched table<string, true> families that were sent, and have not changed since
---@field private watched_count integer
---@field private used_links table<table, Link> by connection, that any of those was sent through
---@field private changed Queue keys, which the client is yet to be told
---@field private in_doubt boolean and the client is yet to be told
---@field private unsent string[] the parts of the record that is being sent
---@field private unsent_from integer in the first of those
local Stream = {}
Stream.__index = Stream

local MAX_WANTS = 128
local MAX_WATCHED = 32768
local MAX_CHANGED = 1024
local MAX_PIECE_BYTES = 24000 -- the engine's network thread may take our core for 10 µs a kilobyte

---@param name string
---@param channel table
---@return Stream
function Stream.new(name, channel)
    local self = setmetatable({
        name = name,
        channel = channel,
        inbox = Inbox.new(),
        window = Window.new(),
        wants = Queue.new(MAX_WANTS),
        greeted = false,
        far = 0,
        watched = {},
        watched_count = 0,
        used_links = {},
        changed = Queue.new(MAX_CHANGED),
        in_doubt = false,
        unsent = {},
        unsent_from = 1,
    }, Stream)
    function self.worker()
        return self.channel and self:take_turn()
    end
    self.asker = Asker.new(self.worker)
    self.gates = GateWatch.new(name, function()
        schedule.wake(self.worker)
    end)
    return self
end

function Stream:close()
    self.asker:close()
    self.gates:close()
    self.channel:leave()
    self.channel = nil
end

---@param want Want
---@param terms {pos: vector, far: integer}
---@return boolean granted
---@return Link? link if it is only seen through a gate
function Stream:allows(want, terms)
    if families.is_within(want, terms.pos, terms.far) then
        return true
    end
    local link = self.gates:link_to(want, terms.far)
    return link ~= nil, link
end

---@param want Want
---@return boolean
function Stream:is_granted(want)
    local player = minetest.get_player_by_name(self.name)
    return player ~= nil and self:allows(want, {pos = player:get_pos(), far = grant.far(self.name)})
end

-- Hearing

---@return boolean? useful
function Stream:take_line(line, arrived_us)
    if line == "hello" then
        local is_first = not self.greeted
        self.greeted, self.told_grant = true, nil
        self.gates:start()
        return is_first
    end
    local token = line:match("^got (%d+)$")
    if token then
        return self.window:acknowledge(token, arrived_us)
    end
    local want = self.greeted and families.parse_want(line)
    if want and want.name then
        want.name = self:is_granted(want) and want.name or nil
        return self.asker:ask(want)
    end
    return want and self.wants:push(want)
end

function Stream:read_inbox()
    repeat
        local line, arrived_us = self.inbox:next_line()
        if line and not self:take_line(line, arrived_us) then
            self.inbox:note_fault()
        end
    until not line or schedule.turn_is_over()
end

-- Watching

---Forgets what was sent, and tells the client that any of it may have changed.
function Stream:doubt()
    if self.watched_count > 0 or self.changed.length > 0 then
        self.watched, self.watched_count, self.in_doubt = {}, 0, true
        self.changed:clear()
        schedule.wake(self.worker)
    end
end

---Or `changed` would go on telling of the far side of a gate that has closed.
function Stream:review_links()
    for _, link in pairs(self.used_links) do
        if not self.gates:holds(link) then
            self.used_links = {}
            return self:doubt()
        end
    end
end

---@param key string
---@param link? Link
function Stream:watch(key, link)
    if link then
        self.used_links[link.connection] = link
    end
    if not self.watched[key] then
        self.watched[key], self.watched_count = true, self.watched_count + 1
    end
    if self.watched_count > MAX_WATCHED then
        self:doubt()
    end
end

---@param key string
function Stream:note_change(key)
    if not self.watched[key] then
        return
    end
    self.watched[key], self.watched_count = nil, self.watched_count - 1
    if not self.changed:push(key) then
        self:doubt()
    end
    schedule.wake(self.worker)
end

-- Answering

local function describe_grant(far)
    local revision = far > 0 and grant.revision and " " .. grant.revision or ""
    local is_preparing = grant.preparing and (far > 0 or grant.obstacle)
    return ("grant %d %d %d%s%s\n"):format(far, grant.near, grant.followed and 1 or 0, revision,
                                           is_preparing and " preparing" or "")
end

---@return string[]? parts
function Stream:next_prediction(terms)
    local want, reply = self.asker:take()
    if not want then
        return nil
    elseif reply and self:allows(want, terms) then
        return {"predicted " .. want.key .. " ", reply}
    end
    return {"unpredicted " .. want.key .. "\n"}
end

---@return string[] parts
function Stream:answer(want, terms)
    local is_allowed, link = self:allows(want, terms)
    if not is_allowed then
        return families.refusal(want)
    end
    self:watch(want.key, link)
    return families.reply(want)
end

---A want is checked and read only when its reply can go at once, so none outlives the grant.
---@return string[]? parts
function Stream:next_record(terms)
    if terms.text ~= self.told_grant then
        if terms.far < self.far then
            self:doubt() -- or `changed` would go on telling of what is now out of range
        end
        self.told_grant, self.far = terms.text, terms.far
        return {terms.text}
    end
    self:review_links()
    local of_gate = self.gates:next_record()
    if of_gate then
        return {of_gate}
    elseif self.in_doubt then
        self.in_doubt = false
        return {"doubt\n"}
    elseif self.changed.length > 0 then
        return {"changed " .. self.changed:pop() .. "\n"}
    end
    local want = self.wants:pop()
    if not want then
        return self:next_prediction(terms)
    end
    return self:answer(want, terms)
end

---Moves up to `room` bytes from the record that is being sent to `piece`.
---@return integer moved
function Stream:take_unsent(piece, room)
    local part, from = self.unsent[1], self.unsent_from
    local text = from == 1 and #part <= room and part or part:sub(from, from + room - 1)
    self.unsent_from = from + #text
    if self.unsent_from > #part then
        table.remove(self.unsent, 1)
        self.unsent_from = 1
    end
    table.insert(piece, text)
    return #text
end

---Sends one message, if there is something to say and room for it.
---@return boolean sent
function Stream:send_piece(player)
    local far = grant.far(self.name)
    local terms = {far = far, text = describe_grant(far), pos = player:get_pos()}
    local room = math.min(self.window:room(), MAX_PIECE_BYTES)
    local piece, bytes = {"the token", "\n"}, 0
    while bytes < room do
        if #self.unsent == 0 then
            local may_go_on = bytes == 0 or not schedule.turn_is_over()
            local record = may_go_on and self:next_record(terms)
            if not record then
                break
            end
            self.unsent = record
        end
        bytes = bytes + self:take_unsent(piece, room - bytes)
    end
    if bytes > 0 then
        piece[1] = self.window:send(bytes, minetest.get_us_time())
        self.channel:send_all(table.concat(piece))
    end
    return bytes > 0
end

---@return boolean more
function Stream:take_turn()
    self:read_inbox()
    if self.inbox.bytes == 0 then
        self.asker:send()
    end
    local player = self.greeted and minetest.get_player_by_name(self.name)
    return player and self:send_piece(player) or self.inbox.bytes > 0
end

return Stream
