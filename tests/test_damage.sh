#!/usr/bin/env bash
# Caches and stores that are damaged or read-only. TRIES is the number of random places at which
# each file is spoiled.
# shellcheck source=support/faults.sh
source "$(dirname "$0")/support/faults.sh"

readonly TRIES=${TRIES:-1}
readonly RECORDING=$PROJECT/tests/recordings/current.rec
readonly STORE=data/yonder/stores/yard
readonly ORCHARD=(map seed:3 --game "$PROJECT/tests/orchard" --area "0,0,63,63")
readonly PAGE_BYTES=16384
RANDOM=1

overwrite() { dd of="$1" bs=1 seek="$2" conv=notrunc status=none; }

# spoil HOW FILE...
spoil() {
    local file size
    for file in "${@:2}"; do
        size=$(stat -c %s "$file")
        case $1 in
        emptied) : >"$file" ;;
        halved) truncate -s $((size / 2)) "$file" ;;
        headless) printf '\0\377 not what it was\n' | overwrite "$file" 0 ;;
        *) printf '%064d' 7 | overwrite "$file" $(((RANDOM << 15 | RANDOM) % (size > 64 ? size - 64 : 1))) ;;
        esac
    done
}

WAYS="emptied halved headless $(seq -f 'scribbled-%g' "$TRIES")"

