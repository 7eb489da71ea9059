#include "gate/model.h"

#include "base/numbers.h"
#include "gate/dial.h"

enum { CORNERS = 4 };

/* A line in the ring's cross-section, which is swept around. With the radius to the right and z
 * upward, the outside is on its right. */
typedef struct stroke {
    double from_radius, from_z, to_radius, to_z;
    uint8_t part;
} stroke;

/* clang-format off */
static const stroke fine_shell[] = {
    {YD_RING_OUTER,       -YD_RING_DEPTH,       YD_RING_OUTER,       YD_RING_DEPTH,        YD_PART_WALL},
    {YD_RING_OUTER,       YD_RING_DEPTH,        YD_RING_TRACK_OUTER, YD_RING_DEPTH,        YD_PART_FRONT},
    {YD_RING_TRACK_OUTER, YD_RING_DEPTH,        YD_RING_TRACK_OUTER, YD_RING_BAND_DEPTH,   YD_PART_WALL},
    {YD_RING_TRACK_INNER, YD_RING_BAND_DEPTH,   YD_RING_TRACK_INNER, YD_RING_DEPTH,        YD_PART_WALL},
    {YD_RING_TRACK_INNER, YD_RING_DEPTH,        YD_RING_MOUTH,       YD_RING_MOUTH_DEPTH,  YD_PART_FRONT},
    {YD_RING_MOUTH,       YD_RING_MOUTH_DEPTH,  YD_RING_MOUTH,       -YD_RING_MOUTH_DEPTH, YD_PART_WALL},
    {YD_RING_MOUTH,       -YD_RING_MOUTH_DEPTH, YD_RING_TRACK_INNER, -YD_RING_DEPTH,       YD_PART_REAR},
    {YD_RING_TRACK_INNER, -YD_RING_DEPTH,       YD_RING_OUTER,       -YD_RING_DEPTH,       YD_PART_REAR},
};

static const stroke coarse_shell[] = {
    {YD_RING_OUTER, -YD_RING_DEPTH, YD_RING_OUTER, YD_RING_DEPTH,  YD_PART_WALL},
    {YD_RING_OUTER, YD_RING_DEPTH,  YD_RING_MOUTH, YD_RING_DEPTH,  YD_PART_FRONT},
    {YD_RING_MOUTH, YD_RING_DEPTH,  YD_RING_MOUTH, -YD_RING_DEPTH, YD_PART_WALL},
    {YD_RING_MOUTH, -YD_RING_DEPTH, YD_RING_OUTER, -YD_RING_DEPTH, YD_PART_REAR},
};
/* clang-format on */

int yd_gate_segments(int level) {
    static const int segments[YD_GATE_LEVELS] = {YD_RING_SEGMENTS, 19, 12, 8};
    return segments[level];
}

int yd_gate_level(double tolerance_nodes) {
    int level = YD_GATE_LEVELS - 1;
    while (level > 0 &&
           YD_RING_OUTER * (1 - cos(M_PI / yd_gate_segments(level))) > tolerance_nodes) {
        level--;
    }
    return level;
}

static void add_quad(yd_ring_vertices *vertices, yd_ring_vertex corners[CORNERS]) {
    vec3 diagonals[2];
    glm_vec3_sub(corners[2].position, corners[0].position, diagonals[0]);
    glm_vec3_sub(corners[3].position, corners[1].position, diagonals[1]);
    for (int i = 0; i < CORNERS; i++) {
        glm_vec3_crossn(diagonals[0], diagonals[1], corners[i].normal);
        YD_PUSH(*vertices, corners[i]);
    }
}

/* The ring */

static yd_ring_vertex ring_vertex(double radius, double z, int side, int level, uint8_t part) {
    double degrees = 360.0 * (side % yd_gate_segments(level)) / yd_gate_segments(level);
    long steps = lround((degrees + 360 - yd_chevron_degrees(0)) * YD_CHEVRONS / 360);
    int chevron = (int)(steps % YD_CHEVRONS);
    double angle = yd_radians(degrees);
    double past = yd_radians(yd_chevron_degrees(chevron)) - angle;
    return (yd_ring_vertex){
        .position = {(float)(radius * cos(angle)), (float)(radius * sin(angle)), (float)z},
        .pattern = {(float)radius, (float)(radius * sin(past)), (float)(radius * cos(past))},
        .part = part,
        .chevron = (uint8_t)chevron,
    };
}

