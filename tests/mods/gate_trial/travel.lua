local trial = ...
local checks, same, beside = trial.checks, trial.same, trial.beside

minetest.register_node("gate_trial:lava", {walkable = false, damage_per_second = 8})

minetest.register_entity("gate_trial:ball", {
    initial_properties = {static_save = false, collisionbox = {-0.2, -0.2, -0.2, 0.2, 0.2, 0.2}},
})

minetest.register_entity(":carts:cart", {initial_properties = {static_save = false}})

local function direction(gate, right, up, out)
    return vector.subtract(beside(gate, right, up, out), gate.base)
end

local function is_at(gate, object)
    return vector.distance(object:get_pos(), gate.base) < 8
end

local function walk(gate, right, outs)
    trial.pass(40)
    for _, out in ipairs(outs) do
        trial.player:set_pos(beside(gate, right, 0.5, out))
        trial.steps(1)
    end
end

local function fill(gate, rights, ups, out, name)
    for right = rights[1], rights[2] do
        for up = ups[1], ups[2] do
            minetest.set_node(beside(gate, right, up, out), {name = name})
        end
    end
end

local held = {}

-- The engine removes a ball from a mapblock that is not active, and a gate holds only one.
local function keep_active(near, far)
    while #held > 0 do
        minetest.forceload_free_block(table.remove(held), true)
    end
    for _, gate in ipairs({near, far}) do
        for corner = 0, 3 do
            local pos = vector.offset(gate.base, corner % 2 * 14 - 7, 3, corner < 2 and -7 or 7)
            assert(minetest.forceload_block(pos, true))
            table.insert(held, pos)
        end
    end
end

local function throw(gate, out, speed, name)
    local ball = minetest.add_entity(beside(gate, -1.5, 3, out), name or "gate_trial:ball")
    ball:set_velocity(direction(gate, 0, 0, -speed))
    return ball
end

function checks.travel_keeps_offset_heading_and_speed()
    local nears, fars = {}, {}
    for facing = 0, 3 do
        nears[facing], fars[facing] = trial.gate(facing), trial.gate(facing)
    end
    for pair = 0, 15 do
        local near, far = nears[pair % 4], fars[math.floor(pair / 4)]
        keep_active(near, far)
        trial.open(near, far)
        local ball = minetest.add_entity(beside(near, -1.5, 3, 0.45), "gate_trial:ball")
        ball:set_velocity(direction(near, 0.1, 0.2, -3))
        ball:set_yaw(minetest.dir_to_yaw(direction(near, 2, 0, -3)))
        trial.await(function() return is_at(far, ball) end)
        assert(vector.distance(ball:get_pos(), beside(far, 1.5, 3, 0.5)) < 0.9)
        same(ball:get_velocity(), direction(far, -0.1, 0.2, 3))
        same(minetest.yaw_to_dir(ball:get_yaw()), vector.normalize(direction(far, -2, 0, 3)))
        ball:remove()

        trial.player:set_look_horizontal(minetest.dir_to_yaw(direction(near, 3, 0, -4)))
        walk(near, 1.25, {1, 0.3})
        same(trial.player:get_pos(), beside(far, -1.25, 0.5, 0.6))
        same(minetest.yaw_to_dir(trial.player:get_look_horizontal()), direction(far, -0.6, 0, 0.8))
        assert(yonder_gate.hang_up(near.base))
    end
end

function checks.only_going_into_an_open_front_is_travel()
    local near, far = trial.gate(1), trial.gate(2)
    keep_active(near, far)
    assert(yonder_gate.dial(near.base, far.address))
    walk(near, 0, {1, 0, -1})
    assert(is_at(near, trial.player))
    trial.pass(455)
    walk(near, 0, {-1, -0.2, 0.2, 1, 0.5})
    walk(near, 4, {1, 0, -1})
    assert(is_at(near, trial.player))
    walk(near, 0, {5, -3}) -- a teleport
    assert(is_at(near, trial.player))
    walk(near, 0, {3, -2.5})
    assert(is_at(far, trial.player))

    trial.player:set_pos(beside(near, 0, 0.5, 0)) -- as a report from before the move would
    trial.steps(2)
    assert(is_at(near, trial.player))

    local fast = throw(near, 3, 0)
    trial.steps(1)
    fast:set_velocity(direction(near, 0, 0, -400))
    trial.steps(1)
    same(fast:get_velocity(), direction(far, 0, 0, 400))
    fast:remove()

    local cart = throw(near, 0.6, 3, "carts:cart")
    cart:get_luaentity().old_pos = cart:get_pos()
    trial.player:set_attach(cart)
    trial.await(function() return is_at(far, cart) and is_at(far, trial.player) end)
    same(cart:get_luaentity().old_pos, nil)
    trial.player:set_detach()
    cart:remove()
    assert(yonder_gate.hang_up(near.base))
