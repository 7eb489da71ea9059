#!/usr/bin/env bash
# Bookmarks and gates from the command line.
# shellcheck source=support/testing.sh
source "$(dirname "$0")/support/testing.sh"
# shellcheck source=support/windows.sh
source "$(dirname "$0")/support/windows.sh"

readonly SMALL=(--plain --size 64x36 --far 48 --shadows off)

write_bookmarks() {
    cat >"$1" <<'END'
{"format": 1, "bookmarks": [
  {"name": "Here, now", "eye": [0, 203, -8], "gate": {"base": [0, 200, 0], "facing": 0}},
  {"name": "There", "eye": [5, 6, 7], "yaw": 8, "pitch": 9, "gate": {"base": [90, 40, 0], "facing": 1}},
  {"name": "Bare", "eye": [0, 0, 0]}
]}
END
}

make_world() {
    mkdir world
    cp "$WORLD/map.sqlite" world
    sqlite3 world/map.sqlite 'DELETE FROM blocks WHERE rowid NOT IN
        (SELECT rowid FROM blocks ORDER BY length(data) DESC LIMIT 100)'
}

draw() { "$YONDER" render world "${SMALL[@]}" "$@" 2>>log; }

# Where a source's own bookmarks are, as a refusal tells.
file_of() {
    ! "$YONDER" render "$1" "${SMALL[@]}" --at nowhere -o none.png 2>message || fail "it was found"
    sed -n 's/.*nor a bookmark in //p' message
}

test_a_picture_has_the_users_gates_only_when_asked() {
    make_world
    draw --eye 0,203,-8 -o without.png
    write_bookmarks "$(file_of world)"
    draw --eye 0,203,-8 -o plain.png
    cmp plain.png without.png
    draw --at 'HERE, now' -o idle.png
    ! cmp -s idle.png without.png || fail "no gate was drawn"

    printf '39 0 203 -8 0 0\n40 0 203 2 0 0\n' >path
    draw --dial 'here, now,There' --path path --frames 2 --stats stats
    expect_json stats '(.eye[0] | round) == 88 and .eye[1] == 43 and .yaw == 90'
    draw --dial 'here, now,There' --path path --frames 2 --gate-timeout 30 --stats stats
    expect_json stats '.eye == [0, 203, 2]'
}

test_a_world_has_one_file_by_any_name_and_its_own_gates() {
    make_world
    ln -s world link
    [[ $(file_of world) == */data/yonder/bookmarks/world-*.json ]]
    [[ $(file_of link/../link/map.sqlite) == "$(file_of world)" ]]

    echo '{"format": 1, "gates": [{"base": [7, 0, 0], "facing": 1, "address": "ABC-+0A"}]}' \
        >world/yonder_gates.json
    write_bookmarks marks.json
    draw --bookmarks marks.json --dial There,abc-+0a --at ABC-+0A --stats stats
    expect_json stats '.eye == [-3, 3, 0] and .yaw == -90'

    echo '{"format": 2}' >world/yonder_gates.json
    draw --eye 0,203,0 --stats stats
    grep -q "use a newer one; going on without the world's gates" log
}

test_each_mistake_is_named() {
    make_world
    write_bookmarks marks.json
    local call=(render world "${SMALL[@]}" -o out.png --bookmarks)
    expect_failure 1 'no such file of bookmarks' "${call[@]}" absent.json
    expect_failure 1 '"Bare" has no gate' "${call[@]}" marks.json --dial There,Bare
    expect_failure 1 'cannot dial itself' "${call[@]}" marks.json --dial There,there
    expect_failure 1 'named for two things' "${call[@]}" marks.json --stats marks.json
    expect_failure 2 'two gates with a comma' "${call[@]}" marks.json --dial There
    expect_failure 2 '--at does not go with --eye' "${call[@]}" marks.json --at There --eye 0,0,0
}

test_without_a_sound_device_a_window_says_nothing() {
    make_world
    write_bookmarks marks.json
    start_display
    # The writer of WAV files, with no file to write, is a device that cannot be opened.
    ALSOFT_DRIVERS=wave "$YONDER" view world "${SMALL[@]}" --bookmarks marks.json --at There \
        --dial There,'Here, now' --frames 10 2>log
    ! grep -v Indexing log || fail "it complained"
}

run_tests "$@"