static void sweep(yd_ring_vertices *vertices, const stroke *line, int level) {
    for (int side = 0; side < yd_gate_segments(level); side++) {
        yd_ring_vertex corners[CORNERS] = {
            ring_vertex(line->from_radius, line->from_z, side, level, line->part),
            ring_vertex(line->from_radius, line->from_z, side + 1, level, line->part),
            ring_vertex(line->to_radius, line->to_z, side + 1, level, line->part),
            ring_vertex(line->to_radius, line->to_z, side, level, line->part),
        };
        add_quad(vertices, corners);
    }
}

void yd_ring_add_shell(yd_ring_vertices *vertices, int level) {
    const stroke *lines = level == 0 ? fine_shell : coarse_shell;
    size_t count = level == 0 ? YD_COUNT(fine_shell) : YD_COUNT(coarse_shell);
    for (size_t i = 0; i < count; i++) {
        sweep(vertices, &lines[i], level);
    }
}

void yd_ring_add_band(yd_ring_vertices *vertices, int level) {
    static const stroke band = {YD_RING_TRACK_OUTER + YD_RING_BAND_OVERLAP, YD_RING_BAND_DEPTH,
                                YD_RING_TRACK_INNER - YD_RING_BAND_OVERLAP, YD_RING_BAND_DEPTH,
                                YD_PART_FRONT};
    if (level == 0) {
        sweep(vertices, &band, level);
    }
}

/* Chevrons */

/* A corner of the wedge, or of one that is `inset` within it. They run anticlockwise from the
 * inner left, as the top chevron is seen from the front. */
static yd_ring_vertex wedge_vertex(int chevron, int corner, double inset, double z, uint8_t part) {
    bool outer = corner >= 2;
    double half = (outer ? YD_CHEVRON_OUTER_WIDTH : YD_CHEVRON_INNER_WIDTH) / 2 - inset;
    double across = corner == 1 || corner == 2 ? half : -half;
    double out = outer ? YD_CHEVRON_OUTER : YD_CHEVRON_INNER + inset;
    double x = cos(yd_radians(yd_chevron_degrees(chevron)));
    double y = sin(yd_radians(yd_chevron_degrees(chevron)));
    return (yd_ring_vertex){
        .position = {(float)(out * x + across * y), (float)(out * y - across * x), (float)z},
        .pattern = {(float)out, (float)across, (float)out},
        .slide = {(float)(-YD_CHEVRON_SLIDE * x), (float)(-YD_CHEVRON_SLIDE * y)},
        .part = part,
        .chevron = (uint8_t)chevron,
    };
}

/* One at the front, and one at the rear. */
static void add_faces(yd_ring_vertices *vertices, int chevron, double inset, double depth) {
    yd_ring_vertex front[CORNERS];
    yd_ring_vertex rear[CORNERS];
    for (int i = 0; i < CORNERS; i++) {
        front[i] = wedge_vertex(chevron, i, inset, depth, YD_PART_CHEVRON);
        rear[CORNERS - 1 - i] = wedge_vertex(chevron, i, inset, -depth, YD_PART_CHEVRON);
    }
    add_quad(vertices, front);
    add_quad(vertices, rear);
}

static void add_walls(yd_ring_vertices *vertices, int chevron) {
    for (int i = 0; i < CORNERS; i++) {
        int next = (i + 1) % CORNERS;
        yd_ring_vertex corners[CORNERS] = {
            wedge_vertex(chevron, i, 0, -YD_CHEVRON_DEPTH, YD_PART_CHEVRON_WALL),
            wedge_vertex(chevron, next, 0, -YD_CHEVRON_DEPTH, YD_PART_CHEVRON_WALL),
            wedge_vertex(chevron, next, 0, YD_CHEVRON_DEPTH, YD_PART_CHEVRON_WALL),
            wedge_vertex(chevron, i, 0, YD_CHEVRON_DEPTH, YD_PART_CHEVRON_WALL),
        };
        add_quad(vertices, corners);
    }
}

void yd_ring_add_chevrons(yd_ring_vertices *vertices, int level) {
    for (int chevron = 0; chevron < YD_CHEVRONS; chevron++) {
        add_faces(vertices, chevron, 0, YD_CHEVRON_DEPTH);
        if (level == 0) {
            add_faces(vertices, chevron, YD_CHEVRON_ARM, YD_CHEVRON_LAMP_DEPTH);
            add_walls(vertices, chevron);
        }
    }
}
