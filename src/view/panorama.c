#include "view/panorama.h"

#include "base/colour.h"
#include "base/memory.h"
#include "base/numbers.h"

#include <limits.h>

enum { FACES = 6 };

/* Faces reach this many pixels past the cube's edges, so that no sample has to blend two. */
enum { OVERLAP = 2 };

/* In a face's corner a degree covers three times as many pixels as in its middle, and a piece may
 * lie askew there. */
constexpr double GREATEST_STRETCH = 4;

typedef struct face {
    yd_camera camera;
    yd_basis basis;
    int low[2], high[2]; /* the pixels that are needed of it, inclusive */
} face;

typedef struct turn {
    float sine, cosine;
} turn;

typedef struct cube {
    face faces[FACES];
    double focal_pixels;
    yd_rectangle part;    /* of the panorama */
    turn *yaws, *pitches; /* of its columns and rows */
    uint8_t *face_of;     /* each of its pixels */
} cube;

/* The middle of a face is as fine as the panorama's equator. */
static int half_face_pixels(const yd_camera *panorama) {
    return (int)ceil(fmax(panorama->width / (2 * M_PI), panorama->height / M_PI));
}

yd_rectangle yd_panorama_piece(const yd_camera *panorama, int part_pixels) {
    int half = half_face_pixels(panorama);
    double radians = 2 * half <= part_pixels ? 2 * M_PI : part_pixels / (GREATEST_STRETCH * half);
    return (yd_rectangle){.width = (int)ceil(panorama->width * fmin(radians / (2 * M_PI), 1)),
                          .height = (int)ceil(panorama->height * fmin(radians / M_PI, 1))};
}

static turn turn_of(double degrees) {
    return (turn){(float)sin(yd_radians(degrees)), (float)cos(yd_radians(degrees))};
}

/* The cube keeps to the world's axes, so that a film does not shimmer as it turns. */
static cube cube_create(const yd_camera *panorama) {
    static const double angles[FACES][2] = {{0, 0}, {90, 0}, {180, 0}, {270, 0}, {0, 90}, {0, -90}};
    int half = half_face_pixels(panorama);
    cube made = {.focal_pixels = half, .part = yd_camera_part(panorama)};
    for (int i = 0; i < FACES; i++) {
        yd_camera camera = {.pose = panorama->pose};
        camera.pose.yaw = angles[i][0];
        camera.pose.pitch = angles[i][1];
        camera.width = camera.height = 2 * (half + OVERLAP);
        camera.fov = 2 * yd_degrees(atan2(half + OVERLAP, half));
        made.faces[i] = (face){camera, yd_pose_basis(&camera.pose), {INT_MAX, INT_MAX}, {-1, -1}};
    }
    made.yaws = YD_NEW(turn, (size_t)made.part.width);
    made.pitches = YD_NEW(turn, (size_t)made.part.height);
    made.face_of = YD_NEW(uint8_t, (size_t)made.part.width *(size_t)made.part.height);
    for (int x = 0; x < made.part.width; x++) {
        double across = (made.part.x + x + 0.5) / panorama->width;
        made.yaws[x] = turn_of(panorama->pose.yaw + 180 - 360 * across);
    }
    for (int y = 0; y < made.part.height; y++) {
        made.pitches[y] = turn_of(180 * (made.part.y + y + 0.5) / panorama->height - 90);
    }
    return made;
}

static void find_ray(const cube *sky, int x, int y, vec3 ray) {
    turn yaw = sky->yaws[x];
    turn pitch = sky->pitches[y];
    glm_vec3_copy((vec3){-yaw.sine * pitch.cosine, pitch.sine, yaw.cosine * pitch.cosine}, ray);
}

static uint8_t face_toward(cube *sky, vec3 ray) {
    int best = 0;
    for (int i = 1; i < FACES; i++) {
        float ahead = glm_vec3_dot(ray, sky->faces[i].basis.ahead);
        best = ahead > glm_vec3_dot(ray, sky->faces[best].basis.ahead) ? i : best;
    }
    return (uint8_t)best;
}

/* Where a ray meets a face: just after the middle of `pixel`, on the way to that of the next. */
typedef struct spot {
    int pixel[2];
    float fraction[2];
} spot;

static spot find_spot(const cube *sky, face *on, vec3 ray) {
    double scale = sky->focal_pixels / glm_vec3_dot(ray, on->basis.ahead);
    double from_middle[2] = {glm_vec3_dot(ray, on->basis.right), glm_vec3_dot(ray, on->basis.up)};
    spot found;
    for (int axis = 0; axis < 2; axis++) {
        double place = scale * from_middle[axis] + (on->camera.width - 1) / 2.0;
        found.pixel[axis] = (int)place;
        found.fraction[axis] = (float)(place - found.pixel[axis]);
    }
    return found;
}

