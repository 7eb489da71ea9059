local engine = require("engine")

describe("a grant says that more is being prepared", function()
    local server, client

    local function start(api)
        server = engine.start(api)
        client = server:join("first")
    end

    local function grant()
        server:review()
        client.say("hello\n")
        return client.hear():match("([^\n]*)\n$")
    end

    local function start_serve()
        server.files.following, server.files.preparing = tostring(os.time()), ""
    end

    local function answer_for_prediction(text)
        server.files.prediction = server.files.rules:match("predict (%x+)") .. " " .. text .. "\n"
    end

    it("until serve has been through the map, and has said what it predicts", function()
        start()
        start_serve()
        answer_for_prediction("0123456789abcdef")
        server.files.prepared, server.files.preparing = nil, nil -- as while there is no map
        assert.equal("grant 0 192 1 preparing", grant())
        server.files.prepared, server.files.preparing = "yonder 1\n", ""
        assert.equal("grant 8192 192 1 0123456789abcdef preparing", grant())
        server.files.preparing, server.files.prediction = nil, nil
        assert.equal("grant 8192 192 1 preparing", grant())
        answer_for_prediction("- mapgen v6 cannot be predicted")
        assert.equal("grant 8192 192 1", grant())
    end)

    it("but not once serve has died, or if nothing would be granted anyway", function()
        start()
        start_serve()
        server.settings.yonder_far_rendering = "false"
        assert.equal("grant 0 192 1", grant())
        server.settings.yonder_far_rendering, server.files.following = "true", nil
        assert.equal("grant 8192 192 0", grant())
    end)

    it("to a single player, for as long as serve may take to start", function()
        start({is_singleplayer = function() return true end})
        assert.equal("grant 8192 192 0 preparing", grant())
        server:tick(400)
        assert.equal("grant 8192 192 0", grant())
    end)
end)
