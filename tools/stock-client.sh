# shellcheck shell=bash
# What the stock-client tools share: a scratch folder, $work, and a Luanti server and client that
# end with the tool. $LUANTI_CLIENT names another client than the installed one.
set -euo pipefail
tools=$(dirname "$(realpath "$0")")
client=${LUANTI_CLIENT:-$(PATH=$PATH:/usr/games command -v luanti minetest | head -n 1 || true)}
work=$(mktemp -d) port=$("$tools/free-port") display_pid='' server_pid='' client_pid=''

fail() {
    echo "${0##*/}: $*" >&2
    exit 1
}

# Asked politely, the client sometimes never exits. Xvfb is asked, so that it tidies up.
clean_up() {
    set +e
    { kill -KILL "$client_pid" "$server_pid"; kill "$display_pid"; wait; } 2>/dev/null
    rm -rf "$work"
}
trap clean_up EXIT

# await WHAT COMMAND...: tries the command until it succeeds, while the server and client live.
await() {
    local what=$1 deadline=$((SECONDS + 300)) pid
    shift
    until "$@"; do
        for pid in $server_pid $client_pid; do
            kill -0 "$pid" 2>/dev/null || deadline=0
        done
        ((SECONDS < deadline)) || fail "gave up waiting for $what: $(tail "$work"/*.log)"
        sleep 0.05
    done
}

# start_server WORLD <SETTINGS
start_server() {
    cat >"$work/server.conf"
    cat >>"$work/server.conf" <<CONF
bind_address = 127.0.0.1
ipv6_server = false
server_announce = false
port = $port
enable_damage = false
time_speed = 0
emergequeue_limit_total = 20000
emergequeue_limit_diskonly = 20000
emergequeue_limit_generate = 20000
max_simultaneous_block_sends_per_client = 1000
server_unload_unused_data_timeout = 3600
active_block_range = 0
CONF
    HOME=$work "$tools/luanti-server" --world "$1" --config "$work/server.conf" --logfile "" \
        >"$work/server.log" 2>&1 &
    server_pid=$!
    await "the server" grep -qs "listening on" "$work/server.log"
}

# start_client WIDTH HEIGHT <SETTINGS: what it shows is in the file $work/Xvfb_screen0.
start_client() {
    cat >"$work/client.conf"
    cat >>"$work/client.conf" <<CONF
screen_w = $1
screen_h = $2
client_mapblock_limit = -1
client_unload_unused_data_timeout = 3600
enable_sound = false
enable_clouds = false
enable_remote_media_server = false
update_last_checked = disabled
CONF
    Xvfb -displayfd 3 -screen 0 "$1x$2x24" -nolisten tcp -nocursor -fbdir "$work" \
        3>"$work/display" 2>/dev/null &
    display_pid=$!
    await Xvfb test -s "$work/display"
    DISPLAY=:$(<"$work/display") HOME=$work "$client" --go --address 127.0.0.1 --port "$port" \
        --name bench --password bench --config "$work/client.conf" --logfile "$work/client.log" \
        >/dev/null 2>&1 &
    client_pid=$!
}
