-- Holds each player's eye at one pose. As in Yonder, a positive pitch looks up.
local eye = minetest.string_to_pos(minetest.settings:get("static_spawnpoint"))
local yaw = tonumber(minetest.settings:get("hold_pose_yaw"))
local pitch = tonumber(minetest.settings:get("hold_pose_pitch"))

minetest.register_on_joinplayer(function(player)
    player:set_physics_override({gravity = 0, speed = 0})
    minetest.after(1, function()
        player:set_pos(vector.subtract(eye, vector.new(0, player:get_properties().eye_height, 0)))
        player:set_look_horizontal(math.rad(yaw))
        player:set_look_vertical(-math.rad(pitch))
    end)
end)
