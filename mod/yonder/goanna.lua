-- Answers Goanna's client, on the public channel goanna:v1. See docs/goanna.md.
local import = ...
local changes = import("changes")
local families = import("families")
local goanna_files = import("goanna_files")
local grant = import("grant")
local Lane = import("goanna_lane")
local requests = import("goanna_requests")
local schedule = import("schedule")
local Tiles = import("goanna_tiles")

local CHANNEL_NAME = "goanna:v1"
local MAX_REQUEST_BYTES = 72
local NOBODY = "" -- the sender of jobs that no player has asked for

-- A mapblock is watched for one or two of these spans, which a flood of requests cuts short.
local WATCH_US = 120e6
local MAX_WATCHED = 32768

local channel = minetest.mod_channel_join(CHANNEL_NAME)

---Every player can read every reply, so a grant that is not for everyone is for no one.
---@return integer nodes
local function far_for_all()
    local is_open = grant.goanna and grant.settings.far_privilege == ""
    return is_open and grant.settings.far_distance or 0
end

-- The grant

local told_far = 0
local told_revision ---@type string?
local has_offered_tiles = false

---@return string? revision of the tiles, in 40 hex digits; nil unless they are on offer
local function revision_for_all()
    return far_for_all() > 0 and grant.revision and minetest.sha1(grant.revision) or nil
end

---A client forgets no key, so tiles that it may have heard of are withdrawn in so many words.
local function describe_grant(far, revision)
    local is_on = tostring(far > 0)
    local lines = {"far_fine=" .. (far > 0 and 1 or 0), "far_rendering=" .. is_on,
                   "far_rendering_distance=" .. far, "far_summaries=" .. is_on}
    if has_offered_tiles then
        table.insert(lines, 2, "far_provider_distance=" .. far)
        lines[#lines + 1] = revision and "surface_revision=" .. revision
        lines[#lines + 1] = "surface_tiles=" .. (revision and 2 or 0)
    end
    return table.concat(lines, "\n")
end

local function send_grant()
    local far = far_for_all()
    if far == 0 and told_far == 0 then
        return false
    end
    told_far, told_revision = far, revision_for_all()
    has_offered_tiles = has_offered_tiles or told_revision ~= nil
    channel:send_all(describe_grant(far, told_revision))
    return true
end

-- One grant answers every hello so far.
local grants = Lane.new({per_second = 2, burst = 2, max_waiting = 1, send = send_grant})
local GRANT = {key = "grant"}

grant.on_review(function()
    if far_for_all() ~= told_far or revision_for_all() ~= told_revision then
        grants:add(NOBODY, GRANT)
    end
end)

-- Replies

---A request is checked only when its reply can go at once, so none outlives the grant.
---@return boolean sent
local function reply(name, request, verb, is_within, find_body)
    local far, player = far_for_all(), minetest.get_player_by_name(name)
    if far == 0 or not player or not is_within(request.block, player:get_pos(), far) then
        return false
    end
    local body, file_name = find_body(request.block)
    if not body then
        families.damaged = file_name
        return false
    end
    channel:send_all(verb .. " " .. name .. " " .. request.echo .. " " .. body)
    return true
end

local watched, watched_before = {}, {}
local watched_count, watched_since_us = 0, minetest.get_us_time()

local function watch(key)
    local now_us = minetest.get_us_time()
    if watched_count == MAX_WATCHED or now_us > watched_since_us + WATCH_US then
        watched, watched_before, watched_count, watched_since_us = {}, watched, 0, now_us
    end
    watched[key], watched_count = true, watched_count + 1
end

local function send_summary(name, request)
    return reply(name, request, "farsum", requests.area_is_within, goanna_files.summary)
end

local function send_fine(name, request)
    local sent = reply(name, request, "farfine", requests.block_is_within, goanna_files.fine)
    if sent then
        watch(request.key)
    end
    return sent
end

local function send_notice(_, notice)
    local is_open = far_for_all() > 0
    if is_open then
        channel:send_all("farfine_changed " .. notice.key)
    end
    return is_open
end

-- Goanna's client has 12 summaries and 16 mapblocks outstanding. It drops messages once it holds
-- 256 and 128, which at these rates takes a stall of a quarter of a second.
-- A summary keeps the engine's network thread busy for a millisecond, perhaps on our core.
local summaries = Lane.new({per_second = 44, burst = 1, max_waiting = 12, send = send_summary})
local blocks = Lane.new({per_second = 320, burst = 32, max_waiting = 16, send = send_fine})
local notices = Lane.new({per_second = 64, burst = 8, max_waiting = 1024, send = send_notice})

local tiles = Tiles.new(channel, function(name, tile)
    local player = minetest.get_player_by_name(name)
    return player ~= nil and tile.revision == revision_for_all()
        and requests.tile_is_within(tile, player:get_pos(), far_for_all())
end)

changes.on("block", function(key)
    if watched[key] or watched_before[key] then
        watched[key], watched_before[key] = nil, nil
        notices:add(NOBODY, {key = key})
    end
end)

local hear = schedule.counted(function(sender, text)
    local area, block = requests.parse_summary(text), requests.parse_fine(text)
    local tile = requests.parse_tile(text)
    if area then
        summaries:add(sender, area)
    elseif block then
        blocks:add(sender, block)
    elseif tile then
        tiles:add(sender, tile)
    elseif text == "hello" then
        grants:add(NOBODY, GRANT)
    end
end)

minetest.register_on_modchannel_message(function(channel_name, sender, text)
    if channel_name == CHANNEL_NAME and sender ~= NOBODY and #text <= MAX_REQUEST_BYTES then
        hear(sender, text)
    end
end)

minetest.register_on_leaveplayer(function(player)
    summaries:forget(player:get_player_name())
    blocks:forget(player:get_player_name())
    tiles:forget(player:get_player_name())
end)
