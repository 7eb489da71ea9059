-- Each of these runs on a server that has been stopped or killed since the one before.
local trial = ...
local checks, same = trial.checks, trial.same

local NEAR, FAR = vector.new(-1000, 88, 8), vector.new(-2000, 88, 8)
local COVER = vector.offset(NEAR, 1, 0, 0)

local function sounds()
    local names = {}
    for i, sound in ipairs(trial.sounds) do
        names[i] = sound.name
    end
    return table.concat(names, " ")
end

function checks.before_a_stop_in_mid_dial()
    trial.generate(NEAR)
    trial.generate(FAR)
    assert(yonder_gate.build(NEAR, 0))
    trial.click(trial.gate_at(NEAR), COVER, "yard:lamp")
    assert(yonder_gate.dial(NEAR, yonder_gate.build(FAR, 3)))
    trial.pass(450)
end

function checks.after_a_stop_it_opens()
    same(yonder_gate.ticks(trial.gate_at(FAR)), 450)
    same(trial.gate_at(FAR).connection.far, trial.gate_at(NEAR))
    minetest.load_area(COVER)
    same(minetest.get_node(COVER).name, "yard:lamp")
    minetest.node_dig(COVER, minetest.get_node(COVER)) -- the kill comes before the map is saved
    trial.pass(5)
    same(sounds(), "open open")
end

function checks.after_a_kill_it_does_not_open_again()
    same(yonder_gate.ticks(trial.gate_at(NEAR)), 455)
    trial.pass(40)
    same(sounds(), "ambient ambient")
end

function checks.switched_off_gates_stand_idle()
    same(trial.gate_at(NEAR).connection, nil)
    trial.mentions(select(2, yonder_gate.dial(NEAR, trial.gate_at(FAR).address)), "yonder_gates")
    same(minetest.get_craft_recipe("yonder_gate:ring").items, nil)
    minetest.settings:set_bool("yonder_gates", true)
    assert(yonder_gate.dial(NEAR, trial.gate_at(FAR).address))
    assert(trial.gate_at(NEAR).connection.id > 1)
end

function checks.with_a_damaged_file_nothing_changes()
    trial.mentions(select(2, yonder_gate.build(NEAR, 0)), "yonder_gates.json")
    trial.mentions(select(2, yonder_gate.dial(NEAR, "AAAAAAA")), "yonder_gates.json")
    minetest.load_area(vector.subtract(FAR, 8), vector.add(FAR, 8))
    minetest.set_node(vector.offset(FAR, 0, 0, 1), {name = "yonder_gate:ring"})
    same(minetest.get_node(FAR).name, "yonder_gate:base_fitted")
    trial.mentions(yonder_gate.trouble, "yonder_gates.json")
end
