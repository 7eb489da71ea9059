-- What is done in each of the server's steps. It is all for connections: idle gates cost nothing.
local import = ...
local horizon = import("horizon")
local landing = import("landing")
local links = import("links")
local preview = import("preview")
local registry = import("registry")
local settings = import("settings")
local site = import("site")
local travel = import("travel")

local CHORE_TICKS = 20
local SAVE_S = 10 -- how much of its time a connection can get back when the server is killed

---@class Post what is kept for one end of a connection
---@field connection Connection
---@field anchor vector? in the mapblock that is kept active
---@field emerged boolean
---@field next_chores number a tick
---@field sightings Sightings
---@field horizon ObjectRef?

---@type table<Gate, Post>
local posts = {}
local unsaved_s = 0

local function take_up(gate)
    local post = {connection = gate.connection, next_chores = 0, sightings = {}}
    local middle = site.middle(gate)
    post.anchor = minetest.forceload_block(middle, true) and middle or nil
    preview.emerge(gate, function()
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

local function do_chores(gate, post)
    landing.load(gate)
    if links.review(gate.connection.link) and gate.connection.link.open then
        if not (post.horizon and post.horizon:get_pos()) then -- it goes when no player is near
            post.horizon = horizon.add(gate)
        end
        local far_post = posts[gate.connection.far]
        if far_post and far_post.emerged then
            preview.offer(gate, post.sightings)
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
