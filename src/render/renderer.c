#include "render/renderer.h"

#include "base/colour.h"
#include "render/inspector.h"
#include "render/passes.h"
#include "render/portal_shots.h"

#include <malloc.h>

struct yd_renderer {
    yd_studio studio;
    yd_shot *shot;
    yd_portal_shots portals;
    yd_inspector inspector;
    bool is_warming_up; /* until the first view is complete */

    /* Of this frame */
    const yd_skins *skins;
    double seconds;
    yd_pass_times *pass_times;

    char first_gl_error[256];
};

static void GLAPIENTRY note_gl_message(GLenum, GLenum type, GLuint, GLenum, GLsizei,
                                       const GLchar *text, const void *listener) {
    yd_renderer *renderer = (yd_renderer *)listener;
    if (type == GL_DEBUG_TYPE_ERROR && renderer->first_gl_error[0] == '\0') {
        snprintf(renderer->first_gl_error, sizeof renderer->first_gl_error, "%s", text);
    }
}

yd_renderer *yd_renderer_create(yd_purpose purpose) {
    yd_renderer *renderer = YD_NEW(yd_renderer, 1);
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageCallback(note_gl_message, renderer);
    glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    yd_studio_create(&renderer->studio, purpose);
    renderer->shot = yd_shot_create(&renderer->studio);
    return renderer;
}

void yd_renderer_forget_scene(yd_renderer *renderer) {
    yd_shadows_destroy(&renderer->shot->shadows);
    yd_portal_shots_destroy(&renderer->portals);
    yd_studio_forget_scene(&renderer->studio);
}

void yd_renderer_destroy(yd_renderer *renderer) {
    if (!renderer) {
        return;
    }
    glDebugMessageCallback(nullptr, nullptr);
    yd_portal_shots_destroy(&renderer->portals);
    yd_inspector_destroy(&renderer->inspector);
    yd_shot_destroy(renderer->shot);
    yd_studio_destroy(&renderer->studio);
    free(renderer);
}

/* The pool */

/* Less a quarter, for the gaps in the pool and for what arrives before room is made. */
size_t yd_renderer_max_scene_bytes(void) {
    return yd_quad_buffer_max_quads() * sizeof(yd_unit) / 4 * 3;
}

/* Each doubling of the range adds a level, though most worlds end too soon to fill it. */
static double usual_bytes(double far_nodes) {
    constexpr double USUAL_NODES = 1024;
    constexpr double SHARE_PER_LEVEL = 0.1;
    double levels = log2(fmax(fmin(far_nodes, YD_MAX_COORDINATE) / USUAL_NODES, 1));
    return YD_USUAL_SCENE_BYTES * (1 + SHARE_PER_LEVEL * levels);
}

void yd_renderer_warm_up(yd_renderer *renderer, const yd_scene *scene, double far_nodes) {
    if (scene->desc.turf) { /* it has no quads */
        return;
    }
    size_t units =
        (size_t)fmin(usual_bytes(far_nodes), (double)scene->desc.budget_bytes) / sizeof(yd_unit);
    renderer->shot->is_rehearsal = renderer->is_warming_up = true;
    yd_quad_buffer_reserve(&renderer->studio.pool, units);
}

/* A moving eye needs more than a still one. If the pool must grow for that, now is the time. */
static void finish_warming_up(yd_renderer *renderer, const yd_scene *scene) {
    enum { USED_FOR_EACH_SPARE = 6 };
    size_t used = scene->pool.top;
    yd_quad_buffer_reserve(&renderer->studio.pool, used + used / USED_FOR_EACH_SPARE);
    renderer->is_warming_up = false;
#ifdef M_TRIM_THRESHOLD
    malloc_trim(0); /* the rush of loading leaves 12 MiB free that drawing would never reuse */
#endif
}

/* A frame */

bool yd_renderer_update(yd_renderer *renderer, yd_view *view, yd_scene *scene, yd_error *error) {
    if (!yd_scene_begin_frame(scene, error)) {
        return false;
    }
    yd_portal_shots_update(&renderer->portals, renderer->shot, view, scene);
    yd_scene_end_frame(scene);
    yd_studio_upload(&renderer->studio, scene);
    if (renderer->is_warming_up && view->waiting_around == 0) {
        finish_warming_up(renderer, scene);
    }
    return true;
}

