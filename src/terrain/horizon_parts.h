/* horizon_parts.h: what the horizon's reading and writing halves share. */
#ifndef YD_HORIZON_PARTS_H
#define YD_HORIZON_PARTS_H

#include "terrain/horizon.h"
#include "terrain/key_sets.h"

#include <pthread.h>

/* The names table is shared with mapblocks, so a server's far terrain must not be able to fill it.
 */
enum { YD_MAX_NAMES_IN_A_VISIT = YD_MAX_NAMES / 4, YD_MAX_NAMES_IN_A_HORIZON = YD_MAX_NAMES / 2 };

/* Each table goes by packed keys. */
struct yd_horizon {
    yd_cache *file;
    size_t bytes;          /* that its writer has put */
    pthread_mutex_t mutex; /* guards the rest */
    yd_table stored;
    yd_table changed;  /* since changes were last taken: a byte of the octants that differ */
    yd_table enlarged; /* were read while they were not stored */
    bool enlarged_is_incomplete;
    bool all_changed;
    yd_precedence precedence;
};

/* With the mutex held. `octants` has a bit for each whose cells may differ. */
void yd_horizon_note_change(yd_horizon *horizon, yd_key key, uint8_t octants);

/* As it was put, or null if it is not there or is damaged. The caller owns the new section. */
[[nodiscard]] bool yd_horizon_load(yd_horizon *horizon, yd_layer_access *access, yd_key key,
                                   const yd_section **section, yd_error *error);

#endif
