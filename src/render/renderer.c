#include "render/renderer.h"

#include "base/colour.h"
#include "render/air.h"
#include "render/daylight.h"
#include "render/paint_store.h"
#include "render/shadow_maps.h"
#include "render/targets.h"
#include "render/turf_pass.h"

enum { PANE_VERTICES = 6 };

/* As in pane.frag. */
typedef enum side_of_liquid { BEHIND_LIQUID = -1, EITHER_SIDE, BEFORE_LIQUID } side_of_liquid;

struct yd_renderer {
    yd_frame_block frame;
    yd_purpose purpose;
    yd_programs programs;
    yd_targets targets;
    GLuint uniforms;
    yd_quad_buffer pool;
    yd_paint_store paints;
    yd_air air;
    yd_shadows shadows;
    yd_shadow_maps shadow_maps;
    yd_occlusion *occlusion;
    yd_box_pass *boxes;
    yd_turf_pass *turf; /* null unless the scene has any */

    /* Of this frame */
    yd_draw_list lists[YD_STREAMS];
    yd_table_texture panes;
    int pane_count;
    const yd_skins *skins;
    double seconds;
    bool culling, submerged, has_liquid;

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
    /* calloc does not align as the block's matrices may ask. */
    yd_renderer *renderer = yd_must(aligned_alloc(alignof(yd_renderer), sizeof *renderer));
    memset(renderer, 0, sizeof *renderer);
    renderer->purpose = purpose;
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageCallback(note_gl_message, renderer);
    glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    glCreateBuffers(1, &renderer->uniforms);
    for (int stream = 0; stream < YD_STREAMS; stream++) {
        renderer->lists[stream] = yd_draw_list_create();
    }
    yd_air_create(&renderer->air);
    renderer->shadow_maps = yd_shadow_maps_create();
    renderer->occlusion = yd_occlusion_create(&renderer->programs);
    renderer->boxes = yd_box_pass_create();
    return renderer;
}

void yd_renderer_forget_scene(yd_renderer *renderer) {
    yd_paint_store_destroy(&renderer->paints);
    yd_shadows_destroy(&renderer->shadows);
    yd_air_forget_pictures(&renderer->air);
    yd_turf_pass_destroy(renderer->turf);
    renderer->turf = nullptr;
}

void yd_renderer_destroy(yd_renderer *renderer) {
    if (!renderer) {
        return;
    }
    glDebugMessageCallback(nullptr, nullptr);
    yd_renderer_forget_scene(renderer);
    for (int stream = 0; stream < YD_STREAMS; stream++) {
        yd_draw_list_destroy(&renderer->lists[stream]);
    }
    yd_table_texture_destroy(&renderer->panes);
    yd_box_pass_destroy(renderer->boxes);
    yd_occlusion_destroy(renderer->occlusion);
    yd_shadow_maps_destroy(&renderer->shadow_maps);
    yd_air_destroy(&renderer->air);
    yd_quad_buffer_destroy(&renderer->pool);
    yd_targets_destroy(&renderer->targets);
    yd_programs_destroy(&renderer->programs);
    glDeleteBuffers(1, &renderer->uniforms);
    free(renderer);
}

/* The pool */

/* Less a quarter, for the gaps in the pool and for what arrives before room is made. */
size_t yd_renderer_max_scene_bytes(void) {
    return yd_quad_buffer_max_quads() * sizeof(yd_unit) / 4 * 3;
}

void yd_renderer_warm_up(yd_renderer *renderer, const yd_scene *scene) {
    enum { LOADED_FOR_EACH_LISTED = 8 };
    if (scene->desc.turf) { /* it has no quads */
        return;
    }
    size_t budget = scene->desc.budget_bytes;
    size_t units =
        (budget < YD_USUAL_SCENE_BYTES ? budget : YD_USUAL_SCENE_BYTES) / sizeof(yd_unit);
    yd_quad_buffer_reserve(&renderer->pool, units);
    yd_occlusion_prepare(renderer->occlusion, &renderer->lists[YD_SOLID_QUADS],
                         units / LOADED_FOR_EACH_LISTED);
}

