-- The operator's settings. They are read when needed, so that /set takes effect at once.
local import = ...
local constants = import("constants")

local settings = {}

-- The timeout counts from the start of dialling, so a much shorter one would let nobody through.
local LEAST_TIMEOUT_S = 30

local complained_of

---@return boolean
function settings.enabled()
    return minetest.settings:get_bool("yonder_gates", false)
end

---@return boolean
function settings.two_way()
    return minetest.settings:get_bool("yonder_gate_two_way", false)
end

---@return string
function settings.secret()
    return minetest.settings:get("yonder_gate_secret") or ""
end

---@return number ticks infinite for never
function settings.timeout_ticks()
    local text = (minetest.settings:get("yonder_gate_timeout") or ""):trim()
    local seconds = text:find("^[%d.]+$") and tonumber(text)
    if seconds == 0 then
        return math.huge
    elseif seconds and seconds >= LEAST_TIMEOUT_S then
        return seconds * constants.TICKS_A_SECOND
    end
    local ticks = seconds and LEAST_TIMEOUT_S * constants.TICKS_A_SECOND or constants.TIMEOUT_TICKS
    if text ~= "" and text ~= complained_of then
        complained_of = text
        local complaint = 'yonder_gate_timeout is "%s", not 0 or at least %d seconds. Using %d.'
        minetest.log("warning",
                     complaint:format(text, LEAST_TIMEOUT_S, ticks / constants.TICKS_A_SECOND))
    end
    return ticks
end

return settings
