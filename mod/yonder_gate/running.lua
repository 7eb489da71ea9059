-- What is done in each of the server's steps. It is all for connections: idle gates cost nothing.
local import = ...
local access = import("access")
local horizon = import("horizon")
local landing = import("landing")
local links = import("links")
local registry = import("registry")
local settings = import("settings")
local site = import("site")
local travel = import("travel")

local CHORE_TICKS = 20
local SAVE_S = 10 -- how much of its time a connection can get back when the server is killed
local APPROACH_NODES = 8

---@class Post what is kept for one end of a connection
---@field connection Connection
---@field anchor vector? in the mapblock that is kept active
---@field emerged boolean
---@field next_chores number a tick
---@field sightings Sightings
---@field met table<ObjectRef, true> the players who have been sent the far land, or refused it
---@field horizon ObjectRef?

---@type table<Gate, Post>
local posts = {}
local unsaved_s = 0

local function take_up(gate)
    local post = {connection = gate.connection, next_chores = 0, sightings = {}, met = {}}
    local middle = site.middle(gate)
    post.anchor = minetest.forceload_block(middle, true) and middle or nil
    landing.emerge(gate, function()
        post.emerged = true
    end)
    return post
end

local function give_up(post)
    if post.anchor then
        minetest.forceload_free_block(post.anchor, true)
    end
    if post.horizon then
        post.horizon:remove()
    end
end

-- These mapblocks are not masked, so they go only to a player who is a few steps from having them.
local function send_ahead(gate, post)
    local far = gate.connection.far
    if not travel.leads_out(gate) or not (posts[far] and posts[far].emerged) then
        return
    end
    for object, at in pairs(post.sightings) do
        local approaches = object:is_player() and at.z > 0 and vector.length(at) <= APPROACH_NODES
        if approaches and not post.met[object] then
            post.met[object] = true
            if access.may_use(far, object:get_player_name()) and not landing.is_blocked(far) then
                landing.send(far, object)
            end
        end
    end
end

local function do_chores(gate, post)
    landing.load(gate)
    if links.review(gate.connection.link) and gate.connection.link.open then
        send_ahead(gate, post)
        if not (post.horizon and post.horizon:get_pos()) then -- it goes when no player is near
            post.horizon = horizon.add(gate)
        end
    end
end

local function attend(gate, post, seconds)
    local ticks = links.ticks(gate)
    if gate.connection.link.open then
        post.sightings = travel.watch(gate, post.sightings, seconds)
    end
    if gate.connection and ticks >= post.next_chores then
        post.next_chores = ticks + CHORE_TICKS
        do_chores(gate, post)
    end
    if post.horizon and post.horizon:get_pos() then
        horizon.ripple(post.horizon, ticks)
    end
end

local function save_clocks(seconds)
    unsaved_s = unsaved_s + seconds
    if unsaved_s >= SAVE_S and settings.timeout_ticks() < math.huge then
        unsaved_s = 0
        registry.save_soon()
    end
end

registry.register_on_change(function(gate)
    local post = posts[gate]
    if post and post.connection == gate.connection then
        post.next_chores = 0
    elseif post then
        posts[gate] = nil
        give_up(post)
    end
end)

minetest.register_globalstep(function(seconds)
    if not next(links.active) then
        return
    end
    local active = {} -- a listener may dial or hang up
    for _, link in pairs(links.active) do
        table.insert(active, link)
    end
    for _, link in ipairs(active) do
        if links.active[link.id] then
            links.advance(link)
        end
        for _, gate in ipairs(link.ends) do
            if links.active[link.id] then
                posts[gate] = posts[gate] or take_up(gate)
                attend(gate, posts[gate], seconds)
            end
        end
    end
    save_clocks(seconds)
end)
