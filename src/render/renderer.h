/* renderer.h: draws a view with OpenGL 4.5, in two passes. The first draws every quad, and notes
 * only each pixel's surface and depth. The second shades each pixel once.
 * Threads: all calls come from the one whose GL context is current. */
#ifndef YD_RENDERER_H
#define YD_RENDERER_H

#include "base/image.h"
#include "render/boxes.h"
#include "render/occlusion.h"
#include "terrain/look.h"
#include "view/view.h"

typedef struct yd_renderer yd_renderer;

/* Draws into the context's window, or if `offscreen`, into a picture of its own. */
[[nodiscard]] yd_renderer *yd_renderer_create(bool offscreen, yd_error *error);
void yd_renderer_destroy(yd_renderer *renderer);

/* The largest budget that a scene may have. */
size_t yd_renderer_max_scene_bytes(void);

/* Does now what would otherwise hold up a frame later: with llvmpipe, growing the buffer of quads
 * takes about a millisecond for each megabyte. */
[[nodiscard]] bool yd_renderer_warm_up(yd_renderer *renderer, size_t scene_bytes, yd_error *error);

void yd_renderer_set_look(yd_renderer *renderer, uint16_t name, yd_look look);

/* To be called after each of the scene's frames, drawn or not. */
void yd_renderer_upload(yd_renderer *renderer, const yd_scene *scene);

typedef struct yd_frame_desc {
    double hours; /* the time of day */
    /* Culling leaves every depth as it was. It changes the order of drawing, though, and so which
     * quad colours a pixel where two are at exactly the same depth. */
    bool occlusion;
    const yd_drawn_boxes *boxes; /* may be null */
} yd_frame_desc;

/* Our own share of drawing: commands and uniforms. */
[[nodiscard]] bool yd_renderer_prepare(yd_renderer *renderer, const yd_view *view,
                                       yd_frame_desc desc, yd_error *error);

/* The driver's share. Waits for the GPU, and fails if GL has reported an error. */
[[nodiscard]] bool yd_renderer_draw(yd_renderer *renderer, yd_error *error);

/* Of the last picture drawn. */
yd_draw_counts yd_renderer_counts(const yd_renderer *renderer);

/* The last picture drawn. Destroy it with yd_image_destroy. */
yd_image yd_renderer_read(const yd_renderer *renderer, bool with_depth);

#endif
