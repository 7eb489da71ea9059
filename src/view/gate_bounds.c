#include "view/gate_bounds.h"

#include "base/numbers.h"
#include "gate/dimensions.h"
#include "gate/horizon.h"

constexpr int RIM_POINTS = 32;

void yd_gate_from_eye(const yd_gate_site *site, const double local[3], const double eye[3],
                      vec3 position) {
    double world[3];
    yd_gate_to_world(site, local, world);
    for (int axis = 0; axis < 3; axis++) {
        position[axis] = (float)(world[axis] - eye[axis]);
    }
}

yd_bounds yd_bounds_in_gate(const yd_gate_site *site, const double low[3], const double high[3],
                            const double eye[3]) {
    vec3 ends[2];
    yd_gate_from_eye(site, low, eye, ends[0]);
    yd_gate_from_eye(site, high, eye, ends[1]);
    yd_bounds bounds;
    glm_vec3_minv(ends[0], ends[1], bounds.corners[0]);
    glm_vec3_maxv(ends[0], ends[1], bounds.corners[1]);
    return bounds;
}

yd_bounds yd_bounds_of_gate(const yd_gate *gate, const double eye[3]) {
    double radius = hypot(YD_CHEVRON_OUTER, YD_CHEVRON_OUTER_WIDTH / 2);
    double front = fmax(YD_CHEVRON_LAMP_DEPTH, yd_kawoosh_reach(gate));
    return yd_bounds_in_gate(&gate->site, (double[]){-radius, -radius, -YD_CHEVRON_LAMP_DEPTH},
                             (double[]){radius, radius, front}, eye);
}

/* Widens a box in the picture, from -1 to 1, to hold a point in clip space. */
static void enclose(vec2 box[2], const vec4 point) {
    for (int axis = 0; axis < 2; axis++) {
        box[0][axis] = fminf(box[0][axis], point[axis] / point[3]);
        box[1][axis] = fmaxf(box[1][axis], point[axis] / point[3]);
    }
}

/* As much of the edge as is past the near plane. */
static void enclose_edge(vec2 box[2], vec4 from, vec4 to) {
    float from_inside = from[3] - from[2];
    float to_inside = to[3] - to[2];
    if (from_inside >= 0) {
        enclose(box, from);
    }
    if ((from_inside >= 0) != (to_inside >= 0)) {
        vec4 crossing;
        glm_vec4_lerp(from, to, from_inside / (from_inside - to_inside), crossing);
        enclose(box, crossing);
    }
}

/* The corners of a prism that holds the horizon, however it ripples, in clip space. */
static void find_prism(const yd_gate_site *site, const yd_camera *camera,
                       vec4 corners[2][RIM_POINTS]) {
    mat4 to_clip;
    yd_camera_matrix(camera, to_clip);
    double radius = YD_HORIZON_RADIUS / cos(M_PI / RIM_POINTS);
    for (int end = 0; end < 2; end++) {
        for (int i = 0; i < RIM_POINTS; i++) {
            double angle = 2 * M_PI * (i + 0.5) / RIM_POINTS;
            double z = YD_HORIZON_REST + (end ? YD_HORIZON_SWELL : -YD_HORIZON_SWELL);
            vec4 position = {[3] = 1};
            yd_gate_from_eye(site, (double[]){radius * cos(angle), radius * sin(angle), z},
                             camera->pose.eye, position);
            glm_mat4_mulv(to_clip, position, corners[end][i]);
        }
    }
}

static double pixel_at(float place, int pixels) {
    return (yd_within(place, -1, 1) + 1) / 2 * pixels;
}

yd_rectangle yd_horizon_rectangle(const yd_gate_site *site, const yd_camera *camera) {
    vec4 corners[2][RIM_POINTS];
    find_prism(site, camera, corners);
    vec2 box[2] = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (int end = 0; end < 2; end++) {
        for (int i = 0; i < RIM_POINTS; i++) {
            enclose_edge(box, corners[end][i], corners[end][(i + 1) % RIM_POINTS]);
            enclose_edge(box, corners[end][i], corners[!end][i]);
        }
    }
    yd_rectangle part = yd_camera_part(camera);
    int left = (int)floor(pixel_at(box[0][0], part.width));
    int bottom = (int)floor(pixel_at(box[0][1], part.height));
    int right = (int)ceil(pixel_at(box[1][0], part.width));
    int top = (int)ceil(pixel_at(box[1][1], part.height));
    if (left >= right || bottom >= top) {
        return (yd_rectangle){};
    }
    return (yd_rectangle){part.x + left, part.y + bottom, right - left, top - bottom};
}
