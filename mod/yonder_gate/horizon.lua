-- The horizon that the stock client shows. It is an entity, so it displaces no node, and it is
-- never saved, so it cannot outlast its connection.
local import = ...
local constants = import("constants")
local site = import("site")

local horizon = {}

local NAME = "yonder_gate:horizon"
local PICTURES = 8 -- one above the other in the texture
local PICTURE_TICKS = 3
local WIDTH = constants.FRAME_NODES - 2

minetest.register_entity(NAME, {
    initial_properties = {
        visual = "upright_sprite",
        visual_size = {x = WIDTH, y = WIDTH},
        textures = {"yonder_gate_horizon.png", "yonder_gate_horizon.png"},
        use_texture_alpha = true,
        shaded = false,
        glow = minetest.LIGHT_MAX,
        physical = false,
        pointable = false,
        static_save = false,
    },
    on_activate = function(self)
        self.object:set_armor_groups({immortal = 1, yonder_gate_simple = 1})
    end,
    on_blast = function()
        return false, false, {} -- no damage, push or drops
    end,
})

---@param gate Gate
---@return ObjectRef?
function horizon.add(gate)
    local object = minetest.add_entity(site.middle(gate), NAME)
    if object then
        object:set_yaw(-gate.facing * math.pi / 2)
    end
    return object
end

---@param object ObjectRef
---@param ticks number
function horizon.ripple(object, ticks)
    local picture = math.floor(ticks / PICTURE_TICKS) % PICTURES
    local modifier = ("^[verticalframe:%d:%d"):format(PICTURES, picture)
    if object:get_texture_mod() ~= modifier then
        object:set_texture_mod(modifier)
    end
end

return horizon
