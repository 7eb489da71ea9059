/* store_parts.h: the SQLite connection behind a store. Only this folder includes it. */
#ifndef YD_STORE_PARTS_H
#define YD_STORE_PARTS_H

#include "base/table.h"
#include "store/store.h"

#include <sqlite3.h>

struct yd_store {
    char *folder;
    int lock; /* the folder, with a shared flock for as long as the store is open */
    sqlite3 *db;
    yd_table statements;   /* by the address of their text */
    yd_table vocabularies; /* those that have been read */
    uint64_t seed, identity;
};

/* Prepared once for each connection, so `sql` must be a literal. Null on failure. */
sqlite3_stmt *yd_store_statement(yd_store *store, const char *sql, yd_error *error);

/* Resets the statement, if there is one, and explains `status` if that is a failure. */
[[nodiscard]] bool yd_store_conclude(yd_store *store, sqlite3_stmt *statement, int status,
                                     yd_error *error);

[[nodiscard]] bool yd_store_execute(yd_store *store, const char *sql, yd_error *error);

/* The first column of the first row, or 0. */
[[nodiscard]] bool yd_store_read_number(yd_store *store, const char *sql, uint64_t *number,
                                        yd_error *error);

#endif
