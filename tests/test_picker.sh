#!/usr/bin/env bash
# The window that plain `yonder` opens, by keyboard and mouse.
# shellcheck source=support/servers.sh
source "$(dirname "$0")/support/servers.sh"
# shellcheck source=support/windows.sh
source "$(dirname "$0")/support/windows.sh"
unset YONDER_PASSWORD LUANTI_USER_PATH MINETEST_USER_PATH LUANTI_WORLD_PATH MINETEST_WORLD_PATH

# On the tests' small screen there is no banner, and the list has two rows.
readonly FIRST_ROW_Y=89 SECOND_ROW_Y=143 LAST_BUTTON_X=246 SCROLL_BAR_X=303

# add_world FOLDER DAYS_AGO: one that fails to open, with a message that names it.
add_world() {
    mkdir -p "$1"
    echo 'gameid = yard' >"$1/world.mt"
    touch -d "$2 days ago" "$1/world.mt"
}

start_picker() {
    mkdir -p config/yonder home
    printf '%s\n' 'quality = low' 'far = 32' 'minimap = off' 'frame_cap = 2' >config/yonder/settings.ini
    start_display
    HOME=$PWD/home "$YONDER" 2>log &
    picker=$!
    wait_until shows_the_picker
}

shows_a_failure() { [[ $(colour_at 32 76) == 4a2229 ]]; }

shows_no_failure() { shows_the_picker && ! shows_a_failure; }

# expect_failed MESSAGE_PART: and dismisses it.
expect_failed() {
    wait_until shows_a_failure
    tail -n 1 log | grep -aqF -- "$1" || fail "the last message does not mention $1: $(<log)"
    xdotool key Escape
    wait_until shows_no_failure
}

search() { xdotool key Escape type "$1"; }

has_no_child() { ! pgrep -P "$picker" >/dev/null; }

command_of_child() { tr '\0' ' ' <"/proc/$(pgrep -P "$picker")/cmdline"; }

shows_only_the_child() {
    [[ -z $(xdotool search --onlyvisible --pid "$picker") &&
        -n $(xdotool search --onlyvisible --pid "$(pgrep -P "$picker")") ]]
}

has_the_keyboard() { has_no_child && [[ $(xdotool getwindowfocus getwindowpid) == "$picker" ]]; }

# expect_open COMMAND: and closes it.
expect_open() {
    wait_until shows_only_the_child 2>/dev/null
    # shellcheck disable=SC2053
    [[ $(command_of_child) == yonder\ $1\  ]] || fail "it ran $(command_of_child), and not $1"
    xdotool key ctrl+q
    wait_until has_the_keyboard 2>/dev/null
    wait_until shows_no_failure
}

test_worlds_are_found_wherever_luanti_keeps_them() {
    local place days=0 places=(.minetest .luanti .var/app/{org.luanti.luanti,net.minetest.Minetest}/.minetest
        snap/{luanti,minetest}/current{,/.minetest} own listed)
    for place in "${places[@]}"; do add_world "home/$place/worlds/w" $((++days)); done
    LUANTI_USER_PATH=$PWD/home/own MINETEST_WORLD_PATH=/nowhere:$PWD/home/listed/worlds start_picker
    for place in "${places[@]}"; do
        xdotool key Return
        expect_failed "home/$place/worlds/w/"
        xdotool key Down
    done
    quit "$picker"
}

test_hundreds_of_worlds_scroll() {
    mkdir -p home/.minetest/worlds/w{100..599}
    tee home/.minetest/worlds/w{100..599}/world.mt <<<'gameid = yard' >/dev/null
    touch -d yesterday home/.minetest/worlds/*/world.mt
    SDL_MOUSE_DOUBLE_CLICK_TIME=60000 start_picker # a slow frame may come between two clicks
    xdotool key End Prior Return
    expect_failed w589/
    xdotool key Home mousemove 100 $FIRST_ROW_Y sleep 0.5 click 5 click --repeat 2 1
    expect_failed w102/
    xdotool mousemove $SCROLL_BAR_X 70 mousedown 1 mousemove $SCROLL_BAR_X 179 mouseup 1 \
        mousemove $LAST_BUTTON_X $SECOND_ROW_Y click 1
    expect_failed 'w599: its game, "yard", is missing'
    search W345
    xdotool key Return
    expect_failed w345/
    quit "$picker"
}

test_hostile_names_stay_text() {
    # shellcheck disable=SC2016
    local worlds=home/.minetest/worlds name='--help $(touch ran) %s%n'
    add_world "$worlds/$name" 1
    add_world $worlds/$'\e[31m\xff\xc0\n\xe2\x80\xaeodd\xf0\x9f' 2
    add_world $worlds/long 3
    printf 'world_name = %0100000d\n' 0 >$worlds/long/world.mt
    mkdir -p $worlds/pipe home/.{minetest,luanti}/client/serverlist
    touch -d '1 week ago' $worlds/pipe/map_meta.txt $worlds/long/world.mt
    mkfifo $worlds/pipe/world.mt home/.luanti/client/serverlist/favoriteservers.json
    echo '[1, null, {"address": 5}, {"address": "a b", "port": 1}, {"address": "a", "port": 1e99},
        {"address": "x@127.0.0.1", "port": 1}]' >home/.minetest/client/serverlist/favoriteservers.json
    start_picker
    xdotool key Return
    expect_failed "$name/"
    xdotool key Down Return
    expect_failed odd
    xdotool key End
    quit "$picker"
    [[ ! -e ran && $(<log) != *$'\e'* ]]
}

test_the_demo_and_a_typed_seed_open() {
    start_picker
    xdotool key Return
    expect_open demo
    search 1234
    xdotool key Return
    expect_open 'view seed:1234'
    quit "$picker"
}

test_a_favourite_is_joined_and_then_remembered() {
    start_server world
    local server_name=${address#*@} favourites=home/.minetest/client/serverlist/favoriteservers.json
    mkdir -p "${favourites%/*}"
    echo "[{\"name\": \"Yard\", \"address\": \"127.0.0.1\", \"port\": ${address##*:}}]" >$favourites
    echo 'name = ann' >home/.minetest/minetest.conf
    start_picker
    xdotool key Return type 'open sesame'
    xdotool key Return
    wait_until grep -q 'does not know the name ann' log
    wait_until has_no_child
    xdotool type 'a slip'
    xdotool key Return type 'open sesame'
    xdotool key Return
    expect_open "join luanti://ann@$server_name --register"

    rm $favourites
    xdotool key Escape Return type wrong
    xdotool key Return
    expect_failed password
    xdotool key Return type 'open sesame'
    xdotool key Return
    expect_open "join luanti://ann@$server_name"
    xdotool key Right Return
    expect_open 'view store:*'
    search "bob@$server_name"
    xdotool key Return Return
    wait_until grep -q 'does not know the name bob' log
    quit "$picker"
    ! grep -rqF sesame log config data || fail "the password was written down"
}

run_tests "$@"
