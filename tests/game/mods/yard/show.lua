-- The command /show has the server send one of each message that Yonder understands.
local FORM = "formspec_version[4]size[8,6]label[0.5,0.6;Who goes there?]"
    .. "field[0.5,1.6;7,0.8;who;Name;nobody]pwdfield[0.5,3;7,0.8;word;Password]"
    .. "checkbox[0.5,4.3;friend;A friend;false]button_exit[0.5,4.8;7,0.8;pass;Pass]"

local function add_to_hud(player, kind, element)
    element[minetest.features.hud_def_type_field and "type" or "hud_elem_type"] = kind
    return player:hud_add(element)
end

local function show(name)
    local player = minetest.get_player_by_name(name)
    player:get_inventory():set_list("main", {"yard:lamp 5", "yard:pick 1 30000", "yard:bread 2"})
    local id = add_to_hud(player, "text", {position = {x = 0.5, y = 0.2}, text = "Soon"})
    player:hud_change(id, "text", minetest.colorize("red", "Welcome") .. " to the yard")
    player:hud_change(id, "size", {x = 2, y = 0})
    player:hud_change(id, "number", 0xFFE080)
    player:hud_remove(add_to_hud(player, "text", {text = "Gone"}))
    add_to_hud(player, "waypoint", {name = "Tower", text = " m", world_pos = vector.new(8, 7, 3)})
    player:hud_set_flags({minimap = false})
    player:hud_set_hotbar_itemcount(6)
    player:set_sky({fog = {fog_distance = 40}})
    player:set_physics_override({jump = 1.1})
    player:set_eye_offset(vector.new(0, 1, 0), vector.new())
    player:set_fov(1, true)
    player:override_day_night_ratio(nil)
    minetest.set_timeofday(0.375)
    minetest.add_entity(vector.new(-3, 1, 5), "yard:crate"):set_acceleration(vector.new(0, -10, 0))
    minetest.set_node(vector.new(-6, 2, 2), {name = "yard:sign"})
    minetest.remove_node(vector.new(-6, 0, 6))
    minetest.chat_send_player(name, "Grüße \27[2J\27(c@#f00)from \a𝕐onder")
    minetest.show_formspec(name, "yard:gate", FORM)
end

minetest.register_chatcommand("show", {func = show})
