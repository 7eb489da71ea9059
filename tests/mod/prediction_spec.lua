local engine = require("engine")

local REVISION = "0123456789abcdef"
local BODY = "+-------\nline\n"

describe("a prediction", function()
    local server, client

    local function offer(text)
        server.files.following = tostring(os.time())
        server.files.prediction = server.files.rules:match("predict (%x+)") .. " " .. text .. "\n"
        server:review()
        return client.hear()
    end

    local function reply(name, contents)
        server.files["replies/" .. REVISION .. "/" .. name] = contents or #BODY .. "\n" .. BODY
    end

    local function ask(text)
        server:tick()
        client.say(text)
        return client.hear()
    end

    before_each(function()
        server = engine.start()
        client = server:join("first")
        assert.equal("grant 8192 192 1 " .. REVISION .. "\n", offer(REVISION))
    end)

    it("is asked of serve at once, and is sent in order without holding up what is real", function()
        assert.equal("", ask("predict 1 0 -1 0\npredict 2 0 0 0\n"))
        assert.equal("family_1_0_-1_0\nfamily_2_0_0_0\n", server.files["requests/1"])
        reply("family_2_0_0_0")
        assert.equal("family 1 0 0 0 --------\n", ask("want 1 0 0 0\n"))
        reply("family_1_0_-1_0", "0\n")
        server:tick()
        assert.equal("unpredicted 1 0 -1 0\npredicted 2 0 0 0 " .. BODY, client.hear())
    end)

    it("is not asked of serve while its replies are ready, and is once one is missing", function()
        reply("family_1_0_0_0")
        ask("predict 1 0 0 0\n")
        server.files["requests/1"] = nil -- the first list is always written
        assert.equal("predicted 1 0 0 0 " .. BODY, ask("predict 1 0 0 0\n"))
        assert.is_nil(server.files["requests/1"])
        assert.equal("", ask("predict 2 0 0 0\npredict 1 0 0 0\n"))
        server:tick()
        assert.equal("family_2_0_0_0\nfamily_1_0_0_0\n", server.files["requests/1"])
    end)

    it("is neither made nor sent beyond the grant", function()
        reply("family_1_200_0_0")
        assert.equal("unpredicted 1 200 0 0\nunpredicted 9 0 0 0\n",
                     ask("predict 1 200 0 0\npredict 9 0 0 0\n"))
        assert.is_nil(server.files["requests/1"])
        ask("predict 1 100 0 0\n")
        server.settings.yonder_far_distance = "1000"
        server:review()
        reply("family_1_100_0_0")
        assert.matches("\nunpredicted 1 100 0 0\n$", ask(""))
    end)

    it("is asked for again if its request is lost, or its reply is not whole", function()
        ask("predict 1 0 0 0\n")
        server.files["requests/1"] = nil
        local whole = #BODY .. "\n" .. BODY
        for length = 0, #whole - 1 do
            reply("family_1_0_0_0", whole:sub(1, length))
            assert.equal("", ask(""))
            assert.is_nil(server.files["replies/" .. REVISION .. "/family_1_0_0_0"])
        end
        server:tick(10)
        assert.equal("family_1_0_0_0\n", server.files["requests/1"])
    end)

    it("takes no more than 128 requests", function()
        ask(("predict 1 0 0 0\n"):rep(140))
        server:tick(3)
        assert.equal(128, select(2, server.files["requests/1"]:gsub("\n", "")))
    end)

    for cause, withdraw in pairs({
        ["it is turned off"] = function() server.settings.yonder_predict = "false" end,
        ["serve stops"] = function() server.files.following = nil end,
        ["it may show what is now hidden"] = function()
            server.api.registered_nodes.secret = {}
            server.settings.yonder_hidden_nodes = "secret"
        end,
    }) do
        it("is withdrawn, and nobody waits for it, once " .. cause, function()
            reply("family_2_0_0_0")
            ask("predict 1 0 0 0\npredict 2 0 0 0\n")
            withdraw()
            server:review()
            assert.matches("^grant 8192 192 %d[ %l]*\nunpredicted 1 0 0 0\nunpredicted 2 0 0 0\n$",
                           client.hear())
        end)
    end

    it("is not offered if serve cannot make one", function()
        assert.equal("grant 8192 192 1\n", offer("- mapgen v6 cannot be predicted"))
        assert.equal("mapgen v6 cannot be predicted", server.import("grant").unpredictable)
    end)
end)
