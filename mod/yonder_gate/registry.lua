-- Every gate that was ever assembled, with the covers and connections, and their file.
local import = ...
local address = import("address")
local file = import("file")
local settings = import("settings")

---@class Gate: Site
---@field address string
---@field assembled boolean if not, the address is dormant
---@field shared_by string? who has let everyone use it
---@field connection Connection?

local registry = {}

local NAME = "yonder_gates.json"
local PATH = minetest.get_worldpath() .. "/" .. NAME
local RETRY_S = 10
local MAP_SAVE_S = tonumber(minetest.settings:get("server_map_save_interval") or "") or 5.3

---@type Gate[] in the order of first assembly
registry.gates = {}

---@type string? why the file cannot be used. Then nothing may change, and it is never written.
registry.trouble = nil

local key_of = minetest.hash_node_position
local by_base, by_address, covers = {}, {}, {}
local lifted = {} -- covers that have gone, but that the map on disk may still have
local listeners = {}
local last_connection = 0
local unsaved, resting = false, false

---Those to save. Until links.lua replaces this function, they are those that the file had.
---@type fun(): table[]
registry.list_connections = function() return {} end

local function enter(gate)
    gate.base = vector.new(gate.base.x, gate.base.y, gate.base.z)
    by_base[key_of(gate.base)], by_address[gate.address] = gate, gate
    table.insert(registry.gates, gate)
    return gate
end

-- The file

local function read_file()
    local stream, trouble = io.open(PATH, "rb")
    if not stream then
        local exists = table.indexof(minetest.get_dir_list(minetest.get_worldpath()), NAME) > 0
        return nil, exists and trouble or nil
    end
    local text = stream:read("*a") or ""
    stream:close()
    local parsed, json = pcall(minetest.parse_json, (text:gsub("^\239\187\191", "")))
    return file.decode(parsed and json)
end

local function load()
    local contents, trouble = read_file()
    if trouble then
        registry.trouble = NAME .. " cannot be used"
        minetest.log("error", ("%s cannot be used: %s. It is left as it is, and gates are out of "
            .. "order until it is mended or moved away."):format(PATH, trouble))
    elseif contents then
        for _, gate in ipairs(contents.gates) do
            enter(gate)
        end
        for _, cover in ipairs(contents.covers) do
            covers[key_of(cover.pos)] = cover
        end
        last_connection = contents.last_connection
        registry.list_connections = function() return contents.connections end
    end
end

---Writes the file, and renames it into place.
---@return boolean saved
function registry.save()
    assert(not registry.trouble)
    local contents = {gates = registry.gates, covers = {}, last_connection = last_connection,
                      connections = registry.list_connections()}
    for _, cover in pairs(covers) do
        table.insert(contents.covers, cover)
    end
    for key, cover in pairs(lifted) do
        contents.covers[#contents.covers + 1] = not covers[key] and cover or nil
    end
    unsaved = not minetest.safe_file_write(PATH, file.encode(contents))
    if unsaved then
        minetest.log("error", PATH .. " cannot be written. Is the disk full, or read-only?")
    end
    return not unsaved
end

---Saves at once, or if that was done in this step of the server's, in the next.
function registry.save_soon()
    unsaved = true
    if not resting then
        resting = true
        minetest.after(registry.save() and 0 or RETRY_S, function()
            resting = false
            if unsaved then
                registry.save_soon()
            end
        end)
    end
end

minetest.register_on_shutdown(function()
    if unsaved or next(lifted) or #registry.list_connections() > 0 then
        lifted = {}
        registry.save()
    end
end)

-- Gates

---@param base vector
---@return Gate?
function registry.at(base)
    return by_base[key_of(base)]
end

---@param text string
---@return Gate?
function registry.with_address(text)
    return by_address[text]
end

---@return fun(): Gate? iterator over those that are assembled
function registry.each()
    local i = 0
    return function()
        repeat
            i = i + 1
        until not registry.gates[i] or registry.gates[i].assembled
        return registry.gates[i]
    end
end

local function realm_of(pos)
    local worlds, nether = rawget(_G, "mcl_worlds"), rawget(_G, "nether")
    if worlds then
        return ({nether = "N", ["end"] = "E"})[worlds.pos_to_dimension(pos)] or "A"
    elseif nether and nether.DEPTH_CEILING and nether.DEPTH_FLOOR then
        return pos.y < nether.DEPTH_CEILING and pos.y > nether.DEPTH_FLOOR and "N" or "A"
    end
    return "A"
end

---@param base vector
---@return Gate gate with an address of its own, and not yet assembled
function registry.add(base)
    local text = address.of(base, realm_of(base), settings.secret())
    while by_address[text] do
        text = address.after(text)
    end
    return enter({base = base, facing = 0, address = text, assembled = false})
end

---@param gate Gate one of whose saved fields has changed
function registry.keep(gate)
    file.note_change(gate)
    registry.save_soon()
end

---@param listener fun(gate: Gate)
function registry.register_on_change(listener)
    table.insert(listeners, listener)
end

---@param gate Gate
function registry.announce(gate)
    for _, listener in ipairs(listeners) do
        listener(gate)
    end
end

---@return integer id that no connection has had
function registry.next_connection()
    last_connection = last_connection + 1
    return last_connection
end

-- Covers

---@param pos vector
---@return Cover?
function registry.cover_at(pos)
    return covers[key_of(pos)]
end

---@param cover Cover
function registry.add_cover(cover)
    covers[key_of(cover.pos)] = cover
    registry.save_soon()
end

---The file keeps it until the map has been saved, or a kill would lose the part under it.
---@param cover Cover
function registry.remove_cover(cover)
    local key = key_of(cover.pos)
    covers[key], lifted[key] = nil, cover
    minetest.after(2 * MAP_SAVE_S, function()
        if lifted[key] == cover then
            lifted[key] = nil
            registry.save_soon()
        end
    end)
end

load()

return registry
