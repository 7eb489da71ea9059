/* races.h: a race for one region's layers, against an asset server of its own. */
#ifndef YD_RACES_H
#define YD_RACES_H

#include "region/race.h"
#include "support/asset_server.h"
#include "support/layered.h"

/* It must not move. */
typedef struct race_trial {
    const char *folder; /* what the server serves */
    asset_server *server;
    yd_region region; /* its layers are assets 1 to 4, unless they are changed before the start */
    yd_estate estate;
    double patience_s; /* longer than any test, unless it is changed */
    yd_race *race;
    const yd_layers *now; /* as they were last looked at */
} race_trial;

void prepare_race(race_trial *self);
void start_race(race_trial *self, const char *path); /* such as "/cap" */
void end_race(race_trial *self);

/* Each of these brings `now` up to date. */
void look_at_layers(race_trial *self);
void finish_race(race_trial *self);
#define await_layers(self, condition)                                                              \
    for (int glances = (look_at_layers(self), 0); !(condition);                                    \
         look_at_race_again(self, ++glances)) {                                                    \
    }
void look_at_race_again(race_trial *self, int glances);

/* Each layer shows its own colour (R, G, B or Y), a stand-in (s), or has no base colour map (-). */
void assert_layers(const yd_layers *layers, const char *expected);

/* Finishes a race that has not been started, and gives what it printed. */
const char *what_race_says(race_trial *self, const char *path);

#endif
