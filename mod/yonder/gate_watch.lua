-- What one player is told of gates, and what they may see through them. See "Gates" in
-- docs/protocol.md. Nothing is worked out again until they move, or a gate or their grant changes.
local import = ...
local exposure = import("exposure")
local families = import("families")
local gates = import("gates")
local grant = import("grant")
local schedule = import("schedule")

---A way to look out of `far`, for as long as `near` has that connection.
---@alias Link {near: Site, far: Site, connection: table}

---One record. With no `site`, the gate is to be forgotten.
---@class GateNews
---@field key string
---@field site? Site
---@field connection? table
---@field head? string the fields before the age
---@field tail? string and those after it

---@alias Terms {pos: vector, far: integer, near: integer, version: integer, settings: Settings?}

---@class GateWatch
---@field private name string the player's
---@field private on_news fun()
---@field private worker Worker
---@field private terms? Terms of the last survey
---@field private announced boolean
---@field private told table<string, string> the head and tail, by key
---@field private news GateNews[]
---@field private sent integer how many of those
---@field private links Link[]
local GateWatch = {}
GateWatch.__index = GateWatch

local TOLD_NODES = 2048
local LINKED_NODES = 64
local STRIDE_NODES = 4
local MAX_TOLD = 512
local MAX_LINKS = 4

-- What a ring spells for those who are too far off to read it.
local BLURRED_ADDRESS = "AAAAAAA"

local watches = {} ---@type table<GateWatch, true>

---@param name string
---@param on_news fun() is called when there may be a record to send
---@return GateWatch
function GateWatch.new(name, on_news)
    local self = setmetatable({name = name, on_news = on_news, announced = false, told = {},
                               news = {}, sent = 0, links = {}}, GateWatch)
    self.worker = schedule.in_turns(function()
        self:survey()
    end)
    return self
end

function GateWatch:start()
    watches[self] = gates.exist or nil
end

function GateWatch:close()
    watches[self] = nil
end

-- Surveying

---@param pos vector the player's
---@return boolean
function GateWatch:is_stale(pos)
    local terms = self.terms
    if not terms or terms.version ~= gates.version or terms.settings ~= grant.settings
        or terms.far ~= grant.far(self.name) or terms.near ~= grant.near then
        return true
    end
    local x, y, z = pos.x - terms.pos.x, pos.y - terms.pos.y, pos.z - terms.pos.z
    return x * x + y * y + z * z > STRIDE_NODES * STRIDE_NODES
end

---@param news GateNews
function GateWatch:tell(news)
    if self.told[news.key] ~= (news.site and news.head .. (news.tail or "")) then
        table.insert(self.news, news)
        self.on_news()
    end
end

---@return GateNews
local function news_of(site, connection, is_readable, far)
    local news = {key = site.key, site = site, head = site.text}
    if connection then
        local address = is_readable and connection.address or BLURRED_ADDRESS
        news.connection, news.tail = connection, far and " " .. far.text or ""
        news.head = ("%s %.0f %s "):format(site.text, connection.id, address)
    end
    return news
end

---@param known {count: integer, keys: table<string, true>} in this survey
---@param news GateNews
function GateWatch:include(known, news)
    known.keys[news.key], known.count = true, known.count + 1
    self:tell(news)
end

---@param terms Terms
---@param player ObjectRef
---@return Link[]
local function find_links(terms, player)
    local links = {}
    for _, found in ipairs(gates.around(terms.pos, math.min(terms.near, LINKED_NODES))) do
        local connection = found.site.gate.connection
        local far = connection and terms.far > 0 and gates.site_of(connection.far)
        if far and #links < MAX_LINKS
            and (connection.previews[player] or exposure.is_exposed(far)) then
            table.insert(links, {near = found.site, far = far, connection = connection})
        end
    end
    return links
end

---@return Site? far
function GateWatch:far_end_of(connection)
    for _, link in ipairs(self.links) do
        if link.connection == connection then
            return link.far
        end
    end
end

---Tells of the gates around the player.
function GateWatch:survey_around(terms, known)
    local range = math.min(math.max(terms.far, terms.near), TOLD_NODES)
    for _, found in ipairs(gates.around(terms.pos, range)) do
        local site, is_near = found.site, found.distance <= terms.near
        if known.count < MAX_TOLD and (is_near or exposure.is_exposed(site)) then
            local connection = site.gate.connection
            self:include(known, news_of(site, connection, is_near, self:far_end_of(connection)))
        end
        schedule.pause()
    end
end

---Tells where the gates are that `far` looks out on, and no more.
function GateWatch:survey_through(far, terms, known)
    for _, found in ipairs(gates.around(far.middle, math.min(terms.far, TOLD_NODES))) do
        local site = found.site
        if known.count < MAX_TOLD and not known.keys[site.key]
            and gates.nodes_before(far, site.middle) >= 0 and exposure.is_exposed(site) then
            self:include(known, news_of(site))
        end
        schedule.pause()
    end
end

function GateWatch:survey()
    local player = minetest.get_player_by_name(self.name)
    if not (player and watches[self]) then
        return
    end
    local terms = {pos = player:get_pos(), far = grant.far(self.name), near = grant.near,
                   version = gates.version, settings = grant.settings}
    local known = {count = 0, keys = {}}
    self.terms, self.news, self.sent = terms, {}, 0
    self.links = find_links(terms, player)
    self:survey_around(terms, known)
    for _, link in ipairs(self.links) do
        self:survey_through(link.far, terms, known)
    end
    for key in pairs(self.told) do
        if not known.keys[key] then
            self:tell({key = key})
        end
    end
end

schedule.add_chore(function()
    for watch in pairs(watches) do
        local player = minetest.get_player_by_name(watch.name)
        if player and watch:is_stale(player:get_pos()) then
            schedule.wake(watch.worker)
        end
    end
end)

-- Answering

---The age is read now, as the record goes. News of a connection that has ended since is dropped.
---@return string? record
function GateWatch:next_record()
    if watches[self] and not self.announced then
        self.announced = true
        return "gates\n"
    end
    while self.sent < #self.news do
        self.sent = self.sent + 1
        local news = self.news[self.sent]
        if not news.site then
            self.told[news.key] = nil
            return "nogate " .. news.key .. "\n"
        elseif not news.connection then
            self.told[news.key] = news.head
            return "gate " .. news.head .. "\n"
        elseif news.connection == news.site.gate.connection then
            self.told[news.key] = news.head .. news.tail
            return ("gate %s%d%s\n"):format(news.head, gates.age_ms(news.site), news.tail)
        end
    end
end

---@param link Link
---@return boolean
function GateWatch:holds(link)
    return link.near.gate.connection == link.connection and self:far_end_of(link.connection) ~= nil
end

---@param want Want
---@param far integer the player's grant
---@return Link? link through which that family can be seen
function GateWatch:link_to(want, far)
    for _, link in ipairs(self.links) do
        local middle, width = families.cube_of(want)
        if self:holds(link) and gates.nodes_before(link.far, middle) > -width / 2
            and families.is_within(want, link.far.middle, far) then
            return link
        end
    end
end

return GateWatch
