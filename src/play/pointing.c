#include "play/pointing.h"

#include "base/numbers.h"

constexpr double LONGEST_REACH_NODES = 24;

typedef struct search {
    const yd_ray *ray;
    double nearest;
    int axis; /* of the face that was hit last */
    yd_pointed pointed;
    yd_cuboids boxes;
} search;

/* True if the ray enters the box before it does anything else. */
static bool try_box(search *state, const yd_cuboid *box) {
    const yd_ray *ray = state->ray;
    double enters = -INFINITY;
    double leaves = INFINITY;
    int entry_axis = 0;
    for (int axis = 0; axis < 3; axis++) {
        double a = (box->low[axis] - ray->from[axis]) / ray->way[axis];
        double b = (box->high[axis] - ray->from[axis]) / ray->way[axis];
        entry_axis = fmin(a, b) > enters ? axis : entry_axis;
        enters = fmax(enters, fmin(a, b));
        leaves = fmin(leaves, fmax(a, b));
    }
    if (enters > leaves || leaves <= 0 || enters >= state->nearest) {
        return false;
    }
    state->nearest = fmax(enters, 0);
    state->axis = entry_axis;
    return true;
}

static yd_cuboid outline_of(const yd_cuboids *boxes) {
    yd_cuboid whole = boxes->items[0];
    for (size_t i = 1; i < boxes->count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            whole.low[axis] = fmin(whole.low[axis], boxes->items[i].low[axis]);
            whole.high[axis] = fmax(whole.high[axis], boxes->items[i].high[axis]);
        }
    }
    return whole;
}

static void try_node(search *state, yd_ground *ground, yd_node_position place) {
    const yd_node_def *def = yd_ground_def(ground, place);
    int pointability =
        def->liquid && state->ray->stops_at_liquid ? YD_POINTABLE : def->pointability;
    if (pointability == YD_NOT_POINTABLE) {
        return;
    }
    state->boxes.count = 0;
    yd_ground_boxes(ground, place, YD_FOR_SELECTION, &state->boxes);
    for (size_t i = 0; i < state->boxes.count; i++) {
        if (try_box(state, &state->boxes.items[i])) {
            int back = state->ray->way[state->axis] > 0 ? -1 : 1;
            state->pointed = (yd_pointed){
                .kind = pointability == YD_POINTABLE ? YD_AT_NODE : YD_AT_NOTHING,
                .under = place,
                .above = yd_node_beside(place, state->axis, back),
                .outline = outline_of(&state->boxes),
            };
        }
    }
}

/* A node's boxes may reach into its neighbours, so each step tries the nodes all around it. */
static void try_nodes(search *state, yd_ground *ground) {
    const yd_ray *ray = state->ray;
    for (int step = 0; step < state->nearest + 1; step++) {
        double point[3];
        for (int axis = 0; axis < 3; axis++) {
            point[axis] = ray->from[axis] + step * ray->way[axis];
        }
        for (int i = 0; i < 27; i++) {
            yd_node_position place = yd_node_around(point);
            place.at[0] += i % 3 - 1;
            place.at[1] += i / 3 % 3 - 1;
            place.at[2] += i / 9 - 1;
            try_node(state, ground, place);
        }
    }
}

yd_pointed yd_point(const yd_ray *ray, yd_ground *ground, const yd_objects *objects) {
    search state = {.ray = ray, .nearest = fmin(ray->nodes, LONGEST_REACH_NODES)};
    for (size_t i = 0; i < objects->all.count; i++) {
        const yd_object *object = objects->all.items[i];
        yd_cuboid box = yd_cuboid_moved(object->outline, object->shown);
        if (object->pointable && object->visible && !yd_object_is_own(objects, object) &&
            try_box(&state, &box)) {
            state.pointed =
                (yd_pointed){.kind = YD_AT_OBJECT, .object = object->id, .outline = box};
        }
    }
    try_nodes(&state, ground);
    free(state.boxes.items);
    return state.pointed;
}

void yd_pointed_write(const yd_pointed *pointed, yd_bytes *out) {
    yd_bytes fields = {};
    yd_write_u8(&fields, 0); /* the version */
    yd_write_u8(&fields, pointed->kind);
    if (pointed->kind == YD_AT_NODE) {
        yd_write_place(&fields, pointed->under.at);
        yd_write_place(&fields, pointed->above.at);
    } else if (pointed->kind == YD_AT_OBJECT) {
        yd_write_u16(&fields, pointed->object);
    }
    yd_write_long_string(out, yd_string_of_bytes(&fields));
    free(fields.items);
}
