-- Whether a gate may be known of from afar. This follows docs/masking.md, and errs toward hiding.
local import = ...
local gates = import("gates")
local grant = import("grant")
local schedule = import("schedule")
local sight = import("sight")

local exposure = {}

local SUNLIGHT = 15
local NOON = 0.5
local HALF_FRAME_NODES = gates.HALF_FRAME_NODES
local BOX_PATTERN = ("(%S+) ?"):rep(6)
local STEPS = {{0, 1, 0}, {1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}, {0, -1, 0}}

-- Looking again may read a mapblock from the disk.
local TRUSTED_US = 300e6

---@type table<Site, {exposed: boolean, settings: Settings, until_us: number}>
local verdicts = setmetatable({}, {__mode = "k"})

---@param box string as in `Settings`
local function touches(low, high, box)
    local x0, y0, z0, x1, y1, z1 = box:match(BOX_PATTERN)
    return high.x >= tonumber(x0) and low.x <= tonumber(x1)
        and high.y >= tonumber(y0) and low.y <= tonumber(y1)
        and high.z >= tonumber(z0) and low.z <= tonumber(z1)
end

---@param pause? fun() is called between areas
local function touches_hidden(low, high, settings, pause)
    for _, box in ipairs(settings.hidden_areas) do
        if touches(low, high, box) then
            return true
        elseif pause then
            pause()
        end
    end
    return false
end

local function is_hidden(site, settings)
    local middle = site.middle
    local x = HALF_FRAME_NODES * math.abs(site.front.z)
    local z = HALF_FRAME_NODES * math.abs(site.front.x)
    return touches_hidden({x = middle.x - x, y = middle.y - HALF_FRAME_NODES, z = middle.z - z},
                          {x = middle.x + x, y = middle.y + HALF_FRAME_NODES, z = middle.z + z},
                          settings, schedule.pause)
end

---@return integer light by day, or 0 unless one sees on through the node
local function light_through(pos)
    if not minetest.get_node_or_nil(pos) then
        minetest.load_area(pos)
    end
    local def = minetest.registered_nodes[minetest.get_node(pos).name]
    return def and sight.of(def) == "clear" and minetest.get_node_light(pos, NOON) or 0
end

local function add_neighbours(pos, seen, places)
    for _, step in ipairs(STEPS) do
        local beside = {x = pos.x + step[1], y = pos.y + step[2], z = pos.z + step[3]}
        local hash = minetest.hash_node_position(beside)
        if not seen[hash] then
            seen[hash], places[#places + 1] = true, beside
        end
    end
end

---Searches outward through clear nodes. Light fades by one with each step, so a node that is too
---dark cannot be on the way to the sun.
local function sees_the_sun(start)
    local seen, places = {}, {start}
    for steps = 0, SUNLIGHT - 1 do
        local beyond = {}
        for _, pos in ipairs(places) do
            local light = light_through(pos)
            if light == SUNLIGHT then
                return true
            elseif light > steps then
                add_neighbours(pos, seen, beyond)
            end
            schedule.pause()
        end
        places = beyond
    end
    return false
end

---True if the gate looks out on the open air, and no hidden area touches it. It may pause.
---@param site Site
---@return boolean
function exposure.is_exposed(site)
    local verdict, settings, now_us = verdicts[site], grant.settings, minetest.get_us_time()
    if not settings then
        return false
    elseif not verdict or verdict.settings ~= settings or now_us > verdict.until_us then
        local middle, front = site.middle, site.front
        local before = {x = middle.x + front.x, y = middle.y, z = middle.z + front.z}
        verdict = {exposed = not is_hidden(site, settings) and sees_the_sun(before),
                   settings = settings, until_us = now_us + TRUSTED_US}
        verdicts[site] = verdict
    end
    return verdict.exposed
end

if gates.exist then
    rawget(_G, "yonder_gate").register_hider(function(low, high)
        return not grant.settings or touches_hidden(low, high, grant.settings)
    end)
end

return exposure
