/* Luanti's table is blocks(posX, posY, posZ, data), with its primary key in that order. The first
 * three are int, or smallint if Luanti 5.12 or later made it.
 *
 * What libpq says of a connection that failed is never passed on. It quotes the connection string
 * in pieces, and after a slip such as an unescaped @ any piece may be part of the password. */
#include "base/library.h"
#include "luanti/map_backend.h"

#include <inttypes.h>
#include <libpq-fe.h>
#include <poll.h>
#include <xxhash.h>

enum { SCAN_PATIENCE_S = 600, ROWS_BETWEEN_REPORTS = 4096 }; /* a scan may find nothing for long */

#define CALLS(X)                                                                                   \
    X(clear)                                                                                       \
    X(connectdbParams)                                                                             \
    X(conninfoFree)                                                                                \
    X(conninfoParse)                                                                               \
    X(consumeInput)                                                                                \
    X(errorMessage)                                                                                \
    X(finish)                                                                                      \
    X(freemem)                                                                                     \
    X(getResult)                                                                                   \
    X(getlength)                                                                                   \
    X(getvalue)                                                                                    \
    X(isBusy)                                                                                      \
    X(resultErrorField)                                                                            \
    X(resultStatus) X(sendQueryParams) X(setNoticeProcessor) X(setSingleRowMode) X(socket) X(status)

static struct {
#define DECLARE(name) typeof(PQ##name) *name;
    CALLS(DECLARE)
#undef DECLARE
} pq;
static const yd_library_call calls[] = {
#define LIST(name) {"PQ" #name, (void *)&pq.name},
    CALLS(LIST)
#undef LIST
};

static yd_library library = {.soname = YD_PQ_SONAME, .calls = calls, .count = YD_COUNT(calls)};

typedef struct database {
    const char *path;
    char *connection_string;
} database;

typedef struct pg_link {
    const database *source;
    PGconn *connection;
} pg_link;

/* Connecting */

static const char *cause_of_refusal(const char *message) {
    static const char *const causes[][2] = {
        {"password authentication failed", "it refused the user or the password"},
        {"no password supplied", "it wants a password"},
        {"authentication failed", "it refused the user"},
        {"pg_hba.conf", "its pg_hba.conf does not let this user in from here"},
        {"FATAL:  database", "it has no such database"},
        {"FATAL:  role", "it has no such user, or that user may not log in"},
        {"permission denied for database", "the user may not connect to that database"},
        {"the database system is", "it is starting or stopping"},
        {"too many", "it has no connection to spare"},
        {"connection slots", "it has no connection to spare"},
        {"Connection refused", "the connection was refused, so it may not be running"},
        {"No such file or directory", "its socket is missing, so it may not be running"},
        {"timeout expired", "it did not answer in time"},
        {"translate host name", "its host's name is unknown"},
        {"unreachable", "its host cannot be reached"},
        {"No route to host", "its host cannot be reached"},
        {"closed the connection", "it closed the connection"},
        {"certificate", "a certificate is missing or was not accepted"},
        {"SSL", "SSL could not be agreed on"},
        {"invalid", "one of the values is not valid"},
    };
    for (size_t i = 0; i < YD_COUNT(causes); i++) {
        if (strstr(message, causes[i][0])) {
            return causes[i][1];
        }
    }
    return "psql will say why";
}

static void disconnect(pg_link *link) {
    pq.finish(link->connection);
    link->connection = nullptr;
}

static void ignore_notice(void *, const char *) {}

static bool ensure_connected(pg_link *link, yd_error *error) {
    if (link->connection && !yd_socket_has_hung_up(pq.socket(link->connection))) {
        return true;
    }
    disconnect(link);
    char patience[8];
    snprintf(patience, sizeof patience, "%d", YD_MAP_PATIENCE_S);
    /* The user's string comes last, so that it overrides the others. */
    const char *keys[] = {"connect_timeout",
                          "keepalives_idle",
                          "keepalives_interval",
                          "keepalives_count",
                          "fallback_application_name",
                          "dbname",
                          nullptr};
    const char *values[] = {patience, patience, "5", "3", "yonder", link->source->connection_string,
                            nullptr};
    link->connection = yd_must(pq.connectdbParams(keys, values, true));
    if (pq.status(link->connection) != CONNECTION_OK) {
        yd_error_set(error, "%s: cannot connect to PostgreSQL with pgsql_connection: %s",
                     link->source->path, cause_of_refusal(pq.errorMessage(link->connection)));
        disconnect(link);
        return false;
    }
    pq.setNoticeProcessor(link->connection, ignore_notice, nullptr);
    return true;
}

/* Queries. Rows come one at a time, in binary, so a large answer takes no memory. */

typedef struct query {
    const char *sql;
    const char *parameters[4];
    int parameter_count, patience_s;
    bool (*take)(void *context, const PGresult *row, yd_error *error);
    void *context;
} query;

