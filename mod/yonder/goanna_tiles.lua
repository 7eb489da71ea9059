-- Goanna's surface tiles, which `serve` makes on request. A player's go one at a time, in order.
local import = ...
local Asker = import("asker")
local Lane = import("goanna_lane")
local schedule = import("schedule")

---@class Customer
---@field name string
---@field asker Asker
---@field worker Worker
---@field is_waiting table<string, true> by the name of each request, until its last part has gone
---@field waiting integer how many those are
---@field is_sending boolean

---@class Tiles
---@field private channel table
---@field private is_granted fun(name: string, tile: TileRequest): boolean
---@field private customers table<string, Customer>
---@field private lane Lane
local Tiles = {}
Tiles.__index = Tiles

local MAX_WAITING = 8
local PART_BYTES = 60000
local MAX_PARTS = 128

-- Goanna's client drops messages once it holds 32. A whole part takes up all of a tick, as a
-- summary does.
local PER_SECOND, PER_TICK = 88, 4

---@param channel table
---@param is_granted fun(name: string, tile: TileRequest): boolean
---@return Tiles
function Tiles.new(channel, is_granted)
    local self = setmetatable({channel = channel, is_granted = is_granted, customers = {}}, Tiles)
    self.lane = Lane.new({per_second = PER_SECOND, burst = PER_TICK, max_waiting = MAX_PARTS,
                          send = function(name, part) return self:send_part(name, part) end})
    return self
end

---@param customer Customer
---@param tile TileRequest
local function finish(customer, tile)
    customer.is_waiting[tile.name], customer.waiting = nil, customer.waiting - 1
    customer.is_sending = false
    schedule.wake(customer.worker)
end

---Each part is checked as it goes, so none outlives the grant.
---@return boolean sent
function Tiles:send_part(name, part)
    local is_granted = self.is_granted(name, part.tile)
    if is_granted then
        local first = part.index * PART_BYTES + 1
        local head = part.count == 1 and ("surface %s %s "):format(name, part.tile.echo)
            or ("surface_part %s %s %d %d "):format(name, part.tile.echo, part.index, part.count)
        self.channel:send_all(head .. part.body:sub(first, first + PART_BYTES - 1))
    end
    if part.index == part.count - 1 then
        finish(self.customers[name], part.tile)
    end
    return is_granted
end

---@param customer Customer
function Tiles:take_turn(customer)
    customer.asker:send()
    if customer.is_sending then
        return
    end
    local tile, body = customer.asker:take()
    if not body then
        return tile and finish(customer, tile)
    end
    customer.is_sending = true
    local count = math.ceil(#body / PART_BYTES)
    for index = 0, count - 1 do
        local bytes = math.min(#body - index * PART_BYTES, PART_BYTES)
        local weight = math.max(PER_TICK * bytes / PART_BYTES, 1)
        self.lane:add(customer.name, {key = tostring(index), weight = weight, tile = tile,
                                      body = body, index = index, count = count})
    end
end

---@return Customer
function Tiles:add_customer(name)
    local customer = {name = name, is_waiting = {}, waiting = 0, is_sending = false}
    function customer.worker()
        if self.customers[name] == customer then
            self:take_turn(customer)
        end
    end
    customer.asker = Asker.new(customer.worker)
    self.customers[name] = customer
    return customer
end

---Drops the request if it is not granted, or the player has too many, or has this one already.
---@param name string
---@param tile TileRequest
function Tiles:add(name, tile)
    if not self.is_granted(name, tile) then
        return
    end
    local customer = self.customers[name] or self:add_customer(name)
    if customer.waiting < MAX_WAITING and not customer.is_waiting[tile.name] then
        customer.is_waiting[tile.name], customer.waiting = true, customer.waiting + 1
        customer.asker:ask(tile)
        schedule.wake(customer.worker)
    end
end

---@param name string
function Tiles:forget(name)
    if self.customers[name] then
        self.customers[name].asker:close()
        self.customers[name] = nil
        self.lane:forget(name)
    end
end

return Tiles
