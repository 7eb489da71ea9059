/* material_field.h: draws each tile of a game's cubes as near terrain does, and as each far level
 * does, with the tiles on several pages of the atlas, and compares their mean colours.
 * Threads: the caller's GL context must be current. */
#ifndef YD_MATERIAL_FIELD_H
#define YD_MATERIAL_FIELD_H

#include "base/image.h"
#include "looks/assets.h"
#include "terrain/key.h"

/* Page 0 is the one that a wrong index could still get right. */
constexpr int YD_FIELD_PAGES[] = {0, 1, 5};

typedef struct yd_field_error {
    double share; /* of the worst channel, which counts as at least a tenth of the brightest */
    yd_string name;
    int side;
} yd_field_error;

typedef struct yd_material_field {
    size_t tile_count;
    /* The worst of all tiles, against the same tile as near terrain on page 0. */
    yd_field_error worst[YD_COUNT(YD_FIELD_PAGES)][YD_LEVEL_COUNT];
    yd_image picture; /* a strip for each tile: near, and then each level */
} yd_material_field;

/* Destroy its picture afterwards, whatever the result. */
[[nodiscard]] bool yd_material_field_measure(const yd_assets *assets, yd_material_field *field,
                                             yd_error *error);

#endif
