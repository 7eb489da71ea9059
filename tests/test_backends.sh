#!/usr/bin/env bash
# Worlds in LevelDB, PostgreSQL and Redis, and those with a readonly_backend.
# shellcheck source=support/servers.sh
source "$(dirname "$0")/support/servers.sh"
# shellcheck source=support/databases.sh
source "$(dirname "$0")/support/databases.sh"

# make_world FOLDER [BACKEND [CONDITION]]: a slice of $WORLD, on both sides of 0 along each axis.
make_world() {
    mkdir "$1"
    cp "$WORLD"/{world.mt,map_meta.txt} "$1"
    sqlite3 "$1/map.sqlite" "ATTACH 'file:$WORLD/map.sqlite?mode=ro' AS whole;
        CREATE TABLE blocks (pos INT PRIMARY KEY, data BLOB);
        INSERT INTO blocks SELECT pos, data FROM whole.blocks WHERE abs(pos) < 2 * 16777216
        AND (pos + 3) & 4095 < 6 AND ${3:-1}"
    [[ ${2:-sqlite3} == sqlite3 ]] || migrate "$1" "$2"
}

start_database() { if [[ $1 == postgresql || $1 == redis ]]; then "start_$1"; fi; }
set_in() { sed -i "/^$2 =/d" "$1/world.mt" && echo "$2 = $3" >>"$1/world.mt"; }
describe() { find "$1" -printf '%p %s %T@ %C@ %n\n' -type f -exec cksum {} \; | sort; }

# draw WORLD: leaves a map in WORLD.pictures, and all that was said in `said`.
draw() {
    mkdir -p "$1.pictures"
    "$YONDER" map "$1" --plain -o "$1.pictures/map.png" 2>>said || fail "$(<said)"
}

blocks_read() { "$YONDER" index "$1" --plain --stats - 2>>said | jq .blocks_read; }

expect_no_secret() {
    local file
    for file in "$@"; do
        if grep -rqaF -e "${SECRET%4*}" "$file"; then fail "a password is in $file: $(head -c 500 "$file")"; fi
    done
}

# expect_refusal MESSAGE_PART KEY VALUE: with that setting, "world" is refused, and discreetly.
expect_refusal() {
    rm -rf changed
    cp -r world changed
    set_in changed "$2" "$3"
    for command in index 'serve --once'; do
        # shellcheck disable=SC2086
        expect_failure 1 "$1" $command changed
        expect_no_secret message cache
    done
    [[ ! -e changed/yonder ]] || fail "serve wrote into what it cannot read"
}

test_every_backend_gives_the_same_pictures_and_the_same_horizon() {
    for backend in sqlite3 leveldb postgresql redis; do
        start_database $backend
        make_world "in-$backend" $backend
        chmod -R a-w "in-$backend"
        describe "in-$backend" >before
        draw "in-$backend"
        "$YONDER" render "in-$backend" --plain --size 64x36 --quality low --eye 0,90,-50 --pitch -45 \
            -o "in-$backend.pictures/view.png" 2>>said
        diff -r in-{sqlite3,$backend}.pictures
        (($(blocks_read "in-$backend") == 0))
        describe "in-$backend" | diff before -

        chmod -R u+w "in-$backend"
        "$YONDER" serve "in-$backend" --once 2>>said
        diff -r in-{sqlite3,$backend}/yonder/horizon
    done
    [[ -z $(ls cache/yonder/leveldb) ]] || fail "a shadow was left behind"
    "$YONDER" map in-redis -o site/ --stats stats 2>>said # with its game, for which Luanti is run
    expect_no_secret said stats site cache/yonder/{,games/} in-*/yonder
}

