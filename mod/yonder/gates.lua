-- The gates of the mod `yonder_gate`, by where they stand.
local gate_mod = rawget(_G, "yonder_gate")

---A gate as it was at its last change. The next change replaces this.
---@class Site
---@field gate table the gate mod's own
---@field key string "X Y Z", of its base
---@field text string "X Y Z FACING"
---@field middle vector of its ring
---@field front {x: integer, z: integer} the way that it looks

local gates = {}

local CELL_NODES = 512
local OLDEST_MS = 2 ^ 31 - 1
local FRONTS = {[0] = {x = 0, z = -1}, {x = -1, z = 0}, {x = 0, z = 1}, {x = 1, z = 0}}

---Whether this server has gates, and knows where they are.
gates.exist = gate_mod ~= nil and not gate_mod.trouble

---From the middle of a gate to its frame.
gates.HALF_FRAME_NODES = gate_mod and gate_mod.constants.HALF_FRAME_NODES

---Changes whenever any gate does.
gates.version = 0

local cells = {} ---@type table<integer, table<string, Site>> columns of the world

local function cell_number(x, z)
    return math.floor(x / CELL_NODES) * 65536 + math.floor(z / CELL_NODES)
end

local function key_of(gate)
    return ("%d %d %d"):format(gate.base.x, gate.base.y, gate.base.z)
end

local function note_change(gate)
    local base, key = gate.base, key_of(gate)
    local number = cell_number(base.x, base.z)
    cells[number] = cells[number] or {}
    cells[number][key] = gate.assembled and {
        gate = gate,
        key = key,
        text = key .. " " .. gate.facing,
        middle = {x = base.x, y = base.y + gates.HALF_FRAME_NODES, z = base.z},
        front = FRONTS[gate.facing],
    } or nil
    gates.version = gates.version + 1
end

---@param gate table
---@return Site? site nil unless it is assembled
function gates.site_of(gate)
    return (cells[cell_number(gate.base.x, gate.base.z)] or {})[key_of(gate)]
end

---@param site Site which is connected
---@return integer milliseconds since dialling began
function gates.age_ms(site)
    local tick_ms = 1000 / gate_mod.constants.TICKS_A_SECOND
    return math.min(math.floor(gate_mod.ticks(site.gate) * tick_ms), OLDEST_MS)
end

---@param site Site
---@param pos vector
---@return number nodes how far that is in front of the gate's plane
function gates.nodes_before(site, pos)
    return (pos.x - site.middle.x) * site.front.x + (pos.z - site.middle.z) * site.front.z
end

local function gather(cell, pos, nodes, found)
    for _, site in pairs(cell) do
        local x, y, z = site.middle.x - pos.x, site.middle.y - pos.y, site.middle.z - pos.z
        local distance = math.sqrt(x * x + y * y + z * z)
        if distance <= nodes then
            found[#found + 1] = {site = site, distance = distance}
        end
    end
end

local function is_nearer(a, b)
    return a.distance < b.distance
end

---@param pos vector
---@param nodes number
---@return {site: Site, distance: number}[] found the nearest first
function gates.around(pos, nodes)
    local found = {}
    for x = pos.x - nodes, pos.x + nodes + CELL_NODES, CELL_NODES do
        for z = pos.z - nodes, pos.z + nodes + CELL_NODES, CELL_NODES do
            local cell = cells[cell_number(x, z)]
            if cell then
                gather(cell, pos, nodes, found)
            end
        end
    end
    table.sort(found, is_nearer)
    return found
end

if gate_mod then
    gate_mod.register_on_change(note_change)
    minetest.after(0, function()
        for gate in gate_mod.each() do
            note_change(gate)
        end
    end)
end

return gates
