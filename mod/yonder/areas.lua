-- Reads boxes as people type them:
--
--     (10,0,10) (90,60,90); -500, -20, 0 to -400, 80, 100; {x=1, y=2, z=3} {x=4, y=5.5, z=6}
local areas = {}

local EDGE = 32767 -- beyond the world

---Leaves only numbers, spaces, and a "|" wherever a corner must start or end.
local function simplify(text)
    return (text:lower()
        :gsub("\226\136\146", "-") -- the typographic minus
        :gsub("\194\160", " ") -- the no-break space
        :gsub("x%s*[=:]([^y]*)y%s*[=:]([^z]*)z%s*[=:]", "|%1 %2 ")
        :gsub("[%)%]}]%s*%-%s*[%(%[{]", "|")
        :gsub("[%(%)%[%]{}\"']", "|")
        :gsub("%f[%a]to%f[%A]", "|")
        :gsub(",", " "))
end

---@return number[]? numbers those of whole boxes, or nil
local function numbers_of(text)
    local numbers = {}
    for corners in simplify(text):gmatch("[^|]+") do
        for word in corners:gmatch("%S+") do
            if not word:find("^[+-]?%d+%.?%d*$") then
                return nil
            end
            table.insert(numbers, math.max(-EDGE, math.min(tonumber(word), EDGE)))
        end
        if #numbers % 3 ~= 0 then
            return nil
        end
    end
    return #numbers % 6 == 0 and numbers or nil
end

---Fractions are rounded outward.
local function box_at(numbers, first)
    local box = {}
    for axis = 1, 3 do
        local a, b = numbers[first + axis - 1], numbers[first + axis + 2]
        box[axis] = ("%d"):format(math.floor(math.min(a, b)))
        box[axis + 3] = ("%d"):format(math.ceil(math.max(a, b)))
    end
    return table.concat(box, " ")
end

---@param text string
---@return string[]? boxes each as "X0 Y0 Z0 X1 Y1 Z1", with the lower corner first
---@return string? unreadable the part that is not a box
function areas.parse(text)
    local boxes = {}
    for part in text:gmatch("[^;\n]+") do
        local numbers = numbers_of(part)
        if not numbers then
            return nil, part:match("^%s*(.-)%s*$")
        end
        for first = 1, #numbers, 6 do
            table.insert(boxes, box_at(numbers, first))
        end
    end
    return boxes
end

return areas
