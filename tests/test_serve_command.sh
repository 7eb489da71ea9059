#!/usr/bin/env bash
# `yonder serve` as an operator meets it, on a corner of a world that Luanti generated.
# shellcheck source=support/testing.sh
source "$(dirname "$0")/support/testing.sh"

make_empty_world() {
    mkdir world
    cp "$WORLD/world.mt" world
    sqlite3 world/map.sqlite 'CREATE TABLE blocks (pos INT PRIMARY KEY, data BLOB)'
}

make_world() {
    make_empty_world
    sqlite3 world/map.sqlite "ATTACH 'file:$WORLD/map.sqlite?mode=ro' AS whole;
        INSERT INTO blocks SELECT pos, data FROM whole.blocks WHERE pos BETWEEN 0 AND 3 * 16777216"
}

test_once_prepares_for_the_group_and_then_reads_nothing() {
    make_world
    chmod 770 world
    (umask 077 && "$YONDER" serve world --once --threads 2 --stats stats.json)
    expect_json stats.json '.blocks_read > 500 and .blocks_damaged == 0 and .cache_bytes > 0'
    grep -q '^shown default:stone$' world/yonder/prepared
    if grep -q stone_with world/yonder/prepared; then fail "an ore is shown"; fi
    [[ -z $(find world/yonder ! -perm -g+rw) ]] || fail "the group cannot use every file"

    "$YONDER" serve world --once --stats stats.json
    expect_json stats.json '.blocks_read == 0'
}

test_failures_name_their_cause() {
    expect_failure 2 'name a world' serve
    expect_failure 2 'not an option of this command' index "$WORLD" --once
    mkdir folder
    expect_failure 1 'give the folder of one Luanti world' serve folder
    echo 'backend = dummy' >folder/world.mt
    expect_failure 1 'never saved' serve folder
    [[ ! -e folder/yonder ]] || fail "it wrote into what it cannot serve"

    make_empty_world
    expect_failure 1 'the map is empty' serve world --once
    echo 'yonder 2' >world/yonder/rules
    expect_failure 1 'use the mod that came with this Yonder' serve world --once
    rm -r world/yonder
    touch world/yonder
    expect_failure 1 'world/yonder' serve world --once
}

test_a_full_disk_and_a_kill_are_survived() {
    make_world
    (ulimit -f 200 && expect_failure 1 'make room' serve world --once)
    "$YONDER" serve world --threads 1 &
    wait_until test -d world/yonder/horizon/1
    kill -KILL $!
    wait $! || true
    "$YONDER" serve world --once

    mv world/yonder mended
    "$YONDER" serve world --once --cache fresh
    diff -r --exclude changes --exclude following --exclude preparing mended world/yonder
}

test_a_signal_stops_it_cleanly() {
    make_empty_world
    "$YONDER" serve world &
    wait_until test -s world/yonder/following
    expect_failure 1 'already running' serve world --once
    kill -TERM $!
    wait $!
    [[ ! -e world/yonder/following ]] || fail "it still seems to be following"
}

test_it_remakes_empty_folders_and_ends_if_its_own_is_made_anew() {
    make_empty_world
    timeout 20 "$YONDER" serve world 2>said &
    wait_until test -s world/yonder/following
    rmdir world/yonder/{edits,requests}
    wait_until test -d world/yonder/edits -a -d world/yonder/requests
    rm world/yonder/lock # all that is sure to be missing, once the mod has made the folder again
    wait $! || true
    grep -q 'removed while serve was running' said || fail "it went on without its files"
}

run_tests "$@"
