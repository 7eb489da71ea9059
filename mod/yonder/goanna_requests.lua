-- The requests of goanna:v1: reading one, and checking it against the grant. The ranges are those
-- of Goanna's own server, since its client asks by them, but height is always bounded too.

---@class BlockRequest
---@field block vector of an area, its lowest
---@field key string "X Y Z"
---@field echo string what its reply has between the player and the body

---@class TileRequest
---@field revision string
---@field step integer
---@field x integer
---@field z integer
---@field name string by which `serve` is asked for it
---@field echo string

local requests = {}

local BLOCK_NODES = 16
local AREA_BLOCKS = 8
local AREA_NODES = AREA_BLOCKS * BLOCK_NODES
local WORLD_REACH, FINE_REACH = 2048, 1936 -- in mapblocks
local MAX_TOKEN_DIGITS = 20
local TILE_SAMPLES, TILE_REACH = 16, 512
local TILE_STEPS = {[4] = true, [8] = true, [16] = true, [64] = true, [128] = true}

local PLACE = (" (%-?%d%d?%d?%d?)"):rep(3)
local SUMMARY = "^farsum%? 7 16" .. PLACE .. " 8$"
local FINE = "^farfine%? 1 (%d+)" .. PLACE .. "$"
local TILE = "^surface%? ([12]) (%x+)" .. PLACE .. "$"

local function request_for(x, y, z)
    local block = {x = tonumber(x), y = tonumber(y), z = tonumber(z)}
    return {block = block, key = ("%d %d %d"):format(block.x, block.y, block.z)}
end

local function starts_area(place)
    return place % AREA_BLOCKS == 0 and place >= -WORLD_REACH and place < WORLD_REACH
end

---@param text string
---@return BlockRequest? request nil if it is malformed
function requests.parse_summary(text)
    local x, y, z = text:match(SUMMARY)
    if not x then
        return nil
    end
    local request = request_for(x, y, z)
    local block = request.block
    request.echo = "7 16 " .. request.key .. " 8"
    return starts_area(block.x) and starts_area(block.y) and starts_area(block.z) and request or nil
end

---@param text string
---@return BlockRequest? request nil if it is malformed
function requests.parse_fine(text)
    local token, x, y, z = text:match(FINE)
    if not token or #token > MAX_TOKEN_DIGITS then
        return nil
    end
    local request = request_for(x, y, z)
    local block = request.block
    request.echo = "1 " .. token .. " " .. request.key
    local reach = math.max(math.abs(block.x), math.abs(block.y), math.abs(block.z))
    return reach <= FINE_REACH and request or nil
end

---@param text string
---@return TileRequest? request nil if it is malformed
function requests.parse_tile(text)
    local version, revision, step, x, z = text:match(TILE)
    step, x, z = tonumber(step or ""), tonumber(x or ""), tonumber(z or "")
    if not TILE_STEPS[step] or math.max(math.abs(x), math.abs(z)) > TILE_REACH then
        return nil
    end
    return {revision = revision, step = step, x = x, z = z,
            name = ("tile_%s_%d_%d_%d"):format(version, step, x, z),
            echo = ("%s %s %d %d %d"):format(version, revision, step, x, z)}
end

local function from_middle(place, width_nodes, from)
    return math.abs(place * BLOCK_NODES + width_nodes / 2 - from)
end

---@param block vector
---@param pos vector the player's
---@param far integer
---@return boolean
function requests.area_is_within(block, pos, far)
    local reach = far + AREA_NODES
    return from_middle(block.x, AREA_NODES, pos.x) <= reach
        and from_middle(block.y, AREA_NODES, pos.y) <= reach
        and from_middle(block.z, AREA_NODES, pos.z) <= reach
end

---@param block vector
---@param pos vector the player's
---@param far integer
---@return boolean
function requests.block_is_within(block, pos, far)
    local x = math.max(from_middle(block.x, BLOCK_NODES, pos.x) - BLOCK_NODES / 2, 0)
    local z = math.max(from_middle(block.z, BLOCK_NODES, pos.z) - BLOCK_NODES / 2, 0)
    return x * x + z * z <= far * far
        and from_middle(block.y, BLOCK_NODES, pos.y) <= far + BLOCK_NODES
end

---@param tile TileRequest
---@param pos vector the player's
---@param far integer
---@return boolean
function requests.tile_is_within(tile, pos, far)
    local width = TILE_SAMPLES * tile.step
    local x = math.max(math.abs((tile.x + 0.5) * width - pos.x) - width / 2, 0)
    local z = math.max(math.abs((tile.z + 0.5) * width - pos.z) - width / 2, 0)
    return x * x + z * z <= far * far
end

return requests
