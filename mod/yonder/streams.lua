-- Gives each player a private channel with a stream on it.
local import = ...
local changes = import("changes")
local grant = import("grant")
local schedule = import("schedule")
local Stream = import("stream")

local streams = {} ---@type table<string, Stream> by player
local channel_names = {} ---@type table<string, string> by player

local random = SecureRandom()

local function new_channel_name()
    return "yonder1:" .. random:next_bytes(16):gsub(".", function(byte)
        return ("%02x"):format(byte:byte())
    end)
end

-- Anyone may join a channel whose name they know, and only this player is sent their HUD.
minetest.register_on_joinplayer(schedule.counted(function(player)
    local name, channel_name = player:get_player_name(), new_channel_name()
    local type_field = minetest.features.hud_def_type_field and "type" or "hud_elem_type"
    channel_names[name] = channel_name
    streams[name] = Stream.new(name, minetest.mod_channel_join(channel_name))
    player:hud_add({[type_field] = "text", name = channel_name, text = ""})
end))

minetest.register_on_leaveplayer(function(player)
    local name = player:get_player_name()
    if streams[name] then
        streams[name]:close()
        streams[name], channel_names[name] = nil, nil
    end
end)

local hear = schedule.counted(function(stream, message)
    if stream.inbox:add(message) then
        schedule.wake(stream.worker)
    end
end)

minetest.register_on_modchannel_message(function(channel_name, sender, message)
    if channel_names[sender] == channel_name then
        hear(streams[sender], message)
    end
end)

grant.on_review(function()
    for _, stream in pairs(streams) do
        if stream.greeted then
            schedule.wake(stream.worker)
        end
    end
end)

changes.on("family", function(key)
    for _, stream in pairs(streams) do
        stream:note_change(key)
    end
end)

changes.on("doubt", function()
    for _, stream in pairs(streams) do
        stream:doubt()
    end
end)

return streams
