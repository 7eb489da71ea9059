/* estate_map.h: looks down on regions. With this spotter in place of a terrain's, tile.h draws
 * their map. It reads no section, so the reader that it is given may be null.
 * Threads: any number at once. Nothing here waits for an asset. */
#ifndef YD_ESTATE_MAP_H
#define YD_ESTATE_MAP_H

#include "map/tile.h"
#include "region/race.h"

/* Borrows both. It shows the layers as they are when each tile is drawn, and a region whose layers
 * do not yet suit a map is grey. So for a finished map, call yd_race_wait first. */
yd_spotter *yd_estate_spotter_create(const yd_estate *estate, yd_race *race, yd_slice slice);

/* Changes whenever a tile drawn now may differ from one drawn before. Cheap enough for each frame.
 */
uint64_t yd_estate_map_revision(const yd_estate *estate, yd_race *race);

/* A hash of all that the map is drawn from, which is the same in another run. It is slow. */
uint64_t yd_estate_map_hash(const yd_estate *estate, yd_race *race);

yd_map_area yd_estate_map_area(const yd_estate *estate);

#endif
