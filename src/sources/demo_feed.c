#include "sources/demo_feed.h"

#include "base/numbers.h"
#include "sources/guess.h"

enum {
    CLUSTER_NODES = YD_SECTION_WIDTH << YD_CLUSTER_LEVEL,
    RADIUS_CLUSTERS = 10,
    MARGIN = 8, /* columns around a cluster, for slopes and for trees that reach in */
    FIELD_WIDTH = CLUSTER_NODES + 2 * MARGIN,
    SEA_LEVEL = 8,
    TREE_LINE = 90,
    SNOW_LINE = 125,
    HIGHEST = 2 * CLUSTER_NODES - 1,
    TREE_PLOT = 7, /* each square of this width may grow one tree */
    TALLEST_TREE = 16,
    SHADE = 13, /* the light under a crown */
};

typedef enum node {
    AIR,
    WATER,
    SAND,
    GRASS,
    STONE,
    SNOW,
    TRUNK,
    OAK,
    BIRCH,
    PINE,
    NODE_COUNT
} node;

static const char *const node_names[NODE_COUNT] = {
    "air",       "demo:water", "demo:sand",   "demo:dirt_with_grass", "demo:stone",
    "demo:snow", "demo:trunk", "demo:leaves", "demo:birch_leaves",    "demo:pine_needles",
};

/* The ground around the cluster that a worker surveyed last. */
typedef struct field {
    int first_x, first_z;
    int heights[FIELD_WIDTH][FIELD_WIDTH]; /* the y of the top node, by z and x */
} field;

typedef struct demo {
    yd_cell cells[NODE_COUNT];
    field *fields;
} demo;

typedef struct canvas {
    yd_draft *draft;
    int first[3]; /* the section's lowest node */
    uint16_t indices[NODE_COUNT];
} canvas;

/* The land */

/* From 0 up to 1, and always the same for the same arguments. */
static double chance(int x, int z, int salt) {
    uint64_t place = (uint64_t)(uint16_t)x << 32 | (uint64_t)(uint16_t)z << 16 | (uint64_t)salt;
    return (double)(yd_scatter(place) >> 40) / (1 << 24);
}

static double blend(double from, double to, double fraction) {
    return from + (to - from) * fraction * fraction * (3 - 2 * fraction);
}

/* From -1 to 1, with features about `size` nodes wide. */
static double noise(double x, double z, double size, int salt) {
    double angle_x = (0.8 * x + 0.6 * z) / size; /* turned, so that the lattice does not show */
    double angle_z = (0.8 * z - 0.6 * x) / size;
    int west = (int)floor(angle_x);
    int south = (int)floor(angle_z);
    double near = blend(chance(west, south, salt), chance(west + 1, south, salt), angle_x - west);
    double far =
        blend(chance(west, south + 1, salt), chance(west + 1, south + 1, salt), angle_x - west);
    return 2 * blend(near, far, angle_z - south) - 1;
}

static int ground_height(int x, int z) {
    double from_centre = sqrt((double)x * x + (double)z * z) / (RADIUS_CLUSTERS * CLUSTER_NODES);
    double land = 0.5 - 1.3 * pow(from_centre, 4) + 0.8 * noise(x, z, 380, 1) +
                  0.25 * noise(z, x, 140, 2) + 0.07 * noise(x, z, 50, 15);
    if (land < -0.3) {
        return 0;
    }
    double ridges = 1 - fabs(noise(x, z, 260, 3) + 0.4 * noise(z, x, 90, 4));
    double upland = fmax(0, land - 0.4);
    double height = SEA_LEVEL + 30 * land + 230 * upland * sqrt(upland) * ridges * fabs(ridges) +
                    (2 + 16 * upland) * (noise(x, z, 47, 5) + 0.35 * noise(z, x, 17, 6));
    return yd_max(0, (int)(HIGHEST * tanh(height / HIGHEST)));
}

