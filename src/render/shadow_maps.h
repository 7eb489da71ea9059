/* shadow_maps.h: draws what view/shadows.h plans. */
#ifndef YD_SHADOW_MAPS_H
#define YD_SHADOW_MAPS_H

#include "render/draw_list.h"
#include "render/frame.h"
#include "render/program.h"
#include "render/ring_pass.h"
#include "render/sod_store.h"
#include "view/quality.h"

typedef struct yd_shadow_maps {
    GLuint maps, framebuffer, uniforms;
    int texels;
    yd_draw_list list;
} yd_shadow_maps;

yd_shadow_maps yd_shadow_maps_create(void);
void yd_shadow_maps_destroy(yd_shadow_maps *maps);

/* How wide a map should be for this camera, or 0 if there are to be none. */
int yd_shadow_texels(yd_shadow_quality quality, const yd_camera *camera);

/* Draws this frame's steps, and binds the maps. It leaves other uniforms and targets bound.
 * `sods` is null if the scene has no turf. */
void yd_shadow_maps_draw(yd_shadow_maps *maps, const yd_shadows *plan, const yd_quad_buffer *pool,
                         yd_sod_store *sods, yd_ring_pass *rings, yd_programs *programs);

#endif