bool yd_renderer_prepare(yd_renderer *renderer, const yd_view *view, const yd_scene *scene,
                         yd_frame_desc desc, yd_error *error) {
    renderer->skins = scene->desc.skins;
    renderer->seconds = desc.seconds;
    renderer->pass_times = desc.pass_times;
    yd_inspector_prepare(&renderer->inspector, renderer->shot, view, scene, &desc);
    return yd_portal_shots_prepare(&renderer->portals, renderer->shot, view, scene, &desc, error) &&
           yd_shot_prepare(renderer->shot, view, scene, &desc, error);
}

static void show_in_window(const yd_targets *targets) {
    glBlitNamedFramebuffer(targets->over_solid, 0, 0, 0, targets->width, targets->height, 0, 0,
                           targets->width, targets->height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

bool yd_renderer_draw(yd_renderer *renderer, yd_error *error) {
    yd_stopwatch *stopwatch = &renderer->studio.stopwatch;
    if (renderer->studio.pool.units) {
        glFinish(); /* so that a tiler sees what has been uploaded */
    }
    yd_stopwatch_start(stopwatch, renderer->pass_times);
    yd_stopwatch_lap(stopwatch, "paints");
    yd_paint_store_bind(&renderer->studio.paints, renderer->skins, renderer->seconds);
    yd_portal_shots_draw(&renderer->portals);
    yd_inspector_begin(&renderer->inspector, renderer->shot);
    yd_passes_draw(renderer->shot);
    yd_portal_shots_look(&renderer->portals, renderer->shot);
    yd_inspector_finish(&renderer->inspector, renderer->shot);
    if (renderer->studio.purpose == YD_FOR_A_WINDOW) {
        yd_stopwatch_lap(stopwatch, "copy");
        show_in_window(&renderer->shot->targets);
    }
    yd_stopwatch_stop(stopwatch);
    glFinish();
    GLenum code = glGetError();
    if (renderer->studio.programs.failed) {
        *error = renderer->studio.programs.error;
        return false;
    }
    return code == GL_NO_ERROR ||
           yd_fail(error, "OpenGL error 0x%04X: %s; try a smaller --memory or --size", code,
                   renderer->first_gl_error);
}

/* Reading back */

int yd_renderer_far_side_count(const yd_renderer *renderer) {
    return (int)renderer->portals.far_sides.count;
}

yd_draw_counts yd_renderer_counts(const yd_renderer *renderer) {
    return yd_shot_counts(renderer->shot);
}

yd_image yd_renderer_read(yd_renderer *renderer, bool with_depth) {
    const yd_targets *targets = &renderer->shot->targets;
    yd_image image = yd_image_create(targets->width, targets->height, with_depth);
    if (with_depth) {
        yd_passes_finish_depths(renderer->shot);
    }
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, targets->over_solid);
    glReadPixels(0, 0, image.width, image.height, GL_RGB, GL_UNSIGNED_BYTE, image.rgb);
    if (with_depth) {
        glReadPixels(0, 0, image.width, image.height, GL_DEPTH_COMPONENT, GL_FLOAT, image.depth);
        for (int i = 0; i < image.width * image.height; i++) {
            image.depth[i] = yd_frame_distance(&renderer->shot->frame, i % image.width,
                                               i / image.width, image.depth[i]);
        }
    }
    return image;
}

yd_exact_pixel *yd_renderer_read_exactly(yd_renderer *renderer) {
    yd_image image = yd_renderer_read(renderer, true);
    size_t count = (size_t)image.width * (size_t)image.height;
    yd_exact_pixel *pixels = YD_NEW(yd_exact_pixel, count);
    glReadPixels(0, 0, image.width, image.height, GL_RGBA, GL_FLOAT, pixels);
    for (size_t i = 0; i < count; i++) {
        for (int channel = 0; channel < 3; channel++) {
            pixels[i].light[channel] = yd_linear_of_fraction(pixels[i].light[channel]);
        }
        pixels[i].distance = image.depth[i];
    }
    yd_image_destroy(&image);
    return pixels;
}
