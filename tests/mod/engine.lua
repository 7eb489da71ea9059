-- Just enough of Luanti to run the mod on plain Lua 5.1, with a clock that moves only when a file
-- is opened or a tick passes. Files are kept in memory, except while they are open.
local engine = {}

local TICK_US = 90e3

---What opening a file takes.
engine.OPEN_US = 50

local function new_api(self)
    local api = {features = {}, registered_aliases = {}, registered_biomes = {},
                 registered_decorations = {},
                 registered_nodes = {}, registered_ores = {}, registered_privileges = {}}
    for event in ("globalstep on_joinplayer on_leaveplayer on_modchannel_message on_mods_loaded "
                  .. "on_dignode on_placenode on_generated"):gmatch("%S+") do
        self.callbacks[event] = {}
        api["register_" .. event] = function(callback)
            table.insert(self.callbacks[event], callback)
        end
    end
    api.settings = {
        get = function(_, key) return self.settings[key] end,
        get_bool = function(_, key) return self.settings[key] == "true" end,
    }
    function api.get_us_time() return self.now_us end
    function api.get_worldpath() return "/world" end
    function api.get_modpath() return os.getenv("PROJECT") .. "/mod/yonder" end
    function api.after(_, job) table.insert(self.callbacks.on_mods_loaded, job) end
    function api.log(_, text) self.logged = text end
    function api.is_singleplayer() return false end
    function api.check_player_privs() return false end
    function api.compress(bytes) return bytes end
    function api.sha1(text) return ("%016x"):format(#text):rep(3):sub(1, 40) end
    function api.get_version() return {string = "5.6.1"} end
    function api.write_json() return "{}" end
    function api.mkdir() return true end
    function api.register_chatcommand() end
    function api.register_node() end
    function api.override_item() end
    function api.get_player_by_name(name) return self.players[name] end
    function api.get_item_group(name, group)
        return (api.registered_nodes[name].groups or {})[group] or 0
    end
    function api.mod_channel_join(name)
        local sent = {}
        self.channels[name] = sent
        return {send_all = function(_, text) table.insert(sent, text) end, leave = function() end}
    end
    return api
end

local function name_of(path)
    return path:match("^/world/yonder/(.*)")
end

local function open(self, path, mode)
    local name = name_of(path)
    self.now_us = self.now_us + engine.OPEN_US
    if mode == "wb" then
        return {
            write = function(file, text)
                self.files[name] = text
                return file
            end,
            close = function() return true end,
        }
    elseif not self.files[name] then
        return nil, path .. ": No such file"
    end
    local file = io.tmpfile()
    file:write(self.files[name])
    file:seek("set")
    return file
end

local function rename(self, from, to)
    self.files[name_of(to)], self.files[name_of(from)] = self.files[name_of(from)], nil
    return true
end

local function new_random()
    return {next_bytes = function(_, count)
        return (("."):rep(count):gsub(".", function() return string.char(math.random(0, 255)) end))
    end}
end

local function new_sandbox(self, globals)
    local sandbox = setmetatable({
        _G = globals or {},
        minetest = self.api,
        SecureRandom = new_random,
        io = {open = function(...) return open(self, ...) end},
        os = {time = os.time, rename = function(...) return rename(self, ...) end,
              remove = function(path) self.files[name_of(path)] = nil end},
    }, {__index = _G})
    function sandbox.loadfile(path)
        local chunk = setfenv(assert(loadfile(path)), sandbox)
        return function(import)
            self.import = import or self.import
            return chunk(import)
        end
    end
    return sandbox
end

function math.round(number) -- luacheck: ignore 122
    return math.floor(number + 0.5)
end

function string.trim(text) -- luacheck: ignore 122
    return text:match("^%s*(.-)%s*$")
end

function engine:emit(event, ...)
    for _, callback in ipairs(self.callbacks[event]) do
        callback(...)
    end
end

---@param registered? table fields to put in `minetest`
---@param globals? table those of other mods
function engine.start(registered, globals)
    local self = setmetatable({now_us = 0, callbacks = {}, players = {}, channels = {},
                               settings = {enable_mod_channels = "true"},
                               files = {prepared = "yonder 1\n"}}, {__index = engine})
    self.api = new_api(self)
    for field, value in pairs(registered or {}) do
        self.api[field] = value
    end
    new_sandbox(self, globals).loadfile(self.api.get_modpath() .. "/init.lua")()
    self:emit("on_mods_loaded")
    self:tick()
    return self
end

---@param count? integer
function engine:tick(count)
    for _ = 1, count or 1 do
        self.now_us = self.now_us + TICK_US
        self:emit("globalstep")
    end
end

---Lets the mod look at its settings and files again.
function engine:review()
    self:tick(15)
end

---@return table client with `say(text)`, and `take()` for the token and text of what has come
function engine:join(name)
    local client, channel = {}, nil
    self.players[name] = {
        get_player_name = function() return name end,
        get_pos = function() return {x = 0, y = 0, z = 0} end,
        hud_add = function(_, element) channel = element.name end,
    }
    self:emit("on_joinplayer", self.players[name])
    function client.say(text)
        self:emit("on_modchannel_message", channel, name, text)
    end
    function client.take()
        local messages, pieces, token = self.channels[channel], {}, nil
        for i, message in ipairs(messages) do
            token, pieces[i] = message:match("^(%d+)\n(.*)$")
            messages[i] = nil
        end
        return token, table.concat(pieces)
    end
    function client.hear()
        local token, text = client.take()
        if token then
            client.say("got " .. token .. "\n")
        end
        return text
    end
    client.say("hello\n")
    client.hear()
    return client
end

return engine
