/* listing.h: gates as files list them, and the list that the mod keeps in a world's folder. */
#ifndef YD_LISTING_H
#define YD_LISTING_H

#include "gate/gate.h"

#include <jansson.h>

constexpr int YD_MOST_LISTED = 10000;
constexpr int YD_MOST_LISTING_MIB = 8;

/* A gate that can be dialled. */
typedef struct yd_station {
    yd_gate_site site;
    char address[YD_GATE_ADDRESS_GLYPHS + 1];
} yd_station;

typedef YD_ARRAY(yd_station) yd_stations;

/* Loads {"format": 1, "KEY": [...]}, as people save it. A file that is absent or blank has an
 * empty list. Release the result with json_decref(). */
[[nodiscard]] json_t *yd_listing_load(const char *path, const char *key, yd_error *error);

/* Reads an array of three numbers, each from -`limit` to `limit`. */
bool yd_listing_read_point(const json_t *array, double limit, double point[3]);

/* Reads "base" and "facing". The error names only the field. */
[[nodiscard]] bool yd_listing_read_site(const json_t *object, yd_gate_site *site, yd_error *error);

/* Appends the assembled gates of the world in that folder. On failure it appends none. */
[[nodiscard]] bool yd_listing_read_world(const char *folder, yd_stations *stations,
                                         yd_error *error);

#endif
