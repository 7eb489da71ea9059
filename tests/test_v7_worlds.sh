#!/usr/bin/env bash
# What is predicted from a seed, against worlds that Luanti generated.
# shellcheck source=support/testing.sh
source "$(dirname "$0")/support/testing.sh"

# check_world WORLD CONDITION
check_world() {
    "$PREDICT_CHECK" "$1" >verdict
    cat verdict
    expect_json verdict "$2"
}

test_the_ground_and_the_trunks() {
    check_world "$WORLD" '.columns > 300000 and .trunks > 5000 and .ground_within_one > 99.9 and
        .ground_same_node > 99.5 and .real_trunks_predicted > 99 and .predicted_trunks_real > 99'
}

test_a_world_with_settings_of_its_own() {
    mkdir own
    touch own/.started
    cat >own/map_meta.txt <<META
mg_name = v7
seed = 5
chunksize = 3
water_level = -6
mgv7_mount_zero_level = 30
mgv7_np_mountain = -0.4, 0.6, (90, 120, 70), 5, 4, 0.6, 2.3
mgv7_np_ridge_uwater = 0, 1, (200, 200, 200), 9, 3, 0.6, 2
[end_of_params]
META
    "$PROJECT/tools/make-world" own 32
    check_world own '.columns > 5000 and .trunks > 30 and .ground_within_one > 99.5 and
        .real_trunks_predicted > 80 and .predicted_trunks_real > 80'

    # With another seed the check fails.
    sed -i 's/^seed = 5/seed = 6/' own/map_meta.txt
    check_world own '.ground_within_one < 50 and .real_trunks_predicted < 50'
}

# The eye looks down, so that the world's edges are out of view.
test_a_picture_of_the_seed_has_the_depths_of_the_world() {
    "$YONDER" render seed:3 --game minetest_game --plain --size 160x90 --far 240 --eye 0,90,-60 \
        --pitch -55 --depth depth.pfm
    "$DEPTH_CHECK" "$WORLD/map.sqlite" 0,90,-60 0 -55 72 240 depth.pfm >verdict
    cat verdict
    expect_json verdict '.terrain > 12000 and .holes == 0 and .agree >= 95'
}

run_tests "$@"