static void upload_meshes(yd_renderer *renderer, const yd_scene *scene) {
    for (size_t i = 0; i < scene->uploads.count; i++) {
        const yd_upload *upload = &scene->uploads.items[i];
        yd_quad_buffer_reserve(&renderer->pool, (size_t)upload->range.first + upload->range.count);
        glNamedBufferSubData(renderer->pool.buffer,
                             (GLintptr)(upload->range.first * sizeof(yd_unit)),
                             (GLsizeiptr)(upload->range.count * sizeof(yd_unit)), upload->units);
    }
}

static void upload_turf(yd_renderer *renderer, yd_turf *turf) {
    if (turf) {
        if (!renderer->turf) {
            renderer->turf = yd_turf_pass_create(turf, &renderer->programs);
        }
        yd_turf_pass_update(renderer->turf);
    }
}

bool yd_renderer_update(yd_renderer *renderer, yd_view *view, yd_scene *scene, yd_error *error) {
    if (!yd_scene_begin_frame(scene, error)) {
        return false;
    }
    yd_view_update(view, scene);
    yd_scene_end_frame(scene);
    upload_meshes(renderer, scene);
    upload_turf(renderer, scene->desc.turf);
    return true;
}

/* Preparing */

static void plan_shadows(yd_renderer *renderer, const yd_view *view, const yd_scene *scene,
                         const yd_frame_desc *desc) {
    const float *to_sun = view->settings.to_sun;
    int texels = yd_shadow_texels(desc->shadows, &view->settings.camera);
    bool cast = texels > 0 && (to_sun[0] != 0 || to_sun[1] != 0 || to_sun[2] != 0);
    if (cast) {
        yd_shadows_update(&renderer->shadows, view, scene, texels, desc->afresh);
    } else {
        yd_shadows_destroy(&renderer->shadows);
    }
    yd_frame_set_shadows(&renderer->frame, view, cast ? &renderer->shadows : nullptr);
}

static void describe_frame(yd_renderer *renderer, const yd_view *view, const yd_scene *scene,
                           const yd_frame_desc *desc) {
    yd_frame_block *frame = &renderer->frame;
    yd_sky sky = desc->sky ? *desc->sky : yd_usual_sky();
    *frame = (yd_frame_block){.seconds = (float)fmod(desc->seconds, YD_RIPPLE_SECONDS)};
    yd_frame_set_view(frame, view);
    yd_frame_set_daylight(frame, &sky, desc->hours);
    yd_frame_set_clouds(frame, &sky, view->settings.camera.pose.eye, desc->seconds);
    yd_air_prepare(&renderer->air, &sky, view, yd_skins_assets(scene->desc.skins), frame);
    plan_shadows(renderer, view, scene, desc);
    yd_skin sea = renderer->turf ? yd_turf_pass_water(renderer->turf) : (yd_skin){};
    const yd_skin *liquid = renderer->turf ? &sea : yd_skins_find(scene->desc.skins, view->liquid);
    renderer->submerged = view->shelter == YD_IN_LIQUID && liquid;
    if (renderer->submerged) {
        yd_frame_set_liquid(frame, liquid, view->light);
    }
    if (renderer->purpose == YD_FOR_MEASURING) {
        frame->exposure *= YD_MEASURING_LIGHT;
    }
    if (desc->clear_air) {
        frame->haze_per_node = 0;
    }
    glNamedBufferData(renderer->uniforms, sizeof *frame, frame, GL_STREAM_DRAW);
}

/* A plain sea is solid. */
static bool has_sea(const yd_renderer *renderer, bool clear) {
    return renderer->turf && yd_turf_pass_water(renderer->turf).clear == clear;
}