end

function checks.the_called_end_throws_back_unless_travel_is_two_way()
    local near, far = trial.gate(3), trial.gate(0)
    keep_active(near, far)
    trial.open(near, far)
    walk(far, 1, {1, 0})
    same(trial.player:get_pos(), beside(far, 1, 0.5, 1.85))
    for speed, thrown in pairs({[4] = 15, [20] = 27}) do
        local ball = throw(far, 0.45, speed)
        trial.await(function() return vector.length(ball:get_velocity()) > speed + 1 end)
        same(ball:get_velocity(), direction(far, 0, 0, thrown))
        ball:remove()
    end
    fill(far, {-2, 2}, {1, 5}, 1, "yard:stone")
    walk(far, 1, {0})
    same(trial.player:get_pos(), beside(far, 1, 0.5, 0)) -- and not beyond the wall
    fill(far, {-2, 2}, {1, 5}, 1, "air")
    minetest.settings:set_bool("yonder_gate_two_way", true)
    walk(far, 1, {1, 0})
    minetest.settings:remove("yonder_gate_two_way")
    same(trial.player:get_pos(), beside(near, -1, 0.5, 0.6))
    assert(yonder_gate.hang_up(near.base))
end

function checks.nobody_arrives_where_it_is_unsafe_or_forbidden()
    local near, far = trial.gate(0), trial.gate(1)
    local function expect_arrival(right, up)
        walk(near, 0, {1, 0})
        same(trial.player:get_pos(), beside(far, right, up, 0.6))
    end
    local function expect_refusal(reason)
        walk(near, 0, {1, 0})
        same(trial.player:get_pos(), beside(near, 0, 0.5, 1.85))
        trial.mentions(trial.told, reason)
    end
    trial.open(near, far)
    fill(far, {-2, 2}, {1, 1}, 1, "yard:slab")
    expect_arrival(0, 1.5)
    fill(far, {-2, 1}, {1, 5}, 1, "yard:stone")
    expect_arrival(2, 1.5)
    fill(far, {2, 2}, {1, 5}, 0, "yard:glass")
    expect_refusal("blocked")
    fill(far, {-2, 2}, {1, 5}, 1, "air")
    fill(far, {-2, 2}, {-4, -4}, 1, "gate_trial:lava")
    expect_refusal("blocked")
    fill(far, {-2, 2}, {0, 0}, 1, "yard:stone")
    expect_arrival(0, 0.5)
    trial.protect(far.base, "owner")
    expect_refusal("protected")
    assert(yonder_gate.hang_up(near.base))
end

function checks.the_far_side_is_sent_only_to_one_who_can_step_there()
    local near, far = trial.gate(0), trial.gate(0)
    local hidden
    local function is_sent(gate, out)
        trial.open(near, far)
        for _ = 1, 5 do
            trial.player:set_pos(beside(gate, 0, 0.5, out))
            trial.pass(20)
        end
        local sent = gate.connection.previews[trial.player]
        assert(yonder_gate.hang_up(near.base))
        return sent == true
    end
    yonder_gate.register_hider(function() return hidden end)
    trial.await(function() return is_sent(near, 5) end)
    assert(not is_sent(near, -5) and not is_sent(near, 17) and not is_sent(far, 5))
    hidden = true
    assert(not is_sent(near, 5))
    hidden = false
    trial.protect(far.base, "owner")
    assert(not is_sent(near, 5))
    trial.protect(far.base, nil)
    fill(near, {0, 0}, {2, 3}, 3, "yard:glass")
    assert(not is_sent(near, 5))
end

function checks.dialling_generates_what_a_gate_looks_out_on()
    local near, base = trial.gate(), vector.new(5000, 48, 5007) -- at a corner of its mapchunk
    assert(yonder_gate.dial(near.base, yonder_gate.build(base, 2)))
    trial.await(function()
        local low, high = vector.offset(base, -8, -8, -1), vector.offset(base, 8, 8, 12)
        return #minetest.find_nodes_in_area(low, high, "air") == 17 * 17 * 14 - 24
    end)
    trial.pass(455)
    walk(near, 0, {1, 0})
    same(trial.player:get_pos(), vector.offset(base, 0, 0.5, 0.6))
    assert(yonder_gate.hang_up(near.base))
end
