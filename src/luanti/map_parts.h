/* map_parts.h: what map.c, map_reading.c and map_changes.c share. */
#ifndef YD_MAP_PARTS_H
#define YD_MAP_PARTS_H

#include "base/table.h"
#include "luanti/map_backend.h"

#include <stdatomic.h>

/* One of a map's databases. */
typedef struct yd_map_part {
    const yd_map_backend *backend;
    char *path;
    void *database;
    atomic_bool absent; /* it has never been found, and there is another part to read */
    atomic_bool absence_is_logged;
    bool was_found; /* under the mutex */

    /* A server has few connections to give, and the game needs its own. So all readers share. */
    pthread_mutex_t mutex;
    pthread_cond_t returned;
    YD_ARRAY(void *) idle_links;
    int links_out;
    yd_error refusal; /* stands for the server's answer until `retries_s` */
    double retries_s;
} yd_map_part;

struct yd_map {
    char *name, *cache_folder;
    int part_count;
    yd_map_part parts[YD_MAP_MAX_PARTS]; /* the first that has a block supplies it */
};

/* What a reader knows of a part whose changes are costly to find. */
typedef struct yd_map_watch {
    double looks_s, lists_s; /* when each is next due */
    yd_table digests;        /* by cube, if the backend has no `list_since` */
    uint64_t digests_stamp;
} yd_map_watch;

struct yd_map_reader {
    yd_map *map;
    void *links[YD_MAP_MAX_PARTS];
    yd_map_watch watches[YD_MAP_MAX_PARTS];
};

/* A link to that part, for one call. May wait for another thread to return one. */
void *yd_map_borrow_link(yd_map_reader *reader, int part);
void yd_map_return_link(yd_map_reader *reader, int part);

/* `now` is all zeroes unless the part is found. */
yd_map_presence yd_map_look_at_part(yd_map_reader *reader, int part, yd_map_moment *now,
                                    yd_error *error);

/* Of the whole map, given the moment of each part. */
uint64_t yd_map_stamp_of(const yd_map *map, const yd_map_moment *moments);

/* Tables of blocks go by cubes 4 blocks wide, so that each value stands for 64. */
static inline uint64_t yd_cube_key(yd_block_position block) {
    return yd_block_table_key(
        (yd_block_position){{block.at[0] & ~3, block.at[1] & ~3, block.at[2] & ~3}});
}

static inline int yd_place_in_cube(yd_block_position block) {
    return (block.at[0] & 3) | (block.at[1] & 3) << 2 | (block.at[2] & 3) << 4;
}

static inline uint64_t yd_cube_value(const yd_table *cubes, uint64_t key) {
    return (uintptr_t)yd_table_get(cubes, key);
}

static inline void yd_set_cube_value(yd_table *cubes, uint64_t key, uint64_t value) {
    void *stored = nullptr;
    static_assert(sizeof stored == sizeof value);
    memcpy((void *)&stored, &value, sizeof value);
    yd_table_put(cubes, key, stored);
}

#endif
