-- The parts' nodes. They are registered even while gates are off, so that a map never loses them.
local import = ...
local camouflage = import("camouflage")
local form = import("form")
local frame = import("frame")
local links = import("links")
local parts = import("parts")
local registry = import("registry")
local settings = import("settings")

local DESCRIPTIONS = {base = "Gate Base", ring = "Gate Ring", chevron = "Gate Chevron"}
local CUBE = {type = "fixed", fixed = {-0.5, -0.5, -0.5, 0.5, 0.5, 0.5}}
local RECESSED = {type = "fixed", fixed = {-0.5, -0.5, -7 / 16, 0.5, 0.5, 7 / 16}}
local CHEVRON_LIGHT = 6

local game_sounds = rawget(_G, "mcl_sounds") or rawget(_G, "default") or {}

local function use(pos, _, player, stack, pointed)
    if not (player and player:is_player()) then
        return stack
    end
    frame.notice(pos)
    local gate = frame.owner(pos)
    if not gate then
        local cause = registry.trouble and "trouble" or "no_gate"
        minetest.chat_send_player(player:get_player_name(), links.REASONS[cause])
    elseif pointed and camouflage.applies(gate, pos, stack) then
        return camouflage.cover(gate, pos, player, stack, pointed)
    else
        form.show(gate, player)
    end
    return stack
end

local function tiles_with(front, back)
    local side = "yonder_gate_side.png"
    return {side, side, side, side, back or front, front}
end

local function register(name, def)
    local part = parts.OF_NODE[name]
    def.description = DESCRIPTIONS[part]
    def.drop = "yonder_gate:" .. part
    def.is_ground_content = false
    def.sounds = game_sounds.node_sound_metal_defaults and game_sounds.node_sound_metal_defaults()
    def.groups.cracky, def.groups.pickaxey = 3, 1
    def._mcl_hardness, def._mcl_blast_resistance = 3, 6
    def.on_construct, def.after_destruct = frame.notice, frame.notice_removal
    minetest.register_node(name, def)
end

local function register_loose(part, tiles)
    register("yonder_gate:" .. part, {
        tiles = tiles,
        paramtype2 = part == "base" and "facedir" or nil,
        groups = {not_in_creative_inventory = not settings.enabled() and 1 or nil},
    })
end

-- Light passes through these, since Yonder lights its ring by what it finds there.
local function register_fitted(name, tiles, shape, light)
    register("yonder_gate:" .. name, {
        tiles = tiles,
        drawtype = "nodebox",
        node_box = shape,
        collision_box = CUBE,
        selection_box = CUBE,
        paramtype = "light",
        paramtype2 = "facedir",
        sunlight_propagates = true,
        light_source = light,
        groups = {yonder_gate_simple = 1, not_in_creative_inventory = 1},
        on_rotate = false,
        on_rightclick = use,
    })
end

local BASE = tiles_with("yonder_gate_base.png", "yonder_gate_ring.png")
local CORNER = tiles_with("yonder_gate_corner.png", "yonder_gate_corner.png^[transformFX")

register_loose("base", BASE)
register_loose("ring", {"yonder_gate_ring.png"})
register_loose("chevron", {"yonder_gate_chevron.png"})
register_fitted("base_fitted", BASE, CUBE)
register_fitted("ring_fitted", tiles_with("yonder_gate_ring.png"), RECESSED)
register_fitted("ring_corner", CORNER, RECESSED)
register_fitted("chevron_fitted", tiles_with("yonder_gate_chevron.png"), CUBE)
register_fitted("chevron_lit", tiles_with("yonder_gate_chevron_lit.png"), CUBE, CHEVRON_LIGHT)
