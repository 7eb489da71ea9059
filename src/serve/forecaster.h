/* forecaster.h: offers the world's prediction, and answers the mod's requests for it. It has
 * threads of its own, and shares nothing with those that follow the map. */
#ifndef YD_FORECASTER_H
#define YD_FORECASTER_H

#include "serve/site.h"

typedef struct yd_forecaster yd_forecaster;

/* Borrows the site. Its threads take the caller's priority. */
[[nodiscard]] yd_forecaster *yd_forecaster_start(const char *world_folder, const yd_site *site,
                                                 int threads, yd_error *error);

/* Withdraws the offer. */
void yd_forecaster_stop(yd_forecaster *forecaster);

/* Fails once a file could not be written. */
[[nodiscard]] bool yd_forecaster_check(const yd_forecaster *forecaster, yd_error *error);

#endif
