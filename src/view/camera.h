/* camera.h: where the eye is and what it sees. The axes are Luanti's, and so left-handed: Y is up,
 * +X is on the right of someone who faces +Z, and node n reaches from n - 0.5 to n + 0.5. */
#ifndef YD_CAMERA_H
#define YD_CAMERA_H

#include <cglm/cglm.h>

constexpr float YD_NEAR_NODES = 0.02F;
constexpr int YD_MAX_COORDINATE = 100000; /* of an eye, along each axis */

typedef struct yd_pose {
    double eye[3];
    double yaw;   /* degrees: 0 faces +Z, and 90 faces -X */
    double pitch; /* degrees: positive looks up */
} yd_pose;

/* In pixels, from a picture's lower left corner. */
typedef struct yd_rectangle {
    int x, y, width, height;
} yd_rectangle;

typedef struct yd_camera {
    yd_pose pose;
    double fov; /* vertical, in degrees */
    /* If not 0, rays are parallel, and the picture is this many nodes high. The eye is then the
     * point in its middle, and what is behind that shows too. */
    double parallel_nodes;
    int width, height;
    yd_rectangle part; /* the only part to be drawn; all zeroes is the whole */
} yd_camera;

static inline yd_rectangle yd_camera_part(const yd_camera *camera) {
    return camera->part.width ? camera->part : (yd_rectangle){0, 0, camera->width, camera->height};
}

typedef struct yd_basis {
    vec3 right, up, ahead;
} yd_basis;

yd_basis yd_pose_basis(const yd_pose *pose);

/* How many pixels wide a node appears from a distance of one node. */
double yd_camera_focal_pixels(const yd_camera *camera);

/* Within this a node appears wider than that many pixels. It is INFINITY for 0. */
double yd_camera_split_nodes(const yd_camera *camera, double pixels);

/* With parallel rays: how far in front of the eye, and behind it, anything is drawn. */
float yd_camera_parallel_reach(const yd_camera *camera);

/* With parallel rays: the distance from which things would look as large as they all do. */
float yd_camera_parallel_distance(const yd_camera *camera);

/* The distance from which something would look as large as it does from `distance`. */
static inline float yd_camera_apparent_distance(const yd_camera *camera, float distance) {
    return camera->parallel_nodes > 0 ? yd_camera_parallel_distance(camera) : distance;
}

/* Where the rays come from, relative to the eye: for parallel ones, from very far behind it. */
void yd_camera_source(const yd_camera *camera, vec3 source);

/* From positions relative to the eye into the clip space of the part that is drawn. Depth is
 * reversed and has no far plane: it is YD_NEAR_NODES over the distance ahead, which a float keeps
 * precise at any range. With parallel rays it falls evenly from 1 to 0 over their reach. */
void yd_camera_matrix(const yd_camera *camera, mat4 matrix);

#endif