static void list_draws(yd_renderer *renderer, const yd_view *view, bool occlusion) {
    const yd_draws *draws = view->draws;
    renderer->culling =
        occlusion && draws[YD_SOLID_QUADS].count > 0 && renderer->frame.perspective > 0;
    for (int stream = 0; stream < YD_STREAMS; stream++) {
        yd_draw_list *list = &renderer->lists[stream];
        if (stream == YD_SOLID_QUADS && renderer->culling) {
            yd_draw_list_set(list, &draws[stream]);
            yd_occlusion_prepare(renderer->occlusion, list, list->quad_count);
        } else {
            yd_draw_list_load(list, &draws[stream]);
        }
    }
    renderer->has_liquid = renderer->submerged || has_sea(renderer, true) ||
                           draws[YD_CLEAR_QUADS].count + draws[YD_CLEAR_STREAM].count > 0;
    renderer->pane_count = (int)view->panes.count;
    if (view->panes.count > 0) {
        yd_table_texture_fill(&renderer->panes, GL_RGBA32UI, view->panes.items,
                              view->panes.count * sizeof *view->panes.items);
    }
}

bool yd_renderer_prepare(yd_renderer *renderer, const yd_view *view, const yd_scene *scene,
                         yd_frame_desc desc, yd_error *error) {
    yd_rectangle part = yd_camera_part(&view->settings.camera);
    GLenum format = renderer->purpose == YD_FOR_MEASURING ? GL_RGBA32F : GL_RGBA8;
    if (!yd_targets_resize(&renderer->targets, part.width, part.height, format, error)) {
        return false;
    }
    renderer->skins = scene->desc.skins;
    renderer->seconds = desc.seconds;
    describe_frame(renderer, view, scene, &desc);
    list_draws(renderer, view, desc.occlusion);
    if (renderer->turf) {
        yd_turf_pass_prepare(renderer->turf, view, &renderer->frame, desc.simple_materials);
    }
    yd_box_pass_set(renderer->boxes, desc.boxes, scene->desc.skins);
    return true;
}

/* Surfaces */

static void set_enabled(GLenum ability, bool enabled) { (enabled ? glEnable : glDisable)(ability); }

static void aim_at(const yd_renderer *renderer, GLuint framebuffer, GLenum depth_test) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, renderer->targets.width, renderer->targets.height);
    glDepthFunc(depth_test);
}

static void begin_surfaces(const yd_renderer *renderer, const yd_target *target) {
    static const float farthest = 0;
    aim_at(renderer, target->framebuffer, GL_GREATER);
    glClearBufferfv(GL_DEPTH, 0, &farthest);
}

static void draw_stream(yd_renderer *renderer, yd_stream stream, bool one_sided) {
    bool of_quads = stream == YD_SOLID_QUADS || stream == YD_CLEAR_QUADS;
    if (renderer->lists[stream].draws.count > 0) {
        set_enabled(GL_CULL_FACE, one_sided);
        yd_programs_use(&renderer->programs, of_quads ? YD_QUAD_PROGRAM : YD_FACET_PROGRAM);
        yd_draw_list_draw(&renderer->lists[stream], &renderer->pool);
        glEnable(GL_CULL_FACE);
    }
}

static void draw_phase(yd_renderer *renderer, yd_phase phase) {
    const yd_draw_list *list = &renderer->lists[YD_SOLID_QUADS];
    yd_occlusion_cull(renderer->occlusion, phase, list, &renderer->pool);
    aim_at(renderer, renderer->targets.solid.framebuffer, GL_GREATER);
    yd_programs_use(&renderer->programs, YD_QUAD_PROGRAM);
    yd_occlusion_draw(renderer->occlusion, phase, list);
}

/* Facets come after the quads that were seen last, which hide many of their costly pixels, and
 * before the test of the rest, which they hide in turn. */
static void draw_solids(yd_renderer *renderer) {
    const yd_targets *targets = &renderer->targets;
    begin_surfaces(renderer, &targets->solid);
    if (renderer->culling) {
        draw_phase(renderer, YD_RECALL);
    } else {
        draw_stream(renderer, YD_SOLID_QUADS, true);
    }
    draw_stream(renderer, YD_ONE_SIDED_STREAM, true);
    draw_stream(renderer, YD_TWO_SIDED_STREAM, false);
    if (renderer->culling) {
        yd_occlusion_reduce_depths(renderer->occlusion, targets->solid.depths, targets->width,
                                   targets->height);
        draw_phase(renderer, YD_RETEST);
    }
    yd_box_pass_draw(renderer->boxes, &renderer->programs);
    if (renderer->turf) {
        yd_turf_pass_draw_ground(renderer->turf);
    }
    if (has_sea(renderer, false)) {
        yd_turf_pass_draw_water(renderer->turf, 0);
    }
}

