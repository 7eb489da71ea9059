#include "render/renderer.h"

#include "base/numbers.h"
#include "render/daylight.h"
#include "render/program.h"

static_assert(sizeof(struct yd_frame_block) == 64 + 12 * 16, "std140 adds no padding to these");
static_assert(YD_FINISH_FOLIAGE == YD_FOLIAGE && YD_FINISH_WATER == YD_WATER &&
                  YD_FINISH_GLOWING == YD_GLOWING,
              "the shader knows the finishes");

constexpr float HAZE_NODES = 2600;    /* the air hides over half of what is this far away */
constexpr float LEAST_LIGHT = 0.035F; /* enough to make out the walls of a cave */

enum { SURFACES, DEPTHS, PICTURE, TARGET_COUNT };

struct yd_renderer {
    struct yd_frame_block frame;
    bool offscreen;
    int width, height;
    GLuint terrain_program, shade_program;
    GLuint targets[TARGET_COUNT];
    GLuint terrain_framebuffer, picture_framebuffer; /* the second is 0 for a window */
    GLuint no_vertices, uniforms, look_texture;
    yd_quad_buffer pool;
    yd_draw_list list;
    GLuint command_buffer;   /* for frames with no occlusion culling */
    yd_occlusion *occlusion; /* made when it is first wanted */
    bool culling;            /* in this frame */
    yd_box_pass *boxes;      /* likewise made when first wanted */
    bool has_boxes;
    size_t quads_listed;
    yd_look looks[YD_LOOKS_WIDTH * YD_LOOKS_WIDTH];
    int stale_look_rows; /* from the first */
    char first_gl_error[256];
};

static void GLAPIENTRY note_gl_message(GLenum, GLenum type, GLuint, GLenum, GLsizei,
                                       const GLchar *text, const void *listener) {
    yd_renderer *renderer = (yd_renderer *)listener;
    if (type == GL_DEBUG_TYPE_ERROR && renderer->first_gl_error[0] == '\0') {
        snprintf(renderer->first_gl_error, sizeof renderer->first_gl_error, "%s", text);
    }
}

