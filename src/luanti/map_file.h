/* map_file.h: opens a map.sqlite so that nothing in its folder is ever written or created. */
#ifndef YD_MAP_FILE_H
#define YD_MAP_FILE_H

#include "base/error.h"

#include <sqlite3.h>
#include <stdint.h>

typedef enum yd_map_journal {
    YD_MAP_ROLLBACK,  /* the usual: a reader holds up the server's commit */
    YD_MAP_WAL_IDLE,  /* WAL mode with no log, so nobody has it open */
    YD_MAP_WAL_LIVE,  /* with its log and the log's index */
    YD_MAP_WAL_COPIED /* with its log alone, as after a backup */
} yd_map_journal;

typedef struct yd_map_file {
    const char *path; /* absolute; borrowed */
    yd_map_journal journal;
    uint64_t stamp; /* differs after any write to the database */
} yd_map_file;

/* Checks that `path` is an SQLite database, and fills in `file`. Closing a file drops all of a
 * process's locks on it, so no connection to it may be reading meanwhile. */
[[nodiscard]] bool yd_map_file_inspect(const char *path, yd_map_file *file, yd_error *error);

/* A connection for one thread. Close it with sqlite3_close. */
sqlite3 *yd_map_file_connect(const yd_map_file *file, yd_error *error);

/* Explains the connection's last error. Always false. */
bool yd_map_file_fail(const yd_map_file *file, sqlite3 *db, yd_error *error);

#endif