/* `hiding` is a texture of depths that the sea need not be drawn behind, or 0. */
static void draw_liquid_faces(yd_renderer *renderer, GLuint hiding) {
    if (has_sea(renderer, true)) {
        yd_turf_pass_draw_water(renderer->turf, hiding);
    }
    glEnable(GL_DEPTH_CLAMP); /* a swimmer's eye comes nearer than the near plane */
    draw_stream(renderer, YD_CLEAR_QUADS, !renderer->submerged);
    draw_stream(renderer, YD_CLEAR_STREAM, false);
    glDisable(GL_DEPTH_CLAMP);
}

static void draw_liquid(yd_renderer *renderer) {
    if (renderer->has_liquid) {
        yd_targets_add_clear(&renderer->targets);
        begin_surfaces(renderer, &renderer->targets.clear);
        if (renderer->submerged) { /* when every pixel is read */
            glClearBufferuiv(GL_COLOR, 0, (const GLuint[4]){});
        }
        draw_liquid_faces(renderer, renderer->targets.solid.depths);
    }
}

static void draw_shadows(yd_renderer *renderer) {
    glDepthFunc(GL_GREATER);
    yd_shadow_maps_draw(&renderer->shadow_maps, &renderer->shadows, &renderer->pool,
                        renderer->turf ? yd_turf_pass_sods(renderer->turf) : nullptr,
                        &renderer->programs);
    glBindBufferBase(GL_UNIFORM_BUFFER, YD_BINDING_FRAME, renderer->uniforms);
}

/* Shading */

static void shade_solids(yd_renderer *renderer) {
    const yd_targets *targets = &renderer->targets;
    glDepthMask(GL_FALSE);
    glTextureBarrier(); /* from here on, depths are read while they are being tested against */
    glBindTextureUnit(YD_UNIT_SURFACES, targets->solid.colours);
    glBindTextureUnit(YD_UNIT_DEPTHS, targets->solid.depths);
    glBindTextureUnit(YD_UNIT_CLEAR_DEPTHS, renderer->has_liquid ? targets->clear.depths : 0);
    aim_at(renderer, targets->over_solid, GL_LESS);
    if (!has_sea(renderer, true)) {
        yd_programs_cover(&renderer->programs, YD_SHADE_PROGRAM);
    }
    if (renderer->turf) {
        yd_turf_pass_shade(renderer->turf);
    }
}

static void shade_sky(yd_renderer *renderer) {
    glDepthFunc(GL_GEQUAL);
    glDisable(GL_CULL_FACE);
    yd_air_draw_sky(&renderer->air, &renderer->programs);
    glBindTextureUnit(YD_UNIT_ATLAS, renderer->paints.atlas.texture);
    glEnable(GL_CULL_FACE);
}

static void draw_panes(yd_renderer *renderer, side_of_liquid side) {
    if (renderer->pane_count > 0) {
        aim_at(renderer, renderer->targets.over_solid, GL_GREATER);
        glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
        glBindTextureUnit(YD_UNIT_QUADS, renderer->pool.texture);
        glBindTextureUnit(YD_UNIT_PANES, renderer->panes.texture);
        yd_programs_use(&renderer->programs, YD_PANE_PROGRAM);
        glUniform1f(YD_LOCATION_SIDE_OF_LIQUID, (float)side);
        yd_programs_draw(&renderer->programs, YD_PANE_PROGRAM,
                         PANE_VERTICES * renderer->pane_count);
    }
}