static void share_out_pixels(cube *sky) {
    uint8_t *chosen = sky->face_of;
    for (int y = 0; y < sky->part.height; y++) {
        for (int x = 0; x < sky->part.width; x++, chosen++) {
            vec3 ray;
            find_ray(sky, x, y, ray);
            *chosen = face_toward(sky, ray);
            face *on = &sky->faces[*chosen];
            spot at = find_spot(sky, on, ray);
            for (int axis = 0; axis < 2; axis++) {
                on->low[axis] = yd_min(on->low[axis], at.pixel[axis]);
                on->high[axis] = yd_max(on->high[axis], at.pixel[axis] + 1);
            }
        }
    }
}

/* Colour is blended from four pixels, in linear light. Depth is that of the nearest. */
static void sample(const yd_image *drawn, spot at, yd_image *image, size_t target) {
    size_t width = (size_t)drawn->width;
    size_t first = (size_t)at.pixel[1] * width + (size_t)at.pixel[0];
    for (size_t channel = 0; channel < 3; channel++) {
        float rows[2];
        for (size_t row = 0; row < 2; row++) {
            const uint8_t *left = &drawn->rgb[3 * (first + row * width) + channel];
            rows[row] = glm_lerp(yd_linear_of(left[0]), yd_linear_of(left[3]), at.fraction[0]);
        }
        image->rgb[3 * target + channel] = yd_srgb_of(glm_lerp(rows[0], rows[1], at.fraction[1]));
    }
    if (image->depth) {
        size_t nearest = first + (at.fraction[0] > 0.5F) + (at.fraction[1] > 0.5F ? width : 0);
        image->depth[target] = drawn->depth[nearest];
    }
}

static void take_from_face(cube *sky, int number, const yd_image *drawn, yd_image *image) {
    face *on = &sky->faces[number];
    size_t target = 0;
    for (int y = 0; y < sky->part.height; y++) {
        for (int x = 0; x < sky->part.width; x++, target++) {
            if (sky->face_of[target] == number) {
                vec3 ray;
                find_ray(sky, x, y, ray);
                spot at = find_spot(sky, on, ray);
                at.pixel[0] -= on->low[0];
                at.pixel[1] -= on->low[1];
                sample(drawn, at, image, target);
            }
        }
    }
}

bool yd_panorama_draw(const yd_camera *panorama, yd_face_drawer *draw, void *context,
                      yd_image *image, yd_error *error) {
    cube sky = cube_create(panorama);
    share_out_pixels(&sky);
    bool ok = true;
    for (int number = 0; ok && number < FACES; number++) {
        face *on = &sky.faces[number];
        if (on->high[0] < 0) {
            continue;
        }
        on->camera.part = (yd_rectangle){on->low[0], on->low[1], on->high[0] - on->low[0] + 1,
                                         on->high[1] - on->low[1] + 1};
        yd_image drawn = {};
        ok = draw(context, &on->camera, &drawn, error);
        if (ok) {
            take_from_face(&sky, number, &drawn, image);
        }
        yd_image_destroy(&drawn);
    }
    free(sky.yaws);
    free(sky.pitches);
    free(sky.face_of);
    return ok;
}

/* Google's Photo Sphere properties. North is +Z, and a heading goes clockwise where a yaw does not.
 * A sphere that is not twice as wide as it is high has pixels that are not square. */
char *yd_panorama_xmp(const yd_camera *panorama) {
    int width = panorama->width;
    int height = panorama->height;
    double heading = fmod(360 - remainder(round(10 * panorama->pose.yaw) / 10, 360), 360);
    return yd_format("<x:xmpmeta xmlns:x=\"adobe:ns:meta/\">\n"
                     "<rdf:RDF xmlns:rdf=\"http://www.w3.org/1999/02/22-rdf-syntax-ns#\">\n"
                     "<rdf:Description rdf:about=\"\"\n"
                     " xmlns:GPano=\"http://ns.google.com/photos/1.0/panorama/\"\n"
                     " GPano:ProjectionType=\"equirectangular\"\n"
                     " GPano:UsePanoramaViewer=\"True\"\n"
                     " GPano:PoseHeadingDegrees=\"%.1f\"\n"
                     " GPano:FullPanoWidthPixels=\"%d\"\n"
                     " GPano:FullPanoHeightPixels=\"%d\"\n"
                     " GPano:CroppedAreaImageWidthPixels=\"%d\"\n"
                     " GPano:CroppedAreaImageHeightPixels=\"%d\"\n"
                     " GPano:CroppedAreaLeftPixels=\"0\"\n"
                     " GPano:CroppedAreaTopPixels=\"0\"/>\n"
                     "</rdf:RDF>\n"
                     "</x:xmpmeta>",
                     heading, width, height, width, height);
}
