/* Stand-ins for hiredis and libpq, which answer from the input and reach no server. Each part is
 * one value or result, and its first letter tells its kind.
 *
 *     Redis         + status   - error   : integer   $ string   * count of an array's values
 *                   Any other is nil, and an empty part is a connection that is lost.
 *     PostgreSQL    D and a row's fields, each after a u16 length   C no more rows   E message
 *                   An empty part ends a query's results. Connecting takes a part too: why it
 *                   failed, or nothing. */
#include "fuzz/fuzz.h"

#include "base/library.h"

#include <hiredis.h>
#include <libpq-fe.h>

static yd_reader answers;

void answer_with(yd_reader parts) { answers = parts; }

/* hiredis */

enum { MOST_VALUES = 16, MOST_DEPTH = 3 };

static redisReply *read_reply(yd_string part, int depth) {
    yd_reader fields = yd_reader_of(part);
    int kind = yd_read_u8(&fields);
    yd_string text = fields.failed ? part : yd_read_text(&fields, fields.left);
    redisReply *reply = YD_NEW(redisReply, 1);
    reply->type = REDIS_REPLY_NIL;
    if (kind == '$' || kind == '+' || kind == '-') {
        int of_line = kind == '+' ? REDIS_REPLY_STATUS : REDIS_REPLY_ERROR;
        reply->type = kind == '$' ? REDIS_REPLY_STRING : of_line;
        reply->str = memcpy(YD_NEW(char, text.length + 1), text.text, text.length);
        reply->len = text.length;
    } else if (kind == ':') {
        reply->type = REDIS_REPLY_INTEGER;
        reply->integer = strtoll(as_text(text), nullptr, 10);
    } else if (kind == '*' && depth < MOST_DEPTH) {
        reply->type = REDIS_REPLY_ARRAY;
        reply->elements = strtoul(as_text(text), nullptr, 10) % MOST_VALUES;
        reply->element = reply->elements ? YD_NEW(redisReply *, reply->elements) : nullptr;
        for (size_t i = 0; i < reply->elements; i++) {
            reply->element[i] = read_reply(next_part(&answers), depth + 1);
        }
    }
    return reply;
}

void *redisCommandArgv(redisContext *, int, const char **, const size_t *) {
    yd_string part = next_part(&answers);
    return part.length > 0 ? read_reply(part, 0) : nullptr;
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): `reply` is the typed one
void freeReplyObject(void *object) {
    redisReply *reply = object;
    if (reply) {
        for (size_t i = 0; i < reply->elements; i++) {
            freeReplyObject(reply->element[i]);
        }
        free((void *)reply->element);
        free(reply->str);
        free(reply);
    }
}

redisContext *redisConnectUnixWithTimeout(const char *, const struct timeval) {
    redisContext *connection = YD_NEW(redisContext, 1);
    connection->fd = -1;
    return connection;
}

int redisSetTimeout(redisContext *, const struct timeval) { return REDIS_OK; }
void redisFree(redisContext *connection) { free(connection); }

/* libpq */

struct pg_conn {
    const char *refusal;
};

struct pg_result {
    int kind;
    yd_reader rest;
};

PGconn *PQconnectdbParams(const char *const *, const char *const *, int) {
    PGconn *connection = YD_NEW(PGconn, 1);
    connection->refusal = as_text(next_part(&answers));
    return connection;
}

ConnStatusType PQstatus(const PGconn *connection) {
    return connection->refusal[0] ? CONNECTION_BAD : CONNECTION_OK;
}

PGresult *PQgetResult(PGconn *) {
    yd_reader fields = yd_reader_of(next_part(&answers));
    if (!yd_reader_has_more(&fields)) {
        return nullptr;
    }
    PGresult *result = YD_NEW(PGresult, 1);
    result->kind = yd_read_u8(&fields);
    result->rest = fields;
    return result;
}

ExecStatusType PQresultStatus(const PGresult *result) {
    ExecStatusType otherwise = result->kind == 'C' ? PGRES_TUPLES_OK : PGRES_FATAL_ERROR;
    return result->kind == 'D' ? PGRES_SINGLE_TUPLE : otherwise;
}

char *PQresultErrorField(const PGresult *result, int) {
    yd_reader rest = result->rest;
    return result->kind == 'E' ? (char *)as_text(yd_read_text(&rest, rest.left)) : nullptr;
}

/* As in libpq, a column that the row lacks has no length, and null for its value. */
static yd_string field_of(const PGresult *row, int column) {
    yd_reader fields = row->rest;
    for (int i = 0; i < column; i++) {
        yd_read_string(&fields);
    }
    yd_string field = yd_read_string(&fields);
    return fields.failed ? (yd_string){} : field;
}

char *PQgetvalue(const PGresult *res, int, int field_num) {
    return (char *)field_of(res, field_num).text;
}
int PQgetlength(const PGresult *res, int, int field_num) {
    return (int)field_of(res, field_num).length;
}
char *PQerrorMessage(const PGconn *connection) { return (char *)connection->refusal; }
PQconninfoOption *PQconninfoParse(const char *, char **) { return YD_NEW(PQconninfoOption, 1); }
void PQconninfoFree(PQconninfoOption *options) { free(options); }
void PQfreemem(void *ptr) { free(ptr); }
void PQclear(PGresult *result) { free(result); }
void PQfinish(PGconn *connection) { free(connection); }
int PQsocket(const PGconn *) { return -1; }
int PQisBusy(PGconn *) { return false; }
int PQsetSingleRowMode(PGconn *) { return true; }
PQnoticeProcessor PQsetNoticeProcessor(PGconn *, PQnoticeProcessor, void *) { return nullptr; }

int PQsendQueryParams(PGconn *, const char *, int, const Oid *, const char *const *, const int *,
                      const int *, int) {
    return true;
}

/* Loading */

#define CALL(name) {#name, (void (*)(void))(name)}

/* The linker puts this in place of yd_library_load_once. A call with no stand-in stays null. */
// NOLINTNEXTLINE(readability-redundant-parentheses): C requires them
typeof(yd_library_load_once) load_stand_ins __asm__("__wrap_yd_library_load_once");

bool load_stand_ins(yd_library *library, yd_error *) {
    static const struct {
        const char *name;
        void (*function)(void);
    } calls[] = {
        CALL(redisCommandArgv),
        CALL(freeReplyObject),
        CALL(redisConnectUnixWithTimeout),
        CALL(redisSetTimeout),
        CALL(redisFree),
        CALL(PQconnectdbParams),
        CALL(PQstatus),
        CALL(PQgetResult),
        CALL(PQresultStatus),
        CALL(PQresultErrorField),
        CALL(PQgetvalue),
        CALL(PQgetlength),
        CALL(PQerrorMessage),
        CALL(PQconninfoParse),
        CALL(PQconninfoFree),
        CALL(PQfreemem),
        CALL(PQclear),
        CALL(PQfinish),
        CALL(PQsocket),
        CALL(PQisBusy),
        CALL(PQsetSingleRowMode),
        CALL(PQsetNoticeProcessor),
        CALL(PQsendQueryParams),
    };
    for (size_t i = 0; !library->is_loaded && i < library->count; i++) {
        for (size_t k = 0; k < YD_COUNT(calls); k++) {
            if (strcmp(library->calls[i].name, calls[k].name) == 0) {
                memcpy(library->calls[i].pointer, (const void *)&calls[k].function,
                       sizeof calls[k].function);
            }
        }
    }
    library->is_loaded = true;
    return true;
}
