# shellcheck shell=bash
# Timings and their tables. `timed` needs a `fail`. Visits need tests/support/servers.sh, in a script
# that sets $yonder and VIEW.

# timed FILE COMMAND...: adds its seconds to the file.
timed() {
    local file=$1 start=$EPOCHREALTIME
    shift
    "$@" 2>log || fail "$(<log)"
    jq -n "$EPOCHREALTIME - $start" >>"$file"
}

median() { jq -s 'sort | .[length / 2 | floor]' "$1"; }

# visit NAME
visit() {
    timed "$1.s" "${yonder:?}" render "${address:?}" --register "${VIEW[@]}" -o "$1.png" --depth "$1.pfm" \
        --stats stats
    jq .horizon_bytes stats >>"$1.bytes"
    jq .bytes_received stats >>"$1.all"
}

# But for these settings, the server is as it comes. No terrain is made or changes while it is timed.
serve_players() {
    start_server world enable_mod_channels=true dedicated_server_step=0.09 sqlite_synchronous=2 \
        static_spawnpoint=0,118.375,0 max_block_generate_distance=0 active_block_range=0
    order "minetest.register_on_joinplayer(function(joined)
        joined:set_physics_override({gravity = 0})
        joined:set_pos(minetest.setting_get_pos('static_spawnpoint'))
    end)" >/dev/null
}

# start_display FILE: leaves its number in the file, and its process in $!.
start_display() {
    Xvfb -displayfd 3 -screen 0 1280x720x24 -nolisten tcp -noreset 3>"$1" 2>/dev/null &
    until [[ -s $1 ]]; do sleep 0.1; done
}

start_table() {
    echo "| Figure | Median | Range |"
    echo "| --- | --- | --- |"
}

# row NAME FILE FORMULA
row() {
    jq -sr --arg name "$1" "map($3 * 100 | round / 100) | sort |"'
        "| \($name) | \(.[length / 2 | floor]) | \(first) to \(last) |"' "$2"
}
