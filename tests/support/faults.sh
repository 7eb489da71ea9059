# shellcheck shell=bash
# Ways to make things go wrong for Yonder. CTest sets FAULT_LIBRARY, which is tools/fault.c.
# shellcheck source=servers.sh
source "$(dirname "${BASH_SOURCE[0]}")/servers.sh"

readonly PRELOADED=(env "LD_PRELOAD=$FAULT_LIBRARY"
    "ASAN_OPTIONS=verify_asan_link_order=0:${ASAN_OPTIONS:-}")
readonly TINY=(--size 64x36 --pitch -40 --quality low)
# shellcheck disable=SC2034
readonly FROM_ABOVE=("${TINY[@]}" --eye "0,90,0")

# make_small_world FOLDER: the middle of $WORLD, 64 nodes square.
make_small_world() {
    mkdir "$1"
    cp "$WORLD"/{world.mt,map_meta.txt} "$1"
    sqlite3 "$1/map.sqlite" "ATTACH 'file:$WORLD/map.sqlite?mode=ro' AS whole;
        CREATE TABLE blocks (pos INT PRIMARY KEY, data BLOB);
        INSERT INTO blocks SELECT pos, data FROM whole.blocks
        WHERE (pos + 2) & 4095 < 4 AND pos + 2048 * 4096 BETWEEN -2 << 24 AND 2 << 24"
}

# start_small_server FOLDER: with our mod and a horizon. Nothing in its world ever changes.
start_small_server() {
    make_small_world "$1"
    mkdir "$1/worldmods"
    cp -r "$PROJECT/mod" "$1/worldmods/yonder"
    "$YONDER" serve "$1" --once --cache "$1.cache" 2>/dev/null
    start_server "$PWD/$1" enable_mod_channels=true yonder_far_distance=256 \
        static_spawnpoint=0,70,0 max_block_generate_distance=0 max_block_send_distance=3 \
        abm_interval=1e6 liquid_update=1e6 nodetimer_interval=1e6
    order 'minetest.register_on_joinplayer(function(joined) joined:set_pos({x = 0, y = 70, z = 0}) end)' \
        >/dev/null
}

# A server takes half a minute to notice that a client has died.
dismiss_player() { order 'minetest.kick_player("tester")' >/dev/null; }

# count_moments ARGUMENT...: runs Yonder, and sets $moments.
count_moments() {
    "${PRELOADED[@]}" "FAULT_COUNT=$PWD/moments" "$YONDER" "$@" 2>message ||
        fail "yonder $* failed: $(<message)"
    # shellcheck disable=SC2034
    moments=$(<moments)
}

state_of() { cut -d ' ' -f 3 "/proc/$1/stat" 2>/dev/null || echo Z; }

# stop_at MOMENT ARGUMENT...: starts Yonder as $victim. False if it ended well before that moment.
stop_at() {
    "${PRELOADED[@]}" FAULT=stop "FAULT_AT=$1" "$YONDER" "${@:2}" 2>message &
    victim=$!
    until [[ $(state_of "$victim") == [TZ] ]]; do sleep 0.03; done
    [[ $(state_of "$victim") == Z ]] || return 0
    wait "$victim" || fail "yonder ${*:2} failed: $(<message)"
    return 1
}

kill_victim() {
    local status=0
    { kill -KILL "$victim" && wait "$victim"; } 2>/dev/null || status=$?
    ((status == 137)) || fail "it ended with $status, and not by the kill"
}

# fill_at MOMENT ARGUMENT...: runs Yonder, which must succeed or explain itself. Sets $status.
fill_at() {
    local said
    status=0
    said=$("${PRELOADED[@]}" FAULT=full "FAULT_AT=$1" "$YONDER" "${@:2}" 2>&1) || status=$?
    ((status == 0)) || [[ $status == 1 && $said == *"cannot "* ]] ||
        fail "with the disk full from moment $1, yonder ${*:2} ended with $status: $said"
}

# heeding_modes COMMAND...: even root may then write only where the modes allow.
heeding_modes() {
    if ((EUID == 0)); then
        setpriv --inh-caps=-all --bounding-set=-dac_override,-dac_read_search "$@"
    else
        "$@"
    fi
}

# make_read_only FOLDER
make_read_only() {
    chmod -R a-w "$1"
    ! heeding_modes touch "$1/proof" 2>/dev/null || fail "$1 can still be written"
}

# Under the current folder.
expect_no_litter() {
    local litter
    litter=$(find . -name '*.part' ! -name order.part -o -name .passing -o -name scratch)
    [[ -z $litter ]] || fail "left behind: $litter"
}

# expect_same_horizon WORLD WORLD: what `serve` has prepared in each.
expect_same_horizon() { diff -r --exclude changes "$1/yonder" "$2/yonder"; }
