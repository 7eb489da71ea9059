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

---Reading by lines makes one copy for the garbage collector, where cutting them out makes two.
---@return string[]? hashes nil unless the file is whole
---@return string[]? lines of the children, without their ends
local function read_family(file)
    local head = file:read("*l")
    local hashes, lines = head and parse_hashes(head), {}
    if not hashes then
        return nil
    end
    local bytes = #head + 1
    for child, hash in ipairs(hashes) do
        local line = file:read("*l")
        if not line or (hash == "-") ~= (line == "") or line:find("\0", 1, true) then
            return nil
        end
        lines[child], bytes = line, bytes + #line + 1
    end
    return bytes == file:seek("end") and hashes or nil, lines
end

local function record_of(want, hashes, lines)
    local record, marks = {"the first line"}, ""
    for child, hash in ipairs(hashes) do
        if hash == "-" then
            marks = marks .. "-"
        elseif want.held and want.held[child] == hash then
            marks = marks .. "="
        else
            marks = marks .. "+"
            record[#record + 1] = lines[child]
            record[#record + 1] = "\n"
        end
    end
    record[1] = "family " .. want.key .. " " .. marks .. "\n"
    return record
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
    local file = files.open(name)
    if not file then
        return {"family " .. want.key .. " --------\n"}
    end
    local hashes, lines = read_family(file)
    file:close()
    if not hashes then
        families.damaged = name
        return families.refusal(want)
    end
    return record_of(want, hashes, lines)
end

return families
