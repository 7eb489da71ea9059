#include "render/frame.h"

#include "view/frontier.h"

static_assert(offsetof(yd_frame_block, screen) % sizeof(vec4) == 0, "std140 pads nothing before");
static_assert(YD_SHADER_CUT == YD_CUT && YD_SHADER_SLOTS == YD_SLOTS &&
                  YD_SHADER_CASCADES == YD_CASCADES && YD_SHADER_SECTORS == YD_SECTORS &&
                  YD_SHADER_VERTEX_STEPS == YD_VERTEX_STEPS &&
                  YD_SHADER_VERTEX_MARGIN == YD_VERTEX_MARGIN &&
                  YD_SHADER_UV_STEPS == YD_UV_STEPS && YD_SHADER_HEIGHT_STEPS == YD_HEIGHT_STEPS,
              "the shaders know these");

constexpr float HAZE_NODES = 3400; /* the air hides over half of what is this far away */
constexpr float LOWLAND_NODES = 200;
constexpr float THIN_AIR_NODES = 500; /* this far above that, the eye has half the haze */
constexpr float SLACK_TEXELS = 0.8F;

static void set_rays(yd_frame_block *frame, const yd_camera *camera) {
    yd_basis basis = yd_pose_basis(&camera->pose);
    yd_rectangle part = yd_camera_part(camera);
    bool parallel = camera->parallel_nodes > 0;
    float pixel = (float)(parallel ? camera->parallel_nodes / camera->height
                                   : 1 / yd_camera_focal_pixels(camera));
    float reach = parallel ? yd_camera_parallel_reach(camera) : 1;
    frame->perspective = parallel ? 0 : 1;
    frame->pixel_nodes[parallel] = pixel;
    frame->screen[0] = (float)part.width;
    frame->screen[1] = (float)part.height;
    glm_vec3_copy(basis.ahead, frame->ahead);
    glm_vec3_scale(basis.right, pixel, frame->ray_per_x);
    glm_vec3_scale(basis.up, pixel, frame->ray_per_y);
    glm_vec3_scale(basis.ahead, parallel ? -2 * reach : 0, frame->ray_per_depth);
    glm_vec3_scale(basis.ahead, reach, frame->ray_at_origin);
    glm_vec3_muladds(frame->ray_per_x, (float)(part.x - camera->width / 2.0), frame->ray_at_origin);
    glm_vec3_muladds(frame->ray_per_y, (float)(part.y - camera->height / 2.0),
                     frame->ray_at_origin);
}

void yd_frame_set_view(yd_frame_block *frame, const yd_view *view) {
    const yd_camera *camera = &view->settings.camera;
    yd_camera_matrix(camera, frame->to_clip);
    set_rays(frame, camera);
    for (int axis = 0; axis < 3; axis++) {
        frame->eye_in_pattern[axis] =
            (float)remainder(camera->pose.eye[axis] + 0.5, YD_PATTERN_NODES);
    }
    memcpy(frame->clip_plane, view->settings.portal.plane, sizeof frame->clip_plane);
    frame->near_nodes = YD_NEAR_NODES;
    frame->far_nodes = (float)view->settings.far_nodes;
    float altitude = fmaxf((float)view->settings.camera.pose.eye[YD_Y] - LOWLAND_NODES, 0);
    frame->haze_per_node = frame->perspective / HAZE_NODES / (1 + altitude / THIN_AIR_NODES);
    frame->frontier_fade = YD_FRONTIER_FADE;
    frame->shape_nodes = fminf(view->split_nodes / (float)yd_camera_focal_pixels(camera), 1e9F);
}

void yd_frame_set_shadows(yd_frame_block *frame, const yd_view *view, const yd_shadows *shadows) {
    for (int number = 0; number < YD_CASCADES; number++) {
        mat4 matrix = {[3] = {2}}; /* so that nothing is within it */
        if (shadows && shadows->cascades[number].radius > 0) {
            yd_cascade_matrix(&shadows->cascades[number], view->settings.camera.pose.eye, matrix);
        }
        glm_mat4_transpose(matrix);
        memcpy(frame->to_cascade[3 * number], matrix, 3 * sizeof(vec4));
    }
    /* Half way out in a cascade, a texel is four times the distance over the width of a map. */
    frame->shadow_slack = shadows ? SLACK_TEXELS * 4 / (float)shadows->texels : 0;
}

void yd_frame_set_liquid(yd_frame_block *frame, const yd_skin *liquid, uint8_t light) {
    constexpr float LEAST_DAYLIGHT = 0.3F;
    float day = glm_lerp(LEAST_DAYLIGHT, 1, (float)yd_light_by_day(light) / YD_SUNLIGHT);
    for (int channel = 0; channel < 3; channel++) {
        float natural =
            frame->sky_light[channel] + frame->to_sun[YD_Y] * frame->sun_colour[channel] / 2;
        float lit = fmaxf(day * day * natural, (float)liquid->glow / YD_SUNLIGHT);
        frame->liquid_colour[channel] = lit * liquid->colour[channel];
    }
    frame->liquid_colour[3] = liquid->clear;
}

float yd_frame_distance(const yd_frame_block *frame, int x, int y, float depth) {
    if (depth == 0) {
        return 0;
    }
    vec3 ray;
    vec3 per_depth;
    for (int axis = 0; axis < 3; axis++) {
        ray[axis] = frame->ray_at_origin[axis] + frame->ray_per_x[axis] * ((float)x + 0.5F) +
                    frame->ray_per_y[axis] * ((float)y + 0.5F);
        per_depth[axis] = frame->ray_per_depth[axis];
    }
    if (frame->perspective == 0) {
        return (1 - depth) * glm_vec3_norm(per_depth);
    }
    float distance = glm_vec3_norm(ray) * YD_NEAR_NODES / depth;
    return distance < frame->far_nodes ? distance : 0;
}
