/* map_file.h: opens a map.sqlite so that nothing in its folder is ever written or created. */
#ifndef YD_MAP_FILE_H
#define YD_MAP_FILE_H

#include "base/error.h"

#include <sqlite3.h>
#include <stdint.h>

typedef enum yd_map_journal {
    YD_MAP_ROLLBACK,  /* the usual */
    YD_MAP_WAL_IDLE,  /* WAL mode with no log, so nobody has it open */
    YD_MAP_WAL_LIVE,  /* with its log and the log's index */
    YD_MAP_WAL_COPIED /* with its log alone, as after a backup */
} yd_map_journal;

typedef enum yd_map_condition {
    YD_MAP_WHOLE,      /* it holds just what was last committed */
    YD_MAP_SAVING,     /* another program is writing it */
    YD_MAP_INTERRUPTED /* one was, and died */
} yd_map_condition;

typedef struct yd_map_file {
    const char *path; /* absolute; borrowed */
    yd_map_journal journal;
    yd_map_condition condition;
    uint64_t stamp;   /* differs after any write to the database */
    uint64_t lineage; /* differs once it is replaced or vacuumed, or its tables are altered */
} yd_map_file;

/* Checks that `path` is an SQLite database, and fills in `file`. Takes no lock. */
[[nodiscard]] bool yd_map_file_inspect(const char *path, yd_map_file *file, yd_error *error);

/* Keeps a server that stops from removing its log, until the returned file is closed. That does not
 * delay the server. Returns -1 if it is removing it already. */
int yd_map_file_pin_log(const yd_map_file *file);

/* A connection for one thread. Close it with sqlite3_close. Unless the log is live it takes no
 * lock and notices no change, so what it reads counts only if the file has stayed as it was. */
sqlite3 *yd_map_file_connect(const yd_map_file *file, yd_error *error);

/* Explains the connection's last error. Always false. */
bool yd_map_file_fail(const yd_map_file *file, sqlite3 *db, yd_error *error);

#endif
