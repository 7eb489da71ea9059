-- A test leaves Lua in the file "order", in the world's folder, and finds its result in "answer".
local folder = minetest.get_worldpath()

-- What has happened, by kind and in order.
local events = {}

local function note(kind, text)
    events[kind] = events[kind] or {}
    table.insert(events[kind], text)
end

minetest.register_on_cheat(function(_, cheat)
    note("cheat", cheat.type)
end)

minetest.register_on_chat_message(function(_, text)
    note("chat", text)
end)

minetest.register_on_player_receive_fields(function(_, form, fields)
    local said = {}
    for name, value in pairs(fields) do
        table.insert(said, name .. "=" .. value)
    end
    table.sort(said)
    note(form, table.concat(said, " "))
end)

-- The names that an order may use, besides the globals.
local scope = setmetatable({
    player = function(name)
        return minetest.get_player_by_name(name or "tester")
    end,
    noted = function(kind)
        return table.concat(events[kind] or {}, "|")
    end,
    forget = function()
        events = {}
    end,
}, {__index = _G})

local function carry_out(order)
    local run, trouble = loadstring(order)
    if not run then
        return trouble
    end
    local _, result = pcall(setfenv(run, scope))
    return result
end

minetest.register_globalstep(function()
    local file = io.open(folder .. "/order")
    if file then
        local order = file:read("*a")
        file:close()
        os.remove(folder .. "/order")
        minetest.safe_file_write(folder .. "/answer", tostring(carry_out(order)))
    end
end)
