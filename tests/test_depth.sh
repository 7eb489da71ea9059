#!/usr/bin/env bash
# A world that Luanti generated, against a ray cast of it.
# shellcheck source=support/testing.sh
source "$(dirname "$0")/support/testing.sh"

# check_view EYE YAW PITCH DETAIL LEAST_AGREEMENT
check_view() {
    "$YONDER" render "$WORLD" --plain --size 320x180 --far 2048 --eye "$1" --yaw "$2" --pitch "$3" \
        --detail "$4" --depth depth.pfm
    "$DEPTH_CHECK" "$WORLD/map.sqlite" "$1" "$2" "$3" 72 2048 depth.pfm >verdict
    echo "$*: $(<verdict)"
    expect_json verdict ".terrain > 5000 and .holes == 0 and .agree >= $5"
}

test_the_default_detail() {
    check_view 0,120,0 0 -10 4 98
    check_view 40,500,-30 70 -90 4 98
    check_view -250,70,-250 -45 -8 4 98
    check_view 200,90,230 160 -25 4 98
    check_view 63.2,25.1,-241.3 10 0 4 98
    check_view 143.2,17.1,19.3 84 4 4 98
}

test_every_node() {
    check_view 63.2,25.1,-241.3 10 0 0 99.9 # under trees
    check_view 143.2,17.1,19.3 84 4 0 99.9  # in a cave
}

test_the_check_can_fail() {
    "$YONDER" render "$WORLD" --size 320x180 --eye 0,120,0 --pitch -10 --far 200 --depth depth.pfm
    "$DEPTH_CHECK" "$WORLD/map.sqlite" 0,120,0 0 -10 72 2048 depth.pfm >verdict
    expect_json verdict '.holes > 100 and .agree < 98'
}

# Fast enough to outrun one loading thread, and within a budget that makes it forget.
test_a_flight_that_does_not_wait_shows_no_sky_through_terrain() {
    printf '0 -230 110 -230 -45 -20\n1 220 90 200 90 -30\n2 -200 130 180 400 -15\n' >path
    local flight=(render "$WORLD" --size 320x180 --detail 2 --path path --frames 30) frame
    "$YONDER" "${flight[@]}" --depth complete-%d.pfm
    "$YONDER" "${flight[@]}" --depth hurried-%d.pfm --no-wait --threads 1 --memory 15
    cmp complete-0.pfm hurried-0.pfm
    local outran=false
    for ((frame = 0; frame < 30; frame++)); do
        "$DEPTH_CHECK" "complete-$frame.pfm" 8192 "hurried-$frame.pfm" >verdict
        expect_json verdict '.terrain > 0 and .holes == 0'
        cmp -s "complete-$frame.pfm" "hurried-$frame.pfm" || outran=true
    done
    $outran || fail "every frame was complete, so nothing was tested"
}

run_tests "$@"
