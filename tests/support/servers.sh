# shellcheck shell=bash
# Real Luanti servers on loopback, for shell tests. CTest sets PROJECT and RELAY.
# shellcheck source=testing.sh
source "$(dirname "${BASH_SOURCE[0]}")/testing.sh"
export YONDER_PASSWORD=hunter2-secret

# order LUA: has the server run it (see tools/mods/referee), and prints the result.
order() {
    echo "$1" >"$server_world/order.part"
    mv "$server_world/order.part" "$server_world/order"
    wait_until test -e "$server_world/answer"
    cat "$server_world/answer"
    rm "$server_world/answer"
}

answers() { [[ $(order "$1") == "$2" ]]; }

# start_server WORLD [SETTING=VALUE]...: sets $server, its process, and $address.
start_server() {
    server_world=$1
    "$PROJECT/tools/test-server" "$@" &
    server=$!
    wait_until test -s "$server_world/port"
    address=luanti://tester@127.0.0.1:$(<"$server_world/port")
    order 'return true' >/dev/null
}

# copy_with_mod WORLD: makes the folder "world" of it.
copy_with_mod() {
    cp -r "$1" world
    mkdir -p world/worldmods
    cp -r "$PROJECT/mod" world/worldmods/yonder
}

offers_a_prediction() {
    [[ $(order 'return select(2, minetest.registered_chatcommands.yonder.func("", ""))') == \
        *"in revision"* ]]
}

stop_server() {
    kill "$server"
    wait "$server" || true
}

# From now on $address is that of tools/relay.c.
start_relay() {
    rm -f relay-port
    "$RELAY" "${address##*:}" >relay-port &
    wait_until test -s relay-port
    address=luanti://tester@127.0.0.1:$(<relay-port)
}
