-- Follows the file `changes`, in which `serve` notes what it has rewritten.
local import = ...
local files = import("files")
local schedule = import("schedule")

local changes = {}

local TURN_BYTES = 1024
local MAX_BACKLOG_BYTES = 256 * 1024 -- past this it is quicker for clients to ask again

local listeners = {family = {}, block = {}, doubt = {}}

local word -- the file's first line
local offset = 0 -- of the first line that has not been heard

local function tell(kind, key)
    for _, listener in ipairs(listeners[kind] or {}) do
        listener(key)
    end
end

---@return boolean more
local function read_on(file)
    local first_line = file:read("*l")
    local size = file:seek("end")
    if not first_line or not size then
        return false
    elseif first_line ~= word or size < offset or size > offset + MAX_BACKLOG_BYTES then
        word, offset = first_line, size
        tell("doubt")
        return false
    end
    file:seek("set", offset)
    local text = file:read(TURN_BYTES) or ""
    local whole_lines = text:match("^.*\n") or ""
    for kind, key in whole_lines:gmatch("(%l*) ?([^\n]*)\n") do
        tell(kind, key)
    end
    local is_full = #text == TURN_BYTES
    offset = offset + (is_full and whole_lines == "" and TURN_BYTES or #whole_lines)
    return is_full
end

---Calls a function for each change of one kind. "doubt" means that anything may have changed.
---@param kind "family"|"block"|"doubt"
---@param listener fun(key: string) is given "LEVEL X Y Z" or "X Y Z", and must be quick
function changes.on(kind, listener)
    table.insert(listeners[kind], listener)
end

schedule.add_chore(function()
    local file = files.open("changes")
    if file then
        local more = read_on(file)
        file:close()
        return more
    end
end)

return changes
