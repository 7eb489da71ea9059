/* grid.h: the nodes of a level 0 section and of a rim around it, laid out so that any node's
 * neighbours are a fixed step away. Shapes and smooth light both need all 26 of them.
 *
 * Smooth light is Luanti's: a corner has the mean light of the open nodes that touch it, or the
 * sun's if any of them has that, and is shaded by how many are not open. */
#ifndef YD_GRID_H
#define YD_GRID_H

#include "base/simd.h"
#include "mesh/input.h"
#include "mesh/quad.h"

enum {
    YD_GRID_WIDTH = YD_SECTION_WIDTH + 2,
    YD_GRID_NODES = YD_GRID_WIDTH * YD_GRID_WIDTH * YD_GRID_WIDTH
};

enum { YD_MAX_PALETTE = 1 << 16 };

typedef struct yd_grid {
    const yd_mesh_input *input;
    uint64_t rimmed;                   /* a bit for each y + 1 whose rim is filled in */
    uint16_t nodes[YD_GRID_NODES + 1]; /* light : 8 | nature : 8. The last is only slack */
    const yd_skin *palette_skins[YD_MAX_PALETTE]; /* null where unknown */
    uint8_t palette_natures[YD_MAX_PALETTE];
    uint32_t shaped[YD_SECTION_WIDTH][YD_SECTION_WIDTH]; /* by y and z: see yd_is_shaped */
} yd_grid;

/* Each runs from -1 to 32. */
static inline int yd_grid_at(int x, int y, int z) {
    return ((y + 1) * YD_GRID_WIDTH + z + 1) * YD_GRID_WIDTH + x + 1;
}

static inline int yd_grid_stride(int axis) {
    return yd_grid_at(axis == YD_X, axis == YD_Y, axis == YD_Z) - yd_grid_at(0, 0, 0);
}

/* Borrows `input`. The rim is dear and seldom all needed, so it is left for the next function. */
void yd_grid_fill(yd_grid *grid, const yd_mesh_input *input);

/* Fills in what touches the section's cells in those layers: a bit for each y. */
void yd_grid_fill_rim(yd_grid *grid, uint32_t layers);

static inline uint8_t yd_grid_light(const yd_grid *grid, int node) {
    return (uint8_t)grid->nodes[node];
}

/* Of a node of the rim; null if it is unknown. */
const yd_skin *yd_grid_skin_beyond(const yd_grid *grid, int x, int y, int z);

/* Faces on one side of some of the section's cells. */
typedef struct yd_grid_faces {
    int side;
    size_t count;
    const uint32_t *cells;
    const uint8_t *finishes;  /* for each: its glow, plus YD_UNSHADED if it takes no shade */
    uint32_t *looks, *lights; /* the two words of each one's surface */
} yd_grid_faces;

enum { YD_UNSHADED = 16 };

/* Sets the lights and the shade of each face. */
void yd_grid_light_faces(yd_grid *grid, const yd_grid_faces *faces);

/* By x + 2y + 4z. */
typedef struct yd_corner_lights {
    yd_f32x8 day, night, shade;
} yd_corner_lights;

/* Of a node that light passes through. The rim that touches it must be filled in. */
void yd_grid_light_corners(const yd_grid *grid, int node, yd_corner_lights *corners);

#endif