/* Glass and liquid, from back to front. */
static void blend_the_rest(yd_renderer *renderer) {
    bool from_outside = renderer->has_liquid && !renderer->submerged;
    glEnable(GL_BLEND);
    draw_panes(renderer, from_outside ? BEHIND_LIQUID : EITHER_SIDE);
    if (renderer->has_liquid) {
        aim_at(renderer, renderer->targets.over_clear, from_outside ? GL_LESS : GL_ALWAYS);
        glBlendFunc(GL_ONE, GL_SRC1_COLOR);
        glBindTextureUnit(YD_UNIT_SURFACES, renderer->targets.clear.colours);
        yd_programs_cover(&renderer->programs, from_outside ? YD_WATER_PROGRAM : YD_MURK_PROGRAM);
    }
    if (from_outside) {
        draw_panes(renderer, BEFORE_LIQUID);
    }
    glDisable(GL_BLEND);
    glDepthMask(GL_TRUE);
}

static const struct {
    const char *label;
    void (*draw)(yd_renderer *renderer);
} passes[] = {
    {"shadows", draw_shadows}, {"solids", draw_solids}, {"liquid", draw_liquid},
    {"shade", shade_solids},   {"sky", shade_sky},      {"blend", blend_the_rest},
};

static void show_in_window(const yd_targets *targets) {
    glBlitNamedFramebuffer(targets->over_solid, 0, 0, 0, targets->width, targets->height, 0, 0,
                           targets->width, targets->height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

bool yd_renderer_draw(yd_renderer *renderer, yd_error *error) {
    yd_paint_store_bind(&renderer->paints, renderer->skins, renderer->seconds);
    yd_air_bind(&renderer->air);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    for (size_t i = 0; i < YD_COUNT(passes); i++) {
        glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, passes[i].label);
        passes[i].draw(renderer);
        glPopDebugGroup();
    }
    glDisable(GL_CULL_FACE);
    glDisable(GL_DEPTH_TEST);
    if (renderer->purpose == YD_FOR_A_WINDOW) {
        show_in_window(&renderer->targets);
    }
    glFinish();
    GLenum code = glGetError();
    if (renderer->programs.failed) {
        *error = renderer->programs.error;
        return false;
    }
    return code == GL_NO_ERROR ||
           yd_fail(error, "OpenGL error 0x%04X: %s; try a smaller --memory or --size", code,
                   renderer->first_gl_error);
}

/* Reading back */

yd_draw_counts yd_renderer_counts(const yd_renderer *renderer) {
    yd_draw_counts counts =
        renderer->turf ? yd_turf_pass_counts(renderer->turf) : (yd_draw_counts){};
    if (renderer->culling) {
        counts = yd_occlusion_count(renderer->occlusion, &renderer->lists[YD_SOLID_QUADS]);
    }
    for (int stream = 0; stream < YD_STREAMS; stream++) {
        if (stream != YD_SOLID_QUADS || !renderer->culling) {
            counts.quads += renderer->lists[stream].quad_count;
            counts.draws += renderer->lists[stream].draws.count;
        }
    }
    counts.quads += (size_t)renderer->pane_count;
    counts.draws += renderer->pane_count > 0;
    return counts;
}

/* Panes and liquid leave no depth in a frame, so they are added to it now. */
static void finish_depths(yd_renderer *renderer) {
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    aim_at(renderer, renderer->targets.solid.framebuffer, GL_GREATER);
    draw_liquid_faces(renderer, 0);
    draw_panes(renderer, EITHER_SIDE);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glDisable(GL_CULL_FACE);
    glDisable(GL_DEPTH_TEST);
}

yd_image yd_renderer_read(yd_renderer *renderer, bool with_depth) {
    const yd_targets *targets = &renderer->targets;
    yd_image image = yd_image_create(targets->width, targets->height, with_depth);
    if (with_depth) {
        finish_depths(renderer);
    }
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, targets->over_solid);
    glReadPixels(0, 0, image.width, image.height, GL_RGB, GL_UNSIGNED_BYTE, image.rgb);
    if (with_depth) {
        glReadPixels(0, 0, image.width, image.height, GL_DEPTH_COMPONENT, GL_FLOAT, image.depth);
        for (int i = 0; i < image.width * image.height; i++) {
            image.depth[i] = yd_frame_distance(&renderer->frame, i % image.width, i / image.width,
                                               image.depth[i]);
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
