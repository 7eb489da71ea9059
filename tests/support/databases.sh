# shellcheck shell=bash
# Real PostgreSQL and Redis servers on loopback, which keep their files in the present folder, and
# worlds in every backend. It needs PROJECT, and testing.sh's wait_until and fail.
readonly SECRET=hush4hush

# Neither server should run as root, and PostgreSQL will not.
unprivileged=()
((EUID != 0)) || unprivileged=(setpriv --reuid nobody --regid nogroup --clear-groups)

make_server_folder() {
    chmod go+x .
    mkdir "$1"
    ((EUID != 0)) || chown nobody "$1"
}

postgresql_program() {
    printf '%s\n' /usr/lib/postgresql/*/bin/"$1" | sort -V | tail -1 | grep -vF '*' || echo "$1"
}

sql() { PGPASSWORD=$SECRET psql -XqAt -h 127.0.0.1 -p "$postgresql_port" -U luanti postgres -c "$1"; }
postgresql_answers() { sql 'SELECT 1' >/dev/null 2>&1; }

# Sets $postgresql, its process. Started again, it has the same port and data.
start_postgresql() {
    if [[ ! -e postgresql ]]; then
        make_server_folder postgresql
        postgresql_port=$("$PROJECT/tools/free-port")
        echo "$SECRET" >postgresql/password
        chmod a+r postgresql/password
        "${unprivileged[@]}" "$(postgresql_program initdb)" --pgdata postgresql/data --no-sync \
            --username luanti --pwfile postgresql/password --auth scram-sha-256 --no-locale >/dev/null
    fi
    "${unprivileged[@]}" "$(postgresql_program postgres)" -D postgresql/data -h 127.0.0.1 \
        -p "$postgresql_port" -k '' -F 2>>postgresql.log &
    postgresql=$!
    wait_until postgresql_answers
}

stop_postgresql() {
    kill -INT "$postgresql"
    wait "$postgresql"
}

redis() { REDISCLI_AUTH=$SECRET redis-cli -h 127.0.0.1 -p "$redis_port" "$@"; }
redis_answers() { [[ $(redis PING 2>&1) == PONG ]]; }

# start_redis [OPTION]...: likewise. Debian's redis-server is only a link to redis-check-rdb.
start_redis() {
    if [[ ! -e redis ]]; then
        make_server_folder redis
        redis_port=$("$PROJECT/tools/free-port")
        ln -s "$(command -v redis-server || command -v redis-check-rdb)" redis/redis-server
    fi
    "${unprivileged[@]}" "$PWD/redis/redis-server" --bind 127.0.0.1 --port "$redis_port" --save '' \
        --dir "$PWD/redis" --unixsocket "$PWD/redis/socket" --requirepass "$SECRET" "$@" >>redis.log &
    redis=$!
    wait_until redis_answers
}

stop_redis() {
    redis SHUTDOWN SAVE
    wait "$redis"
}

# What world.mt needs for that backend, whose server is running.
settings_for() {
    case $1 in
    postgresql) echo "pgsql_connection = host=127.0.0.1 port=$postgresql_port user=luanti" \
        "password=$SECRET dbname=postgres" ;;
    redis) printf 'redis_%s\n' 'address = 127.0.0.1' "port = $redis_port" 'hash = the map' \
        "password = $SECRET" ;;
    esac
}

# Debian builds Luanti without Redis, so this does what its --migrate would.
copy_into_redis() {
    local key=pos
    sqlite3 "$1/map.sqlite" 'SELECT pos FROM blocks LIMIT 0' 2>/dev/null || key='z * 16777216 + y * 4096 + x'
    sqlite3 -separator ' ' "$1/map.sqlite" "SELECT $key, hex(data) FROM blocks" |
        perl -ane '$data = pack "H*", $F[1];
            print "*4\r\n", map { "\$" . length() . "\r\n$_\r\n" } "HSET", "the map", $F[0], $data' |
        redis --pipe >/dev/null
    sed -i 's/^backend = .*/backend = redis/' "$1/world.mt"
}

# migrate WORLD BACKEND: from SQLite, of which nothing is left.
migrate() {
    settings_for "$2" >>"$1/world.mt"
    if ! { HOME=$PWD "$PROJECT/tools/luanti-server" --world "$1" --migrate "$2" --logfile ''; } \
        >migration.log 2>&1; then
        grep -q 'backend.*redis.*not supported' migration.log || fail "$(<migration.log)"
        copy_into_redis "$1"
    fi
    rm "$1/map.sqlite"
}
