#!/usr/bin/env bash
# The material field and the lighting chart.
# shellcheck source=support/testing.sh
source "$(dirname "$0")/support/testing.sh"

# expect_row FILE PATTERN CONDITION: the condition is awk's, on the one row that matches.
expect_row() {
    awk "/$2/ { rows++; if ($3) good++ } END { exit !(rows == 1 && good == 1) }" "$1" ||
        fail "not true of the row \"$2\": $3, in $(<"$1")"
}

# shellcheck disable=SC2016 # the fields are awk's
test_every_far_level_has_the_near_colour() {
    "$YONDER" material-field "$WORLD" -o field.png >table
    expect_row table tiles '$1 > 100'
    expect_row table '^ +5 +1024 ' '$3 + 0 > 0'
    expect_row table 'worst of all' '$4 + 0 < 2'
    [[ -s field.png ]]
}

test_the_field_needs_a_game() {
    expect_failure 1 'no tiles to measure' material-field "$WORLD" --game nowhere -o field.png
}

# shellcheck disable=SC2016
test_haze_spares_the_middle_distance_and_hollows_are_dark() {
    "$YONDER" lighting-chart --far 4096 >chart
    expect_row chart '^ +512 ' '$3 > 0.95'
    expect_row chart '^ +2048 ' '$3 > 0.6 && $3 < 0.8 && $4 < $2'
    expect_row chart '^ +4055 ' '$3 < 0.01'
    expect_row chart 'open ground$' '$1 == 1 && $2 == 1'
    # The view factor from the middle of a unit cube's floor to its top is 0.2395.
    expect_row chart 'pit, 1 wide' '$1 > 0.2 && $1 < 0.3 && $2 > 0.23 && $2 < 0.25'
    expect_row chart 'overhang: at the back' '$1 < 0.25 && $1 > $2'
    expect_row chart 'mouth: 14 nodes in' '$1 < 0.12 && $1 > $2'
}

run_tests "$@"
