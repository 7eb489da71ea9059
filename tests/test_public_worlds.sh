#!/usr/bin/env bash
# Worlds that other people saved, with other versions of Luanti.
# shellcheck source=support/testing.sh
source "$(dirname "$0")/support/testing.sh"

if [[ ! -d $PUBLIC_DATA/worlds ]]; then
    echo "skipped: $PUBLIC_DATA/worlds is absent"
    exit 77
fi

test_each_shows_its_terrain() {
    local entry
    for entry in mapserver-1:16111 mapserver-2:8688 mesecons-circuits:12133 mtdb-pos:343 \
        mtdb-xyz:343; do
        "$YONDER" render "$PUBLIC_DATA/worlds/${entry%:*}" -o picture.png --size 320x180 \
            --depth depth.pfm --stats stats
        expect_json stats ".blocks_read == ${entry#*:} and .blocks_damaged == 0"
        "$DEPTH_CHECK" depth.pfm 100000 depth.pfm >verdict
        expect_json verdict '.terrain > 320 * 180 / 5'
    done
}

test_the_one_of_air_says_so() {
    expect_failure 1 'holds only air' render "$PUBLIC_DATA/worlds/mapserver-xyz" -o picture.png
}

run_tests "$@"
