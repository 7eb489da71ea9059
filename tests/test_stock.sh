#!/usr/bin/env bash
# Every drawtype, side by side with the stock client, by day and by night.
# shellcheck source=support/testing.sh
source "$(dirname "$0")/support/testing.sh"

readonly MODS=/usr/share/games/minetest/mods

test_exhibits_look_the_same_and_controls_do_not() {
    "$PROJECT/tools/stock-client-compare" shown minetest_game 150 \
        "$MODS"/{homedecor,moreblocks,mesecons,ethereal,basic_materials,unifieddyes}
    expect_json shown/summary.json '.exhibits > 300 and .controls > 15'
    for mod in default homedecor moreblocks mesecons ethereal; do
        expect_json shown/scores.json "any(.name | startswith(\"$mod\"))"
    done
}

run_tests "$@"