static GLuint create_texture(const char *label, GLenum format, int levels, int width, int height) {
    GLuint texture = 0;
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    glObjectLabel(GL_TEXTURE, texture, -1, label);
    glTextureStorage2D(texture, levels, format, width, height);
    glTextureParameteri(texture, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
    glTextureParameteri(texture, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return texture;
}

yd_renderer *yd_renderer_create(bool offscreen, yd_error *error) {
    /* calloc does not align as the block's matrix may ask. */
    yd_renderer *renderer = yd_must(aligned_alloc(alignof(yd_renderer), sizeof *renderer));
    memset(renderer, 0, sizeof *renderer);
    renderer->offscreen = offscreen;
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageCallback(note_gl_message, renderer);
    glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);

    renderer->terrain_program = yd_program_link(
        "terrain", (yd_program_desc){.vertex = yd_terrain_vert, .fragment = yd_terrain_frag},
        error);
    renderer->shade_program = yd_program_link(
        "shade", (yd_program_desc){.vertex = yd_screen_vert, .fragment = yd_shade_frag}, error);
    if (!renderer->terrain_program || !renderer->shade_program) {
        yd_renderer_destroy(renderer);
        return nullptr;
    }
    renderer->list = yd_draw_list_create();
    glCreateBuffers(1, &renderer->command_buffer);
    glCreateVertexArrays(1, &renderer->no_vertices);
    glCreateBuffers(1, &renderer->uniforms);
    glCreateFramebuffers(1, &renderer->terrain_framebuffer);
    glCreateFramebuffers(offscreen, &renderer->picture_framebuffer);
    renderer->look_texture =
        create_texture("looks", GL_SRGB8_ALPHA8, 1, YD_LOOKS_WIDTH, YD_LOOKS_WIDTH);
    yd_renderer_set_look(renderer, 0, (yd_look){{64, 62, 60}, YD_MATT}); /* what closes a cave */
    return renderer;
}

void yd_renderer_destroy(yd_renderer *renderer) {
    if (!renderer) {
        return;
    }
    glDebugMessageCallback(nullptr, nullptr);
    yd_occlusion_destroy(renderer->occlusion);
    yd_box_pass_destroy(renderer->boxes);
    yd_draw_list_destroy(&renderer->list);
    yd_quad_buffer_destroy(&renderer->pool);
    glDeleteBuffers(1, &renderer->command_buffer);
    glDeleteProgram(renderer->terrain_program);
    glDeleteProgram(renderer->shade_program);
    glDeleteFramebuffers(1, &renderer->terrain_framebuffer);
    glDeleteFramebuffers(1, &renderer->picture_framebuffer);
    glDeleteTextures(TARGET_COUNT, renderer->targets);
    glDeleteTextures(1, &renderer->look_texture);
    glDeleteVertexArrays(1, &renderer->no_vertices);
    glDeleteBuffers(1, &renderer->uniforms);
    free(renderer);
}

/* Less a quarter, for the gaps in the pool and for what arrives before room is made. */
size_t yd_renderer_max_scene_bytes(void) {
    return yd_quad_buffer_max_quads() * sizeof(yd_quad) / 4 * 3;
}

void yd_renderer_set_look(yd_renderer *renderer, uint16_t name, yd_look look) {
    renderer->looks[name] = look;
    renderer->stale_look_rows = yd_max(renderer->stale_look_rows, name / YD_LOOKS_WIDTH + 1);
}

void yd_renderer_upload(yd_renderer *renderer, const yd_scene *scene) {
    for (size_t i = 0; i < scene->uploads.count; i++) {
        const yd_upload *upload = &scene->uploads.items[i];
        yd_quad_buffer_reserve(&renderer->pool, (size_t)upload->range.first + upload->range.count);
        glNamedBufferSubData(renderer->pool.buffer,
                             (GLintptr)(upload->range.first * sizeof(yd_quad)),
                             (GLsizeiptr)(upload->range.count * sizeof(yd_quad)), upload->quads);
    }
}

static bool resize(yd_renderer *renderer, int width, int height, yd_error *error) {
    GLint limit = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
    if (width > limit || height > limit) {
        return yd_fail(error, "this graphics driver draws at most %dx%d; give a smaller --size",
                       limit, limit);
    }
    renderer->width = width;
    renderer->height = height;
    GLuint *targets = renderer->targets;
    glDeleteTextures(TARGET_COUNT, targets);
    targets[SURFACES] = create_texture("surfaces", GL_R32UI, 1, width, height);
    int step = 1 << (YD_DEPTH_LEVELS - 1);
    targets[DEPTHS] =
        create_texture("depths", GL_DEPTH_COMPONENT32F, YD_DEPTH_LEVELS,
                       (width + step - 1) / step * step, (height + step - 1) / step * step);
    GLuint terrain = renderer->terrain_framebuffer;
    glNamedFramebufferTexture(terrain, GL_COLOR_ATTACHMENT0, targets[SURFACES], 0);
    glNamedFramebufferTexture(terrain, GL_DEPTH_ATTACHMENT, targets[DEPTHS], 0);
    if (renderer->offscreen) {
        targets[PICTURE] = create_texture("picture", GL_RGBA8, 1, width, height);
        glNamedFramebufferTexture(renderer->picture_framebuffer, GL_COLOR_ATTACHMENT0,
                                  targets[PICTURE], 0);
    }
    return true;
}

static void describe_camera(const yd_camera *camera, struct yd_frame_block *frame) {
    yd_basis basis = yd_pose_basis(&camera->pose);
    float pixel = (float)(1 / yd_camera_focal_pixels(camera));
    yd_camera_matrix(camera, frame->to_clip);
    glm_vec3_scale(basis.right, pixel, frame->ray_per_x);
    glm_vec3_scale(basis.up, pixel, frame->ray_per_y);
    glm_vec3_copy(basis.ahead, frame->ray_at_origin);
    glm_vec3_muladds(frame->ray_per_x, -0.5F * (float)camera->width, frame->ray_at_origin);
    glm_vec3_muladds(frame->ray_per_y, -0.5F * (float)camera->height, frame->ray_at_origin);
    frame->ray_at_origin[3] = YD_NEAR_NODES;
    frame->ray_per_x[3] = pixel;
    frame->screen[0] = (float)camera->width;
    frame->screen[1] = (float)camera->height;
    for (int axis = 0; axis < 3; axis++) {
        frame->eye_in_pattern[axis] = (float)fmod(camera->pose.eye[axis] + 0.5, YD_PATTERN_NODES);
    }
}

static void describe_liquid(const yd_look *look, struct yd_frame_block *frame) {
    for (int channel = 0; channel < 3; channel++) {
        float light = look->finish == YD_GLOWING ? 1 : frame->sky_light[channel];
        frame->liquid_colour[channel] = light * powf((float)look->rgb[channel] / 255, 2.2F);
    }
    frame->liquid_colour[3] = 1;
}

static bool prepare_occlusion(yd_renderer *renderer, size_t quad_count, yd_error *error) {
    if (!renderer->occlusion) {
        renderer->occlusion = yd_occlusion_create(error);
    }
    if (renderer->occlusion) {
        yd_occlusion_prepare(renderer->occlusion, &renderer->list, quad_count);
    }
    return renderer->occlusion != nullptr;
}

bool yd_renderer_warm_up(yd_renderer *renderer, size_t scene_bytes, yd_error *error) {
    enum { LOADED_FOR_EACH_LISTED = 8 };
    size_t quads = scene_bytes / sizeof(yd_quad);
    yd_quad_buffer_reserve(&renderer->pool, quads);
    return prepare_occlusion(renderer, quads / LOADED_FOR_EACH_LISTED, error);
}

static bool prepare_draws(yd_renderer *renderer, const yd_view *view, bool occlusion,
                          yd_error *error) {
    yd_draw_list_set(&renderer->list, view);
    renderer->quads_listed = view->quad_count;
    renderer->culling = occlusion && view->quad_count > 0;
    if (!renderer->culling) {
        yd_draw_list_write_commands(&renderer->list, renderer->command_buffer, false);
        return true;
    }
    return prepare_occlusion(renderer, view->quad_count, error);
}

static bool prepare_boxes(yd_renderer *renderer, const yd_drawn_boxes *boxes, yd_error *error) {
    renderer->has_boxes = boxes && boxes->count > 0;
    if (!renderer->has_boxes) {
        return true;
    }
    if (!renderer->boxes) {
        renderer->boxes = yd_box_pass_create(error);
    }
    if (renderer->boxes) {
        yd_box_pass_set(renderer->boxes, boxes);
    }
    return renderer->boxes != nullptr;
}

bool yd_renderer_prepare(yd_renderer *renderer, const yd_view *view, yd_frame_desc desc,
                         yd_error *error) {
    const yd_camera *camera = &view->settings.camera;
    bool same_size = camera->width == renderer->width && camera->height == renderer->height;
    if (!same_size && !resize(renderer, camera->width, camera->height, error)) {
        return false;
    }
    struct yd_frame_block *frame = &renderer->frame;
    *frame = (struct yd_frame_block){
        .range = {(float)view->settings.far_nodes, 1 / HAZE_NODES, LEAST_LIGHT}};
    describe_camera(camera, frame);
    yd_daylight_at(desc.hours, frame);
    if (view->shelter == YD_IN_LIQUID) {
        describe_liquid(&renderer->looks[view->liquid_name], frame);
    }
    glNamedBufferData(renderer->uniforms, sizeof *frame, frame, GL_STREAM_DRAW);
    return prepare_draws(renderer, view, desc.occlusion, error) &&
           prepare_boxes(renderer, desc.boxes, error);
}

static void aim_at_terrain(const yd_renderer *renderer) {
    glBindFramebuffer(GL_FRAMEBUFFER, renderer->terrain_framebuffer);
    glViewport(0, 0, renderer->width, renderer->height);
    glDepthFunc(GL_GREATER);
    glUseProgram(renderer->terrain_program);
}

static void draw_phase(const yd_renderer *renderer, yd_phase phase) {
    yd_occlusion_cull(renderer->occlusion, phase, &renderer->list, &renderer->pool);
    aim_at_terrain(renderer);
    yd_occlusion_draw(renderer->occlusion, phase, &renderer->list);
}

static void draw_terrain(const yd_renderer *renderer) {
    static const float farthest = 0;
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "terrain");
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    aim_at_terrain(renderer);
    glClearBufferfv(GL_DEPTH, 0, &farthest);
    if (renderer->culling) {
        draw_phase(renderer, YD_RECALL);
        yd_occlusion_reduce_depths(renderer->occlusion, renderer->targets[DEPTHS], renderer->width,
                                   renderer->height);
        draw_phase(renderer, YD_RETEST);
    } else {
        yd_draw_list_run(&renderer->list, renderer->command_buffer, &renderer->pool);
    }
    if (renderer->has_boxes) {
        yd_box_pass_draw(renderer->boxes);
    }
    glDisable(GL_CULL_FACE);
    glDisable(GL_DEPTH_TEST);
    glPopDebugGroup();
}

