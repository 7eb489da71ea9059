/* scene.h: the meshes that are loaded, as an octree of tiles, with the pool that holds their quads
 * and the loader that makes them. Any number of views may share one.
 *
 * A frame is: yd_scene_begin_frame, yd_view_update for each view, yd_scene_end_frame. The renderer
 * then copies the scene's uploads and draws each view.
 *
 * Threads: all calls come from one, and none of them reads the disk, decodes or meshes. */
#ifndef YD_SCENE_H
#define YD_SCENE_H

#include "base/table.h"
#include "view/loader.h"
#include "view/pool.h"
#include "view/turf.h"

typedef struct yd_tile_mesh {
    bool ready;
    bool is_all_dark;  /* it has no solid quads but dark cuts */
    uint8_t kind;      /* see mesh/input.h */
    uint32_t revision; /* of the scene when this was ordered */
    uint32_t bytes;    /* of its units and all that it points to */
    float build_ms;
    yd_range range; /* in the pool */
    yd_mesh *mesh;
    yd_pane *panes;
} yd_tile_mesh;

/* A section's place in the tree. A tile keeps its mesh for as long as it has children, so there is
 * always something to draw in their place.
 *
 * A frame's drawing leaves no tile in the processor's caches, and the next visits thousands. So
 * tiles are small, siblings lie together, and their parent knows which are worth reading. */
typedef struct yd_tile {
    yd_key key;
    struct yd_tile *parent;   /* null for a root */
    struct yd_tile *children; /* by octant; null while it has none */
    uint8_t present_children; /* a bit for each of those that is in the tree */
    uint8_t ready_children;   /* and for each that has a mesh */
    yd_summary summary;       /* once a mesh has arrived */
    uint32_t revision;        /* of the scene when its terrain last changed */
    uint64_t used_frame;      /* the last in which a view needed its children */
    uint64_t split_frame;     /* the last in which a view drew them in its place */

    /* What the view that is being updated chose, if it came this far down. */
    const yd_tile_mesh *best; /* the one that is wanted, or what must do for now */
    uint8_t wanted;           /* the kind of mesh */
    bool split;               /* its children are drawn in its place */
    bool shades_view;         /* it is in view, or its shadow or one of its shapes may be */

    /* The other views of a frame are guests of the first. They share one kind of mesh, or three
     * views could take turns for ever at the two places. */
    uint8_t guest_kind;
    uint64_t guest_frame; /* the last in which any wanted one */

    yd_tile_mesh meshes[2]; /* of two kinds, so that crossing back costs nothing */
} yd_tile;

/* All but its second mesh, which few have. */
static inline void yd_tile_prefetch(const yd_tile *tile) {
    __builtin_prefetch(tile);
    __builtin_prefetch(&tile->best);
    __builtin_prefetch(&tile->meshes[0].mesh);
}

static inline bool yd_tile_is_ready(const yd_tile *tile) {
    return tile->meshes[0].ready || tile->meshes[1].ready;
}

/* Null if it has none of that kind. */
static inline const yd_tile_mesh *yd_tile_mesh_of(const yd_tile *tile, unsigned kind) {
    for (size_t i = 0; i < YD_COUNT(tile->meshes); i++) {
        if (tile->meshes[i].ready && tile->meshes[i].kind == kind) {
            return &tile->meshes[i];
        }
    }
    return nullptr;
}

static inline bool yd_tile_is_current(const yd_tile *tile, const yd_tile_mesh *mesh) {
    return mesh && mesh->revision >= tile->revision;
}

/* Units that the renderer must copy into its buffer before it draws. */
typedef struct yd_upload {
    yd_range range;
    yd_unit *units;
    yd_key key; /* of its tile */
} yd_upload;

/* A forest, all around and out to 1,024. A scene near this drops what it has left behind. */
constexpr size_t YD_USUAL_SCENE_BYTES = 80 * YD_MIB;

typedef struct yd_scene_desc {
    yd_terrain *terrain; /* both borrowed */
    yd_skins *skins;
    int threads;
    size_t budget_bytes; /* for tiles and their quads */
    bool unlit;          /* the world holds no sunlight, so its light is not to be trusted */
    yd_turf *turf;       /* borrowed; null unless the source is of regions */
} yd_scene_desc;

/* Views and the renderer read the fields. Only scene.c changes them. */
typedef struct yd_scene {
    yd_scene_desc desc;
    uint64_t frame;
    size_t bytes;
    yd_tile roots[YD_OCTANTS];
    yd_pool pool;
    YD_ARRAY(yd_upload) uploads; /* of this frame */
    YD_ARRAY(yd_range) dropped;  /* likewise: what the pool has taken back */
    yd_keys delivered;           /* likewise: the orders for meshes that the loader has filled */

    yd_loader *loader;
    yd_orders orders;
    yd_table tiles;    /* by packed key */
    yd_table cells;    /* the few sections that views have asked for, likewise */
    uint32_t revision; /* goes up with every change to the terrain */
} yd_scene;

[[nodiscard]] yd_scene *yd_scene_create(const yd_scene_desc *desc, yd_error *error);
void yd_scene_destroy(yd_scene *scene);

/* Takes in as many finished meshes as one frame should upload. Fails if the loader has. */
[[nodiscard]] bool yd_scene_begin_frame(yd_scene *scene, yd_error *error);

/* Passes this frame's orders to the loader, and makes room if the budget is spent. */
void yd_scene_end_frame(yd_scene *scene);

/* Blocks until the loader has done all that it can with those orders. */
void yd_scene_wait(yd_scene *scene);

/* Marks the meshes that show this section as out of date. They are drawn until replaced. */
void yd_scene_invalidate(yd_scene *scene, yd_key key);
void yd_scene_invalidate_all(yd_scene *scene);
void yd_scene_follow(yd_scene *scene, const yd_changes *changes); /* whichever they call for */

/* For views */

yd_tile *yd_scene_find(const yd_scene *scene, yd_key key); /* null if it is not in the tree */

/* Gives the tile the children that its summary names, and keeps them for this frame. */
void yd_scene_open(yd_scene *scene, yd_tile *tile);

/* Asks, for this frame only, for a mesh. */
void yd_scene_order(yd_scene *scene, yd_key key, unsigned kind, float urgency);

typedef struct yd_loan {
    const yd_section *section;
    bool arrived, current;
    uint32_t revision; /* of the scene when it was ordered */
} yd_loan;

/* Lends a section's cells until the frame ends, and asks for them unless they are current. */
yd_loan yd_scene_cells(yd_scene *scene, yd_key key);

#endif
