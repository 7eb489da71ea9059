#!/usr/bin/env bash
# The command line: what it prints, what it writes, and how it ends.
# shellcheck source=support/testing.sh
source "$(dirname "$0")/support/testing.sh"

readonly SMALL=(--size 160x90)

test_help_and_version() {
    "$YONDER" --help >help
    grep -q -- 'yonder render SOURCE' help
    grep -q -- '--detail PIXELS' help
    "$YONDER" index --help >help
    grep -q -- '--cache' help
    if grep -q -- '--eye' help; then fail "index lists an option that it does not take"; fi
    "$YONDER" --version | grep -q '^yonder [0-9]'
}

test_wrong_calls_end_with_2() {
    expect_failure 2 'name a command'
    expect_failure 2 'no command "fly"' fly
    expect_failure 2 'name a world' render -o a.png
    expect_failure 2 '-o FILE.png' render "$WORLD"
    expect_failure 2 'one argument too many' index a b
    expect_failure 2 'no option --colour' render "$WORLD" -o a.png --colour
    expect_failure 2 'not an option of this command' index "$WORLD" --eye 0,0,0
    expect_failure 2 'needs X,Y,Z' render "$WORLD" -o a.png --eye
    local wrong
    for wrong in --eye=1,2 --eye=1,2,3,4 --eye=nan,0,0 --size=0x9 --size=99999x9 --size=1.5x2 \
        --pitch=91 --fov=0 --far=-1 --detail=-1 --time=25:00 --time=12:60 --time=noon \
        --threads=0 --frames=0 --memory=1 --cache= --quality=best --shadows=soft \
        --ambient-occlusion=2 --supersample=9 --fps=0 --smooth=-1 --span=0 --texture-pack=; do
        expect_failure 2 "${wrong%=*} takes" render "$WORLD" -o a.png "$wrong"
    done
}

test_options_that_clash_end_with_2() {
    local render=(render "$WORLD" -o a.png)
    expect_failure 2 '--panorama does not go with --isometric' "${render[@]}" --isometric --panorama
    expect_failure 2 'a panorama is level' "${render[@]}" --panorama --pitch 10
    expect_failure 2 '--span needs --isometric' "${render[@]}" --span 10
    expect_failure 2 '--smooth needs --path' "${render[@]}" --smooth 1
    expect_failure 2 'at most 16384 pixels' view "$WORLD" --size 20000x9
    expect_failure 2 'no --isometric' render replay:visit -o a.png --isometric
}

test_bad_sources_name_the_cause() {
    expect_failure 1 'nowhere: No such file' render nowhere -o a.png
    mkdir world
    expect_failure 1 'give the folder of one Luanti world' render world -o a.png
    : >world/map.sqlite
    expect_failure 1 'the file is empty' render world -o a.png
    echo 'some text' >world/map.sqlite
    expect_failure 1 'not an SQLite database' render world -o a.png
    rm world/map.sqlite
    sqlite3 world/map.sqlite 'CREATE TABLE players (name)'
    expect_failure 1 'not a Luanti map' render world/map.sqlite -o a.png
    sqlite3 world/map.sqlite 'CREATE TABLE blocks (pos INT PRIMARY KEY, data BLOB)'
    expect_failure 1 'the map is empty' render world -o a.png
    head -c 300000 "$WORLD/map.sqlite" >world/map.sqlite
    expect_failure 1 'damaged or cut short' render world -o a.png
    printf 'backend = leveldb\033[2J\n' >world/world.mt
    expect_failure 1 '"leveldb?[2J"' render world -o a.png
}

test_bad_outputs_name_the_cause() {
    expect_failure 1 'no/a.png: cannot write' render "$WORLD" "${SMALL[@]}" -o no/a.png
    expect_failure 1 'No space left' render "$WORLD" "${SMALL[@]}" -o /dev/full
    expect_failure 1 'cannot make this folder' index "$WORLD" --cache /dev/null/cache
    expect_failure 1 'there is no display' view "$WORLD"
}

