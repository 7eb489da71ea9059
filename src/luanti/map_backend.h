/* map_backend.h: what each kind of database gives to map.h. */
#ifndef YD_MAP_BACKEND_H
#define YD_MAP_BACKEND_H

#include "luanti/map.h"

/* How long a database server may take to let us in, or stay silent over a small request. */
enum { YD_MAP_PATIENCE_S = 10 };

/* The strings last until the database is closed, and the settings only while it is opened. */
typedef struct yd_map_place {
    const char *path; /* of its file or folder, or for a server, of world.mt */
    const char *cache_folder;
    const yd_conf *settings;
} yd_map_place;

/* A database is shared by all threads. A link to it serves one at a time, and connects whenever it
 * needs to. The calls that take a link are as in map.h. */
typedef struct yd_map_backend {
    const char *name; /* in world.mt */
    const char *file; /* in the world's folder; null for a server */
    void *(*open)(const yd_map_place *place, yd_error *error);
    void (*close)(void *database);
    void *(*create_link)(void *database);
    void (*destroy_link)(void *link);

    yd_map_presence (*look)(void *link, yd_map_moment *now, yd_error *error);
    bool (*read_box)(void *link, yd_block_position first, const int widths[3],
                     yd_block_visitor *visit, void *context, yd_error *error);
    bool (*sweep)(void *link, const yd_map_sweep_desc *desc, bool *whole, yd_error *error);

    /* These may be null, if sweeps are always whole: they then stand in for `list` and
     * `list_since`, and `look` for `mark`. One with `mark` is cheap to ask for changes. */
    bool (*list)(void *link, yd_block_visitor *visit, void *context, yd_error *error);
    bool (*mark)(void *link, yd_map_moment *now, yd_error *error);
    bool (*list_since)(void *link, yd_map_moment *mark, yd_block_visitor *visit, void *context,
                       yd_error *error);
} yd_map_backend;

extern const yd_map_backend yd_sqlite_backend, yd_leveldb_backend, yd_postgresql_backend,
    yd_redis_backend;

/* For a sweep that cannot tell how far it has come. False if it is cancelled. */
[[nodiscard]] bool yd_map_sweep_goes_on(const yd_map_sweep_desc *desc, yd_error *error);

/* True if an idle connection has something to say, which can only be that it is closed. */
bool yd_socket_has_hung_up(int socket);

/* LevelDB and Redis name a block by its packed key, in decimal. */
typedef struct yd_named_block {
    char name[16];
    size_t length;
    yd_block_position position;
} yd_named_block;

typedef YD_ARRAY(yd_named_block) yd_named_blocks;

/* Replaces `blocks` with those of the box that are in the world. */
void yd_name_blocks_in_box(yd_block_position first, const int widths[3], yd_named_blocks *blocks);

/* False for a name that Luanti would never look up. */
bool yd_block_of_name(yd_string name, yd_block_position *position);

#endif
