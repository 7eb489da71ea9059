/* skins.h: how each material is drawn. A skin is made when a mesh first needs it, from the game's
 * definition of the node, or without one, from a colour.
 *
 * A mesh holds no colours: each face names a row of eight paints, and one slot of it. A cube's row
 * has its six sides, and that of a node with a shape has the slots of facet.h.
 *
 * Threads: any number at once. A skin never changes, and lives as long as the rest. */
#ifndef YD_SKINS_H
#define YD_SKINS_H

#include "looks/assets.h"
#include "looks/facet.h"
#include "looks/paints.h"
#include "terrain/cell.h"
#include "terrain/names.h"

/* How near a node must be for its own shape to take the place of a box. */
typedef enum yd_shaping { YD_NEVER_SHAPED, YD_SHAPED_NEARBY, YD_SHAPED_CLOSE_UP } yd_shaping;

typedef struct yd_skin {
    uint16_t cube_row, facet_row;
    yd_shaping shaping;
    bool keeps_cube; /* beside its shape, as a rooted plant does */
    bool clear;      /* a liquid that can be seen into */
    bool casts_ambient_shade;
    uint8_t glow;          /* the least light that it has */
    uint8_t blended_slots; /* a bit for each of the facet row's */
    /* The box that stands for one node of it: its extents along x and z, as a cell has them, and
     * whether it is too low to be more than a sheet on the ground. */
    uint8_t footprint[2];
    bool is_sheet;
    float colour[3]; /* the mean of its top, in linear light */

    /* What gives it its shape. `def` is null only without assets. */
    const yd_node_def *def;
    const yd_facets *model;
    uint8_t param2;
} yd_skin;

typedef struct yd_skins_desc {
    const yd_names *names;
    const yd_assets *assets; /* may be null */
    /* The colour of a node that has no definition. It is called from any thread. */
    yd_look (*look_of)(const void *context, yd_string name);
    const void *context;
    bool plain; /* no liquid can be seen into */
    /* If not null, nodes with no definition share a row only if this gives them the same label. */
    yd_material (*label_of)(const void *context, yd_material material);
} yd_skins_desc;

typedef struct yd_skins yd_skins;

/* Borrows all that the description points to. */
yd_skins *yd_skins_create(const yd_skins_desc *desc);
void yd_skins_destroy(yd_skins *skins);

/* The first may read files, and the second gives null rather than do so. Material 0 is air, and its
 * cube is what closes a cave. */
const yd_skin *yd_skins_get(yd_skins *skins, yd_material material);
const yd_skin *yd_skins_find(const yd_skins *skins, yd_material material);

/* The row for the sides of a cube that a sheet lies on. From afar a sheet has no sides of its own,
 * so its edge is painted along the top of these. */
uint16_t yd_skins_row_under_sheet(yd_skins *skins, uint16_t cube_row, uint16_t sheet_row);

/* Both are null without assets, when no node has a shape. */
const yd_assets *yd_skins_assets(const yd_skins *skins);
const yd_nodes *yd_skins_nodes(const yd_skins *skins);

/* For the renderer */

enum { YD_MAX_ROWS = 1 << 16, YD_DARKNESS_ROW = 0 };

typedef struct yd_row {
    const yd_paint *paints[YD_SLOTS];
    size_t label; /* from `label_of`, or 0. Rows are compared as bytes, so it leaves no padding. */
} yd_row;

/* Rows are only ever added. The patches for them are in the atlas by the time that they count. */
int yd_skins_row_count(const yd_skins *skins);
const yd_row *yd_skins_row(const yd_skins *skins, int number);
yd_atlas *yd_skins_atlas(const yd_skins *skins);

#endif
