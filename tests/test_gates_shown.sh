#!/usr/bin/env bash
# The program draws a real server's gate as a ring wherever it is told of it, and else as its frame.
# shellcheck source=support/servers.sh
source "$(dirname "$0")/support/servers.sh"

# Rows of the middle column, in which the gate has its left side.
readonly CORNER_ROW=53 SIDE_ROW=40 WIDTH=64

# draw NAME SOURCE OPTION...: leaves NAME.pfm, and the statistics in NAME.
draw() {
    "$YONDER" render "${@:2}" --size "${WIDTH}x$WIDTH" --plain --yaw 0 --pitch 0 --depth "$1.pfm" \
        --stats "$1"
}

# has_surface NAME ROW
has_surface() {
    local offset=$(($(stat -c %s "$1.pfm") - 4 * WIDTH * (WIDTH - $2) + 2 * WIDTH))
    (($(od -An -tu4 -N4 -j "$offset" "$1.pfm") != 0))
}

expect_ring() {
    has_surface "$1" "$SIDE_ROW" || fail "$1 has no gate"
    if has_surface "$1" "$CORNER_ROW"; then fail "$1 has the frame"; fi
}

expect_frame() { has_surface "$1" "$CORNER_ROW" || fail "$1 has no frame"; }

# Nothing is granted here, since `serve` has never run.
test_a_ring_takes_the_place_of_the_frame() {
    mkdir -p world/worldmods
    cp -r "$PROJECT/mod" world/worldmods/yonder
    start_server world enable_mod_channels=true yonder_gates=true max_block_send_distance=2
    order 'minetest.emerge_area(vector.zero(), vector.zero())' >/dev/null
    wait_until answers 'return minetest.get_node(vector.zero()).name' yard:stone
    order 'local base = vector.new(3, 1, 10)
        yonder_gate.build(base)
        minetest.register_on_joinplayer(function()
            yonder_gate.dial(base, yonder_gate.build(vector.new(-20, 1, -20)))
            yonder_gate.each()().connection.link.first_tick = 600
        end)' >/dev/null

    draw live "$address" --register --record visit.rec
    expect_ring live
    expect_json live '.kawooshes == 0'
    draw replayed replay:visit.rec
    expect_ring replayed
    stop_server

    local eye=(--eye "0,2.125,0")
    draw stored "luanti://${address#*@}" "${eye[@]}"
    expect_frame stored
    draw folder world "${eye[@]}"
    expect_ring folder
    rm world/yonder_gates.json
    draw unlisted world "${eye[@]}"
    expect_frame unlisted
}

run_tests "$@"