/* All at once, since llvmpipe waits for its threads before each change to a texture. */
static void send_looks(yd_renderer *renderer) {
    if (renderer->stale_look_rows > 0) {
        glTextureSubImage2D(renderer->look_texture, 0, 0, 0, YD_LOOKS_WIDTH,
                            renderer->stale_look_rows, GL_RGBA, GL_UNSIGNED_BYTE, renderer->looks);
        renderer->stale_look_rows = 0;
    }
}

static void shade(const yd_renderer *renderer) {
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "shade");
    glBindFramebuffer(GL_FRAMEBUFFER, renderer->picture_framebuffer);
    glUseProgram(renderer->shade_program);
    glBindTextureUnit(YD_UNIT_SURFACES, renderer->targets[SURFACES]);
    glBindTextureUnit(YD_UNIT_DEPTHS, renderer->targets[DEPTHS]);
    glBindTextureUnit(YD_UNIT_LOOKS, renderer->look_texture);
    glBindVertexArray(renderer->no_vertices);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glPopDebugGroup();
}

bool yd_renderer_draw(yd_renderer *renderer, yd_error *error) {
    glBindBufferBase(GL_UNIFORM_BUFFER, YD_BINDING_FRAME, renderer->uniforms);
    send_looks(renderer);
    draw_terrain(renderer);
    shade(renderer);
    glFinish();
    GLenum code = glGetError();
    return code == GL_NO_ERROR ||
           yd_fail(error, "OpenGL error 0x%04X: %s; try a smaller --memory or --size", code,
                   renderer->first_gl_error);
}

