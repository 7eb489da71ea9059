/* world.h: makes a Luanti world that generates a bake. */
#ifndef YD_BAKE_WORLD_H
#define YD_BAKE_WORLD_H

#include "bake/bake.h"

typedef struct yd_bake_world_desc {
    const char *folder; /* where there must be nothing yet */
    const char *game;   /* its id */
    uint64_t seed;
    int threads; /* at least 1 */
    yd_progress progress;
} yd_bake_world_desc;

/* The text of such a world's map_meta.txt, to be freed. A game may define other things under it. */
char *yd_bake_map_settings(int sea_y, uint64_t seed);

/* For refusing early, before a large map has been read. */
[[nodiscard]] bool yd_bake_check_place(const char *folder, yd_error *error);

/* The world appears whole, or not at all. */
[[nodiscard]] bool yd_bake_make_world(const yd_bake *bake, const yd_bake_world_desc *desc,
                                      yd_error *error);

#endif
