#include "view/scene.h"

#include "base/numbers.h"

#include <float.h>

enum {
    UPLOAD_BYTES_PER_FRAME = 2 << 20,
    MAX_LENT_SECTIONS = 32,
    TIDYING_FRAMES = 4, /* with more, a fast flight leaves enough behind to outgrow the pool */
};

/* What `cells` points to. */
typedef struct lent_cells {
    const yd_section *section;
    uint32_t revision;
} lent_cells;

/* Tiles */

static void add_tile(yd_scene *scene, yd_tile *tile, yd_tile *parent, yd_key key) {
    *tile = (yd_tile){.key = key, .parent = parent, .revision = scene->revision};
    yd_table_put(&scene->tiles, yd_key_pack(key), tile);
    scene->bytes += sizeof *tile;
}

static void drop_mesh(yd_scene *scene, yd_tile_mesh *mesh) {
    if (!mesh->ready) {
        return;
    }
    yd_pool_give_back(&scene->pool, mesh->range);
    if (mesh->range.count > 0) {
        YD_PUSH(scene->dropped, mesh->range);
    }
    scene->bytes -= mesh->bytes;
    free(mesh->mesh);
    free(mesh->panes);
    *mesh = (yd_tile_mesh){};
}

static void remove_tile(yd_scene *scene, yd_tile *tile);

/* `kept` has a bit for each octant. */
static void keep_children(yd_scene *scene, yd_tile *tile, uint8_t kept) {
    for (uint32_t left = tile->present_children & ~kept; left;) {
        remove_tile(scene, &tile->children[yd_take_bit(&left)]);
    }
    tile->present_children &= kept;
    tile->ready_children &= kept;
    if (!tile->present_children) {
        free(tile->children);
        tile->children = nullptr;
    }
}

static void remove_tile(yd_scene *scene, yd_tile *tile) {
    keep_children(scene, tile, 0);
    for (size_t kind = 0; kind < YD_COUNT(tile->meshes); kind++) {
        drop_mesh(scene, &tile->meshes[kind]);
    }
    yd_table_remove(&scene->tiles, yd_key_pack(tile->key));
    scene->bytes -= sizeof *tile;
}

yd_tile *yd_scene_find(const yd_scene *scene, yd_key key) {
    return yd_table_get(&scene->tiles, yd_key_pack(key));
}

void yd_scene_open(yd_scene *scene, yd_tile *tile) {
    tile->used_frame = scene->frame;
    if (tile->present_children == tile->summary.children) {
        return;
    }
    keep_children(scene, tile, tile->summary.children);
    for (uint32_t left = tile->summary.children & ~tile->present_children; left;) {
        int octant = yd_take_bit(&left);
        tile->children = tile->children ? tile->children : YD_NEW(yd_tile, YD_OCTANTS);
        add_tile(scene, &tile->children[octant], tile, yd_key_child(tile->key, octant));
    }
    tile->present_children = tile->summary.children;
}

/* Orders and deliveries */

void yd_scene_order(yd_scene *scene, yd_key key, unsigned kind, float urgency) {
    YD_PUSH(scene->orders, (yd_order){key, kind, scene->revision, urgency});
}

yd_loan yd_scene_cells(yd_scene *scene, yd_key key) {
    const lent_cells *lent = yd_table_get(&scene->cells, yd_key_pack(key));
    bool current = lent && lent->revision == scene->revision;
    if (!current) {
        YD_PUSH(scene->orders, (yd_order){key, YD_ORDER_CELLS, scene->revision, FLT_MAX});
    }
    return lent ? (yd_loan){lent->section, true, current, lent->revision} : (yd_loan){};
}

static void forget_cells(yd_scene *scene) {
    for (size_t i = 0; i < scene->cells.capacity; i++) {
        lent_cells *lent = scene->cells.entries[i].value;
        if (lent) {
            yd_section_release(lent->section);
            free(lent);
        }
    }
    yd_table_clear(&scene->cells);
}

