/* What is made of flat sheets: plants, fire, torches, signs and rails. */
#include "looks/drawtypes_parts.h"

#include "luanti/node_boxes.h"

/* The four ways around, each a quarter turn from +X toward +Z after the last. */
static const int compass[4] = {YD_PLUS_Z, YD_MINUS_X, YD_MINUS_Z, YD_PLUS_X};

/* It stands across the middle of the node, with its front toward -Z. */
static yd_facet sheet_of(const yd_drawing *drawing, int slot, float width, float bottom,
                         float top) {
    yd_facet sheet = yd_facet_of_slot(drawing, slot);
    for (int i = 0; i < 4; i++) {
        yd_corner *corner = &sheet.corners[i];
        corner->at[X] = (corner->uv[U] - 0.5F) * width;
        corner->at[Y] = corner->uv[V] > 0 ? bottom : top;
    }
    return sheet;
}

static yd_facet standing_sheet(const yd_drawing *drawing) {
    return sheet_of(drawing, 0, drawing->scale, -0.5F, drawing->scale - 0.5F);
}

static yd_facet centred_sheet(const yd_drawing *drawing, int slot) {
    return sheet_of(drawing, slot, drawing->scale, -drawing->scale / 2, drawing->scale / 2);
}

/* Plants */

enum { STYLE = 7, SCATTERED = 8, ENLARGED = 16, SUNKEN = 32 };

/* The odd degree keeps the sheets of neighbours out of one plane. */
static const struct plant_style {
    int sheets;
    float degrees[4];
    float foot, head; /* how far those edges are from the middle */
} plant_styles[STYLE + 1] = {
    {2, {46, -44}, 0, 0},
    {2, {91, 1}, 0, 0},
    {3, {121, 241, 1}, 0, 0},
    {4, {1, 91, 181, 271}, 0.25F, 0.25F},
    {4, {1, 91, 181, 271}, 0, -0.5F},
};

/* From 0 up to 1 in sixteenths, by the generator that the C standard gives as an example. Luanti's
 * state is signed, which changes how the division rounds. */
static float next_chance(uint32_t *state) {
    *state = *state * 1103515245 + 12345;
    return (float)((uint32_t)((int32_t)*state / 65536) % 16) / 16;
}

static bool is_rooted(const yd_drawing *drawing) {
    return drawing->def->drawtype == YD_DRAW_ROOTED_PLANT;
}

static void scatter(const yd_drawing *drawing, int options, int number, yd_facet *sheet) {
    uint32_t x = (uint32_t)yd_place_in_block(drawing, X);
    uint32_t y = (uint32_t)yd_place_in_block(drawing, Y) + is_rooted(drawing);
    uint32_t z = (uint32_t)yd_place_in_block(drawing, Z);
    if (options & SCATTERED) {
        uint32_t state = y << 16 | x << 8 | z;
        yd_facet_move(sheet, X, (next_chance(&state) - 0.5F) * 0.29F);
        yd_facet_move(sheet, Z, (next_chance(&state) - 0.5F) * 0.29F);
    }
    if (options & SUNKEN) {
        uint32_t state = y << 24 | x << 16 | z << 8 | (uint32_t)number;
        yd_facet_move(sheet, Y, -next_chance(&state) / 8);
    }
}

/* It grows away from what it is mounted on. A rooted plant starts from the far side of its cube. */
static void mount_plant(const yd_drawing *drawing, yd_facet *sheet) {
    int wall = yd_node_mounting(drawing->def, drawing->param2, YD_MINUS_Y);
    if (is_rooted(drawing)) {
        yd_facet_move(sheet, Y, 1);
    }
    if (wall != YD_MINUS_Y && wall < YD_WAYS) {
        int right = wall == YD_PLUS_Y ? YD_MINUS_X : YD_PLUS_Y;
        yd_facet_face(sheet, yd_facing_toward(yd_way_back(wall), right));
    }
}

