/* race.h: looks up each layer's id as a texture and as a material at once, on threads of its own.
 * Threads: any number at once. Only yd_race_wait ever waits. */
#ifndef YD_RACE_H
#define YD_RACE_H

#include "region/layers.h"

typedef struct yd_race yd_race;

/* The archive is asked first, then the folder, and then the service. */
typedef struct yd_race_desc {
    const char *folder, *service_url; /* each may be null */
    double patience_s;                /* how long the service may stay silent; 0 is the usual */
} yd_race_desc;

/* Borrows the estate. */
[[nodiscard]] yd_race *yd_race_start(const yd_estate *estate, const yd_race_desc *desc,
                                     yd_error *error);
void yd_race_stop(yd_race *race); /* waits for no request, only for a decode; accepts null */

/* Gives the caller a reference to the layers of one of the estate's regions, as they are now. */
const yd_layers *yd_race_layers(yd_race *race, size_t region);

/* Until all of them are settled, which takes a bounded time. */
void yd_race_wait(yd_race *race);

#endif
