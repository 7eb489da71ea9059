#!/usr/bin/env bash
# --assets: a region's layers give the same map wherever they come from.
# shellcheck source=support/testing.sh
source "$(dirname "$0")/support/testing.sh"
# shellcheck source=support/layered.sh
source "$(dirname "$0")/support/layered.sh"

# map_quietly NAME ARGUMENT...
map_quietly() {
    local name=$1
    shift
    "$YONDER" map region --scale 4 -o "$name.png" "$@" 2>message
    ! grep -F missing message || fail "the map called $name lacks assets"
}

test_assets_come_from_a_folder_a_service_or_the_archive() {
    "$LAYERED" region region
    "$LAYERED" materials stock
    "$YONDER" map region --scale 4 -o bare.png 2>message
    grep -qF "4 of the ground's assets are missing" message || fail "it said: $(<message)"

    start_asset_server stock
    map_quietly folder --assets stock
    map_quietly service --assets "$ASSET_URL"
    cp -r stock region/assets
    map_quietly archive
    cmp archive.png folder.png
    cmp archive.png service.png
    ! cmp -s archive.png bare.png || fail "the materials do not show"
}

test_a_wrong_place_is_refused() {
    "$LAYERED" region region
    expect_failure 1 "give --assets a folder" map region -o map.png --assets nowhere
    expect_failure 1 "not the address" map region -o map.png --assets ftp://127.0.0.1/assets
}

run_tests "$@"
