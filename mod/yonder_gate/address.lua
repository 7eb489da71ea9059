-- An address is six glyphs that a gate's place hashes to, and one for its realm.
local import = ...
local constants = import("constants")
local word = import("word")

local address = {}

local ALPHABET = constants.ALPHABET
local HASHED_GLYPHS = constants.ADDRESS_GLYPHS - 1
local FIRST_STATE = word.of(0x4C414E544541)
local COLUMN_NODES = 16

-- Those of MurmurHash3's 64-bit finaliser.
local FACTORS = {word.of_hex("ff51afd7ed558ccd"), word.of_hex("c4ceb9fe1a85ec53")}

local function absorb(state, number)
    state = word.xor(state, word.of(number))
    for _, factor in ipairs(FACTORS) do
        state = word.times(word.xor(state, word.top_31_bits(state)), factor)
    end
    return word.xor(state, word.top_31_bits(state))
end

---@param index integer from 0
---@return string
function address.glyph(index)
    return ALPHABET:sub(index + 1, index + 1)
end

---@param glyph string one character
---@return integer? index from 0
function address.index_of(glyph)
    local place = ALPHABET:find(glyph, 1, true)
    return place and place - 1
end

---@param base vector
---@param realm string the last glyph
---@param secret string is absorbed first, byte by byte
---@return string
function address.of(base, realm, secret)
    local state = FIRST_STATE
    for i = 1, #secret do
        state = absorb(state, secret:byte(i))
    end
    state = absorb(state, math.floor(base.x / COLUMN_NODES))
    state = absorb(state, math.floor(base.z / COLUMN_NODES))
    local glyphs = {}
    for i = 1, HASHED_GLYPHS do
        state = absorb(state, i - 1)
        glyphs[i] = address.glyph(word.modulo(state, #ALPHABET))
    end
    return table.concat(glyphs) .. realm
end

---The one to try when an address is taken. The hashed glyphs count up like an odometer.
---@param text string
---@return string
function address.after(text)
    for i = HASHED_GLYPHS, 1, -1 do
        local index = (address.index_of(text:sub(i, i)) + 1) % #ALPHABET
        text = text:sub(1, i - 1) .. address.glyph(index) .. text:sub(i + 1)
        if index > 0 then
            break
        end
    end
    return text
end

---@param text any as someone typed it
---@return string? address
function address.parse(text)
    local glyphs = type(text) == "string" and text:match("^%s*(%S+)%s*$")
    if not glyphs or #glyphs ~= constants.ADDRESS_GLYPHS then
        return nil
    end
    glyphs = glyphs:upper()
    for glyph in glyphs:gmatch(".") do
        if not address.index_of(glyph) then
            return nil
        end
    end
    return glyphs
end

return address
