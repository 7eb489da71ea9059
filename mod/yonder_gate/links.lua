-- Connections, from dialling to hanging up. Both ends of one share a link, and so a clock.
local import = ...
local access = import("access")
local address = import("address")
local constants = import("constants")
local frame = import("frame")
local landing = import("landing")
local registry = import("registry")
local settings = import("settings")
local timeline = import("timeline")

---@class Link
---@field id integer
---@field ends Gate[] the caller, and the gate that it called
---@field first_tick number what its clock started from
---@field start_us number? when. A game may take long to load, so a saved one waits for a step.
---@field locks integer as last shown
---@field hums integer likewise
---@field open boolean

---@class Connection one end of a link
---@field id integer
---@field address string that this end spells
---@field incoming boolean
---@field far Gate
---@field link Link
---@field previews table<ObjectRef, boolean> whether a player who came up was sent the far side

local links = {}

---@type table<integer, Link> by id
links.active = {}

local TICK_US = 1e6 / constants.TICKS_A_SECOND

---Why something is refused, by its cause.
links.REASONS = {
    off = "Gates are switched off: yonder_gates is not set.",
    trouble = ("Gates are out of order: %s."):format(registry.trouble or ""),
    no_gate = "There is no assembled gate here.",
    protected_here = "This gate is protected.",
    busy_here = "This gate is busy.",
    malformed = ("That address is malformed: it takes %d glyphs, from %s")
        :format(constants.ADDRESS_GLYPHS, constants.ALPHABET),
    own = "That is this gate's own address.",
    unknown = "That address is unknown.",
    protected = "The gate at that address is protected.",
    dormant = "That address is dormant: its gate is broken.",
    busy = "The gate at that address is busy.",
    blocked = "The gate at that address is blocked.",
    idle = "This gate is not connected.",
    incoming = "Only the caller can hang up.",
}

local function refuse(cause)
    return nil, links.REASONS[cause], cause
end

local function play(link, sound)
    local gain = constants[sound:upper() .. "_PERCENT"] / 100
    for _, gate in ipairs(link.ends) do
        minetest.sound_play("yonder_gate_" .. sound, {pos = gate.base, gain = gain}, true)
    end
end

local function announce(link)
    for _, gate in ipairs(link.ends) do
        registry.announce(gate)
    end
end

local function dress(link)
    for _, gate in ipairs(link.ends) do
        if gate.assembled then
            frame.dress(gate)
        end
    end
end

local function elapsed(link)
    local now_us = minetest.get_us_time()
    return link.first_tick + (now_us - (link.start_us or now_us)) / TICK_US
end

-- Nobody is told of a time past the opening until that is saved, so a kill cannot undo it.
local function ticks_of(link)
    if link.open then
        return math.max(elapsed(link), constants.OPENING_TICK)
    end
    return math.min(elapsed(link), constants.OPENING_TICK - 0.01)
end

local function join(id, caller, called, ticks)
    local link = {
        id = id, ends = {caller, called}, first_tick = ticks,
        open = ticks >= constants.OPENING_TICK,
        locks = timeline.locks(ticks), hums = timeline.hums(ticks),
    }
    caller.connection = {id = id, link = link, far = called, address = called.address,
                         incoming = false, previews = {}}
    called.connection = {id = id, link = link, far = caller, address = caller.address,
                         incoming = true, previews = {}}
    links.active[id] = link
    return link
end

local function close(link)
    links.active[link.id] = nil
    for _, gate in ipairs(link.ends) do
        gate.connection = nil
    end
    dress(link)
    registry.save_soon()
    play(link, "close")
    announce(link)
end

