#!/usr/bin/env bash
# The program draws a world that it has only from our mod, over goanna:v1.
# shellcheck source=support/servers.sh
source "$(dirname "$0")/support/servers.sh"

# The engine sends 32 nodes far, which does not even reach the ground.
test_a_horizon_is_drawn() {
    copy_with_mod "$WORLD"
    start_server world enable_mod_channels=true yonder_goanna=true static_spawnpoint=0,110,0 \
        max_block_generate_distance=0 max_block_send_distance=2
    wait_until test -e world/yonder/rules
    "$YONDER" serve world --once
    order "minetest.register_on_modchannel_message(function(channel)
        if channel ~= 'goanna:v1' then rawset(_G, 'other', channel) end
    end)" >/dev/null

    "$YONDER" render "$address" --register --horizon goanna --size 320x180 --plain --yaw 30 \
        --pitch -25 --far 1024 --depth depth.pfm --stats stats
    "$DEPTH_CHECK" "$WORLD/map.sqlite" "$(jq -r '.eye | join(",")' stats)" 30 -25 72 1024 \
        depth.pfm | tee verdict
    expect_json verdict '.terrain > 25000 and .holes == 0 and .agree >= 98'
    answers 'return rawget(_G, "other")' nil || fail "the client spoke on another channel"

    # Past the end of the map there are only surface tiles.
    expect_json stats '.far_reach < 512'
    "$YONDER" serve world &
    wait_until offers_a_prediction
    order 'minetest.register_on_joinplayer(function(player)
        player:set_pos(vector.new(100, 110, 100)) -- at the origin, four times as many tiles meet
    end)' >/dev/null
    "$YONDER" render "$address" --horizon goanna --predict --size 64x36 --detail 8 --plain \
        --yaw 30 --pitch -25 --far 1024 --stats stats
    expect_json stats '.far_extent >= 1000'
}

run_tests "$@"