static void accept_cells(yd_scene *scene, const yd_delivery *delivery) {
    uint64_t key = yd_key_pack(delivery->order.key);
    if (scene->cells.count >= MAX_LENT_SECTIONS) {
        forget_cells(scene);
    }
    lent_cells *lent = YD_TABLE_VALUE(&scene->cells, key, lent_cells);
    yd_section_release(lent->section);
    *lent = (lent_cells){delivery->section, delivery->order.revision};
}

/* In place of one of the same kind, or else of the one that is not being shown. */
static yd_tile_mesh *place_for(yd_tile *tile, unsigned kind) {
    const yd_tile_mesh *same = yd_tile_mesh_of(tile, kind);
    if (same) {
        return &tile->meshes[same - tile->meshes];
    }
    return &tile->meshes[tile->meshes[0].ready && tile->best != &tile->meshes[1]];
}

static bool is_all_dark(const yd_mesh *mesh) {
    const uint32_t *first = mesh->first;
    for (int side = 0; side < YD_SIDES; side++) {
        if (first[yd_group_of(side, YD_SURFACE)] != first[yd_group_of(side, YD_DARK_CUT)]) {
            return false;
        }
    }
    return true;
}

static size_t bytes_of(const yd_mesh *mesh) {
    return sizeof *mesh + yd_mesh_unit_count(mesh) * sizeof(yd_unit) +
           yd_mesh_pane_count(mesh) * sizeof(yd_pane);
}

static void accept_mesh(yd_scene *scene, const yd_delivery *delivery) {
    yd_tile *tile = yd_scene_find(scene, delivery->order.key);
    if (!tile) {
        free(delivery->units);
        free(delivery->panes);
        return;
    }
    yd_tile_mesh *mesh = place_for(tile, delivery->order.kind);
    drop_mesh(scene, mesh);
    *mesh = (yd_tile_mesh){
        .ready = true,
        .is_all_dark = is_all_dark(&delivery->mesh),
        .kind = (uint8_t)delivery->order.kind,
        .revision = delivery->order.revision,
        .bytes = (uint32_t)bytes_of(&delivery->mesh),
        .range = yd_pool_take(&scene->pool, yd_mesh_unit_count(&delivery->mesh)),
        .mesh = YD_NEW(yd_mesh, 1),
        .build_ms = delivery->build_ms,
        .panes = delivery->panes,
    };
    *mesh->mesh = delivery->mesh;
    tile->summary = delivery->summary;
    if (tile->parent) {
        tile->parent->ready_children |= (uint8_t)(1 << yd_key_octant(tile->key));
    }
    scene->bytes += mesh->bytes;
    YD_PUSH(scene->uploads, (yd_upload){mesh->range, delivery->units, tile->key});
}

static void forget_uploads(yd_scene *scene) {
    for (size_t i = 0; i < scene->uploads.count; i++) {
        free(scene->uploads.items[i].units);
    }
    scene->uploads.count = 0;
}

bool yd_scene_begin_frame(yd_scene *scene, yd_error *error) {
    if (scene->desc.turf) {
        yd_turf_begin_frame(scene->desc.turf);
    }
    scene->frame++;
    forget_uploads(scene);
    scene->delivered.count = scene->dropped.count = 0;
    yd_delivery delivery;
    size_t bytes = 0;
    while (bytes < UPLOAD_BYTES_PER_FRAME && yd_loader_take(scene->loader, &delivery)) {
        bytes += yd_mesh_unit_count(&delivery.mesh) * sizeof(yd_unit);
        if (delivery.order.kind == YD_ORDER_CELLS) {
            accept_cells(scene, &delivery);
        } else {
            YD_PUSH(scene->delivered, delivery.order.key);
            accept_mesh(scene, &delivery);
        }
    }
    return yd_loader_check(scene->loader, error);
}

/* Making room */

