#!/usr/bin/env bash
# yonder bake, and what the other commands make of its world.
# shellcheck source=support/testing.sh
source "$(dirname "$0")/support/testing.sh"

# Floats, all of 32 metres.
make_heightmap() {
    for _ in {1..256}; do printf '\0\0\0\102'; done >plain.r32
}

test_a_baked_world_is_drawn_as_its_heightmap_was() {
    make_heightmap
    local scale=(--pixel-metres 4 --node-metres 2 --sea-level 10 --seed -3)
    local game=(--game "$PROJECT/tests/orchard")
    local view=(--plain --size 48x32 --far 96 --eye '0,40,-30' --yaw 0 --pitch -40 "${game[@]}")
    "$YONDER" bake plain.r32 -o 'new: world/' "${scale[@]}" "${game[@]}" >said
    grep -qF 'yonder play new: world/' said
    grep -qx 'gameid = orchard' 'new: world/world.mt'
    grep -qx 'seed = 18446744073709551613' 'new: world/map_meta.txt'
    "$YONDER" render plain.r32 -o map.png "${scale[@]}" "${view[@]}"
    "$YONDER" render 'new: world' --predict -o world.png "${view[@]}"
    cmp map.png world.png
}

test_a_refusal_leaves_everything_as_it_was() {
    make_heightmap
    mkdir -p here/taken
    echo mine >here/taken/world.mt
    expect_failure 1 'already exists' bake plain.r32 -o here/taken
    expect_failure 1 'nowhere.r32' bake nowhere.r32 -o here/new
    expect_failure 1 'unpack it' bake bake.zip -o here/new
    expect_failure 1 'the game nonesuch is missing' bake plain.r32 -o here/new --game nonesuch
    expect_failure 2 '-o with' bake plain.r32
    expect_failure 2 '--seed takes' bake plain.r32 -o here/new --seed oak
    (ulimit -f 1 && expect_failure 1 'cannot write' bake plain.r32 -o here/new)
    [[ $(find here -mindepth 1 | wc -l) == 2 && $(<here/taken/world.mt) == mine ]]
}

run_tests "$@"
