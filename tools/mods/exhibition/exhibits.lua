-- The exhibits that are made of our own nodes. Each is a name and a list of
-- {x, y, z, node, param2}, within a node of the origin. A control also has the list that it
-- `becomes` once the stock client has seen it.
local exhibits = {}

local function node(name, param2, x, y, z)
    return {x or 0, y or 0, z or 0, "exhibition:" .. name, param2 or 0}
end

local function singles(name, values)
    for _, param2 in ipairs(values or {0}) do
        table.insert(exhibits, {name = name .. " " .. param2, nodes = {node(name, param2)}})
    end
end

local function up_to(last)
    local values = {}
    for value = 0, last do
        table.insert(values, value)
    end
    return values
end

-- Layers run from the bottom up, the rows of each from +Z to -Z, and the marks of a row along X.
local function group(name, key, layers)
    local nodes = {}
    for y, layer in ipairs(layers) do
        for z, row in ipairs(layer:split(" ")) do
            for x, mark in row:gmatch("()([^.])") do
                local kind = key[mark] or mark == "#" and {"plinth"} or {"stream", tonumber(mark)}
                table.insert(nodes, node(kind[1], kind[2], x - 2, y - 2, 2 - z))
            end
        end
    end
    table.insert(exhibits, {name = name, nodes = nodes, large = true})
end

local function control(name, before, after)
    table.insert(exhibits, {name = name, nodes = {before}, becomes = {after}})
end

local mountings = up_to(minetest.features.wallmounted_rotate and 7 or 5)
for _, shape in ipairs({"cube", "box", "model"}) do
    singles(shape .. "_facedir", up_to(23))
    singles(shape .. "_colorfacedir", {32 + 7})
    if minetest.dir_to_fourdir then
        singles(shape .. "_4dir", {5})
        singles(shape .. "_color4dir", {64 + 3})
    end
end
for _, shape in ipairs({"cube", "box", "bracket", "model", "torch", "sign", "plant"}) do
    singles(shape .. "_wallmounted", mountings)
end
for _, shape in ipairs({"box", "model", "torch", "sign", "plant", "fire"}) do
    singles(shape .. "_small", {1, 4})
end
for _, name in ipairs({"leaves", "glass", "optional_frame", "frame", "torch", "sign", "rail",
                       "fence", "fire", "lamp", "tinted", "strip", "sheet", "renamed", "pipe",
                       "swaying", "unmarked"}) do
    singles(name)
end
singles("cage_small", {1})
singles("plant_meshoptions", {0, 1, 2, 3, 4, 8, 8 + 2, 16, 32 + 3, 8 + 16 + 32})
singles("plant_degrotate", {10, 100})
singles("model_degrotate", {25, 250})
singles("plant_colordegrotate", {96 + 5})
singles("model_colordegrotate", {128 + 5})
singles("sign_colorwallmounted", {64 + 2})
singles("plant_leveled", {8, 24})
singles("heap", {0, 8, 64})
singles("cube_color", {0, 40, 70})
singles("overlaid", {32, 64})
singles("frame_glasslikeliquidlevel", {20, 63})

for wall = 0, 5 do
    group("rooted on wall " .. wall, {r = {"rooted_wallmounted", wall}}, {"", "... .r."})
end
group("rooted, tall", {r = {"rooted_leveled", 30}}, {"... .r."})
group("rooted, scattered", {r = {"rooted_meshoptions", 8 + 32 + 2}}, {"... rr."})
group("beam", {b = {"beam"}}, {"", "... .b."})
if minetest.features.bulk_lbms then -- old clients begin such a tile at another node
    group("aligned cubes", {a = {"aligned_cube", 5}}, {"aaa aaa", "aa. a.."})
    group("aligned boxes", {a = {"aligned_box", 1}}, {"aaa aaa", "aa. a.."})
end
group("boxes in a row", {b = {"box"}}, {"", "bbb bb# ..b"})
group("pipes", {p = {"pipe"}}, {"... .p.", ".p. pp# .p.", "... .p."})
group("fences", {f = {"fence"}}, {"", ".f. fff .f."})
group("hedge", {l = {"leaves"}}, {"... ll#", "... l.."})
group("glass wall", {g = {"glass"}}, {"... gg#", "... g.."})
group("stained glass", {s = {"stained"}}, {"### ### ###", "... .s. ss."})
group("framed wall", {f = {"frame"}}, {"ff. fff", "... ff."})
group("tanks", {f = {"frame_glasslikeliquidlevel", 40}}, {"ff. f..", "f.."})
group("tanks, apart", {v = {"frame_glasslikeliquidlevel", 64 + 30},
                       h = {"frame_glasslikeliquidlevel", 128 + 30}},
      {"vv. ... .hh", "v.. ... ..h"})
group("rails", {r = {"rail"}}, {"", "rrr rrr rrr"})
group("rails, ends", {r = {"rail"}}, {"", "r.. r.. .rr"})
group("rails, rising", {r = {"rail"}}, {"... .r.", ".r. r.r .r."})
group("rails, falling", {r = {"rail"}}, {".r. r.r .r.", "... .r."})
group("fire on walls", {f = {"fire"}}, {"", ".f. f#f .f."})
group("fire on a ceiling", {f = {"fire"}}, {"", "... .f.", "... .#."})
group("spring", {s = {"spring"}}, {"", "s76 765 654"})
group("stream", {}, {"", "123 246 135"})
group("waterfall", {s = {"spring"}, f = {"stream", 15}}, {"#f6 .65", "#f.", "s7."})
group("lamplight", {l = {"lamp"}, b = {"box"}}, {"### ### ###", "l.. ... ..b"})

for _, shape in ipairs({"cube", "box", "model"}) do
    control(shape .. ", turned", node(shape .. "_facedir"), node(shape .. "_facedir", 1))
end
control("plant, turned", node("plant_degrotate"), node("plant_degrotate", 120))
for _, shape in ipairs({"cube", "box", "model", "plant", "sign"}) do
    for _, change in ipairs({"mirrored", "speckled", "recoloured"}) do
        control(shape .. ", " .. change, node(shape), node(shape .. "_" .. change))
    end
end

return exhibits
