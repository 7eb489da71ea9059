-- /gate, for those who could give themselves the parts. Yonder's window has no crafting grid.
local import = ...
local frame = import("frame")
local parts = import("parts")
local settings = import("settings")
local site = import("site")

local AHEAD_NODES = 5

local function build_ahead(name)
    local player = minetest.get_player_by_name(name)
    if not player then
        return false, "Only a player in the world can do that."
    end
    local facing = minetest.dir_to_facedir(minetest.yaw_to_dir(player:get_look_horizontal()))
    local ground = vector.round(vector.offset(player:get_pos(), 0, -0.25, 0))
    local base = vector.add(ground, vector.multiply(minetest.facedir_to_dir(facing), AHEAD_NODES))
    for _, slot in ipairs(site.SLOTS) do
        local pos = site.to_world({base = base, facing = facing}, slot)
        local where = minetest.pos_to_string(pos)
        if minetest.is_protected(pos, name) then
            return false, ("The land at %s is protected."):format(where)
        elseif parts.is_machine(pos) then
            return false, ("The container at %s is in the way."):format(where)
        end
    end
    local address, reason = frame.build(base, facing)
    return address ~= nil, reason or ("The gate's address is " .. address)
end

if settings.enabled() then
    minetest.register_chatcommand("gate", {
        description = "Build a gate in front of you, in place of what is there",
        privs = {give = true},
        func = build_ahead,
    })
end