# The lower part has all the blocks, but where the upper has them too, they are wrong.
test_a_split_gives_the_same_pictures() {
    make_world whole
    draw whole
    start_redis
    for pair in sqlite3:leveldb leveldb:sqlite3 redis:sqlite3; do
        make_world split "${pair%:*}" 'pos % 3 = 0'
        make_world split/readonly
        sqlite3 split/readonly/map.sqlite \
            'UPDATE blocks SET data = (SELECT data FROM blocks WHERE pos = 1) WHERE pos % 3 = 0'
        [[ ${pair#*:} == sqlite3 ]] || migrate split/readonly "${pair#*:}"
        set_in split readonly_backend "${pair#*:}"
        rm -f cache/yonder/*.sqlite
        draw split
        diff -r {whole,split}.pictures
        rm -r split
    done

    mkdir bare # before Luanti has run it, and then as a server that forgets every game
    cp -r whole bare/readonly
    for backend in sqlite3 dummy; do
        printf '%s\n' "backend = $backend" 'readonly_backend = sqlite3' >bare/world.mt
        draw bare
        diff -r {whole,bare}.pictures
    done
    [[ $(grep -c 'no map in its backend; going on with only its readonly_backend' said) == 1 ]]
}

expect_noticed() {
    (($(blocks_read world) > 0)) || fail "not noticed: $1"
    (($(blocks_read world) == 0)) || fail "noticed twice: $1"
}

test_edits_in_postgresql_are_noticed() {
    start_postgresql
    make_world world postgresql
    expect_noticed 'the map'
    local origin='posx = 0 AND posy = 0 AND posz = 0'
    sql "UPDATE blocks SET data = (SELECT data FROM blocks WHERE (posx, posy, posz) = (1, 0, 0)) WHERE $origin"
    expect_noticed 'an update'
    sql "DELETE FROM blocks WHERE $origin"
    expect_noticed 'a deletion'
    sql 'ALTER TABLE blocks ALTER posx TYPE smallint, ALTER posy TYPE smallint, ALTER posz TYPE smallint;
        INSERT INTO blocks VALUES (3000, 0, 0, NULL)'
    (($(blocks_read world) == 0))
    set_in world pgsql_connection "postgresql://luanti:$SECRET@127.0.0.1:$postgresql_port/postgres"
    sql "INSERT INTO blocks VALUES (0, 0, 0, NULL)"
    expect_noticed 'an empty block, in the newer layout, by an address'
    expect_no_secret said cache
}

test_edits_in_redis_are_noticed() {
    start_redis
    make_world world redis
    expect_noticed 'the map'
    copy_block() { redis EVAL "redis.call('HSET', KEYS[1], 0, redis.call('HGET', KEYS[1], $1))" 1 'the map'; }
    for from in 1 -1; do # each save sets the count of changes back to 0
        { copy_block $from && redis SAVE; } >/dev/null
        expect_noticed 'an update'
    done
    redis HSET 'the map' 007 x -0 x name x 99999999999 x >/dev/null
    (($(blocks_read world) == 0))
    redis HDEL 'the map' 0 >/dev/null
    expect_noticed 'a deletion'

    stop_redis
    start_redis --rename-command INFO ''
    set_in world redis_address "$PWD/redis/socket"
    (($(blocks_read world) == 0))
    copy_block 1 >/dev/null
    expect_noticed 'an update, with no statistics to go by'
    expect_no_secret said cache
}

try_failures_of_postgresql() {
    start_postgresql
    make_world world postgresql
    local at="host=127.0.0.1 port=$postgresql_port" key=pgsql_connection
    local login="$at user=luanti password=$SECRET"
    expect_refusal 'needs pgsql_connection' $key ''
    expect_refusal 'refused the user or the password' $key "${login}x"
    expect_refusal 'refused the user or the password' $key "$at password=x user= password=$SECRET"
    expect_refusal 'no such database' $key "$login dbname=$SECRET"
    expect_refusal 'no table of blocks' $key "$login dbname=template1"
    expect_refusal 'neither key=value pairs' $key "$login $SECRET"
    expect_refusal 'neither key=value pairs' $key "postgresql://luanti:$SECRET%zz@127.0.0.1:$postgresql_port"
    expect_refusal 'values is not valid' $key "postgresql://127.0.0.1:$SECRET/x@127.0.0.1/postgres"
    sql "CREATE USER guest PASSWORD '$SECRET'"
    rm -r changed && cp -r world changed
    set_in changed $key "$login user=guest dbname=postgres"
    expect_failure 1 'permission denied for table blocks' index changed --plain
    expect_no_secret message

    kill -STOP "$postgresql"
    set_in changed $key "$login connect_timeout=2"
    expect_failure 1 'did not answer in time' index changed
    kill -CONT "$postgresql"
    stop_postgresql
    expect_refusal 'connection was refused' $key "$login"
    expect_failure 1 'connection was refused' play world
    expect_no_secret message cache
}

try_failures_of_redis() {
    start_redis
    make_world world redis
    redis SET word x >/dev/null
    expect_refusal 'needs redis_address and redis_hash' redis_address ''
    expect_refusal 'redis_port must be' redis_port none
    expect_refusal 'refused redis_password' redis_password "${SECRET}x"
    expect_refusal 'no hash of that name' redis_hash other
    expect_refusal WRONGTYPE redis_hash word
    expect_refusal 'No such file' redis_address "redis://:$SECRET@127.0.0.1"
    sed -i /^redis_password/d changed/world.mt
    set_in changed redis_address 127.0.0.1
    expect_failure 1 'wants a password' index changed

    kill -STOP "$redis"
    expect_failure 1 'did not answer for 10 seconds' index world
    kill -CONT "$redis"
    expect_no_secret message
    stop_redis
    expect_refusal 'Connection refused' redis_port "$redis_port"
}

# Side by side, since each has to wait for a server that has stalled.
test_failures_of_servers_name_the_cause_and_no_password() {
    chmod go+x .
    mkdir -p beside/cache
    (
        trap stop_children EXIT
        cd beside || exit
        XDG_CACHE_HOME=$PWD/cache try_failures_of_redis
    ) &
    local beside=$!
    try_failures_of_postgresql
    wait $beside
}

test_odd_settings_and_damaged_leveldb() {
    make_world world leveldb
    expect_refusal 'backend is "mysql", which is none' backend "mysql password=$SECRET"
    expect_refusal 'readonly_backend is "files"' readonly_backend files
    expect_refusal 'never saved' backend dummy
    expect_refusal 'map.sqlite: No such file' backend sqlite3
    sed -i '/^backend =/d' world/world.mt
    (($(blocks_read world) > 100))
    (($(blocks_read world/map.db) == 0))
    make_world before sqlite3 'pos = 0' # as a migration leaves it
    mv before/map.sqlite world
    set_in world backend leveldb
    (($(blocks_read world/map.sqlite) == 1 && $(blocks_read world) == 0))
    rm world/map.sqlite
    rm world/world.mt
    (($(blocks_read world) == 0))

    echo 'backend = leveldb' >world/world.mt
    echo MANIFEST-999999 >world/map.db/CURRENT
    expect_failure 1 'MANIFEST-999999: cannot open' index world --plain --cache other
    echo nonsense >world/map.db/MANIFEST-999999
    expect_failure 1 'damaged' index world --plain
    rm -r world/map.db
    expect_failure 1 'there is no LevelDB here' index world
}

shows() { grep -qs "^shown $1\$" world/yonder/prepared; }
has_said() { grep -q "$1" said; }

# The world has no mod, so that serve can learn of a node only from the database.
place_and_await() {
    order "minetest.load_area({x = 0, y = 60, z = 0})
        minetest.set_node({x = 0, y = 60, z = 0}, {name = '$1'})" >/dev/null
    wait_until shows "$1"
}

follow_a_server() {
    start_database "$1"
    make_world world "$1"
    start_server "$PWD/world" server_map_save_interval=0.2 mapgen_limit=0
    "$YONDER" serve world 2>said &
    local serve=$!
    wait_until shows default:stone
    place_and_await default:goldblock
    place_and_await default:brick
    stop_server
    if [[ $1 == postgresql ]]; then
        stop_postgresql
        wait_until has_said 'PostgreSQL.*waiting for it'
        start_postgresql
        start_server "$PWD/world" server_map_save_interval=0.2 mapgen_limit=0
        place_and_await default:bookshelf
        stop_server
    fi
    kill $serve
    wait $serve
    expect_no_secret said cache world/yonder
}

test_serve_follows_a_server_with_leveldb() { follow_a_server leveldb; }
test_serve_follows_a_server_with_postgresql_through_a_restart() { follow_a_server postgresql; }

has_the_horizon_of() { diff -r "$1/yonder/horizon" world/yonder/horizon >/dev/null 2>&1; }

test_serve_waits_for_redis_and_follows_it() {
    make_world whole
    make_world half sqlite3 'pos > 0'
    "$YONDER" serve whole --once 2>/dev/null
    "$YONDER" serve half --once 2>/dev/null
    start_redis
    make_world world redis 'pos > 0'
    stop_redis
    "$YONDER" serve world 2>said &
    local serve=$!
    wait_until has_said 'cannot connect to Redis.*waiting for it'
    start_redis
    wait_until has_the_horizon_of half
    stop_redis
    start_redis
    copy_into_redis whole
    wait_until has_the_horizon_of whole
    kill $serve
    wait $serve
    expect_no_secret said cache world/yonder
}

run_tests "$@"
