#include "render/strip.h"

#include "base/numbers.h"
#include "base/simd.h"

/* Of a point's distance, for each unit of a ray's length. Quads grow by this much, so that rounding
 * opens no cracks between them. */
constexpr float ROUNDING = 1e-6F;

static_assert(sizeof(float[YD_CAST_WIDTH]) == sizeof(yd_f32x8), "a row of a tile is one vector");

enum { MOST_PLAIN_PIXELS = 512 }; /* a larger span is halved, in the hope that one half misses */

int yd_in_whole_tiles(int width) {
    return (width + YD_CAST_WIDTH - 1) / YD_CAST_WIDTH * YD_CAST_WIDTH;
}

/* A ray hits a quad if it passes inside five planes through the eye: one along each edge, and one
 * where the frame's clip plane crosses it. How far inside is a linear function of the pixel, and so
 * is the depth of the hit. Each has a lane. */
enum { DEPTH = 5, FUNCTIONS };

typedef struct linear {
    yd_f32x8 per_x, per_y, at_origin;
} linear;

/* For the quads across one axis: how a ray moves along that axis, and within their planes. */
typedef struct rays {
    linear toward, sideways;
} rays;

typedef struct caster {
    yd_strip *strip;
    yd_projection projection;
    rays rays[3];
    float longest_ray;
    float scales[2]; /* of depth: for a surface, and for a cut */
    int last_start;  /* of a tile that lies within the strip */
} caster;

typedef struct target {
    linear functions;
    yd_surface surface;
} target;

/* Beginning */

static void aim_term(yd_f32x8 *toward, yd_f32x8 *sideways, const float ray[3], const float *clip,
                     int axis) {
    float run = ray[yd_run_axis(2 * axis)];
    float stack = ray[yd_stack_axis(2 * axis)];
    float clipped = clip[YD_X] * ray[YD_X] + clip[YD_Y] * ray[YD_Y] + clip[YD_Z] * ray[YD_Z];
    *toward = YD_EVERY_LANE(ray[axis]);
    *sideways = (yd_f32x8){run, -run, stack, -stack, clipped};
}

static void aim_rays(caster *cast, const yd_frame_block *frame) {
    const float *per_x = frame->ray_per_x;
    const float *per_y = frame->ray_per_y;
    vec3 first;
    for (int axis = 0; axis < 3; axis++) {
        first[axis] = frame->ray_at_origin[axis] + (per_x[axis] + per_y[axis]) / 2;
        cast->longest_ray += fabsf(first[axis]) + fabsf(per_x[axis]) * frame->screen[0] +
                             fabsf(per_y[axis]) * frame->screen[1];
    }
    for (int axis = 0; axis < 3; axis++) {
        linear *toward = &cast->rays[axis].toward;
        linear *sideways = &cast->rays[axis].sideways;
        aim_term(&toward->per_x, &sideways->per_x, per_x, frame->clip_plane, axis);
        aim_term(&toward->per_y, &sideways->per_y, per_y, frame->clip_plane, axis);
        aim_term(&toward->at_origin, &sideways->at_origin, first, frame->clip_plane, axis);
    }
}

static caster begin(yd_strip *strip) {
    const yd_span *pixels = &strip->pixels;
    caster cast = {
        .strip = strip,
        .projection = yd_projection_of(strip->frame, *pixels),
        .scales = {YD_NEAR_NODES,
                   YD_NEAR_NODES / (1 + YD_CUT_DEPTH_PIXELS * strip->frame->pixel_nodes[0])},
        .last_start = yd_in_whole_tiles(pixels->last[0] + 1) - YD_CAST_WIDTH,
    };
    aim_rays(&cast, strip->frame);
    size_t width = (size_t)(pixels->last[0] + 1 - pixels->first[0]);
    for (int y = 0; y <= pixels->last[1]; y++) {
        memset(&strip->hits.depths[y * strip->hits.row_pixels + pixels->first[0]], 0,
               width * sizeof(float));
    }
    return cast;
}

/* Tiles. Each starts where its quad does, so most quads need only one. */

typedef struct tile {
    int x, y;
    /* The depth of the quad's nearest point within its footprint, and 0 outside. No hit may pass
     * this, so a tile with nothing behind it is unchanged, whether or not it is cast. */
    yd_f32x8 limits[YD_CAST_HEIGHT];
} tile;

YD_INLINE tile tile_at(const caster *cast, const yd_footprint *quad, int x, int y) {
    static const yd_i32x8 steps = {0, 1, 2, 3, 4, 5, 6, 7};
    static const int32_t rows[] = {-1, -1, -1, -1, 0, 0, 0}; /* a mask, which slides */
    tile at = {.x = yd_min(x, cast->last_start), .y = y};
    yd_i32x8 columns = at.x + steps;
    yd_i32x8 within = (columns >= x) & (columns <= quad->pixels.last[0]);
    yd_i32x8 limits = within & (yd_i32x8)YD_EVERY_LANE(quad->depth);
    int spare_rows = yd_max(y + YD_CAST_HEIGHT - 1 - quad->pixels.last[1], 0);
#pragma GCC unroll 4
    for (int row = 0; row < YD_CAST_HEIGHT; row++) {
        at.limits[row] = (yd_f32x8)(limits & rows[spare_rows + row]);
    }
    return at;
}

