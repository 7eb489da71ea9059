/* places.h: the named places of a source that has no server: the user's bookmarks, and the gates
 * that it has of its own. Any two gates among them can be connected. */
#ifndef YD_PLACES_H
#define YD_PLACES_H

#include "app/options.h"
#include "gate/dialler.h"
#include "sources/source.h"
#include "store/bookmarks.h"

typedef struct yd_place {
    yd_bookmark mark;
    yd_station station; /* if the mark has a gate */
    bool is_fixed;      /* it is the source's, and in no file of ours */
} yd_place;

/* All zeroes has none. */
typedef struct yd_places {
    YD_ARRAY(yd_place) all; /* the fixed ones first */
    size_t fixed_count;
    char *path;       /* of the bookmarks; null if they are not in use */
    yd_error trouble; /* why they could not be loaded at the start, or empty */
    yd_dialler dialler;
} yd_places;

/* Also dials what the options say. A picture has the user's bookmarks only if they ask for them. */
[[nodiscard]] bool yd_places_open(yd_places *places, const yd_options *options,
                                  const yd_source *source, yd_error *error);
void yd_places_close(yd_places *places);

/* In any letter case. Null if there is none. */
const yd_place *yd_places_find(const yd_places *places, const char *name);
[[nodiscard]] const yd_place *yd_places_demand(const yd_places *places, const char *name,
                                               yd_error *error);

yd_pose yd_place_pose(const yd_place *place);

/* Reads the bookmarks again, since an editor or another window may have changed them. The second
 * first does as yd_bookmarks_change. Both move the places. */
[[nodiscard]] bool yd_places_reload(yd_places *places, yd_error *error);
[[nodiscard]] bool yd_places_change(yd_places *places, const char *name,
                                    const yd_bookmark *bookmark, yd_error *error);

[[nodiscard]] bool yd_places_dial(yd_places *places, const yd_place *from, const yd_place *to,
                                  double start_s, yd_error *error);

/* The same for two names with a comma between them. */
[[nodiscard]] bool yd_places_dial_pair(yd_places *places, const char *pair, double start_s,
                                       yd_error *error);

#endif
