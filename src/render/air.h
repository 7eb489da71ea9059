/* air.h: the sky's passes, and the textures that it shares with haze and water. */
#ifndef YD_AIR_H
#define YD_AIR_H

#include "luanti/sky.h"
#include "render/frame.h"
#include "render/paint_store.h"
#include "render/program.h"

typedef struct yd_air {
    GLuint noise, clouds, frontier;
    yd_sky sky;                /* of this frame */
    yd_atlas_texture pictures; /* apart from the nodes', since a game may change them for ever */
    uint32_t places[YD_SKY_PICTURES];
    int body_count;
} yd_air;

void yd_air_create(yd_air *air);
void yd_air_destroy(yd_air *air);

/* Sets the places of the sky's pictures, and makes them if they have changed. `assets` may be null.
 */
void yd_air_prepare(yd_air *air, const yd_sky *sky, const yd_assets *assets, yd_frame_block *frame);

/* For other assets, which may have other pictures. */
void yd_air_forget_pictures(yd_air *air);

/* For one view, whose haze hides all at those distances. */
void yd_air_bind(const yd_air *air, const float hidden_nodes[YD_SECTORS]);

/* Wherever the depth test passes. It leaves its own atlas bound. */
void yd_air_draw_sky(const yd_air *air, yd_programs *programs);

#endif
