local trial = ...
local checks, same = trial.checks, trial.same

local function refused(word, cause, dialling, reason, given_cause)
    same(dialling, nil)
    trial.mentions(reason, word)
    same(given_cause, cause)
end

-- The sounds since the last call, which must be alike at both ends.
local function heard(near, far)
    local at = {[near] = {}, [far] = {}}
    for gate, list in pairs(at) do
        for _, sound in ipairs(trial.sounds) do
            if vector.equals(sound.pos, gate.base) then
                table.insert(list, sound.name .. " " .. sound.gain)
            end
        end
    end
    trial.sounds = {}
    same(table.concat(at[far], ", "), table.concat(at[near], ", "))
    return table.concat(at[near], ", ")
end

local function count_lit(gate)
    local low, high = vector.subtract(gate.base, 7), vector.add(gate.base, 7)
    return #minetest.find_nodes_in_area(low, high, "yonder_gate:chevron_lit")
end

local function count_horizons(gate)
    local count = 0
    for _, object in ipairs(minetest.get_objects_inside_radius(gate.base, 4)) do
        count = count + (object:get_armor_groups().yonder_gate_simple or 0)
    end
    return count
end

function checks.both_ends_keep_to_the_timeline()
    local near, far = trial.gate(0), trial.gate(1)
    local inside = trial.beside(far, 2, 5, 0)
    minetest.set_node(inside, {name = "yard:torch"})
    assert(yonder_gate.dial(near.base, " " .. far.address:lower() .. "\n"))
    same(heard(near, far), "roll 1")
    same(near.connection.address, far.address)
    same(far.connection.address, near.address)
    assert(far.connection.incoming and not near.connection.incoming)

    local function expect(tick, sounds)
        trial.pass(tick - 0.5 - yonder_gate.ticks(near))
        same(heard(near, far), "")
        same(yonder_gate.ticks(far), tick - 0.5)
        trial.pass(0.5)
        same(heard(near, far), sounds)
    end
    for lock, place in ipairs({{2, 6}, {3, 4}, {3, 1}, {-3, 1}, {-3, 4}, {-2, 6}, {0, 6}}) do
        expect(55 + 65 * (lock - 1), "lock 1")
        same(count_lit(near), lock)
        same(minetest.get_node(trial.beside(far, place[1], place[2], 0)).name,
             "yonder_gate:chevron_lit")
    end
    same(count_horizons(near), 0)
    expect(455, "open 1.25")
    same(count_horizons(near) + count_horizons(far), 2)
    for tick = 495, 1199, 85 do
        expect(tick, "ambient 0.35")
    end
    expect(1200, "close 1")
    same(near.connection or far.connection, nil)
    same(count_lit(near) + count_lit(far) + count_horizons(near) + count_horizons(far), 0)
    same(minetest.get_node(inside).name, "yard:torch")
end

function checks.the_timeout_is_a_setting()
    local near, far = trial.gate(), trial.gate()
    for text, ticks in pairs({["90"] = 1800, ["5"] = 600, soon = 1200, ["0"] = 1e7}) do
        minetest.settings:set("yonder_gate_timeout", text)
        assert(yonder_gate.dial(near.base, far.address))
        trial.pass(ticks - 1)
        assert(near.connection, text)
        trial.pass(1)
        same(near.connection ~= nil, text == "0")
        yonder_gate.hang_up(near.base)
    end
    minetest.settings:remove("yonder_gate_timeout")
end

function checks.refusals_have_reasons()
    local dial, near, far, third = yonder_gate.dial, trial.gate(), trial.gate(), trial.gate()
    for _, text in ipairs({"", "ABCDEF", "ABCDEFAA", "ABC EFA", "ABCDEF?", 1234567, {}}) do
        refused("malformed", "malformed", dial(near.base, text))
    end
    refused("unknown", "unknown", dial(near.base, "AAAAAAA"))
    refused("own", "own", dial(near.base, near.address))
    refused("no assembled", "no_gate", dial(vector.new(1, 2, 3), far.address))
    refused("no assembled", "no_gate", dial(nil, far.address))
    refused("not connected", "idle", yonder_gate.hang_up(near.base))

    assert(dial(third.base, far.address))
    refused("busy", "busy", dial(near.base, far.address))
    refused("busy", "busy", dial(near.base, third.address))
    refused("busy", "busy_here", dial(far.base, near.address))
    refused("caller", "incoming", yonder_gate.hang_up(far.base))
    assert(yonder_gate.hang_up(third.base))

    trial.protect(far.base, "owner")
    refused("protected", "protected", dial(near.base, far.address, "tester"))
    refused("protected", "protected_here", dial(far.base, near.address, "tester"))
    assert(dial(near.base, far.address, "owner") and yonder_gate.hang_up(near.base))

    for right = -2, 2 do
        for up = 1, 5, 2 do
            minetest.set_node(trial.beside(far, right, up, 1), {name = "yard:stone"})
        end
    end
    refused("blocked", "blocked", dial(near.base, far.address))
    minetest.swap_node(trial.beside(third, 3, 3, 0), {name = "air"})
    refused("broken", "dormant", dial(near.base, third.address))
end

function checks.a_frame_broken_in_mid_dial_never_opens()
    local near, far = trial.gate(), trial.gate(2)
    local silently = function(pos) minetest.swap_node(pos, {name = "air"}) end
    for _, gate in ipairs({near, far}) do
        for _, remove in ipairs({minetest.dig_node, silently}) do
            local pos = trial.beside(gate, -3, 2, 0)
            assert(yonder_gate.dial(near.base, far.address))
            trial.pass(454)
            trial.sounds = {}
            remove(pos)
            trial.pass(1)
            same(heard(near, far), "close 1")
            same(near.connection or far.connection, nil)
            same(count_lit(near) + count_lit(far), 0)
            minetest.set_node(pos, {name = "yonder_gate:ring"})
        end
    end
end
