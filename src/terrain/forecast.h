/* forecast.h: the layer that a server's prediction goes in. It is a horizon of one revision at a
 * time, which is kept in the cache and never in the store. If the cache cannot be used, it says so
 * and goes on in memory.
 * Threads: any number may read while one writes. */
#ifndef YD_FORECAST_H
#define YD_FORECAST_H

#include "terrain/horizon.h"

/* Past this it starts again from nothing. */
constexpr size_t YD_MAX_FORECAST_BYTES = 512 * YD_MIB;

typedef struct yd_forecast yd_forecast;

/* `folder` is for this server alone, and is made when it is needed. With null, it lives in memory.
 * It shows nothing until it has a revision. */
yd_forecast *yd_forecast_create(const char *folder);
void yd_forecast_destroy(yd_forecast *forecast);

/* Reading. Both accept null. */

yd_provider yd_forecast_provider(yd_forecast *forecast);

/* Moves into `changes` the sections that would now be read differently. */
void yd_forecast_take_changes(yd_forecast *forecast, yd_changes *changes);

/* Writing */

/* To be called at each step of a dialect. It shows what it has kept of that revision, and drops
 * every other; with 0 it shows nothing, and drops nothing. True if the writer has been replaced,
 * and then the caller must forget what it had put. */
bool yd_forecast_revise(yd_forecast *forecast, uint64_t revision);

/* Good until the next revision, and null with revision 0. Commit it as any other. */
yd_horizon_writer *yd_forecast_writer(const yd_forecast *forecast);

/* Takes a failure of the writer's. The next call of yd_forecast_revise replaces that. */
void yd_forecast_spoil(yd_forecast *forecast, const yd_error *error);

#endif
