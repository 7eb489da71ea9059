/* Luanti keeps the map in one hash, with a field for each block. Redis runs one command at a time,
 * so each of ours is small, lest it hold up the game's.
 *
 * No message quotes the reply to AUTH, which may repeat the password, or the address, which may
 * have been given as a URL with the password in it. */
#include "base/library.h"
#include "base/numbers.h"
#include "base/table.h"
#include "luanti/map_backend.h"

#include <hiredis.h>
#include <signal.h>

#define CALLS(X)                                                                                   \
    X(freeReplyObject)                                                                             \
    X(redisCommandArgv)                                                                            \
    X(redisConnectUnixWithTimeout) X(redisConnectWithTimeout) X(redisFree) X(redisSetTimeout)

static struct {
#define DECLARE(name) typeof(name) *name;
    CALLS(DECLARE)
#undef DECLARE
} hiredis;
static const yd_library_call calls[] = {
#define LIST(name) {#name, (void *)&hiredis.name},
    CALLS(LIST)
#undef LIST
};

static yd_library library = {.soname = YD_HIREDIS_SONAME, .calls = calls, .count = YD_COUNT(calls)};

typedef struct database {
    const char *path;
    char *address, *hash;
    char *password; /* null if there is none */
    int port;
} database;

typedef struct redis_link {
    const database *source;
    redisContext *connection;
    redisReply *reply; /* the last */
    yd_named_blocks wanted;
    YD_ARRAY(const char *) words;
} redis_link;

/* Commands */

static void disconnect(redis_link *link) {
    hiredis.redisFree(link->connection);
    link->connection = nullptr;
}

/* Any reply will do, even an error. Writing to a server that has gone would raise SIGPIPE. */
static bool exchange(redis_link *link, size_t count, const char **words, yd_error *error) {
    sigset_t pipe_signal;
    sigset_t before;
    sigemptyset(&pipe_signal);
    sigaddset(&pipe_signal, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &pipe_signal, &before);
    hiredis.freeReplyObject(link->reply);
    double began_s = yd_now_s();
    link->reply = hiredis.redisCommandArgv(link->connection, (int)count, words, nullptr);
    if (!link->reply) {
        sigtimedwait(&pipe_signal, nullptr, &(struct timespec){});
    }
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    if (link->reply) {
        return true;
    }
    bool is_other = link->connection->err == REDIS_ERR_PROTOCOL;
    disconnect(link);
    if (yd_now_s() - began_s > YD_MAP_PATIENCE_S - 1) {
        return yd_fail(error, "%s: Redis did not answer for %d seconds", link->source->path,
                       YD_MAP_PATIENCE_S);
    }
    return yd_fail(error, "%s: %s", link->source->path,
                   is_other ? "what answers at redis_address and redis_port is not Redis"
                            : "the connection to Redis was lost");
}

static bool log_in(redis_link *link, yd_error *error) {
    if (!exchange(link, 2, (const char *[]){"AUTH", link->source->password}, error)) {
        return false;
    }
    if (link->reply->type == REDIS_REPLY_ERROR) {
        disconnect(link);
        return yd_fail(error, "%s: Redis refused redis_password", link->source->path);
    }
    return true;
}

static bool ensure_connected(redis_link *link, yd_error *error) {
    if (link->connection && !yd_socket_has_hung_up(link->connection->fd)) {
        return true;
    }
    disconnect(link);
    const database *source = link->source;
    struct timeval patience = {.tv_sec = YD_MAP_PATIENCE_S};
    link->connection =
        yd_must(strchr(source->address, '/')
                    ? hiredis.redisConnectUnixWithTimeout(source->address, patience)
                    : hiredis.redisConnectWithTimeout(source->address, source->port, patience));
    if (link->connection->err || hiredis.redisSetTimeout(link->connection, patience) != REDIS_OK) {
        bool is_system = link->connection->err == REDIS_ERR_IO;
        yd_error_set(error, "%s: cannot connect to Redis at redis_address: %s", source->path,
                     is_system ? link->connection->errstr : "no such host, or no route to it");
        disconnect(link);
        return false;
    }
    return !source->password || log_in(link, error);
}

static bool fail_odd(const redis_link *link, yd_error *error) {
    return yd_fail(error, "%s: Redis gave a reply of the wrong kind", link->source->path);
}

/* Leaves a reply of that type in the link. */
static bool ask(redis_link *link, size_t count, const char **words, int type, yd_error *error) {
    if (!ensure_connected(link, error) || !exchange(link, count, words, error)) {
        return false;
    }
    if (link->reply->type != REDIS_REPLY_ERROR) {
        return link->reply->type == type || fail_odd(link, error);
    }
    const char *said = link->reply->str;
    return strncmp(said, "NOAUTH", strlen("NOAUTH")) == 0
               ? yd_fail(error, "%s: Redis wants a password; set redis_password",
                         link->source->path)
               : yd_fail(error, "%s: cannot read the map from Redis: %.200s", link->source->path,
                         said);
}

static yd_string text_of(const redisReply *reply) {
    return reply->type == REDIS_REPLY_STRING ? (yd_string){reply->str, reply->len}
                                             : yd_string_of("");
}

/* Blocks */

static bool read_box(void *context, yd_block_position first, const int widths[3],
                     yd_block_visitor *visit, void *visit_context, yd_error *error) {
    redis_link *link = context;
    yd_name_blocks_in_box(first, widths, &link->wanted);
    if (link->wanted.count == 0) {
        return true;
    }
    link->words.count = 0;
    YD_PUSH(link->words, "HMGET");
    YD_PUSH(link->words, link->source->hash);
    for (size_t i = 0; i < link->wanted.count; i++) {
        YD_PUSH(link->words, link->wanted.items[i].name);
    }
    if (!ask(link, link->words.count, link->words.items, REDIS_REPLY_ARRAY, error)) {
        return false;
    }
    if (link->reply->elements != link->wanted.count) {
        return fail_odd(link, error);
    }
    for (size_t i = 0; i < link->wanted.count; i++) {
        const redisReply *block = link->reply->element[i];
        if (block->type == REDIS_REPLY_STRING) {
            visit(visit_context, link->wanted.items[i].position, block->str, block->len);
        }
    }
    return true;
}

