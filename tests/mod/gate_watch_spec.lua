-- What players are told of gates and may see through them, with a stand-in for the gate mod.
local engine = require("engine")

local GATE_FOLDER = os.getenv("PROJECT") .. "/mod/yonder_gate"
local AHEAD = "1 78 0 1" -- of the far gate

describe("a player", function()
    local server, client, pos, near, far, listener, hider, node_reads, node_at

    local function add_gate(x, y, z, address)
        local gate = {base = {x = x, y = y, z = z}, facing = 2, address = address, assembled = true}
        listener(gate)
        return gate
    end

    local function connect(a, b)
        a.connection = b and {id = 7, address = b.address, far = b, since_us = server.now_us,
                              previews = {}}
        listener(a)
    end

    local function news()
        server:tick()
        return client.hear()
    end

    local function is_sent(family)
        news()
        client.say("want " .. family .. "\n")
        return client.hear():find("family " .. family, 1, true) ~= nil
    end

    local function set(key, value)
        server.settings["yonder_" .. key] = value
        server:review()
    end

    local function open_land(at)
        return at.y < 0 and {name = "stone", light = 0} or {name = "air", light = 15}
    end

    local function read_node(at)
        node_reads = node_reads + 1
        return node_at(at)
    end

    before_each(function()
        local gate_mod = {
            constants = assert(loadfile(GATE_FOLDER .. "/constants.lua"))(nil, GATE_FOLDER),
            each = function() return function() end end,
            register_on_change = function(callback) listener = callback end,
            register_hider = function(callback) hider = callback end,
            ticks = function(gate) return (server.now_us - gate.connection.since_us) / 50e3 end,
        }
        pos, node_reads, node_at = {x = 0, y = 0, z = 0}, 0, open_land
        server = engine.start({
            registered_nodes = {air = {drawtype = "airlike"}, stone = {},
                                door = {drawtype = "nodebox", node_box = {fixed = {}}}},
            get_node = read_node,
            get_node_or_nil = read_node,
            get_node_light = function(at) return node_at(at).light end,
            hash_node_position = function(at) return at.x .. " " .. at.y .. " " .. at.z end,
        }, {yonder_gate = gate_mod})
        set("far_distance", "1024")
        near, far = add_gate(0, 0, 10, "NEARESA"), add_gate(5000, 0, 10, "FARTHEA")
        client = server:join("first")
        server.players.first.get_pos = function() return {x = pos.x, y = pos.y, z = pos.z} end
    end)

    it("is told where an idle gate is, and when it goes", function()
        assert.equal("gate 0 0 10 2\n", news())
        near.assembled = false
        listener(near)
        assert.equal("nogate 0 0 10\n", news())
    end)

    it("is told of a connection, with less from farther off", function()
        news()
        connect(near, far)
        assert.equal("gate 0 0 10 2 7 FARTHEA 90 5000 0 10 2\ngate 5000 0 10 2\n", news())
        pos.z = 100
        assert.equal("gate 0 0 10 2 7 FARTHEA 180\nnogate 5000 0 10\n", news())
        pos.z = 300
        assert.equal("gate 0 0 10 2 7 AAAAAAA 270\n", news())
        pos.z = 1100
        assert.equal("nogate 0 0 10\n", news())
    end)

    it("hears of it ahead of terrain, with its age when it is sent", function()
        news()
        local line = ("x"):rep(20000)
        server.files["horizon/1/0_0/0_0_0"] = "0123456789ab" .. (" -"):rep(7) .. "\n" .. line
            .. ("\n"):rep(8)
        client.say(("want 1 0 0 0\n"):rep(100))
        server:tick(50)
        local token = client.take()
        connect(near, far)
        server:tick(10)
        client.say("got " .. token .. "\n")
        assert.matches("^x+\ngate 0 0 10 2 7 FARTHEA 900 ", client.hear() .. client.hear())
    end)

    it("is told of near gates though nothing is granted, and sees through none", function()
        add_gate(0, 0, 300, "MIDDLEA")
        server.settings.yonder_far_rendering = "false"
        client.hear()
        server:review()
        client.hear()
        connect(near, far)
        assert.equal("gate 0 0 10 2 7 FARTHEA 90\n", news())
        assert.is_false(is_sent(AHEAD))
    end)

    it("is told from afar only of gates in the open and not hidden", function()
        server.files.prepared = "yonder 1\narea 3 6 400 9 9 400\n"
        set("hidden_areas", "3,6,400 9,9,400")
        news()
        add_gate(0, -50, 300, "BURIEDA")
        add_gate(0, 0, 400, "HIDDENA")
        add_gate(0, 0, 401, "BESIDEA")
        assert.equal("gate 0 0 401 2\n", news())
        pos.z = 250
        assert.matches("gate 0 %-50 300 2\ngate 0 0 400 2\n", news())
    end)

    it("sees out of a gate in a shallow cave, and not out of one behind a door", function()
        for _, mouth in ipairs({"air", "door"}) do
            node_at = function(at)
                local is_tunnel = at.x == 5000 and at.y == 3 and at.z > 10
                local name = at.z == 15 and mouth or "air"
                return {name = is_tunnel and name or "stone", light = math.min(at.z - 5, 15)}
            end
            listener(far)
            connect(near, far)
            assert.equal(mouth == "air", is_sent(AHEAD))
        end
    end)

    it("sees out of a buried gate once they have been sent its chamber", function()
        news()
        connect(near, add_gate(5000, -50, 10, "BURIEDA"))
        assert.equal("gate 0 0 10 2 7 BURIEDA 90\n", news())
        near.connection.previews[server.players.first] = true
        listener(near)
        assert.equal("gate 0 0 10 2 7 BURIEDA 180 5000 -50 10 2\ngate 5000 0 10 2\n", news())
    end)

    it("is sent no chamber that a hidden area touches", function()
        set("hidden_areas", "3,6,400 9,9,400")
        assert.is_true(hider({x = 9, y = 0, z = 0}, {x = 20, y = 6, z = 400}))
        assert.is_false(hider({x = 10, y = 0, z = 0}, {x = 20, y = 6, z = 400}))
    end)

    it("is sent only what the far gate looks out on, while near and connected", function()
        assert.is_false(is_sent(AHEAD))
        connect(near, far)
        assert.is_true(is_sent(AHEAD) and is_sent("1 78 0 16") and is_sent("4 9 0 0"))
        assert.is_false(is_sent("1 78 0 -1") or is_sent("1 78 0 17") or is_sent("5 4 0 0"))
        pos.z = 80
        assert.is_false(is_sent(AHEAD))
        pos.z = 0
        assert.is_true(is_sent(AHEAD))
        connect(near, nil)
        client.say("want " .. AHEAD .. "\n")
        assert.matches("refused " .. AHEAD, client.hear())
    end)

    it("is sent a prediction of the far side, unless the gate has closed meanwhile", function()
        local revision = "0123456789abcdef"
        server.files.following = tostring(os.time())
        local stamp = server.files.rules:match("predict (%x+)")
        server.files.prediction = stamp .. " " .. revision .. "\n"
        server:review()
        connect(near, far)
        news()
        client.say("predict 1 78 0 1\npredict 1 78 0 -1\npredict 1 78 0 2\n")
        server.files["replies/" .. revision .. "/family_1_78_0_1"] = "9\n--------\n"
        assert.equal("predicted 1 78 0 1 --------\nunpredicted 1 78 0 -1\n", news())
        connect(near, nil)
        server.files["replies/" .. revision .. "/family_1_78_0_2"] = "9\n--------\n"
        assert.matches("unpredicted 1 78 0 2\n", news())
    end)

    it("hears of no change on the far side after closing", function()
        server.files.changes = "word\n"
        server:review()
        for _, closes in ipairs({false, true}) do
            connect(near, far)
            assert.is_true(is_sent(AHEAD))
            if closes then
                connect(near, nil)
            end
            server.files.changes = server.files.changes .. "family " .. AHEAD .. "\n"
            server:review()
            assert.equal(not closes, client.hear():find("changed") ~= nil)
        end
    end)

    it("costs nothing for idle gates while standing still", function()
        for x = 1, 100 do
            add_gate(8 * x, 0, 300, "ANOTHER")
        end
        news()
        local around = spy.on(server.import("gates"), "around")
        node_reads = 0
        server:tick(100)
        assert.spy(around).was_not_called()
        pos.x = 5
        server:tick()
        assert.spy(around).was_called()
        assert.equal(0, node_reads)
    end)
end)
