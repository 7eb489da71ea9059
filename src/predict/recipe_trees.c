#include "predict/recipe_trees.h"

#include "base/numbers.h"

enum { MAX_BOUGHS = 5, TIER_NODES = 3, RAGGED = 80, EVEN_ODDS = 64 };

/* A ball of leaves, which may be flattened or drawn out. It is placed from the foot of the trunk.
 */
typedef struct bough {
    float at[3];
    float radius, half_height; /* 0 after the last */
} bough;

typedef struct outline {
    int reach, height; /* of the whole: it is 2 reach + 1 wide */
    int trunk_height;
    int spare_slices; /* each is left out of half the trees, so that their heights differ */
    int skirt;        /* the lowest tier of a spire; 0 for a tree of boughs */
    bough boughs[MAX_BOUGHS];
} outline;

/* clang-format off */
static const outline outlines[] = {
    [YD_TREE_SPREADING] = {6, 15, 10, 3, 0, {{{0, 11, 0}, 4.2F, 3.2F},
                                             {{3, 8, 1}, 3.3F, 2.3F},
                                             {{-3, 9, 2}, 3.1F, 2.2F},
                                             {{-1, 8, -3}, 3.3F, 2.3F}}},
    [YD_TREE_ROUND] = {4, 11, 8, 2, 0, {{{0, 7, 0}, 3.5F, 3.1F}, {{1, 6, 1}, 2.9F, 2}}},
    [YD_TREE_SLENDER] = {2, 16, 12, 3, 0, {{{0, 10, 0}, 2.6F, 5.4F}}},
    [YD_TREE_SPIRE] = {4, 21, 18, 3, 5, {}},
    [YD_TREE_SMALL_SPIRE] = {3, 13, 10, 1, 3, {}},
    [YD_TREE_BUSH] = {2, 4, 2, 0, 0, {{{0, 1.5F, 0}, 2.1F, 1.7F}}},
};
/* clang-format on */

/* These two give how many nodes a place is within the crown, which is negative outside it. */

static float depth_in_boughs(const outline *tree, int x, int y, int z) {
    float deepest = -1;
    for (const bough *each = tree->boughs; each->radius > 0; each++) {
        float across = hypotf((float)x - each->at[0], (float)z - each->at[2]);
        float up = ((float)y - each->at[1]) * each->radius / each->half_height;
        deepest = fmaxf(deepest, each->radius - hypotf(across, up));
    }
    return deepest;
}

static float depth_in_spire(const outline *tree, int x, int y, int z) {
    if (y < tree->skirt) {
        return -1;
    }
    float left = (float)(tree->height - 1 - y) / (float)(tree->height - 1 - tree->skirt);
    float drawn_in = 0.2F * (float)((y - tree->skirt) % TIER_NODES);
    float radius = 0.7F + left * (float)tree->reach * (1 - drawn_in);
    return radius - hypotf((float)x, (float)z);
}

static yd_schematic_node node_at(const outline *tree, int x, int y, int z, yd_node_id trunk,
                                 yd_node_id leaves) {
    if (x == 0 && z == 0 && y < tree->trunk_height) {
        return (yd_schematic_node){trunk, .chance = YD_ALWAYS, .forced = y > 0};
    }
    float depth = tree->skirt ? depth_in_spire(tree, x, y, z) : depth_in_boughs(tree, x, y, z);
    if (depth < 0) {
        return (yd_schematic_node){YD_NODE_AIR, .chance = YD_NEVER};
    }
    return (yd_schematic_node){leaves, .chance = depth < 0.3F ? RAGGED : YD_ALWAYS};
}

yd_schematic yd_tree_schematic(yd_tree_shape shape, yd_node_id trunk, yd_node_id leaves) {
    const outline *tree = &outlines[shape];
    int width = 2 * tree->reach + 1;
    yd_schematic schematic = {
        .size = {width, tree->height, width},
        .slice_chances = YD_NEW(uint8_t, (size_t)tree->height),
        .nodes = YD_NEW(yd_schematic_node, (size_t)(width * tree->height * width)),
    };
    for (int y = 0; y < tree->height; y++) {
        schematic.slice_chances[y] = y >= 1 && y <= tree->spare_slices ? EVEN_ODDS : YD_ALWAYS;
    }
    yd_schematic_node *node = schematic.nodes;
    for (int z = -tree->reach; z <= tree->reach; z++) {
        for (int y = 0; y < tree->height; y++) {
            for (int x = -tree->reach; x <= tree->reach; x++) {
                *node++ = node_at(tree, x, y, z, trunk, leaves);
            }
        }
    }
    return schematic;
}
