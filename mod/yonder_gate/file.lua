-- The text of WORLD/yonder_gates.json, which docs/gates.md describes.
local import = ...
local address = import("address")

---@class Cover a node that stands in place of a part
---@field pos vector
---@field part string
---@field facing integer of the gate
---@field node string its name when it was placed
---@field item string what that cost, if anything

---@class Contents
---@field gates Gate[]
---@field covers Cover[]
---@field connections {id: integer, from: string, to: string, ticks: number}[]
---@field last_connection integer

local file = {}

local FORMAT = 1
local MAP_EDGE = 2 ^ 15

-- Each kind of value has `write`, and `read`, which gives nil for one that makes no sense.

local function number_kind(low, high, step)
    return {
        write = function(value) return ("%.14g"):format(value) end,
        read = function(value)
            local fits = type(value) == "number" and value >= low and value <= high
            return fits and (not step or value % step == 0) and value or nil
        end,
    }
end

local function quote(text)
    return '"' .. text:gsub('[%c"\\]', function(c) return ("\\u%04x"):format(c:byte()) end) .. '"'
end

local function plain_kind(type_name, write)
    return {write = write, read = function(value)
        if type(value) == type_name then
            return value
        end
    end}
end

local COORDINATE = number_kind(-MAP_EDGE, MAP_EDGE, 1)
local FACING = number_kind(0, 3, 1)
local COUNT = number_kind(0, 1e14, 1)
local TICKS = number_kind(0, 1e14)
local TRUTH = plain_kind("boolean", tostring)
local TEXT = plain_kind("string", quote)
local ADDRESS = {write = quote, read = address.parse}
local PART = {write = quote, read = function(value)
    return (value == "base" or value == "ring" or value == "chevron") and value or nil
end}
local POSITION = {
    write = function(pos) return ("[%d, %d, %d]"):format(pos.x, pos.y, pos.z) end,
    read = function(list)
        local read = COORDINATE.read
        if type(list) == "table" and #list == 3 and read(list[1]) and read(list[2])
            and read(list[3]) then
            return {x = list[1], y = list[2], z = list[3]}
        end
    end,
}

-- The file's lists, and the fields of an entry in each.
local LISTS = {
    {name = "gates", {"base", POSITION}, {"facing", FACING}, {"address", ADDRESS},
     {"assembled", TRUTH}, {"shared_by", TEXT, optional = true}},
    {name = "covers", optional = true, {"pos", POSITION}, {"part", PART}, {"facing", FACING},
     {"node", TEXT}, {"item", TEXT}},
    {name = "connections", optional = true, {"id", COUNT}, {"from", ADDRESS}, {"to", ADDRESS},
     {"ticks", TICKS}},
}

-- With thousands of gates, writing each afresh would be most of the cost of saving.
local lines = setmetatable({}, {__mode = "k"})

---Must be called when an entry that has been written changes.
---@param entry table
function file.note_change(entry)
    lines[entry] = nil
end

local function line_of(entry, fields)
    local members = {}
    for _, field in ipairs(fields) do
        local name, kind = field[1], field[2]
        if entry[name] ~= nil then
            table.insert(members, ('"%s": %s'):format(name, kind.write(entry[name])))
        end
    end
    return "\n{" .. table.concat(members, ", ") .. "}"
end

---@param contents Contents
---@return string
function file.encode(contents)
    local members = {('"format": %d'):format(FORMAT),
                     '"last_connection": ' .. COUNT.write(contents.last_connection)}
    for _, list in ipairs(LISTS) do
        local written = {}
        for i, entry in ipairs(contents[list.name]) do
            lines[entry] = lines[entry] or line_of(entry, list)
            written[i] = lines[entry]
        end
        table.insert(members, ('"%s": [%s]'):format(list.name, table.concat(written, ",")))
    end
    return "{" .. table.concat(members, ",\n") .. "}\n"
end

local function read_list(entries, list)
    if type(entries) ~= "table" or (next(entries) and not entries[1]) then
        return nil, ('"%s" is not a list'):format(list.name)
    end
    local read = {}
    for i = 1, table.maxn(entries) do
        local entry = type(entries[i]) == "table" and entries[i] or {}
        read[i] = {}
        for _, field in ipairs(list) do
            local name, kind = field[1], field[2]
            read[i][name] = kind.read(entry[name])
            if read[i][name] == nil and (entry[name] ~= nil or not field.optional) then
                return nil, ('entry %d of "%s" has no valid "%s"'):format(i, list.name, name)
            end
        end
    end
    return read
end

local function find_twins(gates)
    local seen = {}
    for _, gate in ipairs(gates) do
        for _, key in ipairs({gate.address, POSITION.write(gate.base)}) do
            if seen[key] then
                return key
            end
            seen[key] = true
        end
    end
end

---@param json any the file, parsed
---@return Contents?
---@return string? trouble
function file.decode(json)
    if type(json) ~= "table" then
        return nil, "it is not a JSON object"
    elseif COUNT.read(json.format) and json.format > FORMAT then
        return nil, ("it has format %d, from a later version of the mod"):format(json.format)
    elseif json.format ~= FORMAT then
        return nil, 'it has no valid "format"'
    end
    local contents = {last_connection = COUNT.read(json.last_connection) or 0}
    for _, list in ipairs(LISTS) do
        local entries, trouble = read_list(json[list.name] or (list.optional and {}), list)
        if not entries then
            return nil, trouble
        end
        contents[list.name] = entries
    end
    local twin = find_twins(contents.gates)
    if twin then
        return nil, "two gates have " .. twin
    end
    return contents
end

return file
