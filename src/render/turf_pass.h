/* turf_pass.h: draws an estate's ground and its water. As with nodes, triangles only note each
 * pixel's surface, and each pixel is then shaded once. */
#ifndef YD_TURF_PASS_H
#define YD_TURF_PASS_H

#include "render/frame.h"
#include "render/occlusion.h"
#include "render/sod_store.h"

typedef struct yd_turf_pass yd_turf_pass;

/* Borrows both. The turf must have uploaded nothing yet. */
yd_turf_pass *yd_turf_pass_create(yd_turf *turf, yd_programs *programs);
void yd_turf_pass_destroy(yd_turf_pass *pass);

/* At the end of the scene's frame: copies what has loaded, within a budget. */
void yd_turf_pass_update(yd_turf_pass *pass);

/* Borrows the frame until it is drawn. `simple` is as yd_quality's `simple_materials`. */
void yd_turf_pass_prepare(yd_turf_pass *pass, const yd_view *view, const yd_frame_block *frame,
                          bool simple);

/* These draw into what is bound. The first two note surfaces. The water leaves out what is behind
 * `depths`, which may be 0. */
void yd_turf_pass_draw_ground(yd_turf_pass *pass);
void yd_turf_pass_draw_water(yd_turf_pass *pass, GLuint depths);
void yd_turf_pass_shade(yd_turf_pass *pass);

yd_sod_store *yd_turf_pass_sods(yd_turf_pass *pass);
yd_skin yd_turf_pass_water(const yd_turf_pass *pass);
yd_draw_counts yd_turf_pass_counts(const yd_turf_pass *pass);

#endif