void yd_draw_plant(const yd_drawing *drawing) {
    int kind = drawing->def->param2_kind;
    int options = kind == YD_PARAM2_MESHOPTIONS ? drawing->param2 : 0;
    const struct plant_style *style = &plant_styles[options & STYLE];
    float width = drawing->scale * (options & ENLARGED ? (float)M_SQRT2 : 1);
    float repeats = kind == YD_PARAM2_LEVELED ? (float)drawing->param2 / 16 : 1;
    int slot = is_rooted(drawing) ? YD_FIRST_SPECIAL_SLOT : 0;

    yd_facet first = sheet_of(drawing, slot, width, -0.5F, width * repeats - 0.5F);
    for (int i = 0; i < 4; i++) {
        yd_corner *corner = &first.corners[i];
        corner->at[Z] = corner->uv[V] > 0 ? style->foot : style->head;
        corner->uv[V] *= repeats;
    }
    for (int number = 0; number < style->sheets; number++) {
        yd_facet sheet = first;
        yd_facet_turn(&sheet, X, Z, style->degrees[number] + yd_degrees_turned(drawing));
        scatter(drawing, options, number, &sheet);
        mount_plant(drawing, &sheet);
        yd_facet_add(drawing, &sheet);
    }
}

/* Fire */

typedef struct flame {
    float lean_degrees, outward, upward;
} flame;

static void add_flame(const yd_drawing *drawing, flame shape, float degrees) {
    yd_facet sheet = standing_sheet(drawing);
    yd_facet_turn(&sheet, Y, Z, shape.lean_degrees);
    yd_facet_move(&sheet, Z, shape.outward);
    yd_facet_move(&sheet, Y, shape.upward);
    yd_facet_turn(&sheet, X, Z, degrees);
    yd_facet_add(drawing, &sheet);
}

/* It clings to whatever is beside or above it, unless it has something to stand on. */
void yd_draw_fire(const yd_drawing *drawing) {
    constexpr flame ON_WALL = {-10, 0.4F, 0};
    constexpr flame ON_CEILING = {70, 0.47F, 0.484F};
    unsigned fuel = 0;
    for (int way = 0; way < YD_WAYS; way++) {
        const yd_node_def *other = yd_neighbour(drawing, way).def;
        fuel |= (unsigned)(other && other != drawing->def && !yd_is_air(drawing, other)) << way;
    }
    bool standing = fuel == 0 || fuel >> YD_MINUS_Y & 1;
    for (int quarter = 0; quarter < 4; quarter++) {
        if (standing || fuel >> compass[quarter] & 1) {
            add_flame(drawing, ON_WALL, 90 * (float)quarter);
        } else if (fuel >> YD_PLUS_Y & 1) {
            add_flame(drawing, ON_CEILING, 90 * (float)quarter);
        }
    }
    if (standing) {
        add_flame(drawing, (flame){}, 45);
        add_flame(drawing, (flame){}, -45);
    }
}

/* Torches and signs */

void yd_draw_torch(const yd_drawing *drawing) {
    enum { FLOOR_TILE, CEILING_TILE, WALL_TILE };
    static const struct {
        int slot, against; /* the way that it is pushed before it is turned */
        float degrees;
    } mounts[YD_MOUNTINGS] = {
        [YD_PLUS_Y] = {CEILING_TILE, YD_PLUS_Y, -45},
        [YD_MINUS_Y] = {FLOOR_TILE, YD_MINUS_Y, 45},
        [YD_PLUS_X] = {WALL_TILE, YD_PLUS_X, 0},
        [YD_MINUS_X] = {WALL_TILE, YD_PLUS_X, 180},
        [YD_PLUS_Z] = {WALL_TILE, YD_PLUS_X, 90},
        [YD_MINUS_Z] = {WALL_TILE, YD_PLUS_X, -90},
        [YD_CEILING_TURNED] = {CEILING_TILE, YD_PLUS_Y, 45},
        [YD_FLOOR_TURNED] = {FLOOR_TILE, YD_MINUS_Y, -45},
    };
    auto mount = mounts[yd_node_mounting(drawing->def, drawing->param2, YD_MINUS_Y)];
    yd_facet sheet = centred_sheet(drawing, mount.slot);
    float gap = (1 - drawing->scale) / 2;
    yd_facet_move(&sheet, yd_way_axis(mount.against), (float)yd_way_sign(mount.against) * gap);
    yd_facet_turn(&sheet, X, Z, mount.degrees);
    sheet.two_sided = true;
    yd_facet_add(drawing, &sheet);
}