YD_INLINE bool may_show_in(yd_hits hits, const tile *at) {
    const float *depths = &hits.depths[at->y * hits.row_pixels + at->x];
    yd_i32x8 shows = {};
#pragma GCC unroll 4
    for (int row = 0; row < YD_CAST_HEIGHT; row++) {
        shows |= at->limits[row] > *(const yd_f32x8 *)&depths[row * hits.row_pixels];
    }
    return yd_any_lane(&shows);
}

YD_INLINE void keep_nearer(yd_hits hits, int pixel, const yd_f32x8 *depths, yd_surface surface) {
    uint64_t bits;
    memcpy(&bits, &surface, sizeof bits);
    yd_i32x8 four = (yd_i32x8)((yd_u64x4){} + bits);
    yd_f32x8 *nearest = (yd_f32x8 *)&hits.depths[pixel];
    yd_i32x8 *surfaces = (yd_i32x8 *)&hits.surfaces[pixel];
    yd_i32x8 wins = *depths > *nearest;
    yd_i32x8 left = __builtin_shufflevector(wins, wins, 0, 0, 1, 1, 2, 2, 3, 3);
    yd_i32x8 right = __builtin_shufflevector(wins, wins, 4, 4, 5, 5, 6, 6, 7, 7);
    *nearest = YD_SELECT(wins, *depths, *nearest);
    surfaces[0] = YD_SELECT(left, four, surfaces[0]);
    surfaces[1] = YD_SELECT(right, four, surfaces[1]);
}

YD_INLINE void cast_tile(yd_hits hits, const target *quad, const tile *at) {
    static const yd_f32x8 steps = {0, 1, 2, 3, 4, 5, 6, 7};
    const linear *functions = &quad->functions;
    yd_f32x8 first =
        functions->at_origin + functions->per_x * (float)at->x + functions->per_y * (float)at->y;
    yd_f32x8 values[FUNCTIONS];
#pragma GCC unroll 6
    for (int i = 0; i < FUNCTIONS; i++) {
        values[i] = first[i] + functions->per_x[i] * steps;
    }
#pragma GCC unroll 4
    for (int row = 0; row < YD_CAST_HEIGHT; row++) {
        yd_i32x8 signs = {};
#pragma GCC unroll 5
        for (int i = 0; i < DEPTH; i++) {
            signs |= (yd_i32x8)values[i];
        }
        yd_f32x8 depths = YD_LESSER(values[DEPTH], at->limits[row]);
        depths = (yd_f32x8)((yd_i32x8)depths | (signs & INT32_MIN)); /* so a miss is behind all */
        keep_nearer(hits, (at->y + row) * hits.row_pixels + at->x, &depths, quad->surface);
#pragma GCC unroll 6
        for (int i = 0; i < FUNCTIONS; i++) {
            values[i] += functions->per_y[i];
        }
    }
}

/* Spans of tiles */

YD_VECTORISED static bool may_show(const caster *cast, const yd_footprint *place) {
    const yd_span *pixels = &place->pixels;
    for (int y = pixels->first[1]; y <= pixels->last[1]; y += YD_CAST_HEIGHT) {
        for (int x = pixels->first[0]; x <= pixels->last[0]; x += YD_CAST_WIDTH) {
            tile at = tile_at(cast, place, x, y);
            if (may_show_in(cast->strip->hits, &at)) {
                return true;
            }
        }
    }
    return false;
}

YD_INLINE void cast_tiles(const caster *cast, const target *quad, const yd_footprint *place) {
    const yd_span *pixels = &place->pixels;
    for (int y = pixels->first[1]; y <= pixels->last[1]; y += YD_CAST_HEIGHT) {
        for (int x = pixels->first[0]; x <= pixels->last[0]; x += YD_CAST_WIDTH) {
            tile at = tile_at(cast, place, x, y);
            cast_tile(cast->strip->hits, quad, &at);
        }
    }
}

/* Whether all of these pixels, and those around them, are outside one of the planes. */
YD_INLINE bool misses(const linear *functions, const yd_span *pixels) {
    yd_f32x8 left = functions->per_x * (float)(pixels->first[0] - 1);
    yd_f32x8 right = functions->per_x * (float)(pixels->last[0] + 1);
    yd_f32x8 bottom = functions->per_y * (float)(pixels->first[1] - 1);
    yd_f32x8 top = functions->per_y * (float)(pixels->last[1] + 1);
    yd_i32x8 outside = functions->at_origin + YD_GREATER(left, right) + YD_GREATER(bottom, top) < 0;
    return yd_any_lane(&outside);
}

