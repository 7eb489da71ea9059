/* grid.h: the nodes of a level 0 section and of a rim around it, laid out so that any node's
 * neighbours are a fixed step away. Shapes and smooth light both need all 26 of them.
 *
 * Smooth light is Luanti's: a corner has the mean light of the open nodes that touch it, or the
 * sun's if any of them has that, and is shaded by how many are not open. */
#ifndef YD_GRID_H
#define YD_GRID_H

#include "mesh/input.h"
#include "mesh/quad.h"

enum {
    YD_GRID_WIDTH = YD_SECTION_WIDTH + 2,
    YD_GRID_NODES = YD_GRID_WIDTH * YD_GRID_WIDTH * YD_GRID_WIDTH
};

enum { YD_MAX_PALETTE = 1 << 16 };

typedef struct yd_grid {
    const yd_skin *skins[YD_GRID_NODES]; /* null where unknown; only for a mesh with shapes */
    uint8_t lights[YD_GRID_NODES];
    uint8_t natures[YD_GRID_NODES];               /* what smooth light needs of a skin */
    const yd_skin *palette_skins[YD_MAX_PALETTE]; /* scratch */
    uint8_t palette_natures[YD_MAX_PALETTE];
} yd_grid;

/* Each runs from -1 to 32. */
static inline int yd_grid_at(int x, int y, int z) {
    return ((y + 1) * YD_GRID_WIDTH + z + 1) * YD_GRID_WIDTH + x + 1;
}

static inline int yd_grid_stride(int axis) {
    return yd_grid_at(axis == YD_X, axis == YD_Y, axis == YD_Z) - yd_grid_at(0, 0, 0);
}

void yd_grid_fill(yd_grid *grid, const yd_mesh_input *input);

/* A bit for each x where the node is drawn in its own shape. */
uint32_t yd_grid_shaped_in_row(const yd_grid *grid, int y, int z);

/* Sets the lights, and if `shaded` the shade, of one side of a section's cell. */
void yd_grid_light_face(const yd_grid *grid, int cell, int glow, bool shaded, yd_surface *surface);

typedef struct yd_corner_light {
    float day, night, shade;
} yd_corner_light;

/* Of a node that light passes through, by x + 2y + 4z. */
void yd_grid_light_corners(const yd_grid *grid, int node, yd_corner_light corners[YD_OCTANTS]);

#endif
