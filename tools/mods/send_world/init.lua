local RADIUS_BLOCKS = 64
local LOWEST, HIGHEST = -2, 2
local COLUMNS_PER_STEP = 20

local columns = {}
for x = -RADIUS_BLOCKS, RADIUS_BLOCKS - 1 do
    for z = -RADIUS_BLOCKS, RADIUS_BLOCKS - 1 do
        table.insert(columns, vector.new(x, 0, z))
    end
end
table.sort(columns, function(a, b)
    return a:dot(a) > b:dot(b)
end)

local function send_column(player, column)
    for y = LOWEST, HIGHEST do
        local block = column:offset(0, y, 0)
        minetest.load_area(block * 16)
        player:send_mapblock(block)
    end
end

minetest.register_globalstep(function()
    local player = minetest.get_connected_players()[1]
    for _ = 1, player and math.min(COLUMNS_PER_STEP, #columns) or 0 do
        send_column(player, table.remove(columns))
    end
end)
