#!/usr/bin/env bash
# The program draws a world that it has only from our mod, over goanna:v1.
# shellcheck source=support/servers.sh
source "$(dirname "$0")/support/servers.sh"

# check_view HORIZON: leaves depth-check's verdict.
check_view() {
    "$YONDER" render "$address" --register --horizon "$1" --size 320x180 --plain --yaw 30 \
        --pitch -25 --far 1024 --depth depth.pfm --stats stats -o "${PICTURE:-out.png}"
    "$DEPTH_CHECK" "$WORLD/map.sqlite" "$(jq -r '.eye | join(",")' stats)" 30 -25 72 1024 \
        depth.pfm >verdict
    echo "$1: $(<verdict)"
}

test_a_horizon_is_drawn() {
    copy_with_mod "$WORLD"
    start_server world enable_mod_channels=true yonder_goanna=true static_spawnpoint=0,110,0 \
        max_block_generate_distance=0 max_block_send_distance=2
    wait_until test -e world/yonder/rules
    "$YONDER" serve world --once
    order "rawset(_G, 'channels', {})
        minetest.register_on_modchannel_message(function(name) channels[name] = true end)" >/dev/null

    check_view goanna
    expect_json verdict '.terrain > 25000 and .holes == 0 and .agree >= 98'
    expect_json stats '.far_reach > 250' # and the engine sends 32
    answers 'return next(channels) .. tostring(next(channels, next(channels)))' goanna:v1nil ||
        fail "the client spoke on another channel"
}

run_tests "$@"
