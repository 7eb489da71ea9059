/* mapper.h: threads that draw the tiles of the window's maps, so that the main thread never does.
 * Threads: all calls come from one. */
#ifndef YD_MAPPER_H
#define YD_MAPPER_H

#include "map/tile.h"
#include "sources/source.h"

enum { YD_PATCH_PIXELS = 128 };

/* A square of a map, whose pixels are the cells of one level. */
typedef struct yd_patch_key {
    int at[2]; /* along x and z, in patches of that level */
    int level;
    bool is_cave; /* it shows a slice, and not the surface */
} yd_patch_key;

static inline int yd_patch_nodes(int level) { return YD_PATCH_PIXELS << level; }

/* Never 0. */
static inline uint64_t yd_patch_pack(yd_patch_key key) {
    return yd_key_pack((yd_key){{key.at[0], key.is_cave, key.at[1]}, key.level});
}

typedef struct yd_patch_order {
    yd_patch_key key;
    int ceiling;       /* the highest node in a cave's slice */
    uint32_t revision; /* the caller's own; comes back unchanged */
    float urgency;     /* the highest goes first */
} yd_patch_order;

typedef YD_ARRAY(yd_patch_order) yd_patch_orders;

typedef struct yd_patch_delivery {
    yd_patch_order order;
    yd_pixel *pixels; /* for the caller to free; null if there is nothing there */
} yd_patch_delivery;

/* The highest thing near a place. */
typedef struct yd_summit {
    int at[2];
    float height; /* -INFINITY if nothing there is known */
} yd_summit;

typedef struct yd_mapper yd_mapper;

/* Borrows the source and the skins. */
[[nodiscard]] yd_mapper *yd_mapper_create(const yd_source *source, yd_skins *skins, int threads,
                                          yd_error *error);
void yd_mapper_destroy(yd_mapper *mapper);

void yd_mapper_forget(yd_mapper *mapper, const yd_changes *changes);

/* Replaces the orders that have not been started, and empties `orders`. A patch that is being
 * drawn, or is waiting to be taken, is not drawn twice. */
void yd_mapper_set_orders(yd_mapper *mapper, yd_patch_orders *orders);

/* Goes before any order. */
void yd_mapper_ask_summit(yd_mapper *mapper, int x, int z);

/* Both are false if there is none waiting. */
bool yd_mapper_take(yd_mapper *mapper, yd_patch_delivery *delivery);
bool yd_mapper_take_summit(yd_mapper *mapper, yd_summit *summit);

#endif
