#!/usr/bin/env bash
# Kills and full disks, and a map or a server that goes away. TRIES is the number of moments that
# are tried in each command.
# shellcheck source=support/faults.sh
source "$(dirname "$0")/support/faults.sh"
# shellcheck source=support/windows.sh
source "$(dirname "$0")/support/windows.sh"

readonly TRIES=${TRIES:-2}
readonly RECORDING=$PROJECT/tests/recordings/current.rec
readonly MAP=(map world --plain) # which is quicker to start than a view

# Spread evenly, and ending with the very last.
chosen_moments() { for ((i = 1; i <= TRIES; i++)); do echo $(((i * moments + TRIES - 1) / TRIES)); done | uniq; }

expect_nothing_partial() {
    local output
    for output in out/*; do
        case $output in
        'out/*' | *.part) ;;
        *.json) expect_json "$output" .blocks_read ;;
        out/tiles) (cd out && find tiles -name '*.png' -print0 | xargs -0r -I{} cmp {} ../whole/{}) ;;
        *) diff -r "$output" "whole/${output#out/}" ;;
        esac
    done
}

start_afresh() { rm -rf out cache/yonder/*.sqlite* && mkdir out; }

# survives_faults ARGUMENT...: a command that writes into out/.
survives_faults() {
    local moment fault
    start_afresh
    [[ $1 != render ]] || "$YONDER" "$@" >/dev/null 2>&1 # so that shaders are not counted
    start_afresh
    count_moments "$@" >/dev/null
    mv out whole
    for moment in $(chosen_moments); do
        for fault in kill full; do
            echo "$fault at $moment of $moments: $*"
            start_afresh
            if [[ $fault == full ]]; then
                fill_at "$moment" "$@"
                expect_no_litter
            elif stop_at "$moment" "$@" >/dev/null; then
                kill_victim
            fi
            expect_nothing_partial
            rm -rf out/world # which is not made twice
            "$YONDER" "$@" >/dev/null 2>message || fail "the next run failed: $(<message)"
            diff -r --exclude '*.json' out whole
            expect_no_litter
        done
    done
    rm -r whole
}

test_pictures_and_films_are_whole_or_absent() {
    make_small_world world
    survives_faults render world --plain "${FROM_ABOVE[@]}" -o out/a.png --depth out/a.pfm --stats out/a.json
    printf '0 0 90 0 0 -40\n1 9 90 0 20 -40\n' >path
    survives_faults render world --plain --size 64x36 --quality low --path path --frames 3 -o out/film.y4m
}

test_maps_are_whole_or_absent() {
    make_small_world world
    survives_faults "${MAP[@]}" -o out/map.png
    survives_faults "${MAP[@]}" -o out/tiles/
}

test_bakes_and_exports_are_whole_or_absent() {
    for _ in {1..256}; do printf '\0\0\0\102'; done >plain.r32
    survives_faults bake plain.r32 -o out/world --pixel-metres 4 --game "$PROJECT/tests/orchard"
    "$YONDER" render "replay:$RECORDING" --store yard --plain --size 64x36 --quality low --stats stats
    survives_faults store export yard out/world
}

test_an_old_picture_outlasts_a_failure_to_replace_it() {
    make_small_world world
    "$YONDER" "${MAP[@]}" -o a.png
    count_moments "${MAP[@]}" -o a.png
    cp a.png whole.png
    for ((moment = moments; moment > 0 && moment > moments - 3 * TRIES; moment--)); do
        echo old >a.png
        stop_at "$moment" "${MAP[@]}" -o a.png
        kill_victim
        cmp -s a.png whole.png || [[ $(<a.png) == old ]]
        "$YONDER" "${MAP[@]}" -o a.png
        expect_no_litter
    done
}

test_serve_gets_over_a_full_disk() {
    make_small_world world
    cp -r world whole
    count_moments serve whole --once
    for moment in $(chosen_moments); do
        rm -rf world/yonder cache/yonder/*.sqlite*
        fill_at $((moment * 9 / 10)) serve world --once
        "$YONDER" serve world --once
        expect_same_horizon world whole
    done
}

test_a_store_gets_over_a_full_disk() {
    local visit=(render "replay:$RECORDING" --size 64x36 --quality low --store yard -o out.png) moment
    count_moments "${visit[@]}"
    mv out.png whole.png
    for moment in 8 $(chosen_moments); do
        rm -rf data cache/yonder/*.sqlite*
        fill_at $((moment / 2 + 1)) "${visit[@]}"
        expect_no_litter
        "$YONDER" "${visit[@]}"
        cmp out.png whole.png
        expect_no_litter
    done
    # That is just when one wants to see what takes the room.
    [[ $(ulimit -f 0 && "$YONDER" store size yard | cut -d, -f2) == "$("$YONDER" store size yard | cut -d, -f2)" ]]
}

test_a_full_disk_is_not_held_against_a_game() {
    make_small_world world
    rm cache/yonder/games
    fill_at 9 map world -o out.png
    "$YONDER" map world -o out.png 2>message
    if grep 'earlier try' message; then fail "the failure was remembered"; fi
    expect_no_litter
}

test_a_map_that_vanishes_gives_the_right_picture_or_none() {
    make_small_world world
    cp world/map.sqlite whole.sqlite
    count_moments "${MAP[@]}" -o whole.png
    local moment loss
    for moment in 1 $(chosen_moments); do
        for loss in 'rm' 'truncate -s 0' 'truncate -s 40K'; do
            rm -f out.png cache/yonder/*.sqlite*
            stop_at "$moment" "${MAP[@]}" -o out.png || continue
            $loss world/map.sqlite
            kill -CONT "$victim"
            status=0
            wait "$victim" || status=$?
            if ((status == 0)); then
                cmp out.png whole.png
            elif ((status != 1)) || [[ -e out.png ]] || ! grep map.sqlite message; then
                fail "after $loss at $moment it ended with $status: $(<message)"
            fi
            cp whole.sqlite world/map.sqlite
            "$YONDER" "${MAP[@]}" -o out.png
            cmp out.png whole.png
        done
    done
}

test_a_window_outlives_its_map() {
    make_small_world world
    local view=(world --plain --size 320x180 --eye "0,90,0" --pitch -40 --quality low --clock 0)
    "$YONDER" render "${view[@]}" -o expected.png
    start_display
    "$YONDER" view "${view[@]}" --no-occlusion 2>log &
    local viewer=$!
    wait_until shows_expected
    mv world/map.sqlite away.sqlite
    wait_until grep -q 'showing the world as it was' log
    wait_until shows_expected
    sqlite3 away.sqlite 'DELETE FROM blocks WHERE pos > 1 << 24'
    cp away.sqlite world/map.sqlite
    "$YONDER" render "${view[@]}" --cache other -o expected.png
    wait_until shows_expected
    quit "$viewer"
}

saved_count() { "$YONDER" store size seen 2>/dev/null | grep -Eo '[1-9][0-9]* mapblocks' >saved; }

# shellcheck disable=SC2154 # start_server sets $address and $server
test_a_server_that_dies_leaves_the_store_whole() {
    start_small_server world
    start_display
    "$YONDER" join "$address" --register --store seen --plain --size 64x36 --quality low 2>log &
    local visitor=$!
    wait_until saved_count
    kill -KILL "$server"
    status=0
    wait "$visitor" || status=$?
    if ((status != 1)) || ! grep -F 127.0.0.1 log; then fail "it ended with $status: $(<log)"; fi
    "$YONDER" index store:seen --cache fresh --stats stats
    expect_json stats ".blocks_damaged == 0 and .blocks_read >= $(cut -d ' ' -f 1 saved)"
}

run_tests "$@"
