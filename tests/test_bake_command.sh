#!/usr/bin/env bash
# yonder bake, and what the other commands make of its world.
# shellcheck source=support/servers.sh
source "$(dirname "$0")/support/servers.sh"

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
    grep -qF "yonder play 'new: world/'" said
    grep -qF 'Luanti will not find orchard' said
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

test_the_game_is_the_one_that_a_view_shows() {
    make_heightmap
    mkdir -p home/games
    cp -r "$PROJECT/tests/orchard" home/games/
    echo 'default_game = orchard' >home/minetest.conf
    LUANTI_USER_PATH=$PWD/home "$YONDER" bake plain.r32 -o world --sea-level 40 >said 2>warned
    grep -qx 'gameid = orchard' world/world.mt
    grep -qF 'all of it is sea' warned
}

bake_orchard() {
    make_heightmap
    "$YONDER" bake plain.r32 -o world --game "$PROJECT/tests/orchard" >/dev/null
    ln -s "$PROJECT/tests/orchard" world/game
}

# expect_no_start MESSAGE
expect_no_start() {
    timeout 60 "$PROJECT/tools/test-server" world || true
    grep -qF "$1" world/log
}

test_a_server_refuses_a_world_that_has_lost_its_bake_or_its_mods() {
    bake_orchard
    sed -i s/origin/other/ world/yonder_bake/manifest.json
    expect_no_start 'manifest.json is damaged'
    rm -r world/yonder_bake
    expect_no_start 'manifest.json cannot be read'
    rm -r world/worldmods/yonder
    expect_no_start 'would generate only air'
}

test_a_damaged_tile_leaves_no_hole_once_it_is_restored() {
    bake_orchard
    local tile=world/yonder_bake/tiles/0_0.bin
    local generate='minetest.emerge_area(vector.new(0, 10, 0), vector.new(0, 10, 0))'
    cp $tile whole
    truncate -s 100 $tile
    start_server world
    order "minetest.after(0.05, function() $generate end)" >/dev/null
    wait "$server" || true
    grep -qF '0_0.bin is damaged' world/log
    cp whole $tile
    start_server world
    order "$generate" >/dev/null
    wait_until answers 'return minetest.get_node(vector.new(0, 10, 0)).name ~= "ignore"' true
    answers 'return minetest.get_node(vector.new(0, 10, 0)).name ~= "air"' true
    stop_server
}

run_tests "$@"
