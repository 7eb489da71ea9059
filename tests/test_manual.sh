#!/usr/bin/env bash
# Runs every command in the pages that a reader starts from, and checks all the documents' links and
# options. A page is run from top to bottom as one script. Only these things are changed:
#
#   - example.org is a server on loopback, and the system's folders are under root/;
#   - pictures are tiny and near, and windows close once they are complete;
#   - sudo keeps the user, and systemctl starts the unit's command itself;
#   - make builds nothing again, and installs the build that is being tested;
#   - pkg-config finds the library of the build that is being tested, and not an installed one.
# shellcheck source=support/servers.sh
source "$(dirname "$0")/support/servers.sh"
# shellcheck source=support/windows.sh
source "$(dirname "$0")/support/windows.sh"

# Its `sh` blocks, and a command to write each block that follows "Save this as `FILE`". Any other
# block must be in a language that is not a shell's.
script_of() {
    awk '
        !language && match($0, /Save this as `[^`]+`/) { file = substr($0, RSTART + 14, RLENGTH - 15) }
        /^ *```/ && language {
            if (file) print "END_OF_FILE"
            language = file = ""
            next
        }
        /^ *```/ {
            indent = index($0, "`")
            language = substr($0, indent + 3)
            if (file) print "cat >" file " <<\"END_OF_FILE\""
            else if (language !~ /^(sh|c|cmake|ini|json|lua|text)$/) {
                print FILENAME ":" NR ": this block cannot be run" >"/dev/stderr"
                exit 1
            }
            next
        }
        language == "sh" || (language && file) { print substr($0, indent) }' "$1"
}

yonder() {
    local small=(--size 48x32 --far 48)
    [[ " $* " != *://* || " $* " == *[/@]127.0.0.1:* ]] || fail "not on loopback: $*"
    case ${1:-} in
    '') close_the_picker ;;
    demo | view | join | play) "$YONDER" "$@" "${small[@]}" --frames 1 ;;
    render) "$YONDER" "$@" "${small[@]}" --far 400 --fps 1 ;;
    *) "$YONDER" "$@" ;;
    esac
}

close_the_picker() {
    "$YONDER" &
    wait_until shows_the_picker
    quit $!
}

sudo() {
    [[ $1 != -u ]] || shift 2
    "$@"
}

make() {
    command make --dry-run -C "$PROJECT" "$@" >/dev/null
    [[ ${1:-} != install* ]] ||
        DESTDIR=$root cmake --install "$(dirname "$YONDER")" --prefix /usr/local >/dev/null
}

# The page has its reader start Luanti's server and download the world, so this does those too.
systemctl() {
    [[ $* == 'enable --now yonder' ]] || fail "systemctl $* cannot be run"
    local command settings
    read -ra command < <(sed -n 's/^ExecStart=//p' "$root/etc/systemd/system/yonder.service")
    mapfile -t settings <"$root/srv/luanti/minetest.conf"
    start_server "$root/srv/luanti/world" "${settings[@]}" max_block_send_distance=2
    wait_until test -e "$server_world/yonder/rules"
    cp -r "$server_world" download
    "${command[@]}" &
    wait_until test -e "$server_world/yonder/prepared"
}

# The middle of the tests' world, in this folder.
make_small_world() {
    mkdir -p "$1"
    cp "$WORLD"/{world.mt,map_meta.txt} "$1"
    sqlite3 "$1/map.sqlite" "ATTACH 'file:$WORLD/map.sqlite?mode=ro' AS whole;
        CREATE TABLE blocks (pos INT PRIMARY KEY, data BLOB);
        INSERT INTO blocks SELECT pos, data FROM whole.blocks
        WHERE abs(pos) < 2.5 * 4096 * 4096 AND (pos + 2 + (1 << 36)) % 4096 < 5"
}

# follow PAGE
follow() {
    export HOME=$PWD/home
    root=$PWD/root
    mkdir -p home/.minetest/worlds root/{usr/local/bin,etc/systemd/system,var/cache}
    script_of "$1" | sed -E "s#example\.org#127.0.0.1:${port:-0}#g
        s#([ =>\"])(/usr/local|/srv|/etc|/var)\b#\1$root\2#g" >script
    grep -q . script || fail "$1 has no commands"
    start_display
    trap 'echo "this failed: $BASH_COMMAND" >&2' ERR
    # shellcheck disable=SC1091
    source ./script
}

test_the_builder() {
    make_small_world home/.minetest/worlds/home
    follow "$PROJECT/docs/builder.md"
    test -s poster.png -a -s model.png -a -s flight.y4m -a -s site/index.html
}

test_the_player() {
    make_small_world home/.minetest/worlds/home
    start_server world
    port=${address##*:}
    follow "$PROJECT/docs/player.md"
    test -s travels.png
}

test_the_operator() {
    make_small_world root/srv/luanti/world
    port=$("$PROJECT/tools/free-port" | tee root/srv/luanti/world/port)
    follow "$PROJECT/docs/server.md"
    test -s horizon.png -a -e download/yonder/prepared
}

test_the_world_maker() {
    head -c $((2 * 1201 * 1201)) /dev/zero | tr '\0' '\1' >N47E011.hgt
    head -c $((4 * 256 * 256)) /dev/zero | tr '\0' '\102' >island.r32
    follow "$PROJECT/docs/world-maker.md"
    test -s 1234.png -a -s home/.minetest/worlds/alps/map.sqlite -a -s home/.minetest/worlds/island/world.mt
}

test_the_engine_developer() {
    cp -r "$PROJECT/examples" .
    PKG_CONFIG_PATH=$(dirname "$YONDER")/tests
    export PKG_CONFIG_PATH
    follow "$PROJECT/docs/library.md"
    grep -q '^f ' pyramids.obj
}

test_a_page_that_is_wrong_fails() {
    local page status
    for page in $'```sh\nyonder fly\ntrue\n```' $'```\nyonder demo\n```' 'No commands.'; do
        echo "$page" >page.md
        set +e
        (
            set -e
            trap stop_children EXIT
            rm -f display
            follow page.md
        ) 2>/dev/null
        status=$?
        ((status != 0)) || fail "this passed: $page"
        set -e
    done
}

test_links_and_options() { "$PROJECT/tools/check-docs" "$YONDER"; }

test_wrong_links_and_options_are_found() {
    mkdir docs
    printf '%s\n' '# A' "## It's \`b\`" >docs/a.md
    cat >README.md <<'END'
[right](docs/a.md#its-b) `yonder view --far 9` `luanti --server` `[code](not.md)`
[no](docs/b.md) [no](docs/a.md#c) `--nonesuch` `yonder index --far 9`
END
    ! "$PROJECT/tools/check-docs" "$YONDER" . 2>faults || fail "nothing was found"
    [[ $(grep -c ^README.md:2: faults) == 4 && $(wc -l <faults) == 4 ]] || fail "$(<faults)"
}

run_tests "$@"
