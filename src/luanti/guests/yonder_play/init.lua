-- Makes the server that `yonder play` starts act as a single player's game. It stores nothing.
-- luacheck: globals minetest

local PLAYER = "singleplayer"
local password = assert(minetest.settings:get("yonder_play_account"))

-- The engine's own Lua asks this too, and so gives the single player's privileges.
function minetest.is_singleplayer()
    return true
end

minetest.register_on_prejoinplayer(function(name)
    return name ~= PLAYER and "This is a single player's game." or nil
end)

--- Asks this run's password of the single player, and leaves the stored one as it is.
---@param handler table the engine's authentication handler, or a mod's
local function guard_account(handler)
    local get_auth = handler.get_auth
    function handler.get_auth(name)
        if name ~= PLAYER then
            return get_auth(name)
        end
        local account = get_auth(name)
        if not account then
            handler.create_auth(name, "") -- as the first visit in Luanti would
            account = get_auth(name)
        end
        return {password = password, privileges = account.privileges,
                last_login = account.last_login}
    end
end

minetest.register_on_mods_loaded(function()
    guard_account(minetest.get_auth_handler())
    minetest.log("action", "yonder_play guards the account") -- src/luanti/host.c looks for this
end)