# heals FOLDER PATTERN ARGUMENT...: out.png is the same, however the files that match are spoiled.
heals() {
    local way files
    "$YONDER" "${@:3}" -o whole.png
    for way in $WAYS; do
        mapfile -t files < <(find "$1" -type f -name "$2")
        ((${#files[@]} > 0)) || fail "there is no $2 in $1"
        spoil "$way" "${files[@]}"
        "$YONDER" "${@:3}" -o out.png 2>message || fail "$2 $way: $(<message)"
        cmp out.png whole.png || fail "$2 $way: another picture"
    done
}

test_terrain_heals() {
    make_small_world world
    heals cache '*.sqlite' map world --plain
    # The third page is the index of keys, which begins with where each of them is.
    printf '%064d' 7 | overwrite cache/yonder/*.sqlite $((2 * PAGE_BYTES + 16))
    "$YONDER" map world --plain -o out.png
    cmp out.png whole.png
}

# They are slow to make, and have many files, so each is spoiled in just one of the ways.
test_shaders_heal() {
    make_small_world world
    export MESA_SHADER_CACHE_DIR=$PWD/shaders
    "$YONDER" render world --plain "${FROM_ABOVE[@]}" -o whole.png
    local ways files i
    read -rd '' -a ways <<<"$WAYS" || true
    mapfile -t files < <(find shaders -type f | sort)
    ((${#files[@]} > 0)) || fail "there are no shaders"
    for i in "${!files[@]}"; do spoil "${ways[i % ${#ways[@]}]}" "${files[i]}"; done
    "$YONDER" render world --plain "${FROM_ABOVE[@]}" -o out.png
    cmp out.png whole.png
}

test_a_games_look_and_recipe_heal() {
    rm cache/yonder/games
    heals cache/yonder/games '*' "${ORCHARD[@]}"
    sed -i -E 's/("offset" ?: ?-?)[0-9]/\19/g' cache/yonder/games/*.recipe # which still parses
    "$YONDER" "${ORCHARD[@]}" -o out.png
    cmp out.png whole.png
}

test_a_servers_media_prediction_and_horizon_heal() {
    start_small_server world
    "$YONDER" serve world --cache world.cache &
    wait_until offers_a_prediction
    local visit=(render "$address" --register --store yard "${TINY[@]}" --far 128 --predict) way files
    "$YONDER" "${visit[@]}" -o whole.png
    for way in halved scribbled; do
        spoil "$way" cache/yonder/{media/0*,predicted-*/*.sqlite,store-*.sqlite}
        files=(world/yonder/replies/*/*) # the mod takes two seconds to ask for each again
        [[ $way == scribbled ]] || spoil halved "${files[@]:0:TRIES}"
        "$YONDER" "${visit[@]}" -o out.png
        cmp out.png whole.png
    done
    # The second page is the table, which is not read until a section is wanted.
    echo '?' | overwrite "$STORE/horizon.sqlite" $PAGE_BYTES
    "$YONDER" render store:yard --plain "${FROM_ABOVE[@]}" -o out.png 2>message
    grep 'horizon.sqlite: the file was damaged' message
    "$YONDER" "${visit[@]}" -o out.png
    cmp out.png whole.png
}

test_a_ledger_heals() {
    make_small_world world
    "$YONDER" map world --plain -o site/
    local way shade=0
    for way in $WAYS; do
        spoil "$way" site/yonder-ledger.txt
        echo "default:stone $((shade += 3)) 0 0" >world/colors.txt
        "$YONDER" map world --plain -o site/ 2>message || fail "$way: $(<message)"
        rm -rf whole
        "$YONDER" map world --plain -o whole/
        diff -r site whole
    done
}

test_what_serve_keeps_heals() {
    make_small_world world
    cp -r world whole
    "$YONDER" serve whole --once --cache other
    "$YONDER" serve world --once
    local way kept files
    for way in $WAYS; do
        for kept in world/yonder cache; do
            mapfile -t files < <(find "$kept" -type f ! -name '*lock')
            spoil "$way" "${files[@]}"
            "$YONDER" serve world --once 2>message || fail "$kept $way: $(<message)"
            diff -r world/yonder/horizon whole/yonder/horizon
            # It lists the names that may be shown, so one too many does no harm.
            if grep -vxFf world/yonder/prepared whole/yonder/prepared; then fail "that is lost"; fi
        done
    done
}

test_a_read_only_cache_is_done_without() {
    make_small_world world
    rm cache/yonder/games
    local view=(map world --plain)
    "$YONDER" "${view[@]}" -o whole.png
    chmod 0 cache/yonder/*
    heeding_modes "$YONDER" "${view[@]}" -o out.png
    cmp out.png whole.png

    mkdir temporary cache/yonder/leveldb
    export TMPDIR=$PWD/temporary
    make_read_only cache/yonder/leveldb
    heeding_modes "$YONDER" "${view[@]}" -o out.png 2>message
    grep 'leveldb: cannot write to the cache' message

    make_read_only cache
    mkdir -p "temporary/cache-$EUID.yonder-0.part/left by a kill"
    heeding_modes "$YONDER" "${view[@]}" -o out.png 2>message
    grep 'cannot write to the cache' message
    cmp out.png whole.png
    heeding_modes "$YONDER" "${ORCHARD[@]}" -o out.png
    rmdir temporary
    if heeding_modes "$YONDER" index world 2>message; then fail "it indexed into nothing"; fi
    grep -- --cache message
}

draw_store() { heeding_modes "$YONDER" map store:yard --plain "$@"; }

replay() { heeding_modes "$YONDER" render "replay:$RECORDING" --plain "${TINY[@]}" --store yard --stats stats; }

test_a_damaged_horizon_leaves_its_store_usable() {
    replay
    draw_store -o whole.png
    local way
    for way in $WAYS; do
        spoil "$way" "$STORE/horizon.sqlite"
        draw_store -o out.png
        cmp out.png whole.png
        spoil "$way" "$STORE/horizon.sqlite"
        replay
    done
    spoil headless "$STORE/horizon.sqlite"
    cp "$STORE/horizon.sqlite" spoiled
    replay 2>message
    cmp spoiled "$STORE/$(grep -Eo 'horizon.sqlite.damaged-[0-9]+' message)"

    spoil headless "$STORE/horizon.sqlite"
    make_read_only data
    draw_store -o out.png 2>message
    grep 'going on without the horizon' message
    cmp out.png whole.png
}

test_only_a_store_that_is_locked_is_called_damaged() {
    replay
    echo '?' | overwrite "$STORE/store.sqlite" $PAGE_BYTES
    if draw_store -o out.png 2>message; then fail "it was drawn"; fi
    grep backup message
    make_read_only data
    if draw_store -o out.png 2>message; then fail "it was drawn"; fi
    grep 'may have changed while it was read' message
}

test_a_read_only_store_is_read_and_left_alone() {
    replay
    draw_store -o whole.png
    local size copy
    size=$("$YONDER" store size yard | cut -d, -f2)
    # The second copy has all of its mapblocks in the log, as a kill might leave it.
    mv data closed
    cp -r closed logged
    sqlite3 "logged/${STORE#data/}/store.sqlite" 'CREATE TEMP TABLE kept AS SELECT * FROM blocks' \
        'DELETE FROM blocks' 'PRAGMA wal_checkpoint(TRUNCATE)' '.dbconfig no_ckpt_on_close on' \
        'INSERT INTO blocks SELECT * FROM kept' >/dev/null
    [[ -s logged/${STORE#data/}/store.sqlite-wal ]]
    rm closed/yonder/stores/yard/*-lock
    for copy in closed logged; do
        rm -rf cache/yonder/*.sqlite* world
        make_read_only "$copy"
        export XDG_DATA_HOME=$PWD/$copy
        [[ $(heeding_modes "$YONDER" store size yard | cut -d, -f2) == "$size" ]]
        draw_store -o out.png 2>message
        if grep -v " pixels, " message; then fail "it complained"; fi
        cmp out.png whole.png
        heeding_modes "$YONDER" store export yard world
        if replay 2>message; then fail "a visit seemed to be saved"; fi
        grep read-only message
    done
}

run_tests "$@"
