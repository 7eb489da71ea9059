#!/usr/bin/env bash
# Regions in `render` and in a window.
# shellcheck source=support/testing.sh
source "$(dirname "$0")/support/testing.sh"
# shellcheck source=support/windows.sh
source "$(dirname "$0")/support/windows.sh"
# shellcheck source=support/layered.sh
source "$(dirname "$0")/support/layered.sh"

readonly VIEW=(--size 320x180 --eye "-20,90,128" --yaw 270 --clock 0 --shadows off --detail 8)

test_materials_are_drawn_whether_the_pbr_setting_is_on_or_off() {
    "$LAYERED" region ramp
    "$LAYERED" materials served
    start_asset_server served
    "$YONDER" render ramp "${VIEW[@]}" --assets "$ASSET_URL" -o expected.png --stats stats
    expect_json stats '.quads_drawn > 0 and .mesh_bytes > 0 and .complete_s > 0'
    start_display
    mkdir -p config/yonder
    order_replies all hold
    for setting in off on; do
        echo "pbr = $setting" >config/yonder/settings.ini
        "$YONDER" view ramp "${VIEW[@]}" --assets "$ASSET_URL" 2>log &
        local viewer=$!
        if [[ $setting == off ]]; then # frames go on, though the service is silent
            screenshot
            ! cmp -s shot.png expected.png || fail "the ground was not blank"
            order_replies all serve
        fi
        wait_until shows_expected
        quit "$viewer"
        ! grep -F settings.ini log || fail "the setting was refused"
    done
}

run_tests "$@"
