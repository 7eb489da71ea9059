/* database.h: opens Yonder's own SQLite files, which are in WAL mode. */
#ifndef YD_BASE_DATABASE_H
#define YD_BASE_DATABASE_H

#include <sqlite3.h>

/* The path with `parameters`, as a URI. Release it with sqlite3_free. */
char *yd_database_uri(const char *path, const char *parameters);

/* Opens the file at this absolute path, with SQLITE_OPEN_CREATE among the `flags` if wanted. One
 * that cannot be written, for want of leave or of room, is opened to be read as it stands, and
 * nothing is made beside it. Gives SQLite's status; close `*db` even after a failure. */
[[nodiscard]] int yd_database_open(const char *path, int flags, int patience_ms, sqlite3 **db);

/* Such a file is read with no lock, so what another program writes to it can look like damage. */
static inline bool yd_database_is_read_only(sqlite3 *db) {
    return db && sqlite3_db_readonly(db, "main") == 1;
}

#define YD_READ_ONLY_ADVICE                                                                        \
    "it is read-only here, and may have changed while it was read; try again"

/* Why a call has failed, in a few words. */
const char *yd_database_trouble(int status);

/* The last means that our SQL does not fit its tables. */
static inline bool yd_status_is_damage(int status) {
    return status == SQLITE_CORRUPT || status == SQLITE_NOTADB || status == SQLITE_ERROR;
}

#endif
