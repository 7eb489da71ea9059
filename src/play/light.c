/* Two floods. The first puts out all light that may have come through the changed node, and notes
 * the lit nodes that it runs up against. The second spreads from those. */
#include "play/light.h"

#include "base/numbers.h"

enum { SUNLIGHT = 15, Y = 1, DEEPEST_NODES = 512 };
enum { DAY_SHIFT = 0, NIGHT_SHIFT = 4 };

typedef struct lit_node {
    yd_node_position place;
    int level;
} lit_node;

typedef YD_ARRAY(lit_node) lit_nodes;

typedef struct flood {
    yd_ground *ground;
    int shift;  /* of this kind of light, in param1 */
    int lowest; /* a shadow is not followed below this height */
    lit_nodes darkened, spreading;
} flood;

static int level_in(const yd_node_def *def, yd_node node, int shift) {
    return yd_max(def->stores_light ? node.param1 >> shift & 15 : 0, def->light_source);
}

uint8_t yd_light_at(yd_ground *ground, yd_node_position place) {
    yd_node node = yd_ground_node(ground, place);
    const yd_node_def *def = yd_ground_def(ground, place);
    if (node.id == YD_IGNORE_ID) {
        return SUNLIGHT;
    }
    return (uint8_t)(level_in(def, node, DAY_SHIFT) | level_in(def, node, NIGHT_SHIFT) << 4);
}

static int level_at(const flood *work, yd_node_position place) {
    return level_in(yd_ground_def(work->ground, place), yd_ground_node(work->ground, place),
                    work->shift);
}

static void set_level(const flood *work, yd_node_position place, int level) {
    yd_node node = yd_ground_node(work->ground, place);
    node.param1 = (uint8_t)((node.param1 & ~(15 << work->shift)) | level << work->shift);
    yd_ground_set_node(work->ground, place, node);
}

static bool takes_light(const flood *work, yd_node_position place) {
    const yd_node_def *def = yd_ground_def(work->ground, place);
    return def->stores_light && def->passes_light && place.at[Y] >= work->lowest;
}

static yd_node_position beside(yd_node_position place, int side) {
    return yd_node_beside(place, side / 2, side % 2 ? 1 : -1);
}

/* What `from` gives to the node on that side of it. */
static int level_given(const flood *work, lit_node from, int side) {
    bool sunbeam = from.level == SUNLIGHT && side == 2 * Y &&
                   yd_ground_def(work->ground, beside(from.place, side))->passes_sunlight;
    return sunbeam ? SUNLIGHT : from.level - 1;
}

static void darken(flood *work) {
    for (size_t i = 0; i < work->darkened.count; i++) {
        lit_node from = work->darkened.items[i];
        for (int side = 0; side < 6; side++) {
            lit_node next = {beside(from.place, side), 0};
            next.level = level_at(work, next.place);
            bool borrowed = takes_light(work, next.place) &&
                            next.level > yd_ground_def(work->ground, next.place)->light_source;
            if (borrowed && next.level <= level_given(work, from, side)) {
                set_level(work, next.place, 0);
                YD_PUSH(work->darkened, next);
            }
            if (level_at(work, next.place) > 0) {
                YD_PUSH(work->spreading, next);
            }
        }
    }
}

static void spread(flood *work) {
    for (size_t i = 0; i < work->spreading.count; i++) {
        lit_node from = work->spreading.items[i];
        from.level = level_at(work, from.place); /* it may have been put out since it was noted */
        for (int side = 0; side < 6; side++) {
            lit_node next = {beside(from.place, side), level_given(work, from, side)};
            if (takes_light(work, next.place) && next.level > level_at(work, next.place)) {
                set_level(work, next.place, next.level);
                YD_PUSH(work->spreading, next);
            }
        }
    }
}

/* Servers do not send the blocks of the sky. */
static bool is_under_unsent_sky(yd_ground *ground, yd_node_position place) {
    return yd_ground_node(ground, yd_node_beside(place, Y, 1)).id == YD_IGNORE_ID &&
           !yd_ground_is_underground(ground, place) &&
           yd_ground_def(ground, place)->passes_sunlight;
}

static void relight(yd_ground *ground, lit_node was, int shift) {
    flood work = {.ground = ground, .shift = shift, .lowest = was.place.at[Y] - DEEPEST_NODES};
    if (takes_light(&work, was.place)) {
        set_level(&work, was.place, 0);
    }
    YD_PUSH(work.darkened, was);
    darken(&work);
    if (shift == DAY_SHIFT && takes_light(&work, was.place) &&
        is_under_unsent_sky(ground, was.place)) {
        set_level(&work, was.place, SUNLIGHT);
    }
    YD_PUSH(work.spreading, was);
    spread(&work);
    free(work.darkened.items);
    free(work.spreading.items);
}

void yd_change_node(yd_ground *ground, yd_node_position place, yd_node node) {
    yd_node old = yd_ground_node(ground, place);
    const yd_node_def *old_def = yd_ground_def(ground, place);
    yd_ground_set_node(ground, place, node);
    relight(ground, (lit_node){place, level_in(old_def, old, DAY_SHIFT)}, DAY_SHIFT);
    relight(ground, (lit_node){place, level_in(old_def, old, NIGHT_SHIFT)}, NIGHT_SHIFT);
}
