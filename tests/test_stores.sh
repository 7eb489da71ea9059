#!/usr/bin/env bash
# Stores and recordings through the program, starting from a visit to a current Luanti server.
# shellcheck source=support/testing.sh
source "$(dirname "$0")/support/testing.sh"

readonly RECORDING=$PROJECT/tests/recordings/current.rec
readonly VIEW=(--size 320x180 --eye "-20,25,-20" --yaw -45 --pitch -25)

replay() { "$YONDER" render "replay:$RECORDING" --size 320x180 "$@"; }

# The largest distance in a depth image.
farthest() { tail -c $((320 * 180 * 4)) "$1" | od -An -v -f -w4 | sort -g | tail -n 1; }

test_the_servers_rules_hold() {
    replay --yaw -45 --pitch -15 --time 23:00 --depth near.pfm --stats stats
    expect_json stats '.far == 40 and .hours == 9 and .minimap_allowed == false and .quads_drawn > 0'
    expect_json <(farthest near.pfm) '. > 30 and . <= 40'
    "$YONDER" render store:current.rec --size 320x180 --eye "$(jq -r '.eye | join(",")' stats)" \
        --yaw -45 --pitch -15 --depth all.pfm
    expect_json <(farthest all.pfm) '. > 50' # so it is the fog that hides the rest
}

test_a_store_is_listed_renamed_and_removed() {
    "$YONDER" store 2>&1 | grep -q 'no stores yet'
    replay --store yard --stats stats
    "$YONDER" store list | grep -Eq '^yard +[1-9][0-9]+ '
    "$YONDER" store size yard | grep -Eq '^[1-9][0-9]+ bytes, [1-9][0-9]+ mapblocks$'
    "$YONDER" render store:yard "${VIEW[@]}" --depth before.pfm
    "$YONDER" store rename yard 'my yard'
    "$YONDER" render 'store:my yard' "${VIEW[@]}" --depth after.pfm
    cmp before.pfm after.pfm
    "$YONDER" map 'store:my yard' --predict -o site/ 2>message
    grep -q 'prediction is shown only by' message

    expect_failure 1 'no store named "yard"' render store:yard -o out.png
    expect_failure 1 "cannot be a store's name" store rename 'my yard' ../outside
    expect_failure 1 "cannot be a store's name" store remove ..
    expect_failure 2 "store rename takes NAME NEW" store rename 'my yard'
    expect_failure 1 "nothing is stored" render luanti://127.0.0.1:1 -o out.png
    "$YONDER" store remove 'my yard'
    [[ -z $(find data cache/yonder -type f) ]] || fail "something is left"
}

test_an_export_is_a_world_that_luanti_opens() {
    replay --store yard --stats stats
    "$YONDER" store export yard world
    expect_failure 1 "world" store export yard world
    "$YONDER" render store:yard "${VIEW[@]}" --depth stored.pfm
    "$YONDER" render world "${VIEW[@]}" --depth exported.pfm
    "$DEPTH_CHECK" stored.pfm 8192 exported.pfm >verdict
    expect_json verdict '.terrain > 10000 and .agree > 99'

    cp -r "$PROJECT/tests/game" world/game
    "$PROJECT/tools/test-server" world &
    echo 'minetest.load_area(vector.new(-8, 0, 0), vector.new(0, 8, 8))
        return minetest.get_meta(vector.new(-6, 2, 2)):get_string("text") .. " " ..
            minetest.get_node(vector.new(-6, 0, 6)).name' >order
    mv order world/
    wait_until test -s world/answer
    [[ $(<world/answer) == "old air" ]] || fail "the edits are lost: $(<world/answer)"
}

test_a_damaged_recording_harms_nothing_stored() {
    replay --store yard --depth before.pfm
    local size
    size=$("$YONDER" store size yard | cut -d, -f2)
    { cat "$RECORDING" && printf '\0\0\0\12\0\40\0\0\0\0\0\0\50\265'; } >malformed.rec
    expect_failure 1 "a mapblock in a message that is malformed" render replay:malformed.rec --store yard -o out.png
    { cat "$RECORDING" && printf '\177\0\0\0'; } >oversized.rec
    expect_failure 1 "larger than the limit" render replay:oversized.rec --store yard -o out.png
    { head -c 19 "$RECORDING" && printf '\0\0\0\13\0\2\35\0\0\0\45\0\0\0\2'; } >old.rec
    expect_failure 1 "unsupported version: the server speaks protocol 37" render replay:old.rec -o out.png
    [[ $("$YONDER" store size yard | cut -d, -f2) == "$size" ]] || fail "the store has changed"
}

run_tests "$@"
