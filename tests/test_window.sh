#!/usr/bin/env bash
# The window, under Xvfb, with real keys and a real mouse.
# shellcheck source=support/servers.sh
source "$(dirname "$0")/support/servers.sh"
# shellcheck source=support/windows.sh
source "$(dirname "$0")/support/windows.sh"

readonly VIEW=(--size 320x180 --eye "0,120,0" --pitch -30)

test_frames_are_counted_and_the_window_closes() {
    start_display
    "$YONDER" view "$WORLD" "${VIEW[@]}" --frames 5 --stats stats
    expect_json stats '.complete_s > 0 and .frame_ms_median > 0 and .quads_drawn > 1000'
}

test_keys_and_mouse_fly_the_camera() {
    start_display
    "$YONDER" view "$WORLD" "${VIEW[@]}" --stats stats &
    local viewer=$!
    screenshot
    xdotool key F1 click 4 keydown w
    screenshot
    screenshot
    xdotool keyup w click 1
    screenshot
    xdotool mousemove_relative 100 0
    screenshot
    quit "$viewer"
    expect_json stats '.eye[2] > 0 and .eye[1] < 120 and .yaw < -5'
}

test_keys_show_the_instruments_and_each_debug_view() {
    start_display
    "$YONDER" view "$WORLD" "${VIEW[@]}" --plain --quality low --no-occlusion --clock 0 2>log &
    local viewer=$!
    "$YONDER" render "$WORLD" "${VIEW[@]}" --plain --quality low --inspect levels -o expected.png
    screenshot
    xdotool key i
    wait_until shows_expected
    xdotool key i F10
    wait_until is_darkened 14 150 # the panel's margin, where overdraw has a pure colour
    xdotool key F10 i
    wait_until grep -q 'culling is frozen' log
    screenshot
    cp shot.png before.png
    xdotool keydown Left
    wait_until shows_a_change
    xdotool keyup Left key i
    wait_until grep -q 'debug view: off' log
    quit "$viewer"
}

is_darkened() { [[ $(colour_at "$@") =~ ^([0-7].){3}$ && $(colour_at "$@") != 000000 ]]; }

test_the_window_follows_a_changing_world() {
    cp -r "$WORLD" world
    start_display
    "$YONDER" view world "${VIEW[@]}" --no-occlusion --clock 0 &
    local viewer=$!
    "$YONDER" render world "${VIEW[@]}" --cache other -o expected.png
    wait_until shows_expected

    sqlite3 -cmd '.timeout 5000' world/map.sqlite 'DELETE FROM blocks WHERE pos > 6 * 16777216'
    "$YONDER" render world "${VIEW[@]}" --cache other -o expected.png
    if cmp -s shot.png expected.png; then fail "the change is not in view"; fi
    wait_until shows_expected
    quit "$viewer"
}

is_unmapped() { [[ $(colour_at "$@") == 14181e ]]; }
is_mapped() { ! is_unmapped "$@"; }

# fill NODE X Y Z X Y Z
fill() {
    order "for x = $2, $5 do for y = $3, $6 do for z = $4, $7 do
        minetest.set_node(vector.new(x, y, z), {name = '$1'})
    end end end" >/dev/null
}

tell_player() { order "player():$1" >/dev/null; }

