/* maps.h: the minimap and the full-screen map, and what a server lets them show. */
#ifndef YD_MAPS_H
#define YD_MAPS_H

#include "app/controls.h"
#include "app/map_marks.h"
#include "app/quilt.h"
#include "app/viewer.h"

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

/* What both maps are painted from, in one frame. */
typedef struct yd_map_facts {
    const yd_viewer *viewer;
    yd_controls *controls;
    yd_painter *painter;
    yd_rect window;
    bool position_hidden; /* by a server */
} yd_map_facts;

/* While the window's GL context is current. */
void yd_maps_destroy(yd_maps *maps);

/* A frame is: yd_maps_begin_frame, one of the next two or neither, and yd_maps_end_frame. */
[[nodiscard]] bool yd_maps_begin_frame(yd_maps *maps, yd_viewer *viewer, const yd_changes *changes,
                                       yd_error *error);
void yd_minimap_paint(yd_maps *maps, const yd_map_facts *facts);
void yd_full_map_paint(yd_maps *maps, const yd_map_facts *facts);
void yd_maps_end_frame(yd_maps *maps, const yd_viewer *viewer);

/* Moves a free camera to where a map was clicked, once the height there is known. False if that
 * turns out to have no terrain. */
bool yd_maps_travel(yd_map_controls *controls, yd_viewer *viewer);

/* Around the eye, and out to what the server allows. Its lens has yet to get a place and a scale.
 */
yd_sheet yd_sheet_around(const yd_viewer *viewer, bool is_cave);

#endif
