#!/usr/bin/env bash
# `yonder bench`, the log of requests, and the table of targets.
# shellcheck source=support/testing.sh
source "$(dirname "$0")/support/testing.sh"

readonly SMALL=(--size 64x36 --quality low)

test_a_flight_needs_no_world_and_keeps_to_the_clock() {
    /usr/bin/time --format %M --output kib \
        "$YONDER" bench Land-Flight "${SMALL[@]}" --frames 3 --stats stats >table
    grep -qF "$(nproc) cores of $(jq -r .hardware.processor stats)" table
    grep -qE '^llvmpipe.*OpenGL 4\.' table
    grep -qE '^\| land-flight +\| +3 \|.* 0 \|$' table
    jq '.scenes["land-flight"]' stats >flight
    expect_json flight '.holes == 0 and .frames_checked >= 1 and .quads_mean > 100'
    expect_json flight ".peak_mib <= $(<kib) / 1024 and .peak_mib > $(<kib) / 1024 / 2"
    # The first two of three frames last at least as long as the middling one, at 100 nodes a second.
    expect_json flight '.eye[2] - .path[0][3] >= .frame_ms_median / 10 and .eye[2] < .path[1][3]'
}

check_a_turn_at_the_view_that_render_draws() {
    "$YONDER" bench "$WORLD" "${SMALL[@]}" --plain --frames 2 --stats - >stats 2>table
    "$YONDER" render "$WORLD" "${SMALL[@]}" --plain --stats direct
    grep -q '^| turn ' table
    expect_json stats "(.scenes | keys) == [\"turn\"] and (.scenes.turn |
        .frames == 2 and .eye == $(jq -c .eye direct) and (.yaw - 360 - $(jq .yaw direct) | fabs) < 0.01 and
        .far_reach == $(jq .far_reach direct) and .pass_ms.solids > 0)"
}

test_wrong_scenes_and_worlds_are_explained() {
    expect_failure 2 'the scenes are land-1024, ' bench forrest
    expect_failure 2 'is a second' bench "$WORLD" .
    expect_failure 1 'needs the bench world' bench cave
    expect_failure 1 'needs the bench world' bench cave "$WORLD"
    expect_failure 1 'needs a world' bench turn
    mkdir broken
    echo 'no database' >broken/map.sqlite
    expect_failure 1 'map.sqlite' bench broken --plain --stats stats
    [[ ! -e stats ]]
}

# Works each line's last three fields out again, for an eye that faces +X, and counts the lines.
# shellcheck disable=SC2016 # these are jq's variables
readonly RECOUNT='
    def gap($low; $width; $eye): [$low - 0.5 - $eye, 0] | max | . + ([$low + $width - 0.5 - $eye, 0] | min);
    def line: split(",") | (.[2:8] | map(tonumber)) as [$level, $x, $y, $z, $width, $distance] |
        [gap($x; $width; 10), gap($y; $width; 70), gap($z; $width; -20)] as $gaps |
        [$x + $width / 2 - 10.5, $z + $width / 2 + 19.5] as [$east, $north] |
        {$level, $distance, direction: .[8], height: .[9], is_right: (
            $width == 32 * pow(2; $level) and $distance == ($gaps | map(. * .) | add | sqrt | floor) and
            .[9] == (if $gaps[1] > 0 then "above" elif $gaps[1] < 0 then "below" else "level" end) and
            .[8] == (if $gaps[0] == 0 and $gaps[2] == 0 then "here"
                     elif ($east | fabs) > ($north | fabs) then (if $east > 0 then "ahead" else "behind" end)
                     elif $north > 0 then "left" else "right" end))};
    def count(f): map(select(f)) | length;
    [inputs] | .[1:] | map(line) | . as $lines | $stats[0] as $all | $all.requests.loader |
    ($lines | all(.is_right)) and .count == ($lines | length) and
    .by_level == [range(11) as $level | $lines | count(.level == $level)] and
    .by_distance[2] == ($lines | count(.distance >= 128 and .distance < 256)) and
    .by_direction.left == ($lines | count(.direction == "left")) and
    .by_height.below == ($lines | count(.height == "below")) and
    ([.by_level, ($all.levels | map(.sections))] | transpose | all(.[0] >= .[1]))'

check_each_request_is_logged_where_it_went() {
    "$YONDER" render "$WORLD" "${SMALL[@]}" --plain --eye 10,70,-20 --yaw -90 --requests log.csv --stats stats
    jq --exit-status -nR --slurpfile stats stats "$RECOUNT" log.csv >/dev/null ||
        fail "the log and the statistics disagree: $(jq -c .requests stats) $(<log.csv)"
    expect_json stats '.requests | .server.count == 0 and (.loader | [.by_direction[], .by_height.below] | min > 0)'
}

check_culling_is_inspected_only_in_one_part() {
    expect_failure 1 'drawn in one part' render "$WORLD" --plain --size 64x64 --part-size 32 \
        --eye 0,70,0 --far 32 --inspect culling -o picture.png --requests unfinished.csv
    [[ ! -e unfinished.csv ]]
}

# These share one index.
test_a_world_is_timed_logged_and_inspected() {
    check_a_turn_at_the_view_that_render_draws
    check_each_request_is_logged_where_it_went
    check_culling_is_inspected_only_in_one_part
}

test_the_table_says_which_targets_are_met() {
    jq -rs -f "$PROJECT/bench/table.jq" >table <<'FIGURES'
{"work": "a", "ours": 80.04, "unit": "ms", "against": "peer", "base": 160, "at_most": 0.5}
{"work": "b", "ours": 0.5, "unit": "ms", "at_most": 1}
{"work": "c", "skipped": "no peer"}
FIGURES
    grep -qxF '| a | 80 ms | peer: 160 ms | 0.5 | ≤ 0.5 | **no** |' table
    grep -qxF '| b | 0.5 ms |  |  | ≤ 1 ms | yes |' table
    grep -qxF '| c |  | no peer |  |  | not measured |' table
}

run_tests "$@"
