#!/usr/bin/env bash
# yonder map with a folder for its output: the page, later runs, and files that are not its own.
# shellcheck source=support/testing.sh
source "$(dirname "$0")/support/testing.sh"

# block NODE [AT]: the SQL for a mapblock of version 28, in which that node fills the lowest layer,
# and a marker stands in for the node with that index.
block() {
    node --eval '
        const { deflateSync } = require("node:zlib");
        const [ground, marker] = process.argv.slice(1);
        const nodes = Buffer.alloc(4 * 4096);
        for (let at = 0; at < 4096; at++) {
            nodes[2 * at + 1] = at == marker ? 2 : +(at % 256 < 16);
        }
        const names = ["air", ground, "test:marker"].flatMap((name, id) =>
            [0, id, 0, name.length, ...Buffer.from(name)]);
        const bytes = [28, 0, 0, 0, 2, 2, ...deflateSync(nodes), ...deflateSync("\0"),
            ...Array(7), 0, 0, 3, ...names, 10, 0, 0];
        console.log("x\x27%s\x27", Buffer.from(bytes).toString("hex"));' "$1" "${2:--1}"
}

# put X Y Z BLOCK
put() {
    sqlite3 "$world/map.sqlite" "CREATE TABLE IF NOT EXISTS blocks (pos INT PRIMARY KEY, data BLOB);
        REPLACE INTO blocks VALUES ($3 * 16777216 + $2 * 4096 + $1, $4)"
}

remove() {
    sqlite3 "$world/map.sqlite" "DELETE FROM blocks WHERE pos = $3 * 16777216 + $2 * 4096 + $1"
}

new_world() {
    world=$1
    mkdir "$world"
    echo 'test:marker 255 0 255' >"$world/colors.txt"
    grass=$(block default:dirt_with_grass)
}

# run FOLDER [OPTION]...
run() { "$YONDER" map "$world" --plain --stats stats -o "$@" 2>message || fail "$(<message)"; }

# update CONDITION [OPTION]...: a later run must meet it, and give what a first run would.
update() {
    run map "${@:2}"
    expect_json stats "$1"
    rm -rf fresh
    run fresh "${@:2}"
    diff -r map fresh
}

test_the_page_zooms_and_shows_the_coordinates_of_a_node() {
    new_world $'<img src=x onerror="alert(1)">\\ & caf\u00e9'
    put -20 0 -14 "$grass"
    put 20 0 14 "$grass"
    put 0 0 0 "$grass"
    put -3 0 2 "$(block default:dirt_with_grass $((7 * 256 + 9)))"
    run 'my map #1/'
    node "$PROJECT/tests/support/visit_page.mjs" 'my map #1' "$world" -39 39 255,0,255
    grep -q 'Vladimir Agafonkin' 'my map #1/leaflet/licence.txt'
}

