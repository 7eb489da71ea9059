-- Families: reading a want, checking it against the grant, and making its reply from the files.
local import = ...
local files = import("files")

---@class Want
---@field key string "LEVEL X Y Z"
---@field level integer
---@field x integer
---@field y integer
---@field z integer
---@field held? string[] the client's hash of each child, or "-"

local families = {}

local MAX_LEVEL = 10
local SECTION_NODES = 32
local FOLDER_WIDTH = 16 -- in families

local COORDINATE = " (%-?%d%d?%d?%d?%d?)"
local WANT = "^want ((%d%d?)" .. COORDINATE:rep(3) .. ")(.*)$"
local EIGHT_FIELDS = "^" .. ("([%x-]+) "):rep(7) .. "([%x-]+)$"

---The name of the latest file that was not whole, for the operator.
---@type string?
families.damaged = nil

---@return string[]?
local function parse_hashes(text)
    local hashes = {text:match(EIGHT_FIELDS)}
    for child = 1, 8 do
        local hash = hashes[child] or ""
        if hash ~= "-" and (#hash ~= 12 or hash:find("-", 1, true)) then
            return nil
        end
    end
    return hashes
end

---@param line string
---@return Want? want nil if it is malformed
function families.parse_want(line)
    local key, level, x, y, z, rest = line:match(WANT)
    if not key then
        return nil
    end
    local want = {key = key, level = tonumber(level), x = tonumber(x), y = tonumber(y),
                  z = tonumber(z), held = rest:byte() == 32 and parse_hashes(rest:sub(2)) or nil}
    local is_plain = key == ("%d %d %d %d"):format(want.level, want.x, want.y, want.z)
    if is_plain and want.level >= 1 and want.level <= MAX_LEVEL and (want.held or rest == "") then
        return want
    end
end

local function gap(place, width, from)
    local low = place * width - 0.5
    return math.max(low - from, from - low - width, 0)
end

---@param want Want
---@param pos vector the player's
---@param far integer
---@return boolean
function families.is_within(want, pos, far)
    local width = SECTION_NODES * 2 ^ want.level
    if far == 0 or (want.level > 1 and width > far / 2) then
        return false
    end
    local x, y, z = gap(want.x, width, pos.x), gap(want.y, width, pos.y), gap(want.z, width, pos.z)
    return x * x + y * y + z * z <= far * far
end

local function name_of(want)
    local a, b = math.floor(want.x / FOLDER_WIDTH), math.floor(want.z / FOLDER_WIDTH)
    return ("horizon/%d/%d_%d/%d_%d_%d"):format(want.level, a, b, want.x, want.y, want.z)
end

---Takes a file apart. A cut upload lacks lines, and one that was never flushed has zeroes.
---@return string? marks nil unless the file is whole
---@return string[]? lines of the children that the client lacks
local function select_children(text, held)
    local last = text:find("\n", 1, true)
    local hashes = last and parse_hashes(text:sub(1, last - 1))
    if not hashes or text:find("\0", 1, true) then
        return nil
    end
    local marks, lines = "", {}
    for child, hash in ipairs(hashes) do
        local first = last + 1
        last = text:find("\n", first, true)
        if not last or (hash == "-") ~= (last == first) then
            return nil
        elseif hash == "-" then
            marks = marks .. "-"
        elseif held and held[child] == hash then
            marks = marks .. "="
        else
            marks = marks .. "+"
            table.insert(lines, text:sub(first, last))
        end
    end
    return last == #text and marks or nil, lines
end

---@param want Want
---@return string[] record
function families.refusal(want)
    return {"refused " .. want.key .. "\n"}
end

---A damaged file is refused. To say that nothing is known would erase what the client holds.
---@param want Want
---@return string[] record in parts, which saves copying it
function families.reply(want)
    local name = name_of(want)
    local text = files.read(name)
    if not text then
        return {"family " .. want.key .. " --------\n"}
    end
    local marks, lines = select_children(text, want.held)
    if not marks then
        families.damaged = name
        return families.refusal(want)
    end
    table.insert(lines, 1, "family " .. want.key .. " " .. marks .. "\n")
    return lines
end

return families