static int height_at(const field *ground, int x, int z) {
    return ground->heights[z - ground->first_z][x - ground->first_x];
}

static node surface_at(const field *ground, int x, int z) {
    int height = height_at(ground, x, z);
    int steepness = abs(height_at(ground, x + 1, z) - height_at(ground, x - 1, z)) +
                    abs(height_at(ground, x, z + 1) - height_at(ground, x, z - 1));
    double blurred = height + 14 * chance(x, z, 7);
    if (height <= SEA_LEVEL + 1) {
        return SAND;
    }
    if (blurred > SNOW_LINE) {
        return steepness > 5 ? STONE : SNOW;
    }
    return steepness > 3 || blurred > TREE_LINE + 20 ? STONE : GRASS;
}

/* Painting */

static bool find_cell(const canvas *page, int x, int y, int z, int *cell) {
    x -= page->first[YD_X];
    y -= page->first[YD_Y];
    z -= page->first[YD_Z];
    *cell = yd_cell_at(x, y, z);
    return ((x | y | z) & -YD_SECTION_WIDTH) == 0;
}

static void paint_column(const canvas *page, const field *ground, int x, int z) {
    int height = height_at(ground, x, z);
    node surface = surface_at(ground, x, z);
    int cell = 0;
    for (int y = page->first[YD_Y]; find_cell(page, x, y, z, &cell); y++) {
        node open = y <= SEA_LEVEL ? WATER : AIR;
        node solid = y > height - 3 ? surface : STONE;
        page->draft->indices[cell] = page->indices[y > height ? open : solid];
        int light =
            yd_clamp(YD_SUNLIGHT - 1 - (SEA_LEVEL - y), 0, YD_SUNLIGHT); /* less under water */
        page->draft->lights[cell] = y > height ? (uint8_t)light : 0;
    }
}

/* Puts `kind` where there is only air, and shades the air below, down to `ground_y`. */
static void paint_tree_node(const canvas *page, int x, int y, int z, node kind, int ground_y) {
    int cell = 0;
    if (find_cell(page, x, y, z, &cell) && page->draft->indices[cell] == page->indices[AIR]) {
        page->draft->indices[cell] = page->indices[kind];
    }
    for (int below = y; below > ground_y; below--) {
        if (find_cell(page, x, below, z, &cell) && page->draft->lights[cell] == YD_SUNLIGHT) {
            page->draft->lights[cell] = SHADE;
        }
    }
}

static void paint_tree(const canvas *page, int x, int ground_y, int z, node leaves) {
    int height = (leaves == PINE ? 11 : 7) + (int)(4 * chance(x, z, 8));
    for (int up = 1; up <= height; up++) {
        int from_top = height - up;
        double radius = leaves == PINE ? 0.3 * from_top + 0.5 * (from_top % 2)
                                       : 1.25 * sqrt(fmax(0, 7.5 - pow(from_top - 2.2, 2)));
        if (from_top > 1) {
            paint_tree_node(page, x, ground_y + up, z, TRUNK, ground_y + up);
        }
        for (int offset = 0; up > 3 && offset < 7 * 7; offset++) {
            int east = offset % 7 - 3;
            int north = offset / 7 - 3;
            if (east * east + north * north <= radius * radius) {
                paint_tree_node(page, x + east, ground_y + up, z + north, leaves, ground_y);
            }
        }
    }
}

static void paint_tree_if_any(const canvas *page, const field *ground, int x, int z) {
    int plot_x = (int)floor((double)x / TREE_PLOT);
    int plot_z = (int)floor((double)z / TREE_PLOT);
    int spot = (x - plot_x * TREE_PLOT) * TREE_PLOT + z - plot_z * TREE_PLOT;
    if (spot != (int)(chance(plot_x, plot_z, 9) * TREE_PLOT * TREE_PLOT)) {
        return;
    }
    int y = height_at(ground, x, z);
    double density = 0.35 + 1.1 * noise(x, z, 150, 10);
    bool reaches =
        y + TALLEST_TREE >= page->first[YD_Y] && y < page->first[YD_Y] + YD_SECTION_WIDTH;
    if (reaches && y < TREE_LINE && surface_at(ground, x, z) == GRASS &&
        chance(x, z, 11) < density) {
        node broadleaf = chance(x, z, 12) < 0.3 + noise(x, z, 90, 13) ? BIRCH : OAK;
        paint_tree(page, x, y, z, y + 30 * chance(x, z, 14) > 62 ? PINE : broadleaf);
    }
}

