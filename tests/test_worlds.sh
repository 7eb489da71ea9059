#!/usr/bin/env bash
# Worlds of each kind that docs/worlds.md lists, through render, map and serve.
# shellcheck source=support/testing.sh
source "$(dirname "$0")/support/testing.sh"

readonly SMALL=(--size 160x90 --plain)
readonly BLOCK_Y='(((pos + 0x800800800) >> 12 & 4095) - 2048)'

# make_world KIND [FOLDER [SQL]]
make_world() {
    local folder=${2:-$1}
    "$ODD_WORLD" "$1" "$folder"
    cp "$WORLD/world.mt" "$folder"
    sqlite3 "$folder/map.sqlite" "PRAGMA synchronous = OFF; ${3:-}"
}

# show WORLD [OPTION...]: leaves WORLD.png, WORLD.pfm, WORLD.map.png and WORLD.json, of the map.
show() {
    "$YONDER" render "$@" "${SMALL[@]}" -o "$1.png" --depth "$1.pfm"
    "$YONDER" map "$1" --plain -o "$1.map.png" --stats "$1.json"
    "$YONDER" serve "$1" --once --stats served
    expect_json served '.blocks_read > 0 and .blocks_damaged == 0'
}

# compare EXPECTED FOUND CONDITION: of their depths.
compare() {
    "$DEPTH_CHECK" "$1.pfm" 100000 "$2.pfm" >verdict
    expect_json verdict ".terrain > 160 * 90 / 8 and $3"
}

test_mixed_versions_and_extra_columns_change_nothing() {
    make_world hills
    make_world mixed mixed "CREATE TABLE wide (mtime INT, data BLOB, pos INT PRIMARY KEY, owner);
        INSERT INTO wide SELECT 7, data, pos, 'somebody' FROM blocks;
        DROP TABLE blocks;
        ALTER TABLE wide RENAME TO blocks;
        CREATE INDEX by_time ON blocks (mtime);
        CREATE TRIGGER stamp AFTER INSERT ON blocks BEGIN UPDATE blocks SET mtime = 8; END"
    show hills
    show mixed
    cmp hills.png mixed.png
    cmp hills.map.png mixed.map.png
}

# It has no air, nothing that is buried, and no world.mt. Luanti names it after the server.
test_a_clients_saved_map_has_sides_to_its_cliffs() {
    local view=(--eye '20,70,-90' --pitch -25 --detail 0) saved=server_example.org_30000
    make_world terraces
    make_world terraces $saved "DELETE FROM blocks WHERE $BLOCK_Y < 0 OR
        data = (SELECT data FROM blocks WHERE pos = 5 * 4096)"
    rm $saved/world.mt
    show terraces "${view[@]}"
    show $saved "${view[@]}"
    compare terraces $saved '.agree == 100'
    cmp terraces.map.png $saved.map.png

    sqlite3 $saved/map.sqlite "DELETE FROM blocks WHERE $BLOCK_Y > 1"
    "$YONDER" render $saved "${view[@]}" "${SMALL[@]}" --depth updated.pfm
    "$YONDER" render $saved "${view[@]}" "${SMALL[@]}" --depth cold.pfm --cache fresh
    cmp updated.pfm cold.pfm
}

test_a_world_with_no_light_loses_nothing() {
    make_world hills
    make_world unlit
    show hills
    show unlit
    compare hills unlit '.holes == 0 and .agree > 99'
    cmp hills.map.png unlit.map.png
}

