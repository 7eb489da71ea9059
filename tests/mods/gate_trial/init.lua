-- Checks of yonder_gate, which tests/test_gate_mod.c runs. Each is a coroutine that yields for a
-- step of the server's. The clock stands still unless a check moves it.
-- luacheck: globals minetest.get_us_time minetest.sound_play minetest.chat_send_player
-- luacheck: globals minetest.show_formspec minetest.is_protected
local folder = minetest.get_modpath("gate_trial")
local trial = {checks = {}, sounds = {}, owners = {}}
rawset(_G, "trial", trial)

local TICK_US = 50e3
local now_us = 1e9
local running

function minetest.get_us_time()
    return now_us
end

function minetest.sound_play(name, how)
    table.insert(trial.sounds, {name = name:match("%l+$"), pos = how.pos, gain = how.gain})
end

function minetest.chat_send_player(_, text)
    trial.told = text
end

function minetest.show_formspec(_, _, formspec)
    trial.form = formspec
end

function minetest.is_protected(pos, name)
    return (trial.owners[minetest.pos_to_string(pos)] or name) ~= name
end

---@param pos vector
---@param name string?
function trial.protect(pos, name)
    trial.owners[minetest.pos_to_string(pos)] = name
end

---@param count integer?
function trial.steps(count)
    for _ = 1, count or 1 do
        coroutine.yield()
    end
end

---Moves the clock on, and lets the gates see that.
---@param ticks number
function trial.pass(ticks)
    now_us = now_us + ticks * TICK_US
    trial.steps(1)
end

---@param test fun(): any
function trial.await(test)
    while not test() do
        trial.steps(1)
    end
end

function trial.same(actual, expected)
    local near = type(actual) == "number" and math.abs(actual - expected) < 0.01
        or type(actual) == "table" and expected and expected.x
            and vector.distance(actual, expected) < 0.01
    if actual ~= expected and not near then
        error(("expected %s, but got %s"):format(dump(expected, ""), dump(actual, "")), 2)
    end
end

function trial.mentions(text, part)
    if not (text or ""):find(part, 1, true) then
        error(('"%s" is not in "%s"'):format(part, tostring(text)), 2)
    end
end

---@param base vector
---@return Gate? gate if it is assembled
function trial.gate_at(base)
    for gate in yonder_gate.each() do
        if vector.equals(gate.base, base) then
            return gate
        end
    end
end

---@param base vector
function trial.generate(base)
    local left
    minetest.emerge_area(vector.subtract(base, 16), vector.add(base, 16), function(_, _, blocks)
        left = blocks
    end)
    trial.await(function() return left == 0 end)
end

local plots = 0

---@return vector base with nothing around it
function trial.plot()
    plots = plots + 1
    local base = vector.new(24 * (plots % 6) - 16, 88, 24 * math.floor(plots / 6) - 16)
    trial.generate(base)
    return base
end

---@param facing integer?
---@return Gate
function trial.gate(facing)
    local base = trial.plot()
    assert(yonder_gate.build(base, facing or 0))
    return trial.gate_at(base)
end

---@param near Gate
---@param far Gate
function trial.open(near, far)
    assert(yonder_gate.dial(near.base, far.address))
    trial.pass(455)
    trial.steps(2) -- until their mapblocks are active
end

---From a gate's base: to the right as seen from its front, up, and out of its front.
---@return vector
function trial.beside(gate, right, up, out)
    local offset = vector.rotate_around_axis(vector.new(right, up, -out), vector.new(0, 1, 0),
                                             -gate.facing * math.pi / 2)
    return vector.add(gate.base, vector.divide(vector.round(vector.multiply(offset, 1000)), 1000))
end

---As if the player's client had sent these for the dialling form.
---@param fields table<string, string>
function trial.send(fields)
    for _, receive in ipairs(minetest.registered_on_player_receive_fields) do
        receive(trial.player, "yonder_gate:dial", fields)
    end
end

---Stands before a node, and right-clicks it.
---@return ItemStack left
function trial.click(gate, pos, item)
    local stack = ItemStack(item)
    trial.player:set_pos(trial.beside(gate, 0, 0.5, 5))
    local pointed = {type = "node", under = pos, above = vector.offset(pos, 0, 1, 0)}
    return (stack:get_definition().on_place(stack, trial.player, pointed))
end

---@param name string of a check. When it ends, `outcome` is "passed" or what went wrong.
function trial.run(name)
    trial.player = minetest.get_player_by_name("tester")
    trial.outcome, trial.owners = nil, {}
    running = coroutine.create(trial.checks[name])
end

minetest.register_globalstep(function()
    if running then
        local ok, trouble = coroutine.resume(running)
        if coroutine.status(running) == "dead" then
            trial.outcome = ok and "passed" or debug.traceback(running, trouble)
            running = nil
        end
    end
end)

for _, name in ipairs({"frames", "dialling", "form", "travel", "camouflage", "restarts"}) do
    assert(loadfile(folder .. "/" .. name .. ".lua"))(trial)
end