/* The feed */

static bool list(void *, yd_table *clusters, yd_error *) {
    for (int z = -RADIUS_CLUSTERS; z < RADIUS_CLUSTERS; z++) {
        for (int x = -RADIUS_CLUSTERS; x < RADIUS_CLUSTERS; x++) {
            for (int y = 0; y * CLUSTER_NODES < HIGHEST; y++) {
                yd_table_put(clusters, yd_key_pack((yd_key){{x, y, z}, YD_CLUSTER_LEVEL}), nullptr);
            }
        }
    }
    return true;
}

static bool survey(void *context, int worker, yd_key cluster, uint64_t *fingerprints, yd_error *) {
    field *ground = &((demo *)context)->fields[worker];
    ground->first_x = yd_key_first_node(cluster, YD_X) - MARGIN;
    ground->first_z = yd_key_first_node(cluster, YD_Z) - MARGIN;
    int highest = SEA_LEVEL;
    for (int z = 0; z < FIELD_WIDTH; z++) {
        for (int x = 0; x < FIELD_WIDTH; x++) {
            ground->heights[z][x] = ground_height(ground->first_x + x, ground->first_z + z);
            highest = yd_max(highest, ground->heights[z][x]);
        }
    }
    for (int slot = 0; slot < YD_CLUSTER_SECTIONS; slot++) {
        int floor = yd_key_first_node(cluster, YD_Y) + (slot >> 2 & 3) * YD_SECTION_WIDTH;
        fingerprints[slot] = floor <= highest + TALLEST_TREE;
    }
    return true;
}

static bool fill(void *context, int worker, yd_key section, yd_draft *draft, yd_error *) {
    const demo *scene = context;
    const field *ground = &scene->fields[worker];
    canvas page = {.draft = draft};
    for (int axis = 0; axis < 3; axis++) {
        page.first[axis] = yd_key_first_node(section, axis);
    }
    for (int kind = 0; kind < NODE_COUNT; kind++) {
        page.indices[kind] = yd_draft_intern(draft, &scene->cells[kind]);
    }
    for (int z = 0; z < YD_SECTION_WIDTH; z++) {
        for (int x = 0; x < YD_SECTION_WIDTH; x++) {
            paint_column(&page, ground, page.first[YD_X] + x, page.first[YD_Z] + z);
        }
    }
    for (int z = -3; z < YD_SECTION_WIDTH + 3; z++) {
        for (int x = -3; x < YD_SECTION_WIDTH + 3; x++) {
            paint_tree_if_any(&page, ground, page.first[YD_X] + x, page.first[YD_Z] + z);
        }
    }
    return true;
}

bool yd_demo_feed_update(yd_cache *layer, yd_names *names, const yd_pyramid_desc *desc,
                         yd_error *error) {
    demo scene = {.fields = YD_NEW(field, (size_t)desc->threads)};
    for (int kind = 0; kind < NODE_COUNT; kind++) {
        yd_string name = {node_names[kind], strlen(node_names[kind])};
        yd_material material = yd_material_of(yd_names_intern(names, name), 0);
        scene.cells[kind] = yd_cell_of_node(yd_guess_class(name), material);
    }
    yd_feed feed = {&scene, 0, list, survey, fill, nullptr, nullptr};
    bool ok = yd_pyramid_update(layer, names, &feed, desc, error);
    free(scene.fields);
    return ok;
}