void yd_draw_sign(const yd_drawing *drawing) {
    static const struct {
        int top, right; /* as the sign is read */
    } mounts[YD_MOUNTINGS] = {
        [YD_PLUS_Y] = {YD_MINUS_X, YD_MINUS_Z},        [YD_MINUS_Y] = {YD_PLUS_X, YD_MINUS_Z},
        [YD_PLUS_X] = {YD_PLUS_Y, YD_MINUS_Z},         [YD_MINUS_X] = {YD_PLUS_Y, YD_PLUS_Z},
        [YD_PLUS_Z] = {YD_PLUS_Y, YD_PLUS_X},          [YD_MINUS_Z] = {YD_PLUS_Y, YD_MINUS_X},
        [YD_CEILING_TURNED] = {YD_MINUS_Z, YD_PLUS_X}, [YD_FLOOR_TURNED] = {YD_MINUS_Z, YD_MINUS_X},
    };
    auto mount = mounts[yd_node_mounting(drawing->def, drawing->param2, YD_MINUS_Y)];
    yd_facet sheet = centred_sheet(drawing, 0);
    sheet.normal[Z] = -1;
    sheet.two_sided = true;
    yd_facet_move(&sheet, Z, 7.0F / 16);
    yd_facet_face(&sheet, yd_facing_toward(mount.top, mount.right));
    yd_facet_add(drawing, &sheet);
}

/* Rails */

static bool meets_rail(const yd_drawing *drawing, int way, int rise) {
    static const char group[] = "connect_to_raillike";
    int step[3] = {0, rise, 0};
    step[yd_way_axis(way)] = yd_way_sign(way);
    const yd_node_def *other = yd_neighbour_at(drawing, step).def;
    return other == drawing->def ||
           (other && other->drawtype == YD_DRAW_RAILLIKE &&
            yd_node_rating(other, group) == yd_node_rating(drawing->def, group));
}

/* Turns each tile until its tracks leave by `exits`, which has a bit for each of the compass. */
static yd_turned_tile track_for(unsigned exits) {
    static const unsigned exits_of_tile[] = {0b0101, 0b1100, 0b1101, 0b1111};
    if (__builtin_popcount(exits) == 1) {
        exits = (exits | exits << 2 | exits >> 2) & 0b1111; /* a dead end is laid straight */
    }
    for (int tile = 0; tile < 4; tile++) {
        unsigned twice = exits_of_tile[tile] << 4 | exits_of_tile[tile];
        for (int quarters = 0; quarters < 4; quarters++) {
            if ((twice >> (4 - quarters) & 0b1111) == exits) {
                return (yd_turned_tile){tile, quarters};
            }
        }
    }
    return (yd_turned_tile){};
}

void yd_draw_rail(const yd_drawing *drawing) {
    static const int rising_preference[4] = {0, 2, 1, 3};
    unsigned exits = 0;
    int rising = -1;
    for (int i = 0; i < 4; i++) {
        int quarter = rising_preference[i];
        int way = compass[quarter];
        exits |= (unsigned)(meets_rail(drawing, way, 0) || meets_rail(drawing, way, -1)) << quarter;
        rising = meets_rail(drawing, way, 1) ? quarter : rising;
    }
    yd_turned_tile track = rising >= 0 ? (yd_turned_tile){0, rising} : track_for(exits);
    yd_facet sheet = yd_box_side(drawing, &YD_WHOLE_NODE, YD_PLUS_Y, track.tile);
    for (int corner = 0; corner < 4; corner++) {
        float *at = sheet.corners[corner].at;
        at[Y] = (rising >= 0 ? at[Z] : -0.5F) + 1.0F / 64;
    }
    yd_facet_face(&sheet, yd_facing_of((4 - track.quarters) % 4));
    yd_facet_find_normal(&sheet);
    sheet.two_sided = true;
    yd_facet_add(drawing, &sheet);
}
