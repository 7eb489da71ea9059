#include "luanti/facing.h"

enum { FACEDIRS = 24 };

int yd_node_mounting(const yd_node_def *def, uint8_t param2, int otherwise) {
    bool mounted = def->param2_kind == YD_PARAM2_WALLMOUNTED ||
                   def->param2_kind == YD_PARAM2_COLOUR_WALLMOUNTED;
    return mounted ? param2 % YD_MOUNTINGS : otherwise;
}

int yd_node_facedir(const yd_node_def *def, uint8_t param2) {
    static const int of_mounting[YD_MOUNTINGS] = {20, 0, 17, 15, 8, 6, 21, 1};
    if (def->param2_kind == YD_PARAM2_FACEDIR || def->param2_kind == YD_PARAM2_COLOUR_FACEDIR) {
        return (param2 & 31) % FACEDIRS;
    }
    if (def->param2_kind == YD_PARAM2_FOURDIR || def->param2_kind == YD_PARAM2_COLOUR_FOURDIR) {
        return param2 & 3;
    }
    return of_mounting[yd_node_mounting(def, param2, YD_MINUS_Y)];
}

/* The cross product of two ways at right angles. */
static int across(int a, int b) {
    static const int ways[3] = {YD_PLUS_X, YD_PLUS_Y, YD_PLUS_Z};
    int third = ways[3 - yd_way_axis(a) - yd_way_axis(b)];
    int order = (yd_way_axis(a) + 1) % 3 == yd_way_axis(b) ? 1 : -1;
    return order * yd_way_sign(a) * yd_way_sign(b) > 0 ? third : yd_way_back(third);
}

yd_facing yd_facing_toward(int top, int right) {
    assert(yd_way_axis(top) != yd_way_axis(right));
    const int images[] = {top, right, across(right, top)};
    yd_facing facing;
    for (int way = 0; way < YD_WAYS; way += 2) {
        facing.of[way] = (uint8_t)images[way / 2];
        facing.of[way + 1] = (uint8_t)yd_way_back(images[way / 2]);
    }
    return facing;
}

/* The node is tipped over by the shortest way, or about Z to stand it on its head. It then makes
 * left-handed quarter turns about its own top. */
yd_facing yd_facing_of(int facedir) {
    static const struct {
        int top, right;
    } tipped[] = {{YD_PLUS_Y, YD_PLUS_X},  {YD_PLUS_Z, YD_PLUS_X},  {YD_MINUS_Z, YD_PLUS_X},
                  {YD_PLUS_X, YD_MINUS_Y}, {YD_MINUS_X, YD_PLUS_Y}, {YD_MINUS_Y, YD_MINUS_X}};
    int top = tipped[facedir / 4].top;
    int right = tipped[facedir / 4].right;
    for (int quarter = 0; quarter < facedir % 4; quarter++) {
        right = across(top, right);
    }
    return yd_facing_toward(top, right);
}

static int facedir_turned(int facedir) {
    yd_facing before = yd_facing_of(facedir);
    yd_facing turn = yd_facing_of(1);
    int turned = 0;
    while (yd_facing_of(turned).of[YD_PLUS_Y] != turn.of[before.of[YD_PLUS_Y]] ||
           yd_facing_of(turned).of[YD_PLUS_X] != turn.of[before.of[YD_PLUS_X]]) {
        turned++;
    }
    return turned;
}

static int mounting_turned(int mounting) {
    return mounting < YD_WAYS ? yd_facing_of(1).of[mounting] : mounting;
}

uint8_t yd_param2_turned(int param2_kind, uint8_t param2) {
    switch (param2_kind) {
    case YD_PARAM2_FACEDIR:
    case YD_PARAM2_COLOUR_FACEDIR:
        return (uint8_t)((param2 & ~31) | facedir_turned((param2 & 31) % FACEDIRS));
    case YD_PARAM2_FOURDIR:
    case YD_PARAM2_COLOUR_FOURDIR:
        return (uint8_t)((param2 & ~3) | facedir_turned(param2 & 3));
    case YD_PARAM2_WALLMOUNTED:
    case YD_PARAM2_COLOUR_WALLMOUNTED:
        return (uint8_t)((param2 & ~7) | mounting_turned(param2 & 7));
    case YD_PARAM2_DEGROTATE:
        return (uint8_t)((param2 + 60) % 240);
    case YD_PARAM2_COLOUR_DEGROTATE:
        return (uint8_t)((param2 & ~31) | ((param2 & 31) + 6) % 24);
    default:
        return param2;
    }
}

void yd_face_point(yd_facing facing, float point[3]) {
    const float before[3] = {point[0], point[1], point[2]};
    for (int way = 0; way < YD_WAYS; way += 2) {
        int to = facing.of[way];
        point[yd_way_axis(to)] = (float)yd_way_sign(to) * before[yd_way_axis(way)];
    }
}

yd_cuboid yd_face_cuboid(yd_facing facing, yd_cuboid cuboid) {
    yd_cuboid faced = {};
    for (int way = 0; way < YD_WAYS; way += 2) {
        int from = yd_way_axis(way);
        int to = yd_way_axis(facing.of[way]);
        bool flipped = yd_way_sign(facing.of[way]) < 0;
        faced.low[to] = flipped ? -cuboid.high[from] : cuboid.low[from];
        faced.high[to] = flipped ? -cuboid.low[from] : cuboid.high[from];
    }
    return faced;
}
