-- What `serve` says of itself and its files, in `prepared`, `preparing`, `prediction` and
-- `following`.
local import = ...
local files = import("files")
local schedule = import("schedule")

---@class Prepared
---@field fault? "missing"|"mangled"|"version" if there is one, the other fields are nil
---@field goanna boolean
---@field areas table<string, true> that are hidden
---@field shown table<string, true>

local prepared = {}

local FOLLOWING_COUNTS_S = 10

local last_text, last_result = nil, {fault = "missing"}

local function find_fault(text)
    if not text then
        return "missing"
    end
    local version = text:match("^yonder (%d+)\n")
    if version and version ~= "1" then
        return "version"
    elseif not version or text:sub(-1) ~= "\n" or text:find("\r", 1, true) then
        return "mangled"
    end
end

local function parse(text)
    local result = {goanna = false, areas = {}, shown = {}}
    for word, rest in text:gmatch("([^ \n]*) ?([^\n]*)\n") do
        if word == "shown" then
            result.shown[rest] = true
        elseif word == "area" then
            result.areas[rest] = true
        elseif word == "goanna" then
            result.goanna = rest == "1"
        end
        schedule.pause()
    end
    return result
end

---@return Prepared
function prepared.read()
    local text = files.read("prepared")
    if text ~= last_text then
        local fault = find_fault(text)
        last_text, last_result = text, fault and {fault = fault} or parse(text)
    end
    return last_result
end

---@param state Prepared
---@param hidden_areas string[]
---@param hidden_names table<string, true>
---@return boolean
function prepared.obeys(state, hidden_areas, hidden_names)
    for _, box in ipairs(hidden_areas) do
        if not state.areas[box] then
            return false
        end
    end
    for name in pairs(hidden_names) do
        if state.shown[name] then
            return false
        end
    end
    return true
end

---@param stamp string of the present rules
---@return string? revision nil unless there is a prediction that obeys them
---@return string? cause if the world cannot be predicted
function prepared.prediction(stamp)
    local obeyed, rest = (files.read("prediction") or ""):match("^(%x+) ([^\n]*)\n$")
    if obeyed == stamp then
        return #rest == 16 and rest:match("^%x+$") or nil, rest:match("^%- (.*)")
    end
end

---@return boolean running
function prepared.is_followed()
    local time_s = tonumber(files.read("following") or "")
    return time_s ~= nil and math.abs(os.time() - time_s) <= FOLLOWING_COUNTS_S
end

---It counts only while `serve` is running.
---@return boolean
function prepared.is_under_way()
    return files.exists("preparing")
end

return prepared
