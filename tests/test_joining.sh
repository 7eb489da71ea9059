#!/usr/bin/env bash
# The program on real servers: what it draws, and what it says when it cannot.
# shellcheck source=support/servers.sh
source "$(dirname "$0")/support/servers.sh"

readonly SMALL=(--size 320x180 --plain)

# The server sends 12 mapblocks far, and the player hangs where they are put.
start_landscape() {
    [[ -e world ]] || cp -r "$WORLD" world
    start_server world max_block_generate_distance=0 "$@"
    order "minetest.register_on_joinplayer(function(joined)
        joined:set_pos(minetest.setting_get_pos('static_spawnpoint'))
    end)" >/dev/null
}

# check_depth STATS FAR DEPTH
check_depth() {
    local eye yaw pitch
    read -r eye yaw pitch < <(jq -r '"\(.eye | join(",")) \(.yaw) \(.pitch)"' "$1")
    "$DEPTH_CHECK" "$WORLD/map.sqlite" "$eye" "$yaw" "$pitch" 72 "$2" "$3" >verdict
    echo "$eye $yaw $pitch: $(<verdict)"
    expect_json verdict '.terrain > 20000 and .agree >= 95'
}

# $1 is a command that may put something between the client and the server.
check_live_and_remembered() {
    start_landscape static_spawnpoint=0,70,0
    "$1"
    "$YONDER" render "$address" --register "${SMALL[@]}" --yaw 30 --pitch -25 --far 176 \
        --depth live.pfm --stats live
    check_depth live 176 live.pfm
    expect_json live '.bytes_received > 100000 and .blocks_read > 200 and .blocks_damaged == 0'

    # From here the server sends only empty sky, so all that is drawn was remembered.
    stop_server
    rm -r cache
    start_landscape static_spawnpoint=-40,260,70 max_block_send_distance=2
    "$1"
    "$YONDER" render "$address" "${SMALL[@]}" --yaw 0 --pitch -90 --fov 20 --depth far.pfm --stats far
    "$DEPTH_CHECK" "$WORLD/map.sqlite" "$(jq -r '.eye | join(",")' far)" 0 -90 20 8192 far.pfm >verdict
    echo "from far away: $(<verdict)"
    expect_json verdict '.terrain > 50000 and .agree >= 95'
}

test_terrain_is_drawn_live_and_remembered() { check_live_and_remembered true; }

test_the_same_on_a_bad_network() { check_live_and_remembered start_relay; }

test_refusals_are_explained() {
    start_server world max_users=1 disallow_empty_password=true
    local join=(render "$address" -o out.png)
    expect_failure 1 "does not know the name tester" "${join[@]}" </dev/null
    YONDER_PASSWORD='' expect_failure 1 "empty password" "${join[@]}" --register
    (unset YONDER_PASSWORD && expect_failure 1 "--password-file" "${join[@]}" </dev/null)
    expect_failure 2 "password" render "${address/tester/tester:hunter2}" -o out.png
    if grep -q hunter2 message; then fail "the password was repeated"; fi

    "$YONDER" "${join[@]}" --register 2>visit &
    local visitor=$!
    wait_until answers 'return player() ~= nil' true
    kill -STOP "$visitor" # or it might finish first
    expect_failure 1 "the server is full" render "${address/tester/another}" -o out.png --register
    order 'minetest.ban_player("tester") minetest.kick_player("tester", "Be \27[2Jgone")' >/dev/null
    kill -CONT "$visitor"
    if wait "$visitor"; then fail "a kick is a failure"; fi
    grep -q 'Be 2Jgone' visit || fail "no reason in: $(<visit)"
    expect_failure 1 "banned" "${join[@]}"
    order 'minetest.unban_player_or_ip("tester")' >/dev/null
    YONDER_PASSWORD=wrong expect_failure 1 "wrong password" "${join[@]}"

    "$YONDER" "${join[@]}" 2>visit &
    visitor=$!
    wait_until answers 'return player() ~= nil' true
    kill -STOP "$visitor"
    stop_server
    kill -CONT "$visitor"
    if wait "$visitor"; then fail "a shutdown is a failure"; fi
    grep -q 'shut down' visit || fail "no cause in: $(<visit)"
    expect_failure 1 "nothing is listening" "${join[@]}"
}

has_prompted() { (($(grep -Eo 'Password for|y/N|password again' screen | wc -l) >= $1)); }

# at_terminal ANSWER...: renders with a terminal, and types each answer once it is asked for.
at_terminal() {
    local answer count=0
    : >screen
    for answer in "$@"; do
        wait_until has_prompted $((++count))
        printf '%b\n' "$answer"
    done | env -u YONDER_PASSWORD script --quiet --return --command \
        "$YONDER render $address --size 32x18 -o out.png" /dev/null >>screen
}

test_a_terminal_is_asked() {
    start_server world
    if at_terminal '\003'; then fail "Ctrl-C did not cancel"; fi
    if at_terminal hunter2 n; then fail "no was taken for yes"; fi
    answers 'return minetest.player_exists("tester")' false
    at_terminal hunter2 y hunter2
    if grep -q hunter2 screen; then fail "the password was shown"; fi
    answers 'return minetest.player_exists("tester")' true
}

test_silence_is_explained() {
    start_server world
    kill -STOP "$server"
    (expect_failure 1 "no answer in 10 seconds" render "$address" -o out.png) || local unexplained=1
    kill -CONT "$server"
    [[ ! -v unexplained ]]
}

test_ipv6_and_a_password_file() {
    if ! grep -qs '^0\{31\}1 ' /proc/net/if_inet6; then
        echo "skipped: this machine has no IPv6 loopback"
        return
    fi
    start_server world ipv6_server=true enable_ipv6=true bind_address=::1
    order "minetest.set_player_password('tester', minetest.get_password_hash('tester', 'two words'))" >/dev/null
    printf '\xEF\xBB\xBFtwo words\r\n\r\n' >password
    "$YONDER" render "${address/127.0.0.1/[::1]}" "${SMALL[@]}" --password-file password --stats stats
    expect_json stats '.quads_drawn > 0'
}

test_a_visit_leaves_media_and_a_recording_but_no_password() {
    start_server world
    "$YONDER" render "$address" --register "${SMALL[@]}" --record visit.rec -o live.png 2>log
    local hash
    hash=$(sha1sum <"$PROJECT/tests/game/mods/yard/textures/yard_tile.png")
    [[ -s cache/yonder/media/${hash%% *} ]] || fail "the picture is not cached by its hash"
    if grep -r "$YONDER_PASSWORD" .; then fail "the password is on disk"; fi
    "$YONDER" render replay:visit.rec "${SMALL[@]}" -o replayed.png
    cmp live.png replayed.png
}

run_tests "$@"
