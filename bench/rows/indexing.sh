# shellcheck shell=bash
# What the rows about `index` share. For after rows.sh.
: "${work:?}" "${world:?}" "${yonder:?}"

# measure NAME COMMAND...: adds its seconds and peak MiB to the files NAME.s and NAME.mib.
measure() {
    local name=$1 start
    shift
    sync # or it would wait for what the last command left to be written
    start=$EPOCHREALTIME
    /usr/bin/time --format %M --output "$work/kib" "$@" >"$work/log" 2>&1 ||
        { cat "$work/log" >&2; exit 1; }
    echo "$EPOCHREALTIME - $start" >"$work/seconds"
    jq -nf "$work/seconds" >>"$work/$name.s"
    jq '. / 1024' "$work/kib" >>"$work/$name.mib"
}

middle() { jq -s 'sort | .[length / 2 | floor]' "$work/$1"; }

# index NAME WORLD
index() { measure "$1" "$yonder" index "$2" --cache "$work/cache"; }

# index_cold NAME WORLD: with only the game's look in the cache.
index_cold() {
    [[ -d $work/cache ]] || index look "$2"
    rm "$work"/cache/*.sqlite
    index "$@"
}

# Runs the SQL on standard input in the map of a world. Whatever its layout, the view `placed` has
# each block's x, y, z and data, and a row inserted there is saved as the engine saves one.
in_map() {
    local map=$1/map.sqlite key='x, y, z' place='x, y, z' new='new.x, new.y, new.z'
    if [[ $(sqlite3 "$map" "SELECT name FROM pragma_table_info('blocks')") == *pos* ]]; then
        key=pos
        new='new.x + 4096 * new.y + 16777216 * new.z'
        place='((pos + 0x800800800) & 4095) - 2048, ((pos + 0x800800800) >> 12 & 4095) - 2048,
            ((pos + 0x800800800) >> 24) - 2048'
    fi
    {
        echo "CREATE TEMP VIEW placed (x, y, z, data) AS SELECT $place, data FROM blocks;
            CREATE TEMP TRIGGER saved INSTEAD OF INSERT ON placed BEGIN
                REPLACE INTO blocks ($key, data) VALUES ($new, new.data);
            END;"
        cat
    } | sqlite3 -bail "$map"
}