/* Removes the children of each tile that has not been opened since `frame`, and spare meshes. */
static void close_unused(yd_scene *scene, yd_tile *tile, uint64_t frame) {
    const yd_tile_mesh *wanted = yd_tile_mesh_of(tile, tile->wanted);
    bool has_guest = tile->guest_frame == scene->frame && tile->guest_kind != tile->wanted;
    if (wanted == tile->best && yd_tile_is_current(tile, wanted) && !has_guest) {
        drop_mesh(scene, &tile->meshes[wanted == &tile->meshes[0]]);
    }
    if (tile->used_frame < frame) {
        keep_children(scene, tile, 0);
    }
    for (uint32_t left = tile->ready_children; left;) {
        close_unused(scene, &tile->children[yd_take_bit(&left)], frame);
    }
}

static void close_older_than(yd_scene *scene, uint64_t age) {
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        close_unused(scene, &scene->roots[octant], scene->frame - age);
    }
}

/* The longest unused go first: each pass spares a quarter as many frames as the one before. */
static void make_room(yd_scene *scene) {
    if (scene->frame % TIDYING_FRAMES == 0 && scene->bytes > YD_USUAL_SCENE_BYTES / 4 * 3) {
        close_older_than(scene, TIDYING_FRAMES);
    }
    for (uint64_t age = scene->frame / 4; scene->bytes > scene->desc.budget_bytes; age /= 4) {
        close_older_than(scene, age);
        if (age == 0) {
            break;
        }
    }
}

void yd_scene_end_frame(yd_scene *scene) {
    if (scene->desc.turf) {
        yd_turf_end_frame(scene->desc.turf);
    }
    yd_loader_set_orders(scene->loader, &scene->orders);
    make_room(scene);
}

void yd_scene_wait(yd_scene *scene) {
    if (scene->desc.turf) {
        yd_turf_wait(scene->desc.turf);
    }
    yd_loader_wait(scene->loader);
}

/* Changes */

/* One with no mesh yet may have one on the way. */
static bool may_see_diagonals(const yd_tile *tile) {
    unsigned kinds = tile->wanted | tile->meshes[0].kind | tile->meshes[1].kind;
    return kinds & YD_MESH_NEEDS_DIAGONALS || !yd_tile_is_ready(tile);
}

void yd_scene_invalidate(yd_scene *scene, yd_key key) {
    scene->revision++;
    for (int i = 0; i < YD_AROUND; i++) {
        bool diagonal = yd_around_is_diagonal(i);
        yd_tile *tile =
            diagonal && key.level > 0 ? nullptr : yd_scene_find(scene, yd_key_around(key, i));
        if (tile && (!diagonal || may_see_diagonals(tile))) {
            tile->revision = scene->revision;
        }
    }
}

void yd_scene_invalidate_all(yd_scene *scene) {
    scene->revision++;
    for (size_t i = 0; i < scene->tiles.capacity; i++) {
        yd_tile *tile = scene->tiles.entries[i].value;
        if (tile) {
            tile->revision = scene->revision;
        }
    }
}

void yd_scene_follow(yd_scene *scene, const yd_changes *changes) {
    if (changes->unlisted) {
        yd_scene_invalidate_all(scene);
    }
    for (size_t i = 0; i < changes->keys.count; i++) {
        yd_scene_invalidate(scene, changes->keys.items[i]);
    }
}

/* The scene */

yd_scene *yd_scene_create(const yd_scene_desc *desc, yd_error *error) {
    yd_loader *loader =
        yd_loader_create(desc->terrain, desc->skins, desc->threads, desc->unlit, error);
    if (!loader) {
        return nullptr;
    }
    yd_scene *scene = YD_NEW(yd_scene, 1);
    scene->desc = *desc;
    scene->loader = loader;
    scene->frame = 1; /* so that a tile's 0 means never */
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        add_tile(scene, &scene->roots[octant], nullptr, yd_key_root(octant));
    }
    return scene;
}

void yd_scene_destroy(yd_scene *scene) {
    if (!scene) {
        return;
    }
    yd_loader_destroy(scene->loader);
    forget_cells(scene);
    forget_uploads(scene);
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        remove_tile(scene, &scene->roots[octant]);
    }
    yd_table_clear(&scene->tiles);
    yd_pool_destroy(&scene->pool);
    free(scene->uploads.items);
    free(scene->dropped.items);
    free(scene->delivered.items);
    free(scene->orders.items);
    free(scene);
}
