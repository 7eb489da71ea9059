-- Builds a town of minetest_game's nodes around `build_town_centre`, and stops the server.
local centre = minetest.string_to_pos(minetest.settings:get("build_town_centre"))
local PLOT = 16 -- nodes from street to street
local PLOTS = tonumber(minetest.settings:get("build_town_plots")) -- on each side of the centre
local REACH = PLOT * PLOTS
local chance = PcgRandom(7)

local STYLES = {
    {wall = "default:brick", beam = "default:stonebrick", roof = "junglewood"},
    {wall = "default:aspen_wood", beam = "default:tree", roof = "brick"},
    {wall = "default:sandstonebrick", beam = "default:pine_tree", roof = "desert_cobble"},
    {wall = "wool:white", beam = "default:jungletree", roof = "straw"},
    {wall = "default:wood", beam = "default:tree", roof = "acacia_wood"},
}

local function put(x, y, z, name, param2)
    minetest.set_node(vector.add(centre, vector.new(x, y, z)), {name = name, param2 = param2})
end

local function fill(x0, y0, z0, x1, y1, z1, name)
    for x = x0, x1 do
        for y = y0, y1 do
            for z = z0, z1 do put(x, y, z, name) end
        end
    end
end

local function build_walls(x0, z0, x1, z1, height, style)
    fill(x0, 0, z0, x1, height, z1, style.wall)
    fill(x0 + 1, 1, z0 + 1, x1 - 1, height, z1 - 1, "air")
    for y = 2, height - 1, 3 do
        for x = x0 + 2, x1 - 2, 2 do
            put(x, y, z0, "xpanes:pane_flat")
            put(x, y, z1, "xpanes:pane_flat")
        end
        for z = z0 + 2, z1 - 2, 2 do
            put(x0, y, z, "default:glass")
            put(x1, y, z, "default:glass")
        end
        put(x0 + 3, y, z0 + 3, "default:meselamp")
    end
    for _, corner in ipairs({{x0, z0}, {x1, z0}, {x0, z1}, {x1, z1}}) do
        fill(corner[1], 1, corner[2], corner[1], height, corner[2], style.beam)
    end
end

local function build_house(x0, z0)
    local style = STYLES[chance:next(1, #STYLES)]
    local x1, z1 = x0 + 2 * chance:next(3, 4), z0 + 2 * chance:next(3, 4)
    local height = 3 * chance:next(1, 3)
    build_walls(x0, z0, x1, z1, height, style)
    for step = 0, (z1 - z0) / 2 do
        local y = height + step
        fill(x0, y + 1, z0 + step + 1, x1, y + 1, z1 - step - 1, style.wall)
        for x = x0 - 1, x1 + 1 do
            put(x, y, z0 - 1 + step, "stairs:stair_" .. style.roof, 0)
            put(x, y, z1 + 1 - step, "stairs:stair_" .. style.roof, 2)
            put(x, height + (z1 - z0) / 2 + 1, (z0 + z1) / 2, "stairs:slab_" .. style.roof)
        end
    end
    put(x0 + 3, 1, z0, "doors:door_wood_a")
    put(x0 + 3, 2, z0, "doors:hidden")
    put(x0 + 4, 2, z0 - 1, "default:torch_wall", 4)
    put(x0 + 1, 1, z0 - 1, chance:next(0, 1) == 0 and "flowers:rose" or "flowers:geranium")
end

local function build_field(x0, z0)
    fill(x0 - 1, 1, z0 - 1, x0 + 9, 1, z0 + 9, "default:fence_wood")
    fill(x0, 0, z0, x0 + 8, 0, z0 + 8, "farming:soil_wet")
    fill(x0, 1, z0, x0 + 8, 1, z0 + 8, "farming:wheat_8")
    fill(x0 + 4, 0, z0, x0 + 4, 0, z0 + 8, "default:water_source")
    fill(x0 + 4, 1, z0, x0 + 4, 1, z0 + 8, "air")
end

local function build_tower(x0, z0)
    build_walls(x0, z0, x0 + 8, z0 + 8, 21, {wall = "default:stonebrick", beam = "default:cobble"})
    fill(x0 - 1, 23, z0 - 1, x0 + 9, 23, z0 + 9, "walls:cobble")
    fill(x0, 23, z0, x0 + 8, 23, z0 + 8, "air")
    fill(x0 - 1, 22, z0 - 1, x0 + 9, 22, z0 + 9, "default:stonebrick")
    put(x0 + 4, 23, z0 + 4, "default:meselamp")
end

local function build_plot(x, z)
    fill(x - 1, 0, z - 1, x + PLOT + 1, 0, z + 1, "default:cobble")
    fill(x - 1, 0, z - 1, x + 1, 0, z + PLOT + 1, "default:cobble")
    fill(x + 2, 1, z + 2, x + 2, 2, z + 2, "default:fence_wood")
    put(x + 2, 3, z + 2, "default:mese_post_light")
    local kind = chance:next(1, 7)
    if x == 0 and z == 0 then
        build_tower(x + 4, z + 4)
    elseif kind == 1 then
        build_field(x + 4, z + 4)
    elseif kind == 2 then
        default.grow_new_apple_tree(vector.add(centre, vector.new(x + 8, 1, z + 8)))
    else
        build_house(x + 4, z + 4)
    end
end

local function build()
    fill(-REACH - 2, 1, -REACH - 2, REACH + 2, 14, REACH + 2, "air")
    fill(-REACH - 2, -6, -REACH - 2, REACH + 2, -1, REACH + 2, "default:dirt")
    fill(-REACH - 2, 0, -REACH - 2, REACH + 2, 0, REACH + 2, "default:dirt_with_grass")
    for x = -REACH, REACH - PLOT, PLOT do
        for z = -REACH, REACH - PLOT, PLOT do build_plot(x, z) end
    end
    minetest.request_shutdown()
end

minetest.after(0, function()
    local low, high = vector.subtract(centre, REACH + PLOT), vector.add(centre, REACH + PLOT)
    minetest.emerge_area(low, high, function(_, _, left)
        if left == 0 then minetest.after(0, build) end
    end)
end)
