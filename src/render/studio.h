/* studio.h: what all the views of a scene share on the GPU. */
#ifndef YD_RENDER_STUDIO_H
#define YD_RENDER_STUDIO_H

#include "render/air.h"
#include "render/paint_store.h"
#include "render/renderer.h"
#include "render/ring_pass.h"
#include "render/stopwatch.h"
#include "render/turf_pass.h"

typedef struct yd_studio {
    yd_purpose purpose;
    yd_programs programs;
    yd_quad_buffer pool;
    yd_paint_store paints;
    yd_air air;
    yd_ring_pass *rings;
    yd_stopwatch stopwatch;
    yd_turf_pass *turf; /* null unless the scene has any */
} yd_studio;

/* It must not move afterwards. */
void yd_studio_create(yd_studio *studio, yd_purpose purpose);
void yd_studio_destroy(yd_studio *studio);

void yd_studio_forget_scene(yd_studio *studio);

/* At the end of the scene's frame: copies what has loaded. */
void yd_studio_upload(yd_studio *studio, const yd_scene *scene);

#endif
