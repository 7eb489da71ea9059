/* bake.h: land that comes from rasters: a heightmap, a Terrain Diffusion bake, regions, or the bake
 * in a world that `yonder bake` made. See docs/bakes.md. Threads: any number may share a bake. */
#ifndef YD_BAKE_H
#define YD_BAKE_H

#include "bake/heightmap.h"
#include "base/jobs.h"
#include "predict/land.h"
#include "region/estate.h"

typedef struct yd_bake yd_bake;

/* What the user says of a bake. All zeroes leaves everything to the file, or else to a default.
 * The bake of a world is settled, so opening one refuses any of these. */
typedef struct yd_bake_desc {
    yd_heightmap_desc heightmap;
    double node_metres;      /* the size of a node */
    double sea_level_metres; /* the elevation that the sea reaches */
    uint64_t seed;           /* for the recipe: the bare land is the same with any */
} yd_bake_desc;

/* True if it says anything but the seed. */
bool yd_bake_desc_has_scale(const yd_bake_desc *desc);

typedef enum yd_bake_kind {
    YD_NO_BAKE,
    YD_BAKE_HEIGHTMAP,
    YD_BAKE_DIFFUSION, /* its folder, its manifest or the folder above: perhaps a Goanna world */
    YD_BAKE_WORLD,     /* a world with a bake of ours, which may have no map yet */
} yd_bake_kind;

/* By the names of files alone. */
yd_bake_kind yd_bake_kind_of(const char *path);

/* `path` is of any kind but the first. */
[[nodiscard]] yd_bake *yd_bake_open(const char *path, const yd_bake_desc *desc, yd_error *error);
void yd_bake_close(yd_bake *bake);

/* The node at the surface for each of a region's layers. */
enum { YD_LAYER_NODE_BYTES = 128 };
typedef struct yd_layer_nodes {
    char names[YD_LAYERS][YD_LAYER_NODE_BYTES];
} yd_layer_nodes;

/* Copies the name, unless it is too long or has what no node's name has. */
[[nodiscard]] bool yd_layer_node_take(yd_string name, char taken[YD_LAYER_NODE_BYTES]);

/* Borrows the estate. */
yd_bake *yd_bake_of_estate(const yd_estate *estate, const yd_layer_nodes *nodes);

/* Borrows both. The recipe is given any node that the layers need, so it must not be shared yet. */
yd_land yd_bake_land(const yd_bake *bake, yd_recipe *recipe);

typedef struct yd_bake_facts {
    double node_metres;
    int sea_y;           /* of the sea's highest node */
    int low[2], high[2]; /* the x and z that its rasters cover, inclusive */
    int spawn[3];        /* a node of air on dry, gentle ground */
    /* A good first view, which looks from above the spawn toward high ground. */
    double eye[3], yaw, pitch;
} yd_bake_facts;

yd_bake_facts yd_bake_facts_of(const yd_bake *bake);

/* Puts it into a world's folder, as the mod reads it. */
[[nodiscard]] bool yd_bake_save(const yd_bake *bake, const char *world_folder, int threads,
                                yd_progress progress, yd_error *error);

#endif
