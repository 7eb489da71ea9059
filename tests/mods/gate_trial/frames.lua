local trial = ...
local checks, same = trial.checks, trial.same

-- From the bottom up.
local ROWS = {"RCRBRCR", "C.....C", "R.....R", "R.....R", "C.....C", "R.....R", "RCRCRCR"}
local NODES = {R = "yonder_gate:ring", C = "yonder_gate:chevron", B = "yonder_gate:base"}

local function nodes_of(place)
    local nodes = {}
    for row, line in ipairs(ROWS) do
        for column, mark in line:gmatch("()(%u)") do
            table.insert(nodes, {pos = trial.beside(place, column - 4, row - 1, 0),
                                 name = NODES[mark], param2 = mark == "B" and place.facing or 0})
        end
    end
    return nodes
end

local function count_simple(place)
    local low, high = vector.subtract(place.base, 7), vector.add(place.base, 7)
    return #minetest.find_nodes_in_area(low, high, "group:yonder_gate_simple")
end

-- With no callbacks, as by an explosion or a schematic.
local function write(nodes)
    for _, node in ipairs(nodes) do
        local map = VoxelManip(node.pos, node.pos)
        map:set_node_at(node.pos, node)
        map:write_to_map()
    end
end

function checks.a_frame_assembles_whichever_part_is_last()
    local place = {base = trial.plot()}
    local changes, addresses = 0, {}
    yonder_gate.register_on_change(function() changes = changes + 1 end)
    for round = 0, 4 * 24 - 1 do
        place.facing = round % 4
        local nodes = nodes_of(place)
        table.insert(nodes, table.remove(nodes, math.floor(round / 4) + 1))
        for _, node in ipairs(nodes) do
            same(trial.gate_at(place.base), nil)
            minetest.set_node(node.pos, node)
        end
        same(trial.gate_at(place.base).facing, place.facing)
        same(count_simple(place), 24)
        addresses[trial.gate_at(place.base).address] = true
        for _, node in ipairs(nodes) do
            minetest.remove_node(node.pos)
            same(count_simple(place), 0)
        end
    end
    same(next(addresses, next(addresses)), nil)
    same(changes, 2 * 4 * 24)
end

function checks.a_wrong_frame_does_not_assemble()
    local gate = trial.gate()
    minetest.set_node(gate.base, {name = NODES.B, param2 = 1})
    same(trial.gate_at(gate.base), nil)
    minetest.set_node(gate.base, {name = NODES.B, param2 = 2})
    same(trial.gate_at(gate.base).facing, 2)
    minetest.set_node(trial.beside(gate, 0, 6, 0), {name = NODES.R})
    same(trial.gate_at(gate.base), nil)

    assert(yonder_gate.build(gate.base, 0))
    trial.mentions(select(2, yonder_gate.build(trial.beside(gate, 6, 0, 0), 0)), "in the way")
    trial.mentions(select(2, yonder_gate.build(gate.base, 4)), "facedir")
    trial.mentions(select(2, yonder_gate.build({x = 1e6, y = 0, z = 0}, 0)), "position")
    same(count_simple(gate), 24)
end

function checks.changes_without_callbacks_are_noticed()
    local place = {base = trial.plot(), facing = 3}
    local nodes = nodes_of(place)
    trial.player:set_pos(trial.beside(place, 0, 0, 3))
    write(nodes)
    trial.await(function() return trial.gate_at(place.base) end)
    for _, node in ipairs(nodes) do
        node.name = "air"
    end
    write(nodes)
    trial.await(function() return not trial.gate_at(place.base) end)
end

function checks.gates_in_one_column_have_neighbouring_addresses()
    local first = yonder_gate.build(vector.new(0, 0, 20), 0) -- where the yard is yet to be paved
    same(first, "96VXVAA")
    same(yonder_gate.build(vector.new(9, 20, 30), 1), "96VXVBA")
    assert(yonder_gate.dial(vector.new(9, 20, 30), first))
    trial.generate(vector.new(0, 0, 20))
    trial.pass(20)
    assert(yonder_gate.hang_up(vector.new(9, 20, 30)))
end

function checks.the_command_builds_a_gate_that_faces_the_player()
    local base, command = trial.plot(), minetest.registered_chatcommands.gate
    trial.player:set_pos(vector.offset(base, -5, 0.5, 0))
    trial.player:set_look_horizontal(math.rad(280))
    trial.protect(vector.offset(base, 0, 6, 3), "owner")
    trial.mentions(select(2, command.func("tester")), "protected")
    same(trial.gate_at(base), nil)
    trial.owners = {}
    trial.mentions(select(2, command.func("tester")), trial.gate_at(base).address)
    same(trial.gate_at(base).facing, 1)
end

function checks.a_frame_can_be_crafted()
    for _, name in pairs(NODES) do
        local recipe = minetest.get_craft_recipe(name)
        for _, item in pairs(recipe.items) do
            assert(minetest.registered_items[item], item)
        end
        local grid = {method = "normal", width = recipe.width, items = {}}
        for i = 1, 9 do
            grid.items[i] = ItemStack(recipe.items[i])
        end
        same(minetest.get_craft_result(grid).item:get_name(), name)
    end
end