static bool sweep(void *context, const yd_map_sweep_desc *desc, bool *whole, yd_error *error) {
    redis_link *link = context;
    char cursor[24] = "0";
    *whole = false;
    while (!*whole) {
        const char *words[] = {"HSCAN", link->source->hash, cursor, "COUNT", "1000"};
        if (!yd_map_sweep_goes_on(desc, error) ||
            !ask(link, YD_COUNT(words), words, REDIS_REPLY_ARRAY, error)) {
            return false;
        }
        if (link->reply->elements != 2 || link->reply->element[1]->type != REDIS_REPLY_ARRAY ||
            text_of(link->reply->element[0]).length == 0) {
            return fail_odd(link, error);
        }
        const redisReply *pairs = link->reply->element[1];
        for (size_t i = 0; i + 1 < pairs->elements; i += 2) {
            yd_block_position position;
            yd_string data = text_of(pairs->element[i + 1]);
            if (yd_block_of_name(text_of(pairs->element[i]), &position)) {
                desc->visit(desc->contexts[0], position, data.text, data.length);
            }
        }
        snprintf(cursor, sizeof cursor, "%s", link->reply->element[0]->str);
        *whole = strcmp(cursor, "0") == 0;
    }
    return true;
}

/* Changes. Redis counts writes only for all its keys together, and only since it last saved, so the
 * stamp also has all that tells one save or one run from the next. */

/* False if it lacks the count. */
static bool stamp_statistics(yd_string statistics, uint64_t *stamp) {
    static const char *const names[] = {
        "rdb_changes_since_last_save",
        "rdb_last_save_time",
        "rdb_saves",
        "run_id",
        "master_replid",
        "evicted_keys",
        "expired_keys",
        "cmdstat_hset",
    };
    bool counted = false;
    for (yd_reader lines = yd_reader_of(statistics); yd_reader_has_more(&lines);) {
        yd_string line = yd_read_until(&lines, '\n');
        yd_reader fields = yd_reader_of(line);
        yd_string name = yd_read_until(&fields, ':');
        for (size_t i = 0; i < YD_COUNT(names); i++) {
            if (yd_string_is(name, names[i])) {
                *stamp = yd_scatter(*stamp + yd_key_of_text(line));
                counted |= i == 0;
            }
        }
    }
    return counted;
}

static yd_map_presence look(void *context, yd_map_moment *now, yd_error *error) {
    redis_link *link = context;
    const database *source = link->source;
    if (!ask(link, 2, (const char *[]){"HLEN", source->hash}, REDIS_REPLY_INTEGER, error)) {
        return YD_MAP_UNREACHABLE;
    }
    if (link->reply->integer == 0) {
        yd_error_set(error,
                     "%s: Redis has no hash of that name; check redis_hash, or play in the world "
                     "first",
                     source->path);
        return YD_MAP_ABSENT;
    }
    now->stamp = yd_key_of_text(yd_string_of(source->hash)) + (uint64_t)link->reply->integer;
    if (!exchange(link, 2, (const char *[]){"INFO", "all"}, error)) {
        return YD_MAP_UNREACHABLE;
    }
    if (!stamp_statistics(text_of(link->reply), &now->stamp)) {
        arc4random_buf(&now->stamp, sizeof now->stamp); /* we may not ask, so it may have changed */
    }
    return YD_MAP_FOUND;
}

/* Opening */

static void *open_database(const yd_map_place *place, yd_error *error) {
    const char *address = yd_conf_get(place->settings, "redis_address", "");
    const char *hash = yd_conf_get(place->settings, "redis_hash", nullptr);
    const char *password = yd_conf_get(place->settings, "redis_password", nullptr);
    long port = strtol(yd_conf_get(place->settings, "redis_port", "6379"), nullptr, 10);
    if (!address[0] || !hash) {
        yd_error_set(error, "%s: the backend \"redis\" needs redis_address and redis_hash",
                     place->path);
        return nullptr;
    }
    if (!strchr(address, '/') && (port < 1 || port > UINT16_MAX)) {
        yd_error_set(error, "%s: redis_port must be from 1 to 65535", place->path);
        return nullptr;
    }
    yd_error cause;
    if (!yd_library_load_once(&library, &cause)) {
        yd_error_set(error, "%s: a map in Redis needs hiredis, so install it (%s)", place->path,
                     cause.message);
        return nullptr;
    }
    database *source = YD_NEW(database, 1);
    *source = (database){place->path, yd_format("%s", address), yd_format("%s", hash),
                         password ? yd_format("%s", password) : nullptr, (int)port};
    return source;
}

static void close_database(void *context) {
    database *source = context;
    free(source->address);
    free(source->hash);
    free(source->password);
    free(source);
}

static void *create_link(void *source) {
    redis_link *link = YD_NEW(redis_link, 1);
    link->source = source;
    return link;
}

static void destroy_link(void *context) {
    redis_link *link = context;
    disconnect(link);
    hiredis.freeReplyObject(link->reply);
    free(link->wanted.items);
    free((void *)link->words.items);
    free(link);
}

const yd_map_backend yd_redis_backend = {
    .name = "redis",
    .open = open_database,
    .close = close_database,
    .create_link = create_link,
    .destroy_link = destroy_link,
    .look = look,
    .read_box = read_box,
    .sweep = sweep,
};