---Brings a link up to the present. After a stall, what it missed sounds once.
---@param link Link
function links.advance(link)
    link.start_us = link.start_us or minetest.get_us_time()
    local ticks = elapsed(link)
    if ticks >= settings.timeout_ticks() or not settings.enabled() then
        close(link)
        return
    end
    if timeline.locks(ticks) > link.locks then
        link.locks = timeline.locks(ticks)
        dress(link)
        play(link, "lock")
    end
    if timeline.hums(ticks) > link.hums then
        link.hums = timeline.hums(ticks)
        play(link, "ambient")
    end
    if ticks >= constants.OPENING_TICK and not link.open and links.review(link) then
        link.open = true
        registry.save()
        play(link, "open")
        announce(link)
    end
end

---Looks at both frames, and closes the link if one is broken.
---@param link Link
---@return boolean active
function links.review(link)
    for _, gate in ipairs(link.ends) do
        frame.review(gate)
    end
    return links.active[link.id] ~= nil
end

---@param gate Gate
---@return number? ticks since dialling began, or nil if it is idle
function links.ticks(gate)
    return gate.connection and ticks_of(gate.connection.link)
end

---@return Gate?
---@return string? cause
local function gate_to_use(base_pos, name)
    local base = frame.node_at(base_pos)
    local gate = base and registry.at(base)
    if registry.trouble then
        return nil, "trouble"
    elseif not settings.enabled() then
        return nil, "off"
    elseif not gate or not frame.review(gate) then
        return nil, "no_gate"
    elseif name and not access.may_use(gate, name) then
        return nil, "protected_here"
    end
    return gate
end

---@return Gate?
---@return string? cause
local function gate_to_call(caller, text, name)
    local glyphs = address.parse(text)
    local gate = glyphs and registry.with_address(glyphs)
    if caller.connection then
        return nil, "busy_here"
    elseif not gate then
        return nil, glyphs and "unknown" or "malformed"
    elseif gate == caller then
        return nil, "own"
    end
    local assembled = frame.review(gate)
    landing.load(gate) -- some protection is by nodes nearby
    if name and not access.may_use(gate, name) then
        return nil, "protected"
    elseif not assembled then
        return nil, "dormant"
    elseif gate.connection then
        return nil, "busy"
    elseif landing.is_blocked(gate) then
        return nil, "blocked"
    end
    return gate
end

---@param base_pos vector
---@param text string an address
---@param name string? of the player who dials. Without it, protection is not asked.
---@return true? dialling
---@return string? reason
---@return string? cause the reason in a word
function links.dial(base_pos, text, name)
    local caller, cause = gate_to_use(base_pos, name)
    if not caller then
        return refuse(cause)
    end
    local called, far_cause = gate_to_call(caller, text, name)
    if not called then
        return refuse(far_cause)
    end
    local link = join(registry.next_connection(), caller, called, 0)
    link.start_us = minetest.get_us_time()
    registry.save_soon()
    play(link, "roll")
    announce(link)
    return true
end

---@param base_pos vector of the gate that called
---@param name string? as for `dial`
---@return true? closed
---@return string? reason
---@return string? cause
function links.hang_up(base_pos, name)
    local gate, cause = gate_to_use(base_pos, name)
    if not gate then
        return refuse(cause)
    elseif not gate.connection then
        return refuse("idle")
    elseif gate.connection.incoming then
        return refuse("incoming")
    end
    close(gate.connection.link)
    return true
end

local function is_free(gate)
    return gate and gate.assembled and not gate.connection
end

local function resume(saved)
    local caller, called = registry.with_address(saved.from), registry.with_address(saved.to)
    if is_free(caller) and is_free(called) and caller ~= called and not links.active[saved.id] then
        join(saved.id, caller, called, saved.ticks)
    end
end

for _, saved in ipairs(registry.list_connections()) do
    resume(saved)
end

function registry.list_connections()
    local list = {}
    for id, link in pairs(links.active) do
        table.insert(list, {id = id, from = link.ends[1].address, to = link.ends[2].address,
                            ticks = ticks_of(link)})
    end
    return list
end

registry.register_on_change(function(gate)
    if gate.connection and not gate.assembled then
        close(gate.connection.link)
    end
end)

return links
