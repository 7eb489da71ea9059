-- Families: reading a want, checking it against the grant, and making its reply from the files.
local import = ...
local changes = import("changes")
local files = import("files")
local grant = import("grant")
local Recent = import("recent")

---@class Want
---@field key string "LEVEL X Y Z"
---@field level integer
---@field x integer
---@field y integer
---@field z integer
---@field name? string of its request, if it is for a prediction
---@field held? string[] the client's hash of each child, or "-"

---@class Family
---@field hashes string[] or "-" for each child
---@field lines string[] without their ends
---@field bytes integer about what it takes in memory

local families = {}

local MAX_LEVEL = 10
local SECTION_NODES = 32
local FOLDER_WIDTH = 16 -- in families

-- Opening and reading a file is most of a reply's cost, and newcomers all want the same ones.
local RECENT_BYTES = 16 * 1024 * 1024
local TABLE_BYTES = 1024

local COORDINATE = " (%-?%d%d?%d?%d?%d?)"
local WANT = "^(%l+) ((%d%d?)" .. COORDINATE:rep(3) .. ")(.*)$"
local EIGHT_FIELDS = "^" .. ("([%x-]+) "):rep(7) .. "([%x-]+)$"

---The name of the latest file that was not whole, for the operator.
---@type string?
families.damaged = nil

local recent = Recent.new(RECENT_BYTES)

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
    local verb, key, level, x, y, z, rest = line:match(WANT)
    if not key then
        return nil
    end
    local want = {key = key, level = tonumber(level), x = tonumber(x), y = tonumber(y),
                  z = tonumber(z), held = rest:byte() == 32 and parse_hashes(rest:sub(2)) or nil}
    local is_plain = key == ("%d %d %d %d"):format(want.level, want.x, want.y, want.z)
    if not is_plain or want.level < 1 or want.level > MAX_LEVEL then
        return nil
    elseif verb == "predict" and rest == "" then
        want.name = "family_" .. key:gsub(" ", "_")
        return want
    elseif verb == "want" and (want.held or rest == "") then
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

---@param want Want
---@return vector middle of its parent
---@return integer width
function families.cube_of(want)
    local width = SECTION_NODES * 2 ^ want.level
    local offset = width / 2 - 0.5
    return {x = want.x * width + offset, y = want.y * width + offset, z = want.z * width + offset},
           width
end

local function name_of(want)
    local a, b = math.floor(want.x / FOLDER_WIDTH), math.floor(want.z / FOLDER_WIDTH)
    return ("horizon/%d/%d_%d/%d_%d_%d"):format(want.level, a, b, want.x, want.y, want.z)
end

---Reading by lines makes one copy for the garbage collector, where cutting them out makes two.
---@return Family? family nil unless the file is whole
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
    if bytes == file:seek("end") then
        return {hashes = hashes, lines = lines, bytes = bytes + TABLE_BYTES}
    end
end

local function record_of(want, family)
    local record, marks = {"the first line"}, ""
    for child, hash in ipairs(family.hashes) do
        if hash == "-" then
            marks = marks .. "-"
        elseif want.held and want.held[child] == hash then
            marks = marks .. "="
        else
            marks = marks .. "+"
            record[#record + 1] = family.lines[child]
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
    local family = recent:get(want.key)
    if family then
        return record_of(want, family)
    end
    local name = name_of(want)
    local file = files.open(name)
    if not file then
        return {"family " .. want.key .. " --------\n"}
    end
    family = read_family(file)
    file:close()
    if not family then
        families.damaged = name
        return families.refusal(want)
    end
    recent:put(want.key, family)
    return record_of(want, family)
end

changes.on("family", function(key)
    recent:forget(key)
end)

changes.on("doubt", function()
    recent:clear()
end)

-- What `prepared` promises is true of the files, and not of copies from before it.
local last_prepared
grant.on_review(function()
    if grant.prepared ~= last_prepared then
        last_prepared = grant.prepared
        recent:clear()
    end
end)

return families
