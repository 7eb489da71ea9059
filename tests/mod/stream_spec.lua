local engine = require("engine")

local HASH = "0123456789ab"
local FAMILY = HASH .. " - - " .. HASH .. " - - - -\nfirst\r\n\n\nsecond\n\n\n\n\n"
local REPLY = "family 1 0 0 0 +--+----\nfirst\r\nsecond\n"
local WANT = "want 1 0 0 0\n"
local UNKNOWN = "want 1 1 1 1\n" -- which takes an open each time

local function count(text, part)
    return select(2, text:gsub(part, ""))
end

describe("a stream", function()
    local server, client

    before_each(function()
        server = engine.start()
        server.files["horizon/1/0_0/0_0_0"] = FAMILY
        client = server:join("first")
    end)

    local function ask(text)
        server:tick()
        client.say(text)
        return client.hear()
    end

    it("answers without waiting for a tick", function()
        assert.equal(REPLY, ask(WANT))
    end)

    it("drops each malformed line, and goes on", function()
        for _, line in ipairs({
            "", "want", "want 1 0 0", "want 0 0 0 0", "want 11 0 0 0", "want 1 00 0 0",
            "want 1 -0 0 0", "want 1 +0 0 0", "want 1 0x0 0 0", "want 1 0 0 0.0", "want 1 1e1 0 0",
            "want 1 0 0 123456", "want 1 0 0 0/../0", "want 1 0 0 0 ", "want 1 0 0 0\r",
            "want  1 0 0 0", "want 1 0 0 0 - -", "want 1 0 0 0" .. (" -"):rep(9),
            "want 1 0 0 0" .. (" abc"):rep(8), "got", "got 1", ("x"):rep(1000),
        }) do
            assert.equal(REPLY, ask(line .. "\n" .. WANT), line)
        end
        assert.equal("", ask("want 1 0 0 0"))
        assert.equal("", ask(WANT .. ("x"):rep(16384)))
    end)

    it("refuses a file that is cut short, zeroed or converted as text", function()
        local damaged = {FAMILY .. "\n", (FAMILY:gsub("\n", "\r\n")), (FAMILY:gsub("\r", "\n"))}
        for length = 0, #FAMILY - 1 do
            table.insert(damaged, FAMILY:sub(1, length))
            table.insert(damaged, FAMILY:sub(1, length) .. "\0" .. FAMILY:sub(length + 2))
        end
        for _, text in ipairs(damaged) do
            server.files["horizon/1/0_0/0_0_0"] = text
            assert.equal("refused 1 0 0 0\n", ask(WANT), text)
        end
        assert.matches("horizon/1/0_0/0_0_0 is damaged", server.logged)
    end)

    it("reads a file again only once it may have changed", function()
        server.files.changes = "word\n"
        for version, announce in ipairs({
            function() server.files.changes = "word\nfamily 1 0 0 0\n" end,
            function() server.files.changes = "another word\n" end,
            function() server.files.prepared = "yonder 1\narea 0 0 0 1 1 1\n" end,
        }) do
            local before = ask(WANT)
            server.files["horizon/1/0_0/0_0_0"] = FAMILY:gsub("second", "version" .. version)
            assert.equal(before, ask(WANT))
            announce()
            server:review()
            client.hear()
            assert.matches("version" .. version, ask(WANT))
        end
    end)

    it("answers at most 128 wants at once", function()
        local text = ask(WANT:rep(140))
        for _ = 1, 10 do
            text = text .. ask("")
        end
        assert.equal(128, count(text, "family"))
    end)

    it("shares the budget equally, and keeps within it", function()
        local clients, replies = {client}, {}
        for i = 2, 16 do
            clients[i] = server:join("player" .. i)
        end
        for tick = 1, 100 do
            local before_us = server.now_us
            server:tick()
            for i, each in ipairs(clients) do
                local heard = count(each.hear(), "family")
                replies[i] = tick > 10 and replies[i] + heard or 0 -- the first starts out alone
                each.say(UNKNOWN:rep(i == 1 and 100 or 4))
            end
            assert.is_true(server.now_us - before_us - 90e3 <= 1600)
        end
        table.sort(replies)
        assert.is_true(replies[1] >= 100 and replies[16] <= 1.25 * replies[1])
    end)

    it("stops reading garbage after a few lines", function()
        local inbox = server.import("streams").first.inbox
        local read = spy.on(inbox, "next_line")
        for _ = 1, 1000 do
            client.say(("\n"):rep(16384))
        end
        assert.is_true(#read.calls < 20)
        assert.equal(REPLY, ask(WANT))
    end)

    it("says doubt, once, rather than watch too much", function()
        local text = {}
        for place = 0, 33000 - 1 do
            local x, y, z = place % 40, math.floor(place / 40) % 40, math.floor(place / 1600)
            text[#text + 1] = ask(("want 1 %d %d %d\n"):format(x, y, z))
        end
        assert.equal(1, count(table.concat(text), "doubt"))
        assert.is_true(server.import("streams").first.watched_count < 1000)
    end)

    it("waits for the end of a change's line, and doubts a long backlog", function()
        server.files.changes = "word\n"
        ask(WANT)
        server.files.changes = "word\n" .. ("block 1 2 3\n"):rep(500) .. "family 1 0 0 0"
        assert.equal("", ask(""))
        server.files.changes = server.files.changes .. "\n"
        assert.equal("changed 1 0 0 0\n", ask(""))
        ask(WANT)
        server.files.changes = server.files.changes .. ("block 1 2 3\n"):rep(30000)
        assert.equal("doubt\n", ask(""))
    end)
end)

describe("what is recent", function()
    it("keeps what is in use, and no more than its budget", function()
        local recent = engine.start().import("recent").new(100)
        for key = 1, 50 do
            recent:put(key, {bytes = 10})
            assert.truthy(recent:get(1))
        end
        for key = 2, 40 do
            assert.is_nil(recent:get(key))
        end
    end)
end)

describe("a window", function()
    ---Keeps it full, over a link of that speed. Returns its size, and the last message's wait.
    local function settle(bytes_a_second, round_trip_s)
        local window, flights = engine.start().import("window").new(), {}
        local now_us, free_us, wait_us = 0, 0, 0
        while now_us < 20e6 do
            while window:room() > 0 do
                local bytes = math.min(window:room(), 8000)
                wait_us = math.max(free_us - now_us, 0)
                free_us = now_us + wait_us + bytes * 1e6 / bytes_a_second
                table.insert(flights, {window:send(bytes, now_us), free_us + round_trip_s * 1e6})
            end
            local flight = table.remove(flights, 1)
            now_us = flight[2]
            assert.is_true(window:acknowledge(flight[1], now_us))
        end
        return window.size, wait_us / 1e6, window.acknowledged / 20
    end

    it("fills a link, and holds chat up by about 0.15 seconds", function()
        for _, link in ipairs({{200e3, 0.02}, {200e3, 0.3}, {1e6, 0.1}}) do
            local _, wait_s, bytes_a_second = settle(link[1], link[2])
            assert.is_true(wait_s < 0.2)
            assert.is_true(bytes_a_second > 0.85 * link[1])
        end
    end)

    it("stays between 16 and 512 KiB", function()
        assert.equal(16 * 1024, (settle(10e3, 0.01)))
        assert.is_true(settle(10e6, 0.05) <= 512 * 1024)
    end)
end)
