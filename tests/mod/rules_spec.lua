local engine = require("engine")

local function box(top)
    return {type = "fixed", fixed = {-0.5, -0.5, -0.5, 0.5, top, 0.5}}
end

local SIGHTS = {
    clear = {
        air = {drawtype = "airlike"},
        grass = {drawtype = "plantlike"},
        leaves = {drawtype = "allfaces_optional", paramtype = "light", walkable = true},
        glass = {drawtype = "glasslike_framed_optional", paramtype = "light", walkable = true},
        water = {drawtype = "liquid", liquidtype = "source", use_texture_alpha = "blend"},
        torch = {drawtype = "mesh", groups = {torch = 1}},
        snow = {drawtype = "nodebox", node_box = box(-0.25), buildable_to = true,
                groups = {snowy = 1}},
    },
    partial = {
        door = {drawtype = "mesh", walkable = true},
        door_top = {drawtype = "airlike", walkable = true},
        carpet = {drawtype = "nodebox", node_box = box(-0.45)},
        lamp = {drawtype = "glasslike", paramtype = "light", light_source = 14},
    },
    opaque = {
        stone = {drawtype = "normal", walkable = true},
        ice = {drawtype = "normal"},
        clay = {drawtype = "normal"},
        gem = {drawtype = "normal"},
        seam = {drawtype = "normal"},
        chest = {drawtype = "normal", groups = {private = 1}},
        lava = {drawtype = "liquid", light_source = 14, use_texture_alpha = "blend"},
        false_wall = {drawtype = "nodebox", node_box = box(0.5)},
        kelp = {drawtype = "plantlike_rooted"},
    },
}

local function start()
    local nodes = {}
    for _, defs in pairs(SIGHTS) do
        for name, def in pairs(defs) do
            nodes[name] = def
        end
    end
    return engine.start({
        registered_nodes = nodes,
        registered_aliases = {old_gem = "gem", mapgen_stone = "stone", old_tool = "tool"},
        registered_biomes = {polar = {node_top = "ice"}},
        registered_ores = {{ore = "old_gem"}, {ore = "seam", ore_type = "vein"}, {ore = "ice"},
                           {ore = "clay", ore_type = "blob"}, {ore = "water"}, {ore = "stone"}},
    })
end

describe("the rules", function()
    local server

    before_each(function()
        server = start()
    end)

    local function set(key, value)
        server.settings["yonder_" .. key] = value
        server:review()
    end

    local function listed(word)
        local found = {}
        for rest in server.files.rules:gmatch("\n" .. word .. " ([^\n]*)") do
            table.insert(found, rest)
        end
        return table.concat(found, "; ")
    end

    local function far()
        return server.import("grant").far("anyone")
    end

    it("give each node and alias its sight", function()
        for sight, defs in pairs(SIGHTS) do
            for name in pairs(defs) do
                assert.equal(sight, server.files.rules:match("\nnode " .. name .. " %d+ %d (%l+)"))
            end
        end
        assert.matches("\nnode mapgen_stone 0 1 opaque\n", server.files.rules)
    end)

    it("hide minerals and the operator's names, but not the landscape", function()
        assert.equal("gem; old_gem; seam", listed("hide"))
        set("hide_ores", "No")
        set("hidden_nodes", ' "group:private", old_gem;lamp ')
        assert.equal("chest; gem; lamp; old_gem", listed("hide"))
    end)

    it("take areas as people type them", function()
        for _, text in ipairs({
            "(1,-2,3) (4,5,6)", "4 5 6 1 -2 3", "(1, 5, 6)-(4, -2, 3);", "1,-2,3 TO +4,5,6\r\n",
            "{x=1, y=-2, z=3}, {X = 4, Y = 5, Z = 6}", "[1.9, -1.5, 3.] [3.2, 5, 6]",
            '"1,\226\136\1462,3,4,5,6"',
        }) do
            set("hidden_areas", text)
            assert.equal("1 -2 3 4 5 6", listed("area"), text)
            set("hidden_areas", "")
        end
        set("hidden_areas", "(0,0,0) (1,1,1) (2,2,2) (3,3,3)\n(4,4,4) (5,5,99999999999999999999)")
        assert.equal("0 0 0 1 1 1; 2 2 2 3 3 3; 4 4 4 5 5 32767", listed("area"))
    end)

    it("grant nothing while a setting cannot be read, and name it", function()
        for key, texts in pairs({
            hidden_areas = {"(1,2,3)", "(1,2) (3,4) (5,6)", "1,2,3-4,5,6", "1,2,3 - 4,5,6", "spawn",
                            "(1,2,3); (4,5,6)", "(1,000, 2, 3) (4,5,6)", "(1,2,3) (4,5,nan)",
                            "{z=1, y=2, x=3} {z=4, y=5, x=6}"},
            hidden_nodes = {"gems", "group:none", "gem old_tool"},
            hide_ores = {"ture"},
            far_distance = {"-1", "2km"},
            far_privilege = {"two names"},
        }) do
            for _, text in ipairs(texts) do
                set(key, text)
                assert.equal(0, far(), text)
                assert.matches("In yonder_" .. key .. ', "', server.logged, 1, true)
                set(key, nil)
                assert.equal(8192, far())
            end
        end
    end)

    it("grant nothing while the files may show a hidden name", function()
        server.files.prepared = "yonder 1\nshown stone\nshown chest\n"
        set("hidden_nodes", "group:private")
        assert.equal(0, far())
        server.files.prepared = "yonder 1\nshown stone\nshown che"
        server:review()
        assert.equal(0, far())
        server.files.prepared = "yonder 1\nshown stone\n"
        server:review()
        assert.equal(8192, far())
    end)

    it("are written again if they are removed", function()
        set("far_distance", "100")
        local text = assert(server.files.rules)
        server.files.rules = nil
        server:review()
        assert.equal(text, server.files.rules)
    end)

    it("are not written again if they are the same", function()
        local write = spy.on(server.import("files"), "write")
        set("far_distance", "100")
        assert.equal(100, far())
        assert.spy(write).was_not_called()
    end)
end)