YD_VECTORISED static bool cast_by_halves(const caster *cast, const target *quad,
                                         const yd_footprint *place) {
    const yd_span *pixels = &place->pixels;
    if (misses(&quad->functions, pixels) || (cast->strip->culling && !may_show(cast, place))) {
        return false;
    }
    int size[2] = {pixels->last[0] + 1 - pixels->first[0], pixels->last[1] + 1 - pixels->first[1]};
    if (size[0] * size[1] <= MOST_PLAIN_PIXELS) {
        cast_tiles(cast, quad, place);
        return true;
    }
    int longer = size[1] > size[0];
    yd_footprint halves[2] = {*place, *place};
    halves[1].pixels.first[longer] += yd_in_whole_tiles(size[longer] / 2);
    halves[0].pixels.last[longer] = halves[1].pixels.first[longer] - 1;
    bool was_cast = cast_by_halves(cast, quad, &halves[0]);
    return cast_by_halves(cast, quad, &halves[1]) || was_cast;
}

/* Quads */

typedef struct batch {
    const yd_unit *units;
    yd_footprints places;
    float slack;
} batch;

YD_INLINE target target_of(const caster *cast, const batch *quads, int i) {
    const yd_footprints *places = &quads->places;
    yd_surface surface = quads->units[i].quad.surface;
    int axis = yd_side_axis(surface.side & ~YD_CUT);
    float distance = fabsf(places->plane[i]);
    float scale = cast->scales[(surface.side & YD_CUT) != 0];
    yd_f32x8 limits = {-places->run[0][i],
                       places->run[1][i],
                       -places->stack[0][i],
                       places->stack[1][i],
                       cast->strip->frame->clip_plane[3],
                       scale / distance};
    limits *= copysignf(1, places->plane[i]);
    float slack = quads->slack;
    yd_f32x8 growth = {slack, slack, slack, slack, slack};
    const rays *ray = &cast->rays[axis];
    linear functions = {
        limits * ray->toward.per_x + distance * ray->sideways.per_x,
        limits * ray->toward.per_y + distance * ray->sideways.per_y,
        limits * ray->toward.at_origin + distance * ray->sideways.at_origin + growth,
    };
    return (target){functions, surface};
}

YD_INLINE tile first_tile_of(const caster *cast, const batch *quads, int i) {
    yd_footprint place = yd_footprint_at(&quads->places, i);
    return tile_at(cast, &place, place.pixels.first[0], place.pixels.first[1]);
}

/* Those of one tile are tested, and then cast, with no branch to mispredict. */
YD_VECTORISED static int cast_small(const caster *cast, const batch *quads, uint64_t chosen) {
    yd_hits hits = cast->strip->hits;
    for (uint64_t left = cast->strip->culling ? chosen : 0; left; left &= left - 1) {
        int i = __builtin_ctzll(left);
        tile at = first_tile_of(cast, quads, i);
        chosen ^= (uint64_t)!may_show_in(hits, &at) << i;
    }
    for (uint64_t left = chosen; left; left &= left - 1) {
        int i = __builtin_ctzll(left);
        tile at = first_tile_of(cast, quads, i);
        target quad = target_of(cast, quads, i);
        cast_tile(hits, &quad, &at);
    }
    return __builtin_popcountll(chosen);
}

YD_VECTORISED static int cast_large(const caster *cast, const batch *quads, uint64_t chosen) {
    int count = 0;
    for (uint64_t left = chosen; left; left &= left - 1) {
        int i = __builtin_ctzll(left);
        yd_footprint place = yd_footprint_at(&quads->places, i);
        target quad = target_of(cast, quads, i);
        count += cast_by_halves(cast, &quad, &place);
    }
    return count;
}

/* Draws */

/* No coordinate that goes into one of its quads is larger. */
static float reach_of(const yd_draw *draw) {
    const float *origin = draw->origin;
    return fmaxf(fmaxf(fabsf(origin[YD_X]), fabsf(origin[YD_Y])), fabsf(origin[YD_Z])) +
           YD_SECTION_WIDTH * draw->cell_nodes;
}

static uint32_t cast_draw(const caster *cast, const yd_draw *draw) {
    yd_strip *strip = cast->strip;
    yd_footprint whole;
    if (!yd_footprint_of_bounds(&cast->projection, &draw->bounds, &whole) ||
        (strip->culling && !may_show(cast, &whole))) {
        return 0;
    }
    batch quads;
    quads.slack = ROUNDING * cast->longest_ray * reach_of(draw);
    int count = 0;
    for (uint32_t done = 0; done < draw->quads.count; done += YD_BATCH_QUADS) {
        quads.units = &strip->pool[draw->quads.first + done];
        yd_footprints_find(&quads.places, &cast->projection, draw, quads.units,
                           yd_min((int)(draw->quads.count - done), YD_BATCH_QUADS));
        count += cast_small(cast, &quads, quads.places.covering & quads.places.small);
        count += cast_large(cast, &quads, quads.places.covering & ~quads.places.small);
    }
    strip->rows = count > 0 ? yd_max(strip->rows, whole.pixels.last[1] + 1) : strip->rows;
    return (uint32_t)count;
}

void yd_strip_draw(yd_strip *strip) {
    caster cast = begin(strip);
    strip->rows = 0;
    for (size_t i = 0; i < strip->draws->count; i++) {
        strip->quads_of_draws[i] = cast_draw(&cast, &strip->draws->items[i]);
    }
}