test_statistics() {
    "$YONDER" index "$WORLD" --stats - >cold
    local blocks
    blocks=$(sqlite3 "$WORLD/map.sqlite" 'SELECT count(*) FROM blocks')
    expect_json cold "keys == [\"blocks_damaged\", \"blocks_read\", \"cache_bytes\"] and
        .blocks_read == $blocks and .blocks_damaged == 0 and
        .cache_bytes == $(stat --format %s cache/yonder/*.sqlite)"
    "$YONDER" render "$WORLD" -o a.png "${SMALL[@]}" --eye 0,120,0 --pitch -20 --frames 3 --stats warm
    expect_json warm '.blocks_read == 0 and .complete_s > 0 and .bytes_received == 0 and
        .frame_ms_p99 >= .frame_ms_median and .frame_ms_median > .main_ms_median and
        .main_ms_p99 > 0 and .quads_drawn > 1000 and .draw_calls > 0 and .sections_occluded >= 0 and
        .far_extent > 250 and .far_reach > .far_extent and .far_reach < 450 and
        (.levels[2] | .cell == 4 and .sections > 0 and .faces > .quads and .quads > .partial and
            .partial > 0 and .build_ms > 0)'
}

test_the_same_command_gives_the_same_picture() {
    local turn memory threads
    for turn in '1024 2' '8 5'; do
        read -r memory threads <<<"$turn"
        local view=(render "$WORLD" --size 480x270 --detail 0.5 --memory "$memory")
        "$YONDER" "${view[@]}" --threads 1 --cache "one-$memory" -o cold.png --depth cold.pfm
        "$YONDER" "${view[@]}" --threads 7 --cache "seven-$memory" -o other.png
        cmp cold.png other.png
        "$YONDER" "${view[@]}" --threads "$threads" --cache "one-$memory" --frames 3 \
            -o warm.png --depth warm.pfm
        cmp cold.png warm.png
        cmp cold.pfm warm.pfm
    done
}

test_colours_bind_without_a_rebuild() {
    cp -r "$WORLD" world
    "$YONDER" render world "${SMALL[@]}" --plain -o guessed.png
    printf 'default:pine_needles 255 0 0\r\n' >world/colors.txt
    "$YONDER" render world "${SMALL[@]}" --plain -o listed.png --stats stats
    expect_json stats '.blocks_read == 0'
    if cmp -s guessed.png listed.png; then fail "colors.txt changed nothing"; fi
}

test_a_damaged_cache_heals() {
    "$YONDER" render "$WORLD" "${SMALL[@]}" -o before.png
    sqlite3 cache/yonder/*.sqlite "UPDATE records SET value = x'00' || value WHERE key >> 48 = 2"
    "$YONDER" render "$WORLD" "${SMALL[@]}" -o after.png 2>message
    grep -q 'the cache was damaged' message
    cmp before.png after.png
}

test_two_at_once_share_a_cache() {
    "$YONDER" render "$WORLD" "${SMALL[@]}" -o first.png &
    local first=$!
    "$YONDER" render "$WORLD" "${SMALL[@]}" -o second.png
    wait "$first"
    cmp first.png second.png
}

is_stopped_or_gone() { [[ $(cut -d ' ' -f 3 "/proc/$1/stat" 2>/dev/null || echo Z) == [TZ] ]]; }

test_a_suspended_index_holds_no_lock() {
    cp -r "$WORLD" world
    set -m # a process group of its own, or the kernel would not stop it
    "$YONDER" index world --threads 8 &
    local indexer=$! stops=0
    wait_until compgen -G 'cache/yonder/*.sqlite' >/dev/null
    while kill -TSTP "$indexer" 2>/dev/null; do
        until is_stopped_or_gone "$indexer"; do :; done
        sqlite3 world/map.sqlite 'BEGIN EXCLUSIVE; ROLLBACK' || { kill -KILL "$indexer"; false; }
        kill -CONT "$indexer" 2>/dev/null || break
        ((++stops))
        sleep 0.005
    done
    ((stops > 3))
}

test_a_path_numbers_its_frames() {
    printf '0 0 90 0 0 -10\n2 40 90 0 60 -10\n' >path
    "$YONDER" render "$WORLD" "${SMALL[@]}" --path path --frames 3 -o '%s-%03d.png'
    "$YONDER" render "$WORLD" "${SMALL[@]}" --eye 20,90,0 --yaw 30 --pitch -10 --clock 1 -o middle.png
    [[ $(echo %s-*) == '%s-000.png %s-001.png %s-002.png' ]]
    cmp %s-001.png middle.png
}

test_a_film_goes_down_a_pipe() {
    printf '0 0 90 0 0 -10\n60 40 90 0 60 -10\n' >path
    local film=(render "$WORLD" "${SMALL[@]}" --plain --cache "$WORLD.cache" --path path)
    "$YONDER" "${film[@]}" --frames 1 -o - >still
    [[ $(head -c 4 still) == ?PNG ]]
    mkfifo pipe
    head -n 1 pipe >header &
    expect_failure 1 'pipe: cannot write: Broken pipe; the program that was reading it has stopped' \
        "${film[@]}" -o pipe
    grep -q '^YUV4MPEG2 W160 H90 F30:1 ' header
    "$YONDER" "${film[@]}" --frames 2 -o - >film
    (($(wc -c <film) == $(wc -c <header) + 2 * (6 + 160 * 90 * 3 / 2)))
}

test_the_demo_needs_no_display() {
    "$YONDER" demo "${SMALL[@]}" --stats stats 2>message
    grep -q 'wrote yonder-demo-1.png' message
    [[ -s yonder-demo-1.png ]]
    expect_json stats '.quads_drawn > 1000 and .far_reach > 1000'
}

test_no_output_replaces_a_map_or_another_output() {
    cp -r "$WORLD" world
    ln -s world/map.sqlite link
    expect_failure 1 "is a database" render world -o world/map.sqlite
    expect_failure 1 "is a database" index world --stats link
    cmp world/map.sqlite "$WORLD/map.sqlite"
    expect_failure 1 "named for two things" render world -o out.png --depth out.png
    expect_failure 1 "missing/stats" render world -o out.png --stats missing/stats
}

run_tests "$@"