static bool fail_lost(const pg_link *link, yd_error *error) {
    return yd_fail(error, "%s: the connection to PostgreSQL was lost", link->source->path);
}

static bool await_result(pg_link *link, int patience_s, yd_error *error) {
    for (bool first = true; pq.isBusy(link->connection); first = false) {
        struct pollfd socket = {.fd = pq.socket(link->connection), .events = POLLIN};
        if (!first && poll(&socket, 1, patience_s * 1000) == 0) {
            return yd_fail(error, "%s: PostgreSQL did not answer for %d seconds",
                           link->source->path, patience_s);
        }
        if (!pq.consumeInput(link->connection)) {
            return fail_lost(link, error);
        }
    }
    return true;
}

static bool take_result(pg_link *link, const query *asked, const PGresult *result,
                        yd_error *error) {
    ExecStatusType status = pq.resultStatus(result);
    if (status == PGRES_SINGLE_TUPLE || status == PGRES_TUPLES_OK) {
        return status == PGRES_TUPLES_OK || asked->take(asked->context, result, error);
    }
    const char *said = pq.resultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    return said ? yd_fail(error, "%s: cannot read the map from PostgreSQL: %.200s",
                          link->source->path, said)
                : fail_lost(link, error);
}

static bool run(pg_link *link, const query *asked, yd_error *error) {
    if (!ensure_connected(link, error)) {
        return false;
    }
    bool ok = (pq.sendQueryParams(link->connection, asked->sql, asked->parameter_count, nullptr,
                                  asked->parameters, nullptr, nullptr, 1) &&
               pq.setSingleRowMode(link->connection)) ||
              fail_lost(link, error);
    for (bool more = true; ok && more;) {
        ok = await_result(link, asked->patience_s, error);
        PGresult *result = ok ? pq.getResult(link->connection) : nullptr;
        more = result != nullptr;
        ok = ok && (!more || take_result(link, asked, result, error));
        pq.clear(result);
    }
    if (!ok) {
        disconnect(link);
    }
    return ok;
}

static yd_reader field_of(const PGresult *row, int column) {
    return yd_reader_over(pq.getvalue(row, 0, column), (size_t)pq.getlength(row, 0, column));
}

/* Blocks */

#define SELECT_BLOCKS(data) "SELECT posx::int4, posy::int4, posz::int4, " data " FROM blocks "

typedef struct visit_state {
    yd_block_visitor *visit;
    void *context;
    const yd_map_sweep_desc *sweep; /* may be null */
    size_t rows;
} visit_state;

static bool take_block(void *context, const PGresult *row, yd_error *error) {
    visit_state *state = context;
    yd_block_position position;
    for (int axis = 0; axis < 3; axis++) {
        yd_reader field = field_of(row, axis);
        position.at[axis] = (int32_t)yd_read_u32(&field);
    }
    if (yd_block_is_in_world(position)) {
        state->visit(state->context, position, pq.getvalue(row, 0, 3),
                     (size_t)pq.getlength(row, 0, 3));
    }
    return !state->sweep || ++state->rows % ROWS_BETWEEN_REPORTS != 0 ||
           yd_map_sweep_goes_on(state->sweep, error);
}

static bool visit_rows(pg_link *link, query asked, visit_state state, yd_error *error) {
    asked.take = take_block;
    asked.context = &state;
    return run(link, &asked, error);
}

static bool list(void *link, yd_block_visitor *visit, void *context, yd_error *error) {
    query all = {SELECT_BLOCKS("NULL::bytea"), .patience_s = SCAN_PATIENCE_S};
    return visit_rows(link, all, (visit_state){.visit = visit, .context = context}, error);
}

static bool sweep(void *link, const yd_map_sweep_desc *desc, bool *whole, yd_error *error) {
    query all = {SELECT_BLOCKS("data"), .patience_s = 3 * YD_MAP_PATIENCE_S};
    *whole = visit_rows(link, all, (visit_state){desc->visit, desc->contexts[0], desc, 0}, error);
    return *whole;
}

static char *array_of_range(int first, int count) {
    yd_bytes text = {};
    for (int i = 0; i < count; i++) {
        yd_write_format(&text, "%c%d", i == 0 ? '{' : ',', first + i);
    }
    yd_bytes_append(&text, "}", sizeof "}");
    return (char *)text.items;
}

/* With ranges for x and y, the index would be read across the whole world for each box. */
static bool read_box(void *link, yd_block_position first, const int widths[3],
                     yd_block_visitor *visit, void *context, yd_error *error) {
    char *values[] = {array_of_range(first.at[0], widths[0]),
                      array_of_range(first.at[1], widths[1]), yd_format("%d", first.at[2]),
                      yd_format("%d", first.at[2] + widths[2])};
    query box = {
        .sql = SELECT_BLOCKS("data") "WHERE posx = ANY($1::int4[]) AND posy = ANY($2::int4[]) "
                                     "AND posz >= $3::int4 AND posz < $4::int4",
        .parameters = {values[0], values[1], values[2], values[3]},
        .parameter_count = 4,
        .patience_s = 3 * YD_MAP_PATIENCE_S,
    };
    bool ok = visit_rows(link, box, (visit_state){.visit = visit, .context = context}, error);
    for (size_t i = 0; i < YD_COUNT(values); i++) {
        free(values[i]);
    }
    return ok;
}