# The shift is of 29 times 1,024 nodes, so that coarse cells stay as they were.
test_a_world_at_the_edge_is_found_and_drawn_as_at_the_origin() {
    make_world hills
    make_world hills far 'UPDATE blocks SET pos = pos + 1856 * (1 + 4096 - 16777216)'
    show hills
    show far
    compare hills far '.agree == 100'
    expect_json far.json '.area == [29600, -29792, 29791, -29601]'

    # Steps of a thousandth of a node, which a float of that size could not tell apart.
    printf '%s\n' '0 0.1 40.1 0.1 20 -30' '1 0.104 40.104 0.104 20 -30' >hills.path
    printf '%s\n' '0 29696.1 29736.1 -29695.9 20 -30' '1 29696.104 29736.104 -29695.896 20 -30' >far.path
    local world frame
    for world in hills far; do
        "$YONDER" render $world "${SMALL[@]}" --path $world.path --frames 5 --depth "$world-%d.pfm"
    done
    for frame in 0 1 2 3 4; do
        paste <(od -An -v -w4 -tf4 <(tail -c 57600 "hills-$frame.pfm")) \
            <(od -An -v -w4 -tf4 <(tail -c 57600 "far-$frame.pfm")) |
            awk '($1 - $2) ^ 2 > 1e-7 { moved++ } END { exit moved > 10 }' || fail "frame $frame differs"
    done
}

test_water_over_missing_blocks_is_deep_and_not_a_hole() {
    local view=(--eye '10,50,-70' --pitch -35)
    make_world sea
    make_world sea bottomless "DELETE FROM blocks WHERE $BLOCK_Y < 0"
    show sea "${view[@]}"
    show bottomless "${view[@]}"
    compare sea bottomless '.agree == 100'
    "$YONDER" map bottomless --plain --area 60,60,90,90 -o deep.png 2>message
    if grep -q transparent message; then fail "the sea is not on the map"; fi
}

test_nothing_hangs_under_floating_islands() {
    local world
    for world in islands islands-over-hills; do
        make_world $world
        show $world --eye 0,38,-95 --detail 0
        "$DEPTH_CHECK" $world/map.sqlite 0,38,-95 0 0 72 2048 $world.pfm >verdict
        expect_json verdict '.terrain > 1000 and .phantoms == 0 and .holes == 0'
    done
}

test_odd_names_serve_for_sources_caches_and_outputs() {
    local name small=(--size 32x18 --plain)
    make_world terraces plain "DELETE FROM blocks WHERE pos NOT BETWEEN 0 AND 16777216"
    "$YONDER" render plain "${small[@]}" -o expected.png
    printf 'B%.0s' {1..64} >flat.r32
    for name in "-é: it's 100%done? #1 %s\\" 'file:my%20drive?mode=memory&a=b'; do
        local cache=(--cache "$name cache")
        cp -r -- plain "$name"
        mkdir -- "$name out"
        "$YONDER" index "${cache[@]}" --stats "$name out/stats" -- "$name"
        expect_json "./$name out/stats" '.blocks_read > 0'
        compgen -G "./*cache/world-*.sqlite" >/dev/null || fail "the cache is elsewhere"
        "$YONDER" render "${cache[@]}" "${small[@]}" -o "$name out/my%20draft.png" -- "$name/map.sqlite"
        cmp -- expected.png "$name out/my%20draft.png"
        "$YONDER" render "${cache[@]}" "${small[@]}" --frames 2 -o "$name out/%02d.png" -- "$name"
        cmp -- expected.png "$name out/01.png"
        "$YONDER" map "${cache[@]}" --plain -o "$name.png" -- "$name"
        "$YONDER" map "${cache[@]}" --plain -o "$name site" -- "$name"
        "$YONDER" serve "${cache[@]}" --once -- "$name"
        cp -- flat.r32 "$name.r32"
        "$YONDER" bake --game "$PROJECT/tests/orchard" -o "$name baked" -- "$name.r32" >/dev/null
        rm -- "$name.png" "$name site/index.html" "$name/yonder/prepared" "$name baked/world.mt"
        rm -r -- "$name cache"
    done
    rm expected.png
    mkdir -- -world seed:mine
    expect_failure 2 'write ./-world' index -world
    expect_failure 2 'write ./seed:mine' index seed:mine
}

run_tests "$@"
