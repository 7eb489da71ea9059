-- The parts of yonder_gate that need no engine.
local folder = os.getenv("PROJECT") .. "/mod/yonder_gate"

local function import(name)
    return assert(loadfile(folder .. "/" .. name .. ".lua"))(import, folder)
end

local address, crossing, file = import("address"), import("crossing"), import("file")

local function at(x, y, z)
    return {x = x, y = y, z = z}
end

describe("an address", function()
    it("is the hash that true 64-bit integers give", function()
        assert.equal("+RR9ZWN", address.of(at(-30393, 0, -9299), "N", ""))
        assert.equal("HYM0X-A", address.of(at(-5833, 50, -6859), "A", ""))
        assert.equal("MO3TNOA", address.of(at(-1228, -50, -64), "A", ""))
        assert.equal("5NXR7HA", address.of(at(30393, 0, 9299), "A", ""))
        assert.equal("US8M-EA", address.of(at(307, 0, 1), "A", "sésame 1"))
        assert.equal("OGWKVKE", address.of(at(15657, 0, 8651), "E", "sésame 51"))
    end)

    it("steps from its sixth glyph, and carries", function()
        assert.equal("AAAAA0E", address.after("AAAAA9E"))
        assert.equal("AAA1AAE", address.after("AAAZ++E"))
        assert.equal("AAAAAAE", address.after("++++++E"))
    end)

    it("is trimmed and put in capitals", function()
        assert.equal("AB-+09A", address.parse("\t ab-+09a\r\n"))
        assert.is_nil(address.parse("AB.%09A"))
        assert.is_nil(address.parse("ÄBCDEA"))
    end)
end)

describe("a move", function()
    it("goes in where it meets the horizon, however long it is", function()
        assert.same(at(1, -1, 0), crossing.find(at(-9, 4, 10), at(31, -16, -30), 0))
        assert.is_nil(crossing.find(at(0, 0, 10), at(12, 0, -30), 0))
    end)

    it("goes in only within the opening", function()
        local function goes_in(x, above_underside)
            local y = above_underside - 3.5
            return crossing.find(at(x, y, 1), at(x, y, -1), 0) ~= nil
        end
        assert.is_true(goes_in(2.34, 0.11) and goes_in(-2.34, 5.89))
        assert.is_false(goes_in(2.36, 1) or goes_in(-2.36, 1))
        assert.is_false(goes_in(0, 0.09) or goes_in(0, 5.91))
    end)

    it("goes in early by its lead, up to 1.35", function()
        assert.is_nil(crossing.find(at(0, 0, 2), at(0, 0, 0.7), 0))
        assert.truthy(crossing.find(at(0, 0, 2), at(0, 0, 0.7), 0.4))
        assert.is_nil(crossing.find(at(0, 0, 2), at(0, 0, 1.36), 5))
    end)
end)

describe("the file", function()
    local function sound()
        return {
            format = 1,
            gates = {{base = {1, -2, 3}, facing = 3, address = "ABCDEFA", assembled = false},
                     {base = {1, -2, 4}, facing = 0, address = "ABCDEGA", assembled = true}},
            covers = {{pos = {1, -2, 3}, part = "base", facing = 3, node = "a:b",
                       item = 'a:b "\\\1'}},
            connections = {{id = 7, from = "ABCDEFA", to = "ABCDEGA", ticks = 455.5}},
        }
    end

    it("is written as JSON that says what was read", function()
        local written, json = file.encode(assert(file.decode(sound()))), sound()
        json.last_connection = 0
        assert.same(json, (require("dkjson").decode(written)))
    end)

    it("needs only its format and gates", function()
        assert.same({}, file.decode({format = 1, gates = {}}).covers)
    end)

    it("is refused if any field is missing or makes no sense", function()
        for _, list in ipairs({"gates", "covers", "connections"}) do
            for field in pairs(sound()[list][1]) do
                for _, wrong in ipairs({{}, {-1.5}, {{}}, {{1, 2, "3"}}, {0 / 0}}) do
                    local json = sound()
                    json[list][1][field] = wrong[1]
                    assert.matches(('"%s" has no valid "%s"'):format(list, field),
                                   select(2, file.decode(json)))
                end
            end
        end
    end)

    it("is refused if it is from a later version, or has a gate twice", function()
        assert.matches("later version", select(2, file.decode({format = 2, gates = {}})))
        assert.matches("not a list", select(2, file.decode({format = 1, gates = {a = 1}})))
        local json = sound()
        json.gates[2].address = "ABCDEFA"
        assert.matches("two gates have ABCDEFA", select(2, file.decode(json)))
    end)
end)
