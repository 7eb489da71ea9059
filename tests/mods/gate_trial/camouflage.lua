local trial = ...
local checks, same, beside, click = trial.checks, trial.same, trial.beside, trial.click

minetest.register_node("gate_trial:stair", {paramtype2 = "facedir", drop = "yard:sand"})
minetest.register_node("gate_trial:log", {on_construct = function() end}) -- as in Mineclonia
minetest.register_node("gate_trial:free", {after_place_node = function() return true end})
minetest.register_node("gate_trial:oak_door", {})

local function spill()
    trial.player:get_inventory():add_item("main", "yard:sand")
end

minetest.register_node("gate_trial:candle", {on_destruct = spill})
minetest.register_node("gate_trial:box", {on_destruct = spill, on_construct = function(pos)
    minetest.get_meta(pos):get_inventory():set_size("main", 1)
end})

local function name_at(pos)
    return minetest.get_node(pos).name
end

-- Empties the player's inventory, and tells what was in it.
local function take_all()
    local inventory, items = trial.player:get_inventory(), {}
    for _, stack in ipairs(inventory:get_list("main")) do
        items[#items + 1] = not stack:is_empty() and stack:to_string() or nil
    end
    inventory:set_list("main", {})
    return table.concat(items, ", ")
end

local function clear(gate)
    click(gate, beside(gate, 3, 3, 0), "")
    trial.send({uncover = ""})
    trial.send({uncover = ""})
    return take_all()
end

function checks.each_node_of_the_bottom_row_can_be_covered()
    for facing = 0, 3 do
        local gate = trial.gate(facing)
        same(click(gate, gate.base, "gate_trial:stair 2"):get_count(), 2)
        for right = -3, 3 do
            local pos = beside(gate, right, 0, 0)
            same(click(gate, pos, "gate_trial:stair 2"):get_count(), 1)
            same(name_at(pos), "gate_trial:stair")
            same(minetest.get_node(pos).param2, facing)
        end
        local top = beside(gate, 0, 6, 0)
        minetest.remove_node(top)
        minetest.set_node(top, {name = "yonder_gate:chevron"})
        same(trial.gate_at(gate.base), gate)
        same(clear(gate), "gate_trial:stair 7")
        same(name_at(gate.base), "yonder_gate:base_fitted")
        same(gate.facing, facing)
    end
end

function checks.covers_neither_make_nor_lose_items()
    local gate, far = trial.gate(), trial.gate()
    local pos = beside(gate, 2, 0, 0)
    trial.open(gate, far)
    for _, unfit in ipairs({"yard:torch", "yard:sign", "yard:pick", "yonder_gate:ring",
                            "gate_trial:oak_door", "gate_trial:box"}) do
        same(click(gate, pos, unfit):get_count(), 1)
    end
    trial.protect(pos, "owner")
    same(click(gate, pos, "yard:stone"):get_count(), 1)
    trial.protect(pos, nil)

    click(gate, pos, "gate_trial:stair")
    minetest.node_dig(pos, minetest.get_node(pos), trial.player)
    same(take_all() .. clear(gate), "yard:sand")

    click(gate, pos, "yard:stone")
    minetest.remove_node(pos)
    same(clear(gate), "")

    click(gate, pos, "yard:stone")
    minetest.set_node(pos, {name = "gate_trial:stair"})
    same(clear(gate), "yard:sand")

    click(gate, pos, "gate_trial:candle")
    same(clear(gate), "gate_trial:candle")

    click(gate, pos, "gate_trial:free")
    same(name_at(pos), "gate_trial:free")
    same(clear(gate), "")

    click(gate, pos, "gate_trial:log")
    trial.protect(pos, "owner")
    same(clear(gate), "")
    trial.protect(pos, nil)
    same(clear(gate), "gate_trial:log")

    same(name_at(pos), "yonder_gate:chevron_fitted")
    assert(yonder_gate.hang_up(gate.base))
end
