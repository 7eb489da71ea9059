local function node(name, def)
    def.description = name:gsub("^%l", string.upper)
    def.tiles = {"yard_tile.png"}
    minetest.register_node("yard:" .. name, def)
end

local function clear(def)
    def.paramtype = "light"
    return def
end

node("stone", {groups = {cracky = 3}})
node("sand", {groups = {crumbly = 3}})
node("lamp", {light_source = 12, groups = {crumbly = 3}})
node("glass", clear({drawtype = "glasslike", sunlight_propagates = true}))
node("leaves", clear({drawtype = "allfaces"}))
node("torch", clear({drawtype = "torchlike", light_source = 9, walkable = false}))
node("ladder", clear({drawtype = "signlike", climbable = true, walkable = false}))
node("slab", clear({
    drawtype = "nodebox",
    node_box = {type = "fixed", fixed = {-0.5, -0.5, -0.5, 0.5, 0, 0.5}},
}))
node("water", clear({
    drawtype = "liquid",
    walkable = false,
    pointable = false,
    liquid_move_physics = true,
    move_resistance = 1,
}))
node("sign", {
    on_construct = function(pos)
        minetest.get_meta(pos):set_string("formspec", "field[text;Write here;${text}]")
        minetest.get_meta(pos):set_string("text", "old")
    end,
    on_receive_fields = function(pos, _, fields)
        minetest.get_meta(pos):set_string("text", fields.text or "")
    end,
})

local function digs(group)
    return {
        groupcaps = {[group] = {times = {[3] = 0.4}, uses = 10, maxlevel = 1}},
        damage_groups = {fleshy = 1},
    }
end

minetest.override_item("", {tool_capabilities = digs("crumbly")})
minetest.register_tool("yard:pick", {
    description = "Pick",
    inventory_image = "yard_tile.png",
    tool_capabilities = digs("cracky"),
})
minetest.register_craftitem("yard:bread", {description = "Bread", on_use = minetest.item_eat(2)})

minetest.register_entity("yard:crate", {
    initial_properties = {physical = true, textures = {"yard_crate.png"}, static_save = false},
    on_punch = function(self)
        self.object:remove()
    end,
})
