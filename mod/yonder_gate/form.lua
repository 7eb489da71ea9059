-- The dialling form. It is sent to one player, and never kept in a node, where all could read it.
local import = ...
local access = import("access")
local address = import("address")
local camouflage = import("camouflage")
local constants = import("constants")
local frame = import("frame")
local links = import("links")
local registry = import("registry")
local settings = import("settings")
local site = import("site")

local form = {}

local NAME = "yonder_gate:dial"
local REACH_NODES = 14 -- from the middle: a creative hand reaches 10 to the frame
local MAX_TYPED_BYTES = 32
local GUESS_US = 1e6 -- after an unknown address, so that they cannot be tried by the million
local COLUMNS = 10
local MARGIN, PITCH, ROW_PITCH = 0.5, 1.05, 1.45

---@type table<string, {gate: Gate, typed: string}> the form that each player has been shown
local visits = {}
local next_guess_us = {}

local escape = minetest.formspec_escape

local function picture_of(index)
    return escape(("yonder_gate_glyphs.png^[sheet:%dx1:%d,0"):format(#constants.ALPHABET, index))
end

local function state_of(gate)
    local connection = gate.connection
    if not connection then
        return "Choose or type an address."
    elseif connection.incoming then
        return "Another gate has called this one."
    end
    return (connection.link.open and "Open to " or "Dialling ") .. connection.address
end

local function add_glyphs(add, text, y)
    for i = 1, math.min(#text, constants.ADDRESS_GLYPHS) do
        local index = address.index_of(text:sub(i, i))
        if index then
            add("image[%g,%g;0.6,0.6;%s]", 5.3 + 0.7 * i, y, picture_of(index))
        end
    end
end

local function add_keys(add, top)
    for index = 0, #constants.ALPHABET - 1 do
        local x = MARGIN + index % COLUMNS * PITCH
        local y = top + math.floor(index / COLUMNS) * ROW_PITCH
        add("image_button[%g,%g;0.9,0.9;%s;glyph_%d;]", x, y, picture_of(index), index)
        add("label[%g,%g;%s]", x + 0.36, y + 1.08, address.glyph(index))
    end
    add("button[%g,%g;1.95,0.9;erase;Erase]", MARGIN + 8 * PITCH, top + 3 * ROW_PITCH)
end

local function formspec_of(visit, name, notice)
    local gate, elements = visit.gate, {"formspec_version[4]size[11.35,10.7]"}
    local function add(pattern, ...)
        table.insert(elements, pattern:format(...))
    end
    add("label[0.5,0.7;This gate is %s]", gate.address)
    add_glyphs(add, gate.address, 0.4)
    add("field[0.5,1.3;3,0.8;address;;%s]field_close_on_enter[address;false]", escape(visit.typed))
    if gate.connection and not gate.connection.incoming then
        add("button[3.7,1.3;1.9,0.8;hang_up;Hang up]")
    else
        add("button[3.7,1.3;1.9,0.8;dial;Dial]")
    end
    add_glyphs(add, visit.typed, 1.4)
    add("textarea[0.5,2.3;10.35,1;;;%s]", escape(notice or state_of(gate)))
    add_keys(add, 3.5)
    if access.may_change(gate, name) then
        add("checkbox[0.5,9.85;shared;Let anyone use it, if it is protected;%s]",
            tostring(access.is_shared(gate)))
        if #camouflage.covers_of(gate) > 0 then
            add("button[7.65,9.45;3.2,0.8;uncover;Clear camouflage]")
        end
    end
    return table.concat(elements)
end

local function refusal(gate, player)
    if not settings.enabled() then
        return links.REASONS.off
    elseif vector.distance(player:get_pos(), site.middle(gate)) > REACH_NODES then
        return "The gate is too far away."
    elseif not frame.review(gate) then
        return links.REASONS.no_gate
    elseif not access.may_use(gate, player:get_player_name()) then
        return links.REASONS.protected_here
    end
end

local function leave(name, reason)
    visits[name] = nil
    minetest.close_formspec(name, NAME)
    if reason then
        minetest.chat_send_player(name, reason)
    end
end

---@param gate Gate
---@param player ObjectRef
function form.show(gate, player)
    local name, reason = player:get_player_name(), refusal(gate, player)
    if reason then
        leave(name, reason)
    else
        visits[name] = {gate = gate, typed = ""}
        minetest.show_formspec(name, NAME, formspec_of(visits[name], name))
    end
end

local function dial(visit, name)
    if minetest.get_us_time() < (next_guess_us[name] or 0) then
        return nil, "Wait a second before dialling again."
    end
    local dialling, reason, cause = links.dial(visit.gate.base, visit.typed, name)
    next_guess_us[name] = cause == "unknown" and minetest.get_us_time() + GUESS_US or nil
    return dialling, reason
end

local function type_in(visit, fields)
    local typed = fields.address or visit.typed
    typed = typed:sub(1, MAX_TYPED_BYTES):trim():upper():gsub("[^ -~]", "?")
    for index = 0, #constants.ALPHABET - 1 do
        if fields["glyph_" .. index] and #typed < constants.ADDRESS_GLYPHS then
            typed = typed .. address.glyph(index)
        end
    end
    visit.typed = fields.erase and typed:sub(1, -2) or typed
end

---@return boolean? finished
---@return string? notice
local function act(visit, player, fields)
    local gate, name = visit.gate, player:get_player_name()
    if fields.hang_up then
        return links.hang_up(gate.base, name)
    elseif fields.dial or fields.key_enter_field then
        return dial(visit, name)
    elseif fields.uncover then
        camouflage.clear(gate, player)
    elseif fields.shared and access.may_change(gate, name) then
        gate.shared_by = fields.shared == "true" and name or nil
        registry.keep(gate)
    end
end

-- A client can send any fields at any time, so everything is checked again.
minetest.register_on_player_receive_fields(function(player, form_name, fields)
    local name = player:get_player_name()
    local visit = visits[name]
    if form_name ~= NAME or not visit then
        return
    elseif fields.quit then
        visits[name] = nil
        return
    end
    local reason = refusal(visit.gate, player)
    if reason then
        leave(name, reason)
        return
    end
    type_in(visit, fields)
    local finished, notice = act(visit, player, fields)
    if finished then
        leave(name)
    else
        minetest.show_formspec(name, NAME, formspec_of(visit, name, notice))
    end
end)

minetest.register_on_leaveplayer(function(player)
    visits[player:get_player_name()] = nil
end)

return form
