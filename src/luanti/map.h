/* map.h: reads the mapblocks of a world, whichever backend holds them. Nothing is written to it,
 * and a server that is saving to it never waits for us.
 * Threads: any number at once, each through a reader of its own. */
#ifndef YD_MAP_H
#define YD_MAP_H

#include "base/jobs.h"
#include "luanti/place.h"
#include "luanti/world.h"

/* A world's backend, and its readonly_backend, which supplies each block that the first lacks. */
typedef struct yd_map yd_map;

/* Checks the world's settings, and neither connects nor reads. Both arguments are copied.
 * `cache_folder` is the user's choice, or null. No error ever quotes a password. */
[[nodiscard]] yd_map *yd_map_open(const yd_world *world, const char *cache_folder, yd_error *error);
/* An SQLite file, by its absolute path. */
yd_map *yd_map_open_file(const char *path);
/* Its readers must have been closed. */
void yd_map_close(yd_map *map);

/* For messages and caches: its file if it has just one, or else its world's folder. */
const char *yd_map_name(const yd_map *map);

/* With any but the first comes an error. */
typedef enum yd_map_presence {
    YD_MAP_FOUND,
    YD_MAP_ABSENT,      /* Luanti has yet to make it */
    YD_MAP_UNREACHABLE, /* its server does not answer or refuses us, or one part has gone */
    YD_MAP_UNREADABLE
} yd_map_presence;

/* Sets a stamp that differs after any write to the map, and reads no block for it. */
[[nodiscard]] yd_map_presence yd_map_look(yd_map *map, uint64_t *stamp, yd_error *error);

/* Holds no lock between calls, and stays good across saves, restarts of the server or its database,
 * a replaced file, and calls that fail. Each call sees at least all that was saved before the map
 * was last looked at, marked or asked for changes. */
typedef struct yd_map_reader yd_map_reader;

yd_map_reader *yd_map_reader_open(yd_map *map);
void yd_map_reader_close(yd_map_reader *reader);

/* `data` is good until this returns. It may take its time, but must not use the map. */
typedef void yd_block_visitor(void *context, yd_block_position position, const void *data,
                              size_t size);

/* Visits the position of every block, perhaps more than once, and perhaps with no data. */
[[nodiscard]] bool yd_map_list(yd_map_reader *reader, yd_block_visitor *visit, void *context,
                               yd_error *error);

/* Visits every block in the box whose lowest corner is `first`, with these widths along x, y and z.
 * Each block is whole, but a save may fall between one and the next. */
[[nodiscard]] bool yd_map_read_box(yd_map_reader *reader, yd_block_position first,
                                   const int widths[3], yd_block_visitor *visit, void *context,
                                   yd_error *error);

typedef struct yd_map_sweep_desc {
    int threads; /* at least 1 */
    yd_progress progress;
    yd_block_visitor *visit; /* is called in no order, and from each thread with its own context */
    void *const *contexts;
} yd_map_sweep_desc;

/* Visits every block, about as fast as the backend can give them. Redis may give one twice. Unless
 * it sets `*whole`, what it visited means nothing, and the map must be read by boxes. */
[[nodiscard]] bool yd_map_sweep(yd_map_reader *reader, const yd_map_sweep_desc *desc, bool *whole,
                                yd_error *error);

/* True if a sweep would fetch from a database server what a list would not. */
bool yd_map_lists_more_cheaply(const yd_map *map);

enum { YD_MAP_MAX_PARTS = 2 };

/* A moment in the history of one database. */
typedef struct yd_map_moment {
    uint64_t stamp;   /* 0 while it is absent */
    uint64_t lineage; /* differs once the numbers below mean something else */
    int64_t number;   /* of SQLite's last row, or PostgreSQL's oldest open transaction */
    yd_block_position last_block;
    bool lost;
} yd_map_moment;

/* A moment in a map's history. It is plain data. */
typedef struct yd_map_bookmark {
    uint64_t stamp; /* as yd_map_look gives */
    bool lost;      /* see yd_map_list_since */
    yd_map_moment parts[YD_MAP_MAX_PARTS];
} yd_map_bookmark;

/* Marks the present. Do so before reading the map, and nothing saved meanwhile is missed. With
 * LevelDB and Redis this costs a sweep. */
[[nodiscard]] bool yd_map_mark(yd_map_reader *reader, yd_map_bookmark *mark, yd_error *error);

/* Visits the position of each block saved since `mark`, perhaps more than once and with others near
 * it, and moves `mark` on. It may be called often: backends for which the answer is costly give it
 * only now and then, and otherwise leave `mark` where it is.
 *
 * `mark->lost` is set if it cannot tell what changed, and is otherwise cleared. The caller must
 * then go over the whole map. That is so after a file is replaced or vacuumed, or if the mark was
 * made by another reader. Blocks that were deleted, or that another tool updated in place, may go
 * unnoticed but for the stamp, so a slow sweep is still needed. */
[[nodiscard]] bool yd_map_list_since(yd_map_reader *reader, yd_map_bookmark *mark,
                                     yd_block_visitor *visit, void *context, yd_error *error);

#endif
