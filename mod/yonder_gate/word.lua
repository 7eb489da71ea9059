-- Integers of 64 bits that wrap around. Lua 5.1 has only doubles, and may have no bit library.

---@alias Word integer[] four limbs of 16 bits, the lowest first

local word = {}

local LIMBS = 4
local LIMB = 2 ^ 16

---@param number integer which a double holds exactly; a negative one becomes its two's complement
---@return Word
function word.of(number)
    local limbs = {}
    for i = 1, LIMBS do
        limbs[i] = number % LIMB
        number = math.floor(number / LIMB)
    end
    return limbs
end

---@param digits string sixteen of them
---@return Word
function word.of_hex(digits)
    local limbs = {}
    for limb in digits:gmatch("....") do
        table.insert(limbs, 1, tonumber(limb, 16))
    end
    return limbs
end

local function xor_limbs(a, b)
    local result, place = 0, 1
    while a > 0 or b > 0 do
        result = result + (a + b) % 2 * place
        a, b, place = math.floor(a / 2), math.floor(b / 2), place * 2
    end
    return result
end

---@param a Word
---@param b Word
---@return Word
function word.xor(a, b)
    local limbs = {}
    for i = 1, LIMBS do
        limbs[i] = xor_limbs(a[i], b[i])
    end
    return limbs
end

---@param a Word
---@param b Word
---@return Word
function word.times(a, b)
    local limbs, sum = {}, 0
    for i = 1, LIMBS do
        for j = 1, i do
            sum = sum + a[j] * b[i + 1 - j]
        end
        limbs[i] = sum % LIMB
        sum = math.floor(sum / LIMB)
    end
    return limbs
end

---@param a Word
---@return Word shifted right by 33 bits
function word.top_31_bits(a)
    return word.of(math.floor((a[4] * LIMB + a[3]) / 2))
end

---@param a Word taken as signed
---@param divisor integer
---@return integer remainder never negative
function word.modulo(a, divisor)
    local remainder = a[LIMBS] >= LIMB / 2 and -1 or 0 -- the sign, extended by one limb
    for i = LIMBS, 1, -1 do
        remainder = (remainder * LIMB + a[i]) % divisor
    end
    return remainder
end

return word
