/* input.h: what a mesh is made from. */
#ifndef YD_INPUT_H
#define YD_INPUT_H

#include "looks/skins.h"
#include "terrain/section.h"

/* What a mesh has, beyond the lit outside of its cells. All but the first are for level 0. */
enum {
    YD_MESH_INTERIOR = 1, /* dark caves. Without it a dark face closes each where the light ends */
    YD_MESH_SMOOTH = 2,   /* light and shade for each corner */
    YD_MESH_SHAPED = 4,   /* nodes that are YD_SHAPED_NEARBY have their own shapes */
    YD_MESH_CLOSE_UP = 8, /* and so do those that are YD_SHAPED_CLOSE_UP */
};

/* A mesh of these kinds depends on all 26 sections around it, and others on only six. */
enum { YD_MESH_NEEDS_DIAGONALS = YD_MESH_SMOOTH | YD_MESH_SHAPED };

enum { YD_AROUND = 27, YD_MIDDLE = YD_AROUND / 2 };

/* Each step is -1, 0 or 1. */
static inline int yd_around_at(int x, int y, int z) { return YD_MIDDLE + x + 3 * y + 9 * z; }

static inline int yd_around_step(int number, int axis) {
    return number / (axis == YD_X ? 1 : 6 * axis - 3) % 3 - 1;
}

static inline int yd_around_beside(int side) {
    int axis = yd_side_axis(side);
    int sign = yd_side_sign(side);
    return yd_around_at(axis == YD_X ? sign : 0, axis == YD_Y ? sign : 0, axis == YD_Z ? sign : 0);
}

static inline bool yd_around_is_diagonal(int number) {
    int steps = 0;
    for (int axis = 0; axis < 3; axis++) {
        steps += yd_around_step(number, axis) != 0;
    }
    return steps > 1;
}

static inline yd_key yd_key_around(yd_key key, int number) {
    for (int axis = 0; axis < 3; axis++) {
        key.at[axis] += yd_around_step(number, axis);
    }
    return key;
}

/* Does something with `constant` equal to `side`. Each side gets its own copy of what is inlined
 * there, in which its axes are known. */
#define YD_FOR_THIS_SIDE(side, constant, action)                                                   \
    _Pragma("GCC unroll 6") for (int constant = 0; (constant) < YD_SIDES; (constant)++) {          \
        if ((constant) == (side)) {                                                                \
            action;                                                                                \
        }                                                                                          \
    }

typedef struct yd_mesh_input {
    yd_key key;
    const yd_section *around[YD_AROUND]; /* with its own in the middle; null where unknown */
    yd_skins *skins;
    unsigned kind;
    bool unlit; /* the world was saved without light: take all of it to be in the sun */
} yd_mesh_input;

static inline bool yd_seals_darkness(const yd_mesh_input *input) {
    return !(input->kind & YD_MESH_INTERIOR) && !input->unlit;
}

static inline bool yd_is_shaped(const yd_skin *skin, unsigned kind) {
    return skin->shaping != YD_NEVER_SHAPED &&
           kind & (skin->shaping == YD_SHAPED_NEARBY ? YD_MESH_SHAPED : YD_MESH_CLOSE_UP);
}

#endif
