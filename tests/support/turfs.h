/* turfs.h: made-up estates, in a studio. One studio shows each in turn, so that its shaders are
 * compiled once. */
#ifndef YD_TURFS_H
#define YD_TURFS_H

#include "support/layered.h"
#include "support/studio.h"

typedef float height_field(int x, int z);

/* Its layers are assets 1 to 4, which start at 0 and have a range of 40. */
yd_region *add_region(yd_estate *estate, int x, int z, int side, height_field *field, float water);
void free_regions(yd_estate *estate);

studio open_turf_studio(void);

/* In place of the last. Borrows the estate until the next call, or until it is put away. */
void show_estate(studio *set, const yd_estate *estate, yd_race_desc assets, size_t budget);
void put_estate_away(studio *set);

#endif
