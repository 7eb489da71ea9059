-- Exhibits of the game's own nodes, as unlike one another as they can be.

local function hash_of(text)
    return tonumber(minetest.sha1(text):sub(1, 7), 16)
end

local function is_blended(def)
    return def.use_texture_alpha == "blend" or def.use_texture_alpha == true
end

-- Nodes of one sort are drawn by much the same code.
local function sort_of(def)
    local tile = def.tiles and def.tiles[1]
    tile = type(tile) == "table" and tile or {name = tile}
    local traits = {
        def.drawtype, def.paramtype2, def.node_box and def.node_box.type or "",
        (def.mesh or ""):match("%.%w+$") or "", (tile.name or ""):match("%[%a+") or "",
        tile.align_style or "", tostring(tile.animation ~= nil), tostring(def.overlay_tiles ~= nil),
        tostring(def.light_source > 0), tostring(is_blended(def)),
    }
    return table.concat(traits, " ")
end

local function by_hash(a, b)
    return a.hash < b.hash or a.hash == b.hash and a.name < b.name
end

local function sorts_of_nodes()
    local sorts, by_name = {}, {}
    for name, def in pairs(minetest.registered_nodes) do
        if def.drawtype ~= "airlike" and not name:find("^exhibition:") then
            local sort = sort_of(def)
            if not by_name[sort] then
                by_name[sort] = {name = sort, hash = hash_of(sort)}
                table.insert(sorts, by_name[sort])
            end
            table.insert(by_name[sort], {name = name, hash = hash_of(name), def = def})
        end
    end
    for _, sort in ipairs(sorts) do
        table.sort(sort, by_hash)
    end
    table.sort(sorts, by_hash)
    return sorts
end

local function param2_for(def, hash)
    local kind = def.paramtype2:gsub("^color", "")
    local values = {facedir = 24, wallmounted = 6, degrotate = 24, leveled = 24, ["4dir"] = 4,
                    meshoptions = 5, flowingliquid = 8, glasslikeliquidlevel = 64}
    local colour = kind ~= def.paramtype2 and math.floor(hash / 256) % 8 * 32 or 0
    return colour + hash % (values[kind] or 1)
end

local function exhibit_of(sample)
    local def, param2 = sample.def, param2_for(sample.def, sample.hash)
    local exhibit = {name = sample.name .. " " .. param2, nodes = {{0, 0, 0, sample.name, param2}}}
    if def.connects_to or def.drawtype == "raillike" or def.drawtype == "flowingliquid" then
        table.insert(exhibit.nodes, {1, 0, 0, sample.name, param2})
        table.insert(exhibit.nodes, {0, 0, 1, sample.name, param2})
        table.insert(exhibit.nodes, {1, 0, 1, sample.name, param2})
        exhibit.large = true
    end
    return exhibit
end

-- One of each sort, then a second of each, and so on.
return function(count)
    local sorts, exhibits = sorts_of_nodes(), {}
    for round = 1, count do
        for _, sort in ipairs(sorts) do
            if sort[round] and #exhibits < count then
                table.insert(exhibits, exhibit_of(sort[round]))
            end
        end
    end
    return exhibits
end
