/* maps.h: the minimap and the full-screen map, and what a server lets them show. */
#ifndef YD_MAPS_H
#define YD_MAPS_H

#include "app/viewer.h"
#include "window/controls.h"
#include "window/map_marks.h"
#include "window/overlay.h"
#include "window/quilt.h"

/* All zeroes is how it starts. */
typedef struct yd_maps {
    yd_quilt quilt;
    yd_marker marker;
    uint64_t estate_revision;
    bool had_grant;
    bool under_cover; /* as it has been for a moment */
    double steady_s;  /* when the eye last agreed with that */
    bool shows_cave;  /* which waits for its patches */
    int ceiling;      /* of the cave's slice */
} yd_maps;

/* What they are painted from, in one frame. */
typedef struct yd_map_facts {
    yd_viewer *viewer;
    yd_controls *controls;
    yd_overlay *overlay; /* for notices */
    yd_painter *painter;
    yd_rect window;
    bool position_hidden; /* by a server */
    bool in_form;
} yd_map_facts;

/* While the window's GL context is current. */
void yd_maps_destroy(yd_maps *maps);

/* Once a frame, with what has changed in the terrain since the last. It paints whichever map is
 * wanted and allowed, and moves a free camera to where one was clicked. */
[[nodiscard]] bool yd_maps_paint(yd_maps *maps, const yd_map_facts *facts,
                                 const yd_changes *changes, yd_error *error);

/* The rest are its parts. */

/* Around the eye, and out to what a server allows. Its lens has no place or scale yet. */
yd_sheet yd_sheet_around(const yd_viewer *viewer, bool is_cave);

/* Bookmarks, and the gates that the viewer knows of. */
void yd_map_paint_places(const yd_map_facts *facts, const yd_lens *lens, bool with_names);

void yd_minimap_paint(yd_maps *maps, const yd_map_facts *facts);

/* The first is also for while it is closed: a click may come in the frame that opens it. */
yd_sheet yd_full_map_aim(const yd_map_facts *facts);
void yd_full_map_paint(yd_maps *maps, const yd_map_facts *facts, const yd_sheet *sheet);

#endif
