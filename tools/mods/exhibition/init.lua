-- Builds the scene for stock-client-compare, lists its views in views.json, and then obeys the
-- file `order` in the world folder: "VIEW HOUR SKY_COLOUR", or "close".
-- Without the setting exhibition_samples it only defines its nodes.
local function part(name, ...)
    return assert(loadfile(minetest.get_modpath("exhibition") .. "/" .. name .. ".lua"))(...)
end

local sample_count = tonumber(minetest.settings:get("exhibition_samples"))
part("specimens", part("paint"), sample_count ~= nil)
minetest.register_on_mods_loaded(part("stills"))
if not sample_count then
    return
end

local layout, exhibits, choose_samples = part("layout"), part("exhibits"), part("samples")
local world = minetest.get_worldpath()
local sheets, views, obeyed

-- Through a voxel manipulator, so that no node's callbacks run.
local function put_up(sheet, field)
    local map = VoxelManip(layout.bounds_of(sheet))
    for _, exhibit in ipairs(sheet.exhibits) do
        for _, node in ipairs(exhibit[field] or {}) do
            local x, y, z, name, param2 = unpack(node)
            map:set_node_at(exhibit.place:offset(x, y, z), {name = name, param2 = param2})
        end
    end
    map:write_to_map()
end

local function build(number)
    local sheet = sheets[number]
    if not sheet then
        minetest.safe_file_write(world .. "/views.json", minetest.write_json(views))
        return
    end
    local low, high = layout.bounds_of(sheet)
    minetest.emerge_area(low, high, function(_, _, left)
        if left == 0 then
            put_up(sheet, "nodes")
            table.insert(views, layout.view_of(sheet, 1))
            table.insert(views, layout.view_of(sheet, -1))
            build(number + 1)
        end
    end)
end

-- Left to itself, a server takes seconds to reach them. The client draws no face against a block
-- that it lacks, so it gets those around each exhibit too.
local function send_blocks(player)
    local wanted = {}
    for _, exhibit in ipairs(exhibits) do
        local low = (exhibit.place:subtract(2) / 16):floor()
        local high = (exhibit.place:add(2) / 16):floor()
        local blocks = VoxelArea:new({MinEdge = low, MaxEdge = high})
        for i in blocks:iterp(low, high) do
            wanted[minetest.hash_node_position(blocks:position(i))] = blocks:position(i)
        end
    end
    for _, block in pairs(wanted) do
        player:send_mapblock(block)
    end
end

local function show(player, view, hour, sky)
    player:set_physics_override({speed = 0, jump = 0, gravity = 0})
    player:hud_set_flags({hotbar = false, crosshair = false, wielditem = false, healthbar = false,
                          breathbar = false, minimap = false})
    player:set_fov(layout.FOV)
    player:set_pos(view.eye:offset(0, -player:get_properties().eye_height, 0))
    player:set_look_horizontal(math.rad(view.yaw))
    player:set_look_vertical(math.rad(-view.pitch))
    minetest.set_timeofday(hour / 24)
    player:set_sun({visible = false, sunrise_visible = false})
    player:set_moon({visible = false})
    player:set_stars({visible = false})
    player:set_sky({type = "plain", base_color = sky, clouds = false})
end

local function obey(order, player)
    if order == "close" then
        for _, sheet in ipairs(sheets) do
            put_up(sheet, "becomes")
        end
        minetest.request_shutdown()
    else
        local number, hour, sky = unpack(order:split(" "))
        show(player, views[number + 1], tonumber(hour), sky)
    end
end

local function step()
    local player, file = minetest.get_connected_players()[1], io.open(world .. "/order")
    local order = file and file:read()
    if file then
        file:close()
    end
    if player and order and order ~= obeyed then
        if not obeyed then
            send_blocks(player)
        end
        obeyed = order
        obey(order, player)
    end
end

local function fill(list, value)
    for i in ipairs(list) do
        list[i] = value
    end
end

-- The game lends its nodes, and must leave the player, the sky and the map alone.
local function silence_game()
    local function nothing() end
    for _, modifiers in ipairs({minetest.registered_abms, minetest.registered_lbms}) do
        for _, modifier in ipairs(modifiers) do
            modifier.action, modifier.bulk_action = nothing, nothing
        end
    end
    for _, kind in ipairs({"globalsteps", "on_joinplayers", "on_newplayers", "on_leaveplayers",
                           "on_generateds", "on_shutdown"}) do
        fill(minetest["registered_" .. kind], nothing)
    end
end

minetest.after(0, function()
    silence_game()
    minetest.register_globalstep(step)
    table.insert_all(exhibits, choose_samples(sample_count))
    sheets, views = layout.sheets_of(exhibits), {}
    build(1)
end)
