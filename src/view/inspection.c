#include "view/inspection.h"

#include "view/sods.h"

const uint32_t yd_inspection_colours[] = {0xFF2040E0, 0xFF00C8E0, 0xFF20C020, 0xFFF0F000,
                                          0xFFFF8800, 0xFFE01010, 0xFFE020E0, 0xFFFFFFFF};

const int yd_overdraw_steps[] = {1, 2, 3, 4, 5, 7, 11, 17};

static int32_t add_family(yd_choice_tree *tree) {
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        YD_PUSH(*tree, YD_NOT_CHOSEN);
    }
    return (int32_t)tree->count - YD_OCTANTS;
}

/* Makes any entries that are missing on the way. */
static int entry_of(yd_choice_tree *tree, yd_key key) {
    if (key.level == YD_TOP_LEVEL) {
        return yd_key_octant(key) ^ (YD_OCTANTS - 1); /* the lower roots are at -1, which is odd */
    }
    int parent = entry_of(tree, yd_key_parent(key));
    if (tree->items[parent] <= YD_NOT_CHOSEN) {
        int32_t family = add_family(tree);
        tree->items[parent] = family;
    }
    return tree->items[parent] + yd_key_octant(key);
}

static void choose(yd_choice_tree *tree, yd_key key) {
    int entry = entry_of(tree, key);
    tree->items[entry] = YD_CHOSEN;
}

/* A sod is as wide as a section of its level, and stands for all of those that it passes through.
 */
static void choose_sod(yd_choice_tree *tree, const yd_sod_draw *draw, const yd_turf *turf) {
    constexpr float LIMIT_NODES = (YD_SECTION_WIDTH << YD_TOP_LEVEL) - 1;
    const yd_sod_place *place = &draw->sod->place;
    yd_bounds bounds = yd_sod_draw_bounds(draw, turf, (double[3]){});
    int ends[2][3];
    for (int end = 0; end < 2; end++) {
        float point[3] = {(float)place->first[0], bounds.corners[end][YD_Y] + (end ? 1.0F : -1.0F),
                          (float)place->first[1]};
        for (int axis = 0; axis < 3; axis++) {
            ends[end][axis] = (int)floorf(glm_clamp(point[axis], -LIMIT_NODES, LIMIT_NODES));
        }
    }
    int top = yd_key_of_node(ends[1], place->level).at[YD_Y];
    for (yd_key key = yd_key_of_node(ends[0], place->level); key.at[YD_Y] <= top; key.at[YD_Y]++) {
        choose(tree, key);
    }
}

void yd_choice_tree_fill(yd_choice_tree *tree, const yd_view *view, const yd_scene *scene) {
    tree->count = 0;
    add_family(tree);
    for (size_t i = 0; !scene->desc.turf && i < view->choices.count; i++) {
        if (view->choices.items[i].in_view) {
            choose(tree, view->choices.items[i].tile->key);
        }
    }
    for (size_t i = 0; i < view->sods.count; i++) {
        if (view->sods.items[i].in_view) {
            choose_sod(tree, &view->sods.items[i], scene->desc.turf);
        }
    }
}
