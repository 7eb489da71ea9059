# shellcheck shell=bash
# What every shell test needs. A test is a function whose name starts with test_; each runs in a
# folder of its own, with a cache of its own but for games' definitions.
#
# CTest sets YONDER, DEPTH_CHECK, WORLD (one that Luanti generated) and PUBLIC_DATA.
set -euo pipefail
unset DISPLAY WAYLAND_DISPLAY

fail() {
    echo "$*" >&2
    exit 1
}

# expect_json FILE CONDITION
expect_json() {
    jq --exit-status "$2" "$1" >/dev/null || fail "not true of $(jq -c . "$1"): $2"
}

# expect_failure STATUS MESSAGE_PART ARGUMENT...: Yonder must fail in that way, and leave no picture.
expect_failure() {
    local expected=$1 part=$2 status=0
    shift 2
    "$YONDER" "$@" 2>message || status=$?
    ((status == expected)) || fail "yonder $* ended with $status, not $expected: $(<message)"
    grep -qF -- "$part" message || fail "yonder $* did not mention \"$part\": $(<message)"
    ! compgen -G '*.png*' >/dev/null || fail "yonder $* left a picture"
}

# wait_until COMMAND...
wait_until() {
    local deadline=$((SECONDS + 120))
    until "$@"; do
        ((SECONDS < deadline)) || fail "gave up waiting for: $*"
        sleep 0.1
    done
}

stop_children() {
    local children
    mapfile -t children < <(jobs -p)
    ((${#children[@]} == 0)) || kill "${children[@]}" 2>/dev/null || true
    ((${#children[@]} == 0)) || kill -CONT "${children[@]}" 2>/dev/null || true
    wait
}

# run_tests [START_OF_NAME]
run_tests() {
    local passed=0 failed=0 name folder status
    for name in $(compgen -A function "test_${1:-}"); do
        folder=$(mktemp -d)
        set +e
        (
            set -e
            trap stop_children EXIT
            cd "$folder"
            export XDG_CACHE_HOME=$folder/cache XDG_DATA_HOME=$folder/data
            export XDG_CONFIG_HOME=$folder/config
            export MESA_SHADER_CACHE_DIR=$WORLD.shaders
            mkdir -p cache/yonder "$WORLD.games"
            ln -s "$WORLD.games" cache/yonder/games
            "$name"
        )
        status=$?
        set -e
        chmod -R u+w "$folder"
        rm -rf "$folder"
        if ((status == 0)); then ((++passed)); else ((++failed)) && echo "FAILED: $name"; fi
    done
    echo "$passed passed, $failed failed"
    ((passed > 0 && failed == 0))
}
