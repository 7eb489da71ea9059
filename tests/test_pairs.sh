#!/usr/bin/env bash
# Two Yonders at once: each pair of commands on one world and its cache, or on one store. The first
# is stopped half-way, the second starts, and then both go on.
# shellcheck source=support/faults.sh
source "$(dirname "$0")/support/faults.sh"

readonly RECORDING=$PROJECT/tests/recordings/current.rec

# choose COMMAND OUTPUT: sets $arguments.
choose() {
    case $1 in
    index) arguments=(index "$source" --plain) ;;
    render) arguments=(render "$source" --plain "${FROM_ABOVE[@]}" -o "$2.png") ;;
    map) arguments=(map "$source" --plain -o "$2.png") ;;
    tiles) arguments=(map "$source" --plain -o "$2/") ;;
    serve) arguments=(serve "$source" --once) ;;
    visit) arguments=(render "replay:$RECORDING" --store yard --plain --quality low --size 64x36 -o "$2.png") ;;
    export) arguments=(store export yard "$2") ;;
    esac
}

start_afresh() { rm -rf out cache/yonder/*.sqlite* world/yonder && mkdir out; }

# Both write to the same place if they are the same command, and only a folder may be refused.
expect_success() {
    wait "$1" || { [[ $first == "$second" ]] && grep -E 'another [Yy]onder|already exists' "$2"; } ||
        fail "$first with $second: $(<"$2")"
}

# A visit stores its edits again, which changes the order of an export's rows.
places_in() { sqlite3 "$1/map.sqlite" 'SELECT pos FROM blocks ORDER BY pos'; }

run_pair() {
    local other
    start_afresh
    choose "$first" "out/$first"
    stop_at "${halfway[$first]}" "${arguments[@]}" || fail "$first ended early"
    choose "$second" "out/$second"
    "$YONDER" "${arguments[@]}" 2>other-message &
    other=$!
    sleep 0.2
    kill -CONT "$victim"
    expect_success "$victim" message
    expect_success "$other" other-message
    for other in out/*; do
        [[ ! -e $other ]] || diff -r --exclude map.sqlite "$other" "whole/${other#out/}"
    done
    [[ ! -e out/export ]] || cmp <(places_in out/export) <(places_in whole/export)
    [[ $first$second != *serve* ]] || expect_same_horizon world whole
    expect_no_litter
}

# try_pairs SOURCE COMMAND...
try_pairs() {
    local source=$1 first second arguments
    local -A halfway
    shift
    mkdir whole
    for first in "$@"; do
        choose "$first" "whole/$first"
        [[ $first != render ]] || "$YONDER" "${arguments[@]}" # so that shaders are not counted
        start_afresh
        count_moments "${arguments[@]}"
        halfway[$first]=$((moments / 2))
        [[ $first != serve ]] || mv world/yonder whole/
    done
    for first in "$@"; do
        for second in "$@"; do
            run_pair
            [[ $first != "$second" ]] || break
        done
    done
}

test_on_one_world() {
    make_small_world world
    try_pairs world index render map tiles serve
}

test_on_one_store() {
    "$YONDER" render "replay:$RECORDING" --store yard --plain --quality low --size 64x36 --stats stats
    try_pairs store:yard export index render tiles visit
    stop_at 2 store export yard world
    expect_failure 1 'in use' store remove yard
    expect_failure 1 'in use' store rename yard other
    kill_victim
}

run_tests "$@"