test_a_later_run_draws_only_what_has_changed() {
    new_world world
    put 15 0 -8 "$grass" # on either side of the border between two tiles
    put 16 0 -8 "$grass"
    put 40 0 -8 "$grass"
    run map
    expect_json stats '.tiles == 5 and .tiles_written == 5'
    touch --date yesterday old
    find map -type f -exec touch --reference old {} +
    rm -r cache/yonder/*.sqlite
    run map
    expect_json stats '.tiles == 5 and .tiles_drawn == 0 and .blocks_read == 3'
    [[ -z $(find map -type f -newer old) ]] || fail "a file was written again"

    cp map/tiles/1/1_0.png beside.png
    put 15 1 -8 "$grass"
    update '.tiles_drawn == 3 and .tiles_written == 3'
    ! cmp -s map/tiles/1/1_0.png beside.png || fail "no shadow fell on the next tile"
    [[ -z $(find map/tiles/1/2_0.png -newer old) ]] || fail "a far tile was written again"

    rm map/tiles/1/0_0.png
    echo damaged >map/tiles/1/2_0.png
    update '.tiles_drawn == 2'
    echo 'test:absent 1 2 3' >>world/colors.txt
    update '.tiles_drawn == 5 and .tiles_written == 0'
    echo 'default:dirt_with_grass 1 2 3' >>world/colors.txt
    update '.tiles_written == 5'
    update '.tiles_written == 3' --slice 0,10
    remove 40 0 -8
    update '.tiles == 2 and .tiles_removed == 3'
}

test_a_picture_follows_changes_with_or_without_an_index() {
    new_world world
    put 0 0 0 "$grass"
    put 3 -20 0 "$grass"
    local change
    for change in "put 3 9 0 $grass" "remove 3 9 0" "put 3 -40 1 $grass" "remove 0 0 0"; do
        run before.png
        $change
        [[ $change == put* ]] || "$YONDER" index world --plain 2>message
        run after.png
        run sliced.png --slice -9000,9000 --cache other
        cmp after.png sliced.png
    done
}

test_a_killed_run_is_made_good() {
    new_world world
    put 0 0 0 "$grass"
    put 900 0 900 "$grass"
    run fresh
    "$YONDER" map world --plain -o map --scale 3 --threads 1 2>/dev/null &
    until [[ -d map/tiles ]]; do kill -0 $!; done
    kill -KILL $! || true
    wait 2>/dev/null
    touch map/.yonder.part
    run map
    diff -r map fresh
}

test_files_that_are_not_its_own_are_left_alone() {
    new_world world
    put 0 0 -1 "$grass"
    mkdir theirs
    echo mine >theirs/index.html
    expect_failure 1 'not a map of Yonder' map world --plain -o theirs
    expect_failure 1 'name a folder, or a FILE.png' map world --plain -o theirs/index.html
    [[ $(cat theirs/*) == mine ]] || fail "someone else's folder was changed"

    run map
    echo mine | tee map/tiles/1/1_0.png map/tiles/1/9_9.png map/notes.txt >map/map.css
    echo "0 0 ../theirs/index.html" >>map/yonder-ledger.txt
    run map
    grep -q 'left as you changed it' message
    put 16 0 -1 "$grass"
    expect_failure 1 '1_0.png: is not Yonder' map world --plain -o map
    [[ $(cat map/tiles/1/{1_0,9_9}.png map/{notes.txt,map.css} theirs/* | uniq -c) == *'5 mine' ]]
}

test_no_link_in_the_folder_is_followed() {
    new_world world
    put 0 0 -1 "$grass"
    run map
    mkdir -p theirs/empty
    touch theirs/blank
    echo mine >theirs/0_0.png
    ln -s ../theirs map/link
    printf '0 %s\n' '0 link/blank' '0 link/empty/file' '2 link/0_0.png' '2 link' >>map/yonder-ledger.txt
    run map
    rm -r map/tiles/1
    ln -s ../../theirs map/tiles/1
    expect_failure 1 'is behind a link' map world --plain -o map
    [[ -L map/link && -d theirs/empty && -e theirs/blank && $(<theirs/0_0.png) == mine ]]
}

test_a_run_that_cannot_start_leaves_no_folder() {
    new_world world
    put 0 0 0 "x'00'"
    expect_failure 1 'the map is empty' map world --plain -o map
    mkdir -p share/javascript/leaflet/leaflet.min.js
    XDG_DATA_DIRS=$PWD/share expect_failure 1 'install the package libjs-leaflet' \
        map world --plain -o map
    [[ ! -e map ]] || fail "it left a folder"
}

test_outposts_have_no_tiles_between_them() {
    new_world world
    put -1875 0 -1875 "$grass"
    put 1875 0 1875 "$grass"
    put 1875 0 -1875 "$grass"
    # Memory that has been freed is not to count.
    ASAN_OPTIONS=quarantine_size_mb=0 /usr/bin/time --format %M --output kib \
        "$YONDER" map world --plain --memory 128 -o map --stats stats 2>message
    expect_json stats '.scale == 1 and .tiles == 27 and .area == [-30000, -30000, 30015, 30015]'
    expect_json kib '. < 128 * 1024'
}

test_a_prediction_is_drawn_again_for_another_revision() {
    printf 'B%.0s' {1..64} >land.r32
    world=land.r32
    run map --pixel-metres 10 --height-range 5,20
    update '.tiles == 4 and .tiles_drawn == 0' --pixel-metres 10 --height-range 5,20
    update '.tiles_written == 4' --pixel-metres 10 --height-range -90,-80
}

run_tests "$@"
