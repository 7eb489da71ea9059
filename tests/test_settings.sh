#!/usr/bin/env bash
# Settings, from the file, the panel and the command line; and recording a path.
# shellcheck source=support/servers.sh
source "$(dirname "$0")/support/servers.sh"
# shellcheck source=support/windows.sh
source "$(dirname "$0")/support/windows.sh"

readonly WITH_LOOK=(--size 320x180 --eye "0,120,0" --pitch -30 --clock 0 --cache "$WORLD.cache")
readonly VIEW=(--plain "${WITH_LOOK[@]}")
readonly FILE=config/yonder/settings.ini

write_settings() { mkdir -p config/yonder && printf '%b' "$1" >"$FILE"; }

has_lines() { [[ -e $1 ]] && (($(wc -l <"$1") >= $2)); }

test_the_panel_changes_the_picture_and_only_its_own_lines() {
    write_settings '\xEF\xBB\xBF# mine\r\n\r\n  FOV=60 ; narrow\r\nQuality = LOW\r\nfar = 300\r\n'
    printf 'later_on = 1\r\nshadows = soft\r\nnonsense\r\nkey_fly_up = Semicolon or e' >>"$FILE"
    start_display
    "$YONDER" view "$WORLD" "${VIEW[@]}" --no-occlusion --stats stats 2>log &
    local viewer=$!
    screenshot
    grep -qF 'settings.ini:6: there is no setting "later_on"' log
    grep -qF 'settings.ini:7: shadows takes off, coarse or fine, not "soft"' log
    grep -qF 'settings.ini:8: expected "name = value" but found "nonsense"' log
    (($(grep -c settings.ini log) == 3))

    printf '\n# added meanwhile\n' >>"$FILE"
    xdotool key F5 F5 F4 Down Down Down Down Down Down Down Down Return 5 0 Return Escape
    "$YONDER" render "$WORLD" "${VIEW[@]}" --quality high --fov 50 -o expected.png
    wait_until shows_expected
    quit "$viewer"
    expect_json stats '.far == 16384'
    diff - "$FILE" <<'END'
# mine

  FOV=50 ; narrow
Quality = high
far = auto
later_on = 1
shadows = auto
nonsense
key_fly_up = Semicolon or e
# added meanwhile
END
}

test_a_restart_keeps_the_panels_changes_and_not_the_options() {
    write_settings 'interface_scale = 0.5\n'
    start_display
    "$YONDER" view "$WORLD" "${VIEW[@]}" --quality low --fov 30 &
    local viewer=$!
    screenshot
    xdotool key F6 F4
    screenshot
    xdotool mousemove 308 24 click 1 # the arrow after the distance
    xdotool key Next Next Next Next Up Up Return space # for flying forward
    quit "$viewer"
    diff <(sort "$FILE") - <<'END'
culling = off
far = 4096
interface_scale = 0.5
key_fly_forward = Space
key_fly_up = none
END

    printf 'frame_cap = 20\n' >>"$FILE"
    "$YONDER" view "$WORLD" "${VIEW[@]}" --stats stats &
    viewer=$!
    screenshot
    xdotool key F8 keydown space
    screenshot
    xdotool keyup space key F8 F7 F7
    wait_until has_lines yonder-path-0002.txt 20
    xdotool search --name Yonder windowsize 200 100
    wait_until shows_size 200 100
    quit "$viewer"
    expect_json stats '.far == 4096 and .eye[2] > 0 and .eye[1] < 120'
    awk 'NR == 20 { exit !($1 >= 17 / 20) }' yonder-path-0002.txt || fail "frames were not capped"

    "$YONDER" render "$WORLD" "${VIEW[@]}" --path yonder-path-0001.txt --frames 2 --stats path
    expect_json path ".far == 8192 and (.eye[2] - $(jq .eye[2] stats) | fabs) < 0.01"
}

shows_size() {
    screenshot && [[ $(od -An -tu4 --endian=big -j16 -N8 shot.png | xargs) == "$1 $2" ]]
}

test_a_texture_pack_is_changed_live() {
    write_settings 'texture_pack = gone\nquality = low\n'
    mkdir pack
    printf 'default:%s all [fill:16x16:red\n' leaves pine_needles >pack/override.txt
    start_display
    "$YONDER" view "$WORLD" "${WITH_LOOK[@]}" --no-occlusion 2>log &
    local viewer=$!
    "$YONDER" render "$WORLD" "${WITH_LOOK[@]}" --quality low --texture-pack pack -o expected.png
    "$YONDER" render "$WORLD" "${WITH_LOOK[@]}" --quality low -o before.png
    if cmp -s before.png expected.png; then fail "the pack changes nothing in view"; fi
    screenshot
    grep -q 'gone.*going on without the saved texture pack' log
    choose_texture_pack lost
    wait_until grep -q lost log
    grep -qx 'texture_pack = gone' "$FILE"
    choose_texture_pack ./pack
    wait_until shows_expected
    quit "$viewer"
    grep -qxF "texture_pack = $(realpath pack)" "$FILE"
}

test_a_file_that_cannot_be_read_is_left_alone() {
    write_settings 'f\0a\0r\0'
    cp "$FILE" before
    start_display
    "$YONDER" view "$WORLD" "${VIEW[@]}" --stats stats 2>log &
    local viewer=$!
    screenshot
    xdotool key F5
    wait_until grep -q 'the change is not saved: .*:1: not plain text' log
    screenshot
    quit "$viewer"
    expect_json stats '.far == 16384'
    cmp before "$FILE"
}

# Settings are read before the world is looked for.
test_lines_may_be_cut_short_or_altered() {
    local line at byte
    mkdir -p config/yonder
    for line in 'key_dig = Mouse Left or F12 ; x' 'far: 1e3' '[a]' "texture_pack = $(seq -s '' 120)"; do
        for ((at = 0; at <= ${#line}; at++)); do
            for byte in '\n' = ';' ' ' '\e' '\xFF'; do
                printf '%s%b%s\n' "${line:0:at}" "$byte" "${line:at+1}"
            done
        done
    done >"$FILE"
    expect_failure 1 'nowhere: No such file' view nowhere
    grep -qE 'settings.ini: so are [0-9]+ more' message
    if grep -q $'\e' message; then fail "a line drove the terminal"; fi
}

run_tests "$@"
