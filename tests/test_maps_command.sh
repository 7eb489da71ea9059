#!/usr/bin/env bash
# yonder map: its defaults for each kind of source, and its refusals.
# shellcheck source=support/testing.sh
source "$(dirname "$0")/support/testing.sh"

# A square of 4 by 4 floats, each of them 48.56.
write_plateau() {
    printf 'B%.0s' {1..64} >"$1"
}

test_a_world_is_covered_whole_or_as_asked() {
    "$YONDER" map "$WORLD" -o skimmed.png --plain --stats skimmed.json
    "$YONDER" map "$WORLD" -o whole.png --plain --scale 8 --stats whole.json
    expect_json whole.json '.area == [-272, -272, 287, 287] and .blocks_read > 0'
    expect_json skimmed.json ".blocks_read < $(jq .blocks_read whole.json) / 2"
    # A slice of any kind is drawn from the pyramid, and not from the skim.
    "$YONDER" map "$WORLD" -o sliced.png --plain --slice -9000,9000
    cmp skimmed.png sliced.png
    "$YONDER" map "$WORLD" -o part.png --plain --area 9,5,-10,-4 --stats part.json 2>message
    expect_json part.json '.area == [-10, -4, 9, 5] and .scale == 1 and .blocks_read == 0'
    grep -q '20 by 10 pixels' message
    "$YONDER" map "$WORLD" -o sky.png --plain --scale 8 --slice 5000,6000 2>message
    grep -q 'the picture is transparent' message
}

test_the_top_node_is_the_one_that_minetestmapper_names() {
    "$TOP_CHECK" "$WORLD" >colors.txt
    /usr/games/minetestmapper -i "$WORLD" -o theirs.png --colors colors.txt --noshading \
        --geometry -256:-256+512+512 >/dev/null 2>&1
    "$TOP_CHECK" "$WORLD" theirs.png -256 -256 >agreement.json
    expect_json agreement.json '.columns > 0.99 * 512 * 512 and .same > 0.99 * .columns'
}

test_a_heightmap_is_covered_to_its_edges_and_never_replaced() {
    write_plateau land.r32
    "$YONDER" map land.r32 -o land.png --plain --pixel-metres 10 --height-range 5,20 --stats a.json
    expect_json a.json '.area == [-20, -20, 10, 10] and .scale == 1'
    rm land.png
    expect_failure 1 'named for two things' map land.r32 -o ./land.r32
    [[ $(head -c 2 land.r32) == BB ]] || fail "the heightmap was replaced"
}

test_wrong_calls() {
    expect_failure 2 '-o FILE.png' map "$WORLD"
    expect_failure 2 'takes X0,Z0,X1,Z1' map "$WORLD" -o a.png --area 1,2,3
    expect_failure 2 'whole numbers' map "$WORLD" -o a.png --scale 1.5
    expect_failure 2 'lower height first' map "$WORLD" -o a.png --slice 5,-5
    expect_failure 2 'two different heights' map a.r32 -o a.png --height-range 0,0
    expect_failure 2 'not an option of this command' map "$WORLD" -o a.png --eye 0,0,0
}

run_tests "$@"
