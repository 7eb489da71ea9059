#!/usr/bin/env bash
# Seeds and --predict, from the command line, with the awkward game of mods/thicket.
# shellcheck source=support/testing.sh
source "$(dirname "$0")/support/testing.sh"

readonly TINY=(--size 32x18 --detail 8 --shadows off --stats stats) NEAR=(--area "0,0,31,31")
unset LUANTI_USER_PATH MINETEST_USER_PATH

begin() {
    rm cache/yonder/games
    export HOME=$PWD/home
    mkdir -p home game/mods
    cp -r "$PROJECT/tests/mods/thicket" game/mods
    echo 'title = Thicket' >game/game.conf
}

# new_world FOLDER [SETTING]...: as Luanti's menu leaves one.
new_world() {
    mkdir -p "$1"
    cp -r game "$1"
    echo 'gameid = thicket' >"$1/world.mt"
    printf '%s\n' 'mg_name = v7' 'seed = 5' "${@:2}" '[end_of_params]' >"$1/map_meta.txt"
}

# generate FOLDER RADIUS: with our mod.
generate() {
    mkdir -p "$1/worldmods"
    cp -r "$PROJECT/mod/yonder" "$1/worldmods"
    touch "$1/.started"
    "$PROJECT/tools/make-world" "$1" "$2" 5
}

run() { "$YONDER" "$@" 2>message || fail "$(<message)"; }

said() { grep -qF -- "$1" message || fail "\"$1\" is not in: $(<message)"; }

test_one_run_of_luanti_serves_every_seed() {
    begin
    mkdir -p home/.minetest/games
    cp -r game home/.minetest/games/thicket
    printf '%s\n' 'default_game = thicket' 'thicket.has_elms = false' 'creative_mode = true' \
        >home/.minetest/minetest.conf
    run index seed:1
    said 'asking Luanti'
    said 'only the game is cached'
    local seed
    for seed in -1 5; do
        run map "seed:$seed" "${NEAR[@]}" -o "seed$seed.png"
        ! grep -q 'asking Luanti' message || fail "$(<message)"
        grep -q 'may change biomes or trees: thicket.has_elms$' message || fail "$(<message)"
    done
    ! cmp -s seed-1.png seed5.png || fail "two seeds gave one picture"

    new_world world
    run map world --predict "${NEAR[@]}" -o of_world.png
    cmp seed5.png of_world.png
    rm ./*.png
    [[ ! -e world/map.sqlite ]]
    expect_failure 1 --predict render world -o out.png
}

test_a_world_is_predicted_as_the_engine_makes_it() {
    begin
    new_world world
    generate world 48
    "$PREDICT_CHECK" world >verdict
    expect_json verdict '.ground_exact == 100 and .trunks > 100 and .real_trunks_predicted > 97'

    run render world --plain --predict "${TINY[@]}" --far 800
    expect_json stats '.far_extent == 800'
}

test_mods_run_in_the_order_that_they_do_in_the_world() {
    begin
    new_world world
    local mod
    for mod in world/worldmods/{a,pack/z,pack/b}; do
        mkdir -p "$mod"
        echo "minetest.register_biome({name = '${mod##*/}'})" >"$mod/init.lua"
    done
    touch world/worldmods/pack/modpack.conf
    echo 'depends = thicket' | tee world/worldmods/{a,pack/z,pack/b}/mod.conf >/dev/null
    run index world --predict --plain
    generate world 1
    diff <(head -n -1 cache/yonder/games/*.recipe | jq .biomes) <(jq .biomes world/yonder/recipe.json)
    expect_json world/yonder/recipe.json '[.biomes[-3:][].name] == ["a", "z", "b"]'
}

test_what_cannot_be_predicted_is_named() {
    begin
    expect_failure 2 'whole number' render seed:oak -o out.png
    LUANTI_SERVER=$PWD/nothing expect_failure 1 'Luanti is missing' render seed:1 -o out.png
    expect_failure 1 'mapgen singlenode' render seed:1 --game "$PROJECT/tests/game" -o out.png
    echo 'disallowed_mapgens = v6, v7' >>game/game.conf
    expect_failure 1 'does not allow mapgen v7' render seed:1 --game ./game -o out.png

    new_world seedless
    rm seedless/map_meta.txt
    expect_failure 1 'holds its seed' render seedless --predict -o out.png

    new_world valleys 'mg_name = valleys'
    generate valleys 1
    run map valleys --plain --predict --area 0,0,99,99 -o asked.png
    said 'mapgen valleys'
    run map valleys --plain --area 0,0,99,99 -o unasked.png
    cmp asked.png unasked.png
}

test_a_game_that_replaces_the_terrain_is_found_out() {
    begin
    new_world world 'thicket_variant = replaced' 'chunksize = 3' 'water_level = 16'
    expect_failure 1 "replace the mapgen's terrain" render world --predict --plain -o out.png
    generate world 60
    expect_json world/yonder/recipe.json '.obstacle != null'
}

test_a_heightmap_needs_no_luanti() {
    head -c $((64 * 64 * 4)) /dev/zero | tr '\0' 'C' >high.r32
    LUANTI_SERVER=$PWD/nothing run render high.r32 "${TINY[@]}" --far 300
    said "Yonder's own biomes and trees"
    expect_json stats '.quads_drawn > 0'
    expect_failure 1 'named for two things' render high.r32 -o high.r32
}

test_an_isometric_picture_loads_only_what_it_shows() {
    run demo --isometric --span 32 --size 32x18 --shadows off --memory 64 --stats stats
    expect_json stats '.quads_drawn > 0 and .levels[2].sections > 0'
}

run_tests "$@"
