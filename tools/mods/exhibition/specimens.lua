-- Nodes of our own, so that every drawtype and kind of param2 is shown whatever the game has.
local paint, showing = ...

local function register(name, ...)
    local def = {paramtype = "light", sunlight_propagates = true, tiles = paint.six_tiles()}
    for _, fields in ipairs({...}) do
        for key, value in pairs(fields) do
            def[key] = value
        end
    end
    minetest.register_node("exhibition:" .. name, def)
end

local holed = paint.six_tiles({holes = true})
local foliage = minetest.features.bulk_lbms and holed or {holed[1]} -- one tile, before 5.10
local grey = paint.tile(paint.GREY)
local step = {{-0.5, -0.5, -0.5, 0.5, -0.125, 0.5}, {-0.5, -0.125, 0, 0.125, 0.5, 0.5}}

local shapes = {
    cube = {paramtype = "none", sunlight_propagates = false},
    box = {drawtype = "nodebox", node_box = {type = "fixed", fixed = step}},
    bracket = {drawtype = "nodebox", node_box = {
        type = "wallmounted",
        wall_top = {-0.5, 0.125, -0.25, 0.25, 0.5, 0.375},
        wall_bottom = {-0.25, -0.5, -0.5, 0.5, -0.25, 0.125},
        wall_side = {-0.5, -0.375, -0.5, -0.125, 0.5, 0.25},
    }},
    model = {drawtype = "mesh", mesh = "exhibition_wedge.obj"},
    leaves = {drawtype = "allfaces_optional", tiles = foliage},
    cage = {drawtype = "allfaces", tiles = foliage},
    glass = {drawtype = "glasslike", tiles = holed},
    optional_frame = {drawtype = "glasslike_framed_optional", tiles = holed},
    frame = {drawtype = "glasslike_framed", tiles = {grey, paint.tile(2, {alpha = 0})},
             special_tiles = {paint.tile(3)}},
    plant = {drawtype = "plantlike", tiles = {{name = holed[1], tileable_vertical = true}}},
    rooted = {drawtype = "plantlike_rooted",
              special_tiles = {{name = holed[4], tileable_vertical = true}}},
    fire = {drawtype = "firelike", tiles = holed},
    torch = {drawtype = "torchlike", tiles = holed},
    sign = {drawtype = "signlike", tiles = holed},
    rail = {drawtype = "raillike", tiles = holed},
    fence = {drawtype = "fencelike"},
}

-- Each shape in each variant: "box", "box_facedir", "box_small" and so on.
local kinds = {"facedir", "wallmounted", "leveled", "degrotate", "meshoptions",
               "glasslikeliquidlevel"}
local coloured_kinds = {"color", "colorfacedir", "colorwallmounted", "colordegrotate"}
if minetest.dir_to_fourdir then
    table.insert(kinds, "4dir")
    table.insert(coloured_kinds, "color4dir")
end
for name, shape in pairs(shapes) do
    register(name, shape)
    register(name .. "_small", shape, {visual_scale = 0.7, paramtype2 = "wallmounted"})
    for _, kind in ipairs(kinds) do
        register(name .. "_" .. kind, shape, {paramtype2 = kind})
    end
    for _, kind in ipairs(coloured_kinds) do
        register(name .. "_" .. kind, shape,
                 {paramtype2 = kind, palette = paint.palette(), tiles = {grey}})
    end
end

local function aligned(nodes)
    return {tiles = {{name = grey, align_style = "world", scale = nodes}}, paramtype2 = "facedir"}
end

local function animated(hue, animation)
    return {tiles = {{name = paint.tile(hue, {frames = 4}), animation = animation}}}
end

register("plinth", shapes.cube, {tiles = {grey}})
register("lamp", shapes.cube, {light_source = 14})
register("tinted", shapes.cube, {tiles = {grey, grey, {name = grey, color = "#40ff40"}},
                                 color = "#ff6060"})
register("overlaid", shapes.cube, {
    paramtype2 = "color", palette = paint.palette(), tiles = {{name = grey, color = "white"}},
    overlay_tiles = {paint.tile(paint.GREY, {holes = true, seed = 9}) .. "^[transformR90"},
})
register("aligned_cube", shapes.cube, aligned(2))
register("aligned_box", shapes.box, aligned(4))
register("strip", shapes.cube, animated(4, {type = "vertical_frames", aspect_w = 8, aspect_h = 8}))
register("sheet", shapes.cube, animated(5, {type = "sheet_2d", frames_w = 2, frames_h = 4}))
register("stained", shapes.glass, {tiles = {paint.tile(3, {alpha = 110})},
                                   use_texture_alpha = "blend"})
register("swaying", shapes.model, {tiles = holed, waving = 1, use_texture_alpha = "opaque"})
register("unmarked", shapes.box, {tiles = holed}) -- cut out only before 5.9
register("heap", {drawtype = "nodebox", paramtype2 = "leveled", leveled = 20,
                  node_box = {type = "leveled", fixed = {-0.5, -0.5, -0.25, 0.5, 0, 0.5}}})
register("beam", shapes.box, {node_box = {type = "fixed", fixed = {-2, 0, 0, 1.75, 0.5, 0.5}}})
register("pipe", {
    drawtype = "nodebox", connects_to = {"exhibition:pipe", "exhibition:plinth"},
    node_box = {
        type = "connected",
        fixed = {-0.25, -0.25, -0.25, 0.25, 0.25, 0.25},
        connect_top = {-0.125, 0.25, -0.125, 0.125, 0.5, 0.125},
        connect_bottom = {-0.2, -0.5, -0.2, 0.2, -0.25, 0.2},
        connect_front = {-0.25, -0.125, -0.5, 0, 0.125, -0.25},
        connect_back = {0, -0.125, 0.25, 0.25, 0.125, 0.5},
        connect_left = {-0.5, 0, -0.125, -0.25, 0.25, 0.125},
        connect_right = {0.25, -0.25, -0.125, 0.5, 0, 0.125},
        disconnected_top = {-0.375, 0.25, -0.375, 0.375, 0.375, 0.375},
        disconnected_sides = {-0.5, -0.1, -0.1, 0.5, 0.1, 0.1},
    },
})

local liquid = {liquid_alternative_source = "exhibition:spring", liquid_range = 8,
                liquid_alternative_flowing = "exhibition:stream", walkable = false,
                special_tiles = {paint.tile(1), paint.tile(4)}}
register("spring", liquid, {drawtype = "liquid", liquidtype = "source", tiles = {paint.tile(1)}})
register("stream", liquid, {drawtype = "flowingliquid", liquidtype = "flowing",
                            paramtype2 = "flowingliquid"})

-- The map keeps this name, and by the time that Yonder reads it, it is only an alias.
if showing then
    register("renamed", shapes.box)
else
    minetest.register_alias("exhibition:renamed", "exhibition:box")
end

-- What the controls are changed into.
for _, name in ipairs({"cube", "box", "model", "plant", "sign"}) do
    local mirrored, speckled, recoloured = {}, {}, {}
    local holes = shapes[name].tiles ~= nil
    for side = 1, 6 do
        mirrored[side] = paint.tile(side, {holes = holes}) .. "^[transformFX"
        speckled[side] = paint.tile(side, {holes = holes, seed = 100 + side})
        recoloured[side] = paint.tile(paint.GREY, {holes = holes, seed = side})
    end
    register(name .. "_mirrored", shapes[name], {tiles = mirrored})
    register(name .. "_speckled", shapes[name], {tiles = speckled})
    register(name .. "_recoloured", shapes[name], {tiles = recoloured})
end
