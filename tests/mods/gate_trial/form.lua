local trial = ...
local checks, same, mentions, send = trial.checks, trial.same, trial.mentions, trial.send

local function press(glyph)
    local index = yonder_gate.constants.ALPHABET:find(glyph, 1, true) - 1
    mentions(trial.form, (";glyph_%d;]"):format(index))
    send({["glyph_" .. index] = "", address = trial.form:match(";address;;(.-)%]")})
end

function checks.the_form_dials_and_hangs_up()
    local near, far = trial.gate(), trial.gate()
    trial.click(near, near.base, "")
    mentions(trial.form, near.address)
    same(select(2, trial.form:gsub("image_button", "")), 38)
    send({address = "x];button[", dial = ""})
    mentions(trial.form, "malformed")
    mentions(trial.form, "X\\]\\;BUTTON\\[")
    send({address = "-", erase = ""})
    for glyph in (far.address .. "+"):gmatch(".") do
        press(glyph)
    end
    send({dial = ""})
    same(near.connection.far, far)
    same(trial.form, "")

    trial.click(far, trial.beside(far, 3, 3, 0), "yard:stone")
    assert(not trial.form:find(near.address, 1, true))
    send({hang_up = ""})
    mentions(trial.form, "Only the caller")
    trial.click(near, near.base, "")
    send({hang_up = ""})
    same(near.connection, nil)

    trial.click(near, near.base, "")
    send({address = "AAAAAAA", key_enter_field = "address"})
    send({address = far.address, key_enter_field = "address"})
    mentions(trial.form, "Wait")
    trial.pass(20)
    send({address = far.address, key_enter_field = "address"})
    assert(yonder_gate.hang_up(near.base))
end

function checks.the_form_serves_only_those_who_may_use_the_gate()
    local near, far = trial.gate(), trial.gate()
    local function expect_no_dialling()
        send({address = far.address, dial = ""})
        same(near.connection, nil)
    end
    trial.click(near, near.base, "")
    send({quit = "true"})
    expect_no_dialling()

    trial.click(near, near.base, "")
    trial.player:set_pos(trial.beside(near, 0, 0, 20))
    expect_no_dialling()
    mentions(trial.told, "too far")

    trial.click(near, near.base, "")
    trial.protect(near.base, "owner")
    send({shared = "true"})
    expect_no_dialling()
    trial.click(near, near.base, "")
    same(trial.form, "")
    mentions(trial.told, "protected")
    same(#minetest.find_nodes_with_meta(vector.subtract(near.base, 7), vector.add(near.base, 7)), 0)

    trial.protect(near.base, "tester")
    trial.click(near, near.base, "")
    send({shared = "true"})
    assert(yonder_gate.dial(far.base, near.address, "guest"))
    assert(yonder_gate.hang_up(far.base))
    trial.protect(near.base, "owner")
    same(yonder_gate.dial(far.base, near.address, "guest"), nil)

    near.shared_by = "owner"
    trial.click(near, near.base, "")
    send({shared = "false"})
    same(near.shared_by, "owner")
end
