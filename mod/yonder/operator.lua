-- Tells the operator what stands in the way, and what to do about it: in the log, in chat, and
-- with the command /yonder.
local import = ...
local families = import("families")
local files = import("files")
local grant = import("grant")
local schedule = import("schedule")
local streams = import("streams")

local function quote_for_shell(text)
    return "'" .. text:gsub("'", "'\\''") .. "'"
end

local RUN_SERVE = "Run this beside the server: yonder serve "
    .. quote_for_shell(minetest.get_worldpath())
local UPLOAD_AGAIN = "If it was uploaded, upload it again in binary mode."
local WAIT = "yonder serve is at work on it."

---@type table<Obstacle, fun(): string>
local ADVICE = {
    channels = function()
        return "Mod channels are off. Put enable_mod_channels = true in minetest.conf."
    end,
    settings = function()
        return grant.detail
    end,
    rules = function()
        return "The mod cannot write its rules: " .. grant.detail
    end,
    missing = function()
        return "This world has not been prepared. " .. (grant.followed and WAIT or RUN_SERVE)
    end,
    behind = function()
        return "The prepared terrain may show what is now hidden. "
            .. (grant.followed and WAIT or RUN_SERVE)
    end,
    version = function()
        return "The terrain was prepared by another version of Yonder. "
            .. "Use the mod and the program from one release. " .. RUN_SERVE
    end,
    mangled = function()
        return files.folder .. "prepared is damaged. " .. UPLOAD_AGAIN
            .. " So too the rest of that folder."
    end,
}

---@return string?
local function find_advice()
    if grant.obstacle == "off" then
        return nil
    elseif grant.obstacle then
        return "No far terrain is sent. " .. ADVICE[grant.obstacle]()
    elseif grant.settings.goanna and grant.settings.far_privilege ~= "" then
        return "Goanna is not answered, since every player could read the replies. "
            .. "Unset yonder_goanna or yonder_far_privilege."
    elseif grant.settings.goanna and not grant.goanna then
        return "Goanna's replies have not been prepared. " .. (grant.followed and WAIT or RUN_SERVE)
    end
end

local function tell(name, text)
    if minetest.check_player_privs(name, "server") then
        minetest.chat_send_player(name, "[yonder] " .. text)
    end
end

local function announce(level, text)
    minetest.log(level, "[yonder] " .. text)
    for name in pairs(streams) do
        tell(name, text)
    end
end

local function describe_damage()
    return ("%s%s is damaged, and is not sent. %s If not, remove the folder and run yonder serve.")
        :format(files.folder, families.damaged, UPLOAD_AGAIN)
end

local advice
local told_of_damage = false -- once is enough: after a bad upload, every file is

grant.on_review(function()
    local before = advice
    advice = find_advice()
    if advice and advice ~= before then
        announce("warning", advice)
    elseif before and not advice and not grant.obstacle then
        announce("action", "Far terrain is ready.")
    end
    if families.damaged and not told_of_damage then
        told_of_damage = true
        announce("warning", describe_damage())
    end
end)

minetest.register_on_joinplayer(function(player)
    if advice then
        tell(player:get_player_name(), advice)
    end
end)

local function describe_state()
    if grant.obstacle then
        return advice or "Far terrain is off: yonder_far_rendering is false."
    end
    local privilege = grant.settings.far_privilege
    return ("Far terrain reaches %d nodes, for %s. yonder serve is %s.%s"):format(
        grant.settings.far_distance,
        privilege == "" and "everyone" or "players with " .. privilege,
        grant.followed and "running" or "not running",
        advice and " " .. advice or "")
end

local function describe_prediction()
    if grant.revision then
        return "Land that is not generated is predicted, in revision " .. grant.revision .. "."
    elseif grant.unpredictable then
        return "Nothing is predicted: " .. grant.unpredictable
    elseif not grant.settings.predict then
        return "Nothing is predicted: yonder_predict is false."
    end
    return "Nothing is predicted " .. (grant.followed and "yet." or "without yonder serve.")
end

local function describe_times()
    local sorted_us = schedule.history()
    local function at(share)
        return (sorted_us[math.ceil(#sorted_us * share)] or 0) / 1000
    end
    return ("Over %d ticks: median %.2f ms, 99th percentile %.2f ms, worst %.2f ms."):format(
        #sorted_us, at(0.5), at(0.99), at(1))
end

local function describe_stream(stream)
    local window = stream.window
    return ("%s: %d KiB sent, %d KiB unacknowledged, %d wants waiting, %d KiB unread."):format(
        stream.name, math.floor(window.sent / 1024),
        math.floor((window.sent - window.acknowledged) / 1024), stream.wants.length,
        math.floor(stream.inbox.bytes / 1024))
end

local function report()
    local lines = {}
    for _, stream in pairs(streams) do
        if stream.greeted then
            table.insert(lines, describe_stream(stream))
        end
    end
    table.sort(lines)
    table.insert(lines, 1, describe_state())
    table.insert(lines, 2, describe_times())
    if not grant.obstacle then
        table.insert(lines, 2, describe_prediction())
    end
    if families.damaged then
        table.insert(lines, 2, describe_damage())
    end
    return table.concat(lines, "\n")
end

minetest.register_chatcommand("yonder", {
    params = "[reset]",
    description = "Show the state of far terrain. With reset, start timing afresh.",
    privs = {server = true},
    func = function(_, argument)
        if argument ~= "" and argument ~= "reset" then
            return false
        end
        local text = report()
        if argument == "reset" then
            schedule.forget_history()
        end
        return true, text
    end,
})
