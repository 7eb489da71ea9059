local engine = require("engine")

local REVISION = "0123456789abcdef"

describe("Goanna's surface tiles", function()
    local server, revision

    local function hear()
        local sent, heard = server.channels["goanna:v1"], {}
        for i, text in ipairs(sent) do
            heard[i], sent[i] = text, nil
        end
        return heard
    end

    local function ask(place, version)
        local text = ("surface? %d %s %s"):format(version or 2, revision, place)
        server:emit("on_modchannel_message", "goanna:v1", "ada", text)
    end

    local function reply(name, body)
        server.files["replies/" .. REVISION .. "/" .. name] = #body .. "\n" .. body
    end

    ---@return string names that `serve` has been asked for
    local function requested()
        server:tick()
        for name, list in pairs(server.files) do
            if name:find("^requests/") then
                return list
            end
        end
        return ""
    end

    before_each(function()
        server = engine.start()
        server.settings.yonder_goanna = "true"
        server.settings.yonder_far_distance = "40000"
        server.files.prepared = "yonder 1\ngoanna 1\n"
        server.files.following = tostring(os.time())
        server:review()
        local stamp = server.files.rules:match("predict (%x+)")
        server.files.prediction = stamp .. " " .. REVISION .. "\n"
        server:join("ada")
        server:review()
        local grants = hear()
        revision = server.api.sha1(REVISION)
        assert.equal("far_fine=1\nfar_provider_distance=40000\nfar_rendering=true\n"
                     .. "far_rendering_distance=40000\nfar_summaries=true\n"
                     .. "surface_revision=" .. revision .. "\nsurface_tiles=2", grants[#grants])
    end)

    it("go whole if they fit a message, and otherwise in parts, one a tick", function()
        local whole, long = ("w"):rep(60000), ("a"):rep(60000) .. ("b"):rep(60000) .. "c"
        reply("tile_2_4_0_-1", long)
        reply("tile_2_8_0_0", "")
        reply("tile_1_128_-3_2", whole)
        ask("4 0 -1")
        ask("8 0 0")
        ask("128 -3 2", 1)
        local heard = hear()
        for ticks = 1, 5 do
            assert.is_true(#table.concat(heard) < ticks * 61000)
            server:tick()
            for _, text in ipairs(hear()) do
                table.insert(heard, text)
            end
        end
        local part = "surface_part ada 2 " .. revision .. " 4 0 -1 "
        assert.same({part .. "0 3 " .. ("a"):rep(60000), part .. "1 3 " .. ("b"):rep(60000),
                     part .. "2 3 c", "surface ada 1 " .. revision .. " 128 -3 2 " .. whole}, heard)
    end)

    it("are not made for a request that is malformed or out of range", function()
        for _, place in ipairs({"32 0 0", "4 0", "4 0 0 0", "4 +1 0", "4  0 0", "4 0 0\n",
                                "4 513 0", "128 20 0", "128 14 14", "128 0 -21", "4 0 ../x"}) do
            ask(place)
        end
        ask("4 0 0", 3)
        ask("128 19 0")
        ask("4 -512 -0")
        revision = revision:gsub("^.", "f")
        ask("4 0 0")
        assert.equal("tile_2_128_19_0\ntile_2_4_-512_0\n", requested())
    end)

    it("wait eight at a time, and each only once", function()
        for x = 1, 20 do
            ask("4 " .. math.ceil(x / 2) .. " 0")
        end
        assert.equal("12345678", (requested():gsub("tile_2_4_(%d+)_0\n", "%1")))
        reply("tile_2_4_1_0", "|")
        server:tick()
        ask("4 9 0")
        assert.equal("23456789", (requested():gsub("tile_2_4_(%d+)_0\n", "%1")))
    end)

    it("are withdrawn with yonder_predict, even in the middle of one", function()
        reply("tile_2_4_0_0", ("a"):rep(60000 * 40))
        ask("4 0 0")
        server.settings.yonder_predict = "false"
        server:review()
        local heard = hear()
        assert.truthy(heard[#heard]:find("\nfar_summaries=true\nsurface_tiles=0$"))
        server:tick(5)
        assert.same({}, hear())
    end)

    it("stop when their player leaves", function()
        reply("tile_2_4_0_0", ("a"):rep(60000 * 4))
        ask("4 0 0")
        ask("4 1 0")
        server:emit("on_leaveplayer", server.players.ada)
        hear()
        server:tick(5)
        assert.same({}, hear())
    end)
end)
