/* renderer.h: draws a view with OpenGL 4.5. Faces note only each pixel's surface and depth, and
 * each pixel is then shaded once. Clear liquid is done in the same way, over that.
 * Threads: all calls come from the one whose GL context is current. */
#ifndef YD_RENDERER_H
#define YD_RENDERER_H

#include "base/image.h"
#include "luanti/sky.h"
#include "render/box_pass.h"
#include "render/occlusion.h"
#include "render/stopwatch.h"
#include "view/inspection.h"
#include "view/quality.h"
#include "view/view.h"

typedef struct yd_renderer yd_renderer;

typedef enum yd_purpose {
    YD_FOR_PICTURES,
    YD_FOR_A_WINDOW,  /* each picture is also copied to the context's window */
    YD_FOR_MEASURING, /* pictures are of floats, and have YD_MEASURING_LIGHT of the usual light */
} yd_purpose;

constexpr float YD_MEASURING_LIGHT = 0.4F;

yd_renderer *yd_renderer_create(yd_purpose purpose);
void yd_renderer_destroy(yd_renderer *renderer);

/* The largest budget that a scene may have. */
size_t yd_renderer_max_scene_bytes(void);

/* Makes room now for a scene of the usual size. With llvmpipe, growing the pool later would hold up
 * a frame by a millisecond for each megabyte, and need the old one and the new at once.
 * The first frame then compiles the shaders of liquid, or the first sight of it would hold one up.
 */
void yd_renderer_warm_up(yd_renderer *renderer, const yd_scene *scene, double far_nodes);

/* How many far sides the last picture showed. */
int yd_renderer_far_side_count(const yd_renderer *renderer);

/* One frame of a scene: takes in what has loaded, and chooses what to draw, also through
 * the view's gates: see view/portals.h. */
[[nodiscard]] bool yd_renderer_update(yd_renderer *renderer, yd_view *view, yd_scene *scene,
                                      yd_error *error);

/* To be called before it is given another scene, with other skins. */
void yd_renderer_forget_scene(yd_renderer *renderer);

typedef struct yd_frame_desc {
    double hours;              /* the time of day */
    double seconds;            /* for animations, ripples and clouds */
    const yd_sky *sky;         /* null is the usual one */
    yd_shadow_quality shadows; /* they also need the view's `to_sun` */
    bool occlusion;            /* culling, which changes no pixel */
    bool afresh;           /* nothing is taken from earlier frames, which shadows otherwise are */
    bool simple_materials; /* as in yd_quality */
    bool clear_air;        /* no haze, for measuring surfaces */
    bool clear_horizons;   /* no ripple or tint on a gate's far side, likewise */
    bool as_on_a_gpu;      /* whatever the driver: the tests' twin for tiler.h */
    const yd_drawn_boxes *boxes; /* may be null */
    yd_pass_times *pass_times;   /* if not null, this frame's are added to them */
    yd_inspection inspection;
    yd_pose onlooker; /* whose picture it is, when culling is inspected */
} yd_frame_desc;

/* Our own share of drawing: commands and uniforms. It belongs to the scene's frame. */
[[nodiscard]] bool yd_renderer_prepare(yd_renderer *renderer, const yd_view *view,
                                       const yd_scene *scene, yd_frame_desc desc, yd_error *error);

/* The driver's share. Waits for the GPU, and fails if GL has reported an error. */
[[nodiscard]] bool yd_renderer_draw(yd_renderer *renderer, yd_error *error);

/* Of the last picture drawn. */
yd_draw_counts yd_renderer_counts(const yd_renderer *renderer);

/* The last picture drawn. Destroy it with yd_image_destroy. */
yd_image yd_renderer_read(yd_renderer *renderer, bool with_depth);

typedef struct yd_exact_pixel {
    vec3 light; /* linear */
    float distance;
} yd_exact_pixel;

/* The same, for measuring. Release it with free(). */
yd_exact_pixel *yd_renderer_read_exactly(yd_renderer *renderer);

#endif
