/* map_link.h: runs queries on a map that a server may be writing, without locking it. They are run
 * in the hope that it is not, and again if it turns out that it was. For map_sqlite.c and
 * map_sweep.c. */
#ifndef YD_MAP_LINK_H
#define YD_MAP_LINK_H

#include "luanti/map_file.h"
#include "luanti/place.h"

enum { YD_MAP_QUERY_SLOTS = 5 };

/* True of a packed key that Luanti could have made. */
static inline bool yd_map_key_is_valid(double key) {
    return key >= (double)-YD_BLOCK_KEY_BIAS && key <= 0x7FF7FF7FF;
}

/* Starts as zeroes, but for `file.path`. */
typedef struct yd_map_link {
    yd_map_file file; /* as it was when the present attempt began */
    bool packed;      /* the layout from before Luanti 5.12: one column for the position */
    bool numbered;    /* each save gives a block's row a higher number than any other */
    int setbacks;     /* how many times the present read has been tried in vain */

    sqlite3 *db;
    sqlite3_stmt *queries[YD_MAP_QUERY_SLOTS];
    bool pinned;
    int pin;
} yd_map_link;

/* Runs queries, and returns SQLITE_OK or the error of one. What it reads may be nonsense, so it
 * only takes copies, and starts afresh each time. It should do less after setbacks, so as to fit
 * between the saves of a busy server. */
typedef int yd_map_attempt(yd_map_link *link, void *context);

/* Repeats `attempt` until it has seen the map as one commit left it. */
[[nodiscard]] bool yd_map_link_read(yd_map_link *link, yd_map_attempt *attempt, void *context,
                                    yd_error *error);

/* For an attempt: prepares `sql` unless that slot has it, and binds `values` to its parameters. */
int yd_map_link_query(yd_map_link *link, int slot, const char *sql, const double values[4],
                      sqlite3_stmt **query);

/* True if what has been read since the file was like this is as one commit left it. */
bool yd_map_link_has_stayed(const yd_map_file *before);

/* The link may be used again. */
void yd_map_link_disconnect(yd_map_link *link);

#endif
