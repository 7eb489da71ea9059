-- Finds the changes to frames that call no callback: those by a VoxelManip, a schematic or
-- swap_node, and those that a killed server did not save. The work does not grow with the registry.
local import = ...
local frame = import("frame")
local registry = import("registry")

local ROUND_S = 1
local LOOKS_A_ROUND = 64 -- at whether a gate is loaded
local REVIEWS_A_ROUND = 4

local turn = 0

-- This comes to every loaded gate in time, even if nothing is left of it.
local function go_round()
    local gates, reviews = registry.gates, 0
    for _ = 1, math.min(LOOKS_A_ROUND, #gates) do
        turn = turn % #gates + 1
        if minetest.get_node_or_nil(gates[turn].base) then
            frame.review(gates[turn])
            reviews = reviews + 1
        end
        if reviews == REVIEWS_A_ROUND then
            break
        end
    end
    minetest.after(ROUND_S, go_round)
end

minetest.after(ROUND_S, go_round)

-- These find the frames that the registry does not know of.
minetest.register_abm({
    label = "Assemble gates",
    nodenames = {"yonder_gate:base"},
    interval = 3,
    chance = 1,
    catch_up = false,
    action = frame.notice,
})

minetest.register_lbm({
    label = "Check gates",
    name = "yonder_gate:check",
    nodenames = {"group:yonder_gate_simple"},
    run_at_every_load = true,
    action = function(pos, node)
        if node.name == "yonder_gate:base_fitted" or not frame.owner(pos) then
            frame.notice(pos)
        end
    end,
})
