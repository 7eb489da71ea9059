-- Who may be sent far terrain, and how far. At least once a second it looks again at the
-- settings, at what `serve` has prepared, and at privileges.
local import = ...
local hidden = import("hidden")
local prepared = import("prepared")
local rules = import("rules")
local schedule = import("schedule")
local settings = import("settings")

---@alias Obstacle "off"|"channels"|"settings"|"rules"|"missing"|"mangled"|"version"|"behind"

---@class Grant
---@field obstacle? Obstacle why nobody is granted anything
---@field detail? string what is wrong with the settings or the rules
---@field settings? Settings nil while they cannot be read
---@field prepared? Prepared a new table whenever that file has changed
---@field followed boolean whether `serve` is running
---@field preparing boolean whether `serve` has yet to finish the horizon, or to offer a prediction
---@field goanna boolean whether Goanna's replies are both wanted and prepared
---@field revision? string of the prediction, in 16 hex digits; nil unless one is on offer
---@field unpredictable? string why `serve` cannot predict this world
---@field near integer how far the engine sends mapblocks, in nodes
local grant = {obstacle = "missing", followed = false, preparing = false, goanna = false, near = 0}

local REVIEW_EVERY_US = 1e6
local PREPARING_REVIEW_EVERY_US = 0.2e6
local LONGEST_SERVE_START_US = 30e6

local listeners = {}
local privileged = {} ---@type table<string, boolean> by player, since the last review
local next_review_us = math.huge
local serve_due_us -- `yonder play` starts it after the server

-- What the settings come to: {fingerprint, settings, names, written, trouble}.
local wishes = {}

local function read_wishes(fingerprint)
    local values, trouble = settings.read()
    if not values then
        return {fingerprint = fingerprint, trouble = trouble}
    end
    local names, slip = hidden.names(values)
    return {fingerprint = fingerprint, settings = names and values, names = names, trouble = slip}
end

local function register_privilege(name)
    if name ~= "" and not minetest.registered_privileges[name] then
        minetest.register_privilege(name, {description = "Can see far terrain"})
    end
end

local function review_wishes()
    local fingerprint = settings.fingerprint()
    if fingerprint ~= wishes.fingerprint then
        wishes = read_wishes(fingerprint)
    end
    if wishes.settings and not (wishes.written and rules.exist()) then
        register_privilege(wishes.settings.far_privilege)
        wishes.written, wishes.trouble = rules.write(wishes.settings, wishes.names)
    end
end

---@return Obstacle?
local function find_obstacle(state)
    local values = wishes.settings
    if not values then
        return "settings"
    elseif not values.far_rendering then
        return "off"
    elseif not minetest.settings:get_bool("enable_mod_channels") then
        return "channels"
    elseif not wishes.written then
        return "rules"
    elseif state.fault then
        return state.fault
    elseif not prepared.obeys(state, values.hidden_areas, wishes.names) then
        return "behind"
    end
end

---@return boolean
local function awaits_serve(followed, now_us)
    serve_due_us = followed and 0 or serve_due_us or now_us + LONGEST_SERVE_START_US
    return now_us < serve_due_us and minetest.is_singleplayer()
end

---@param obstacle? Obstacle
local function is_preparing(obstacle, has_serve, is_unfinished)
    if obstacle then
        return has_serve and (obstacle == "missing" or obstacle == "behind")
    end
    return has_serve and is_unfinished
end

local function review()
    local now_us = minetest.get_us_time()
    review_wishes()
    local followed = prepared.is_followed()
    local has_serve = awaits_serve(followed, now_us) or followed
    local is_unfinished = not followed or prepared.is_under_way()
    schedule.pause()
    local revision, unpredictable
    if followed and wishes.settings and wishes.settings.predict then
        revision, unpredictable = prepared.prediction(rules.stamp)
        is_unfinished = is_unfinished or not (revision or unpredictable)
    end
    local state = prepared.read()

    -- No pause from here on: the fields change together.
    grant.obstacle, grant.detail = find_obstacle(state), wishes.trouble
    grant.settings, grant.prepared, grant.followed = wishes.settings, state, followed
    grant.goanna = not grant.obstacle and wishes.settings.goanna and state.goanna
    grant.revision, grant.unpredictable = not grant.obstacle and revision or nil, unpredictable
    grant.near = 16 * (tonumber(minetest.settings:get("max_block_send_distance") or "") or 12)
    grant.preparing = is_preparing(grant.obstacle, has_serve, is_unfinished)
    next_review_us = now_us + (grant.preparing and PREPARING_REVIEW_EVERY_US or REVIEW_EVERY_US)
    privileged = {}
    for _, listener in ipairs(listeners) do
        listener()
    end
end

---How far from a player terrain may be sent.
---@param name string
---@return integer nodes 0 if nothing is granted
function grant.far(name)
    if grant.obstacle then
        return 0
    end
    local privilege = grant.settings.far_privilege
    if privileged[name] == nil then
        privileged[name] = privilege == "" or minetest.get_player_privs(name)[privilege] == true
    end
    return privileged[name] and grant.settings.far_distance or 0
end

---Calls a function after each review, when anything here may have changed.
---@param listener fun() must take next to no time
function grant.on_review(listener)
    table.insert(listeners, listener)
end

schedule.add_chore(schedule.in_turns(function()
    if minetest.get_us_time() >= next_review_us then
        review()
    end
end))

-- The first review describes every node, and does so in one go: before anyone can have joined, but
-- after all that other mods do once mods have loaded.
minetest.after(0, review)

return grant