yd_draw_counts yd_renderer_counts(const yd_renderer *renderer) {
    if (renderer->culling) {
        return yd_occlusion_count(renderer->occlusion, &renderer->list);
    }
    return (yd_draw_counts){.quads = renderer->quads_listed, .draws = renderer->list.draws.count};
}

static void depths_to_distances(const yd_renderer *renderer, float *depths) {
    struct yd_frame_block frame = renderer->frame;
    for (int y = 0; y < renderer->height; y++) {
        for (int x = 0; x < renderer->width; x++, depths++) {
            vec3 ray;
            glm_vec3_copy(frame.ray_at_origin, ray);
            glm_vec3_muladds(frame.ray_per_x, (float)x + 0.5F, ray);
            glm_vec3_muladds(frame.ray_per_y, (float)y + 0.5F, ray);
            float distance = *depths > 0 ? glm_vec3_norm(ray) * YD_NEAR_NODES / *depths : 0;
            *depths = distance < frame.range[0] ? distance : 0;
        }
    }
}

yd_image yd_renderer_read(const yd_renderer *renderer, bool with_depth) {
    yd_image image = yd_image_create(renderer->width, renderer->height, with_depth);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, renderer->picture_framebuffer);
    glReadPixels(0, 0, image.width, image.height, GL_RGB, GL_UNSIGNED_BYTE, image.rgb);
    if (with_depth) {
        glBindFramebuffer(GL_READ_FRAMEBUFFER, renderer->terrain_framebuffer);
        glReadPixels(0, 0, image.width, image.height, GL_DEPTH_COMPONENT, GL_FLOAT, image.depth);
        depths_to_distances(renderer, image.depth);
    }
    return image;
}