# For a player at 20,0.5,0. A hole in the yard is unmapped, which neither the sky nor the yard is.
check_maps_follow_and_obey() {
    local hole=(283 43) beside_eye=(150 94) corner=(2 100)
    xdotool key F3
    wait_until is_unmapped 273 74 # which is past the yard's edge
    wait_until is_mapped "${hole[@]}"
    fill air 38 -3 4 44 0 10
    wait_until is_unmapped "${hole[@]}"

    fill yard:stone 19 1 -1 21 3 1
    fill air 20 1 0 20 2 0
    wait_until is_mapped "${hole[@]}" # the room is shown from closer
    tell_player 'hud_set_flags({minimap_radar = false})'
    wait_until is_unmapped "${hole[@]}"
    fill air 19 1 -1 21 3 1

    tell_player 'set_minimap_modes({{type = "off"}}, 0)'
    wait_until is_mapped "${hole[@]}"
    tell_player 'set_minimap_modes({{type = "off"}, {type = "surface", size = 256}}, 0)'
    wait_until is_unmapped "${hole[@]}"
    xdotool key m
    wait_until is_unmapped "${corner[@]}"
    wait_until is_mapped "${beside_eye[@]}"
    tell_player 'set_minimap_modes({{type = "surface", size = 16}}, 0)'
    wait_until is_unmapped "${beside_eye[@]}"
    tell_player 'set_minimap_modes({{type = "surface", size = 256}}, 0)'
    tell_player 'hud_set_flags({minimap = false})'
    wait_until is_mapped "${corner[@]}"
    is_mapped "${hole[@]}"
    wait_until grep -q 'the server forbids the map' log
}

# Both places are behind the player, where the engine sends nothing: 80 and 160 nodes away.
test_the_map_of_a_horizon_ends_at_the_fog_and_the_grant() {
    local near=(128 114) far=(96 138)
    copy_with_mod "$WORLD"
    "$YONDER" serve world --once
    start_server world enable_mod_channels=true yonder_far_distance=200 static_spawnpoint=0,110,0 \
        max_block_generate_distance=0 max_block_send_distance=2 creative_mode=true enable_damage=false
    start_display
    "$YONDER" join "$address" --register --size 320x180 --plain 2>log &
    local player=$!
    wait_until grep -q 'joined the game' log
    screenshot
    xdotool key F3 m
    wait_until is_unmapped 2 2
    wait_until is_mapped "${far[@]}"

    if answers 'return player():get_sky(true).fog ~= nil' true; then # older servers have no fog
        tell_player 'set_sky({fog = {fog_distance = 120}})'
        wait_until is_unmapped "${far[@]}"
        tell_player 'set_sky({fog = {fog_distance = -1}})'
        wait_until is_mapped "${far[@]}"
    fi
    order 'minetest.settings:set("yonder_far_distance", "120")' >/dev/null
    wait_until is_unmapped "${far[@]}"
    wait_until is_mapped "${near[@]}"
    order 'minetest.settings:set("yonder_far_rendering", "false")' >/dev/null
    wait_until is_unmapped "${near[@]}"
    quit "$player"
}

test_a_player_chats_fills_in_a_form_digs_and_walks() {
    start_server world static_spawnpoint=20,0.5,0
    start_display
    "$YONDER" join "$address" --register --size 320x180 --stats stats 2>log &
    local player=$!
    wait_until grep -q 'joined the game' log
    screenshot
    xdotool key i
    wait_until grep -q 'debug views need the privilege' log
    check_maps_follow_and_obey
    xdotool key slash s h o w Return
    wait_until grep -q 'chat: Grüße 2Jfrom' log # which the form follows at once
    screenshot
    xdotool key exclam Tab x Return
    wait_until answers 'return noted("yard:gate")' \
        'key_enter=true key_enter_field=word quit=true who=nobody! word=x'

    screenshot
    cp shot.png before.png
    xdotool click 1 mousedown 1
    wait_until answers 'return minetest.get_node(vector.new(20, 2, 2)).name' air
    xdotool mouseup 1 key 2
    wait_until answers 'return player():get_wield_index()' 2
    wait_until shows_a_change
    mkdir pack
    cp shot.png pack/yard_tile.png
    choose_texture_pack pack
    wait_until grep -qs 'texture_pack = pack' config/yonder/settings.ini
    xdotool keydown s
    wait_until answers 'return player():get_pos().z < -2' true
    xdotool keyup s
    quit "$player"
    wait_until answers 'return player()' nil
    expect_json stats '.eye[2] < -2 and .hours == 9 and .bytes_received > 10000'
}

run_tests "$@"