/* Changes. A snapshot lists the transactions that have ended, so it differs after any commit in the
 * cluster. The table's statistics would be narrower, but they come late, and may be lost. */

static bool take_moment(void *context, const PGresult *row, yd_error *) {
    yd_map_moment *now = context;
    yd_reader oldest = field_of(row, 2);
    now->lineage = XXH3_64bits(pq.getvalue(row, 0, 0), (size_t)pq.getlength(row, 0, 0));
    now->stamp =
        XXH3_64bits_withSeed(pq.getvalue(row, 0, 1), (size_t)pq.getlength(row, 0, 1), now->lineage);
    now->number = (int64_t)yd_read_u64(&oldest);
    return true;
}

static yd_map_presence look(void *context, yd_map_moment *now, yd_error *error) {
    pg_link *link = context;
    query present = {
        .sql = "SELECT concat_ws(' ', extract(epoch FROM pg_postmaster_start_time()), "
               "current_database(), blocks::oid, pg_relation_filenode(blocks)), "
               "snapshot::text, txid_snapshot_xmin(snapshot) "
               "FROM to_regclass('blocks') AS blocks, txid_current_snapshot() AS snapshot "
               "WHERE blocks IS NOT NULL",
        .patience_s = YD_MAP_PATIENCE_S,
        .take = take_moment,
        .context = now,
    };
    *now = (yd_map_moment){};
    if (!run(link, &present, error)) {
        return YD_MAP_UNREACHABLE;
    }
    if (now->stamp == 0) {
        yd_error_set(error,
                     "%s: the PostgreSQL database has no table of blocks; check pgsql_connection, "
                     "or play in the world first",
                     link->source->path);
        return YD_MAP_ABSENT;
    }
    return YD_MAP_FOUND;
}

/* A row's xmin is the transaction that wrote it, in 32 bits that wrap round. */
static bool list_since(void *link, yd_map_moment *mark, yd_block_visitor *visit, void *context,
                       yd_error *error) {
    yd_map_moment now;
    if (look(link, &now, error) != YD_MAP_FOUND) {
        return false;
    }
    now.lost = now.lineage != mark->lineage || (double)now.number - (double)mark->number >= 0x1p30;
    char oldest[16];
    snprintf(oldest, sizeof oldest, "%" PRIu32, (uint32_t)mark->number);
    query saved = {
        .sql = SELECT_BLOCKS("NULL::bytea") "WHERE age(xmin) BETWEEN 0 AND age($1::xid)",
        .parameters = {oldest},
        .parameter_count = 1,
        .patience_s = SCAN_PATIENCE_S,
    };
    bool ok = now.lost ||
              visit_rows(link, saved, (visit_state){.visit = visit, .context = context}, error);
    *mark = ok ? now : *mark;
    return ok;
}

/* Opening */

static bool check_connection_string(const char *path, const char *text, yd_error *error) {
    if (!text[0]) {
        return yd_fail(error, "%s: the backend \"postgresql\" needs pgsql_connection", path);
    }
    yd_error cause;
    if (!yd_library_load_once(&library, &cause)) {
        return yd_fail(error, "%s: a map in PostgreSQL needs libpq, so install it (%s)", path,
                       cause.message);
    }
    char *complaint = nullptr;
    PQconninfoOption *options = pq.conninfoParse(text, &complaint);
    bool parsed = options != nullptr;
    pq.conninfoFree(options);
    pq.freemem(complaint);
    return parsed ||
           yd_fail(error,
                   "%s: pgsql_connection is neither key=value pairs nor a postgresql:// address; "
                   "put a value with spaces in single quotes, and percent-encode one in an address",
                   path);
}

static void *open_database(const yd_map_place *place, yd_error *error) {
    const char *text = yd_conf_get(place->settings, "pgsql_connection", "");
    if (!check_connection_string(place->path, text, error)) {
        return nullptr;
    }
    database *source = YD_NEW(database, 1);
    *source = (database){place->path, yd_format("%s", text)};
    return source;
}

static void close_database(void *context) {
    database *source = context;
    free(source->connection_string);
    free(source);
}

static void *create_link(void *source) {
    pg_link *link = YD_NEW(pg_link, 1);
    link->source = source;
    return link;
}

static void destroy_link(void *link) {
    disconnect(link);
    free(link);
}

const yd_map_backend yd_postgresql_backend = {
    .name = "postgresql",
    .open = open_database,
    .close = close_database,
    .create_link = create_link,
    .destroy_link = destroy_link,
    .look = look,
    .read_box = read_box,
    .sweep = sweep,
    .list = list,
    .list_since = list_since,
};
