#!/usr/bin/env bash
# The program draws a world that it has from our mod. The engine sends only 32 nodes of it.
# shellcheck source=support/servers.sh
source "$(dirname "$0")/support/servers.sh"

readonly VIEW=(--size 320x180 --plain --yaw 30 --pitch -25)

# draw NAME SOURCE OPTION...: leaves NAME.pfm, and the statistics in NAME.
draw() { "$YONDER" render "${@:2}" "${VIEW[@]}" --depth "$1.pfm" --stats "$1"; }

test_the_horizon_is_fetched_once_and_kept() {
    copy_with_mod "$WORLD"
    "$YONDER" serve world --once
    start_server world enable_mod_channels=true yonder_far_distance=700 static_spawnpoint=0,110,0 \
        max_block_generate_distance=0 max_block_send_distance=2
    start_relay

    draw first "$address" --register --record visit.rec
    local eye
    eye=$(jq -r '.eye | join(",")' first)
    "$DEPTH_CHECK" "$WORLD/map.sqlite" "$eye" 30 -25 72 700 first.pfm | tee verdict
    expect_json verdict '.terrain > 25000 and .holes == 0 and .agree >= 98'
    expect_json first '.far == 700 and (.requests.server | .count > 8 and .by_distance[5:] == [0, 0, 0, 0, 0])'

    rm -r cache
    draw second "$address" --far 600
    expect_json second ".far == 600 and .horizon_bytes < $(jq .horizon_bytes first) / 50"
    expect_json second '.far_reach > 250'

    draw replayed replay:visit.rec
    cmp first.pfm replayed.pfm

    order 'minetest.settings:set("yonder_far_rendering", "false")' >/dev/null
    sleep 2
    draw revoked "$address" --predict 2>message
    grep -q 'no prediction is on offer' message
    expect_json revoked '.far_reach < 100'

    stop_server
    draw kept "luanti://${address#*@}" --eye "$eye" --far 700
    cmp first.pfm kept.pfm
}

test_a_world_with_no_map_is_seen_as_it_will_be() {
    mkdir new
    cp "$WORLD"/{world.mt,map_meta.txt} new
    copy_with_mod new
    start_server world enable_mod_channels=true yonder_far_distance=256 static_spawnpoint=0,110,0 \
        max_block_generate_distance=0 max_block_send_distance=2
    "$YONDER" serve world &
    wait_until offers_a_prediction

    draw seen "$address" --register --predict
    "$DEPTH_CHECK" "$WORLD/map.sqlite" "$(jq -r '.eye | join(",")' seen)" 30 -25 72 256 seen.pfm |
        tee verdict
    expect_json verdict '.terrain > 20000 and .agree >= 95'
}

run_tests "$@"
