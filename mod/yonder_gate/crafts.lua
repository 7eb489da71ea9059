-- Recipes, from what the game has.
local import = ...
local settings = import("settings")

local CHOICES = {
    stone = {"default:stone", "mcl_core:stone", "mapgen_stone"},
    metal = {"default:steel_ingot", "mcl_core:iron_ingot"},
    gem = {"default:mese_crystal", "mcl_core:diamond"},
}

-- In a game that is not listed above, the item with the shortest name that has one of these words.
local WORDS = {
    stone = {"cobble", "stone", "rock"},
    metal = {"steel_ingot", "iron_ingot", "ingot"},
    gem = {"diamond", "crystal", "gem"},
}

local function named_with(word)
    local best
    for name, def in pairs(minetest.registered_items) do
        if def.type ~= "tool" and name:find(":.*" .. word)
            and (not best or #name < #best or (#name == #best and name < best)) then
            best = name
        end
    end
    return best
end

local function listed(kind)
    for _, name in ipairs(CHOICES[kind]) do
        if minetest.registered_items[name] then
            return name
        end
    end
end

local function ingredient(kind)
    local name = listed(kind)
    for _, word in ipairs(WORDS[kind]) do
        name = name or named_with(word)
    end
    return name
end

local function register()
    local stone = ingredient("stone") or "group:stone"
    local metal = ingredient("metal") or stone
    local gem = ingredient("gem") or metal
    local ring, chevron = "yonder_gate:ring", "yonder_gate:chevron"
    minetest.register_craft({
        output = ring .. " 4",
        recipe = {{metal, stone, metal}, {"", stone, ""}, {metal, stone, metal}},
    })
    minetest.register_craft({
        output = chevron .. " 3",
        recipe = {{ring, gem, ring}, {"", ring, ""}},
    })
    minetest.register_craft({output = "yonder_gate:base", recipe = {{gem, chevron, gem}}})
end

-- Craft guides have read the recipes by the time that all mods are loaded, so wait only if we must.
if settings.enabled() and listed("metal") then
    register()
elseif settings.enabled() then
    minetest.register_on_mods_loaded(register)
end
