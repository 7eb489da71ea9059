#include "render/footprints.h"

#include "base/numbers.h"
#include "base/simd.h"

constexpr float LEAST_MARGIN_PIXELS = 1.0F / 32;
constexpr float MARGIN_RADIANS = 2e-6F;
constexpr float BOUNDS_SLACK = 1.001F; /* on their depth, since a quad's is rounded differently */

yd_projection yd_projection_of(const yd_frame_block *frame, yd_span pixels) {
    yd_projection projection = {
        .margin_pixels = LEAST_MARGIN_PIXELS + MARGIN_RADIANS / frame->pixel_nodes[0],
        .pixels = pixels,
    };
    for (int axis = 0; axis < 3; axis++) {
        const float *clip = frame->to_clip[axis];
        projection.to_screen[0][axis] = (clip[0] + clip[3]) * frame->screen[0] / 2;
        projection.to_screen[1][axis] = (clip[1] + clip[3]) * frame->screen[1] / 2;
        projection.to_screen[2][axis] = clip[3];
    }
    return projection;
}

/* Eight at a time */

typedef struct points {
    yd_f32x8 x, y, z;
} points;

/* Along the screen's x and y, and ahead. */
typedef struct extents {
    yd_f32x8 low[3], high[3];
} extents;

typedef struct footprints {
    yd_i32x8 first[2], last[2];
    yd_f32x8 depth;
    yd_i32x8 covering;
} footprints;

YD_INLINE extents extents_at(const yd_projection *projection, const points *at) {
    yd_f32x8 seen[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        const float *row = projection->to_screen[i];
        seen[i] = row[YD_X] * at->x + row[YD_Y] * at->y + row[YD_Z] * at->z;
    }
    yd_f32x8 scale = 1 / seen[2];
    yd_f32x8 x = seen[0] * scale;
    yd_f32x8 y = seen[1] * scale;
    return (extents){{x, y, seen[2]}, {x, y, seen[2]}};
}

YD_INLINE void extend(extents *all, const yd_projection *projection, const points *at) {
    extents one = extents_at(projection, at);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        all->low[i] = YD_LESSER(one.low[i], all->low[i]);
        all->high[i] = YD_GREATER(one.high[i], all->high[i]);
    }
}

/* What passes beside the eye may be anywhere on the screen. */
YD_INLINE footprints footprints_of(const yd_projection *projection, const extents *all) {
    yd_f32x8 near = YD_EVERY_LANE(YD_NEAR_NODES);
    yd_i32x8 is_ahead = all->low[2] > near;
    footprints found = {
        .depth = near / YD_GREATER(all->low[2], near),
        .covering = all->high[2] > near,
    };
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        /* Both are kept above 0, where converting them rounds down. */
        yd_f32x8 least = YD_EVERY_LANE((float)projection->pixels.first[i]);
        yd_f32x8 most = YD_EVERY_LANE((float)projection->pixels.last[i] + 1);
        yd_f32x8 low = all->low[i] + (0.5F - projection->margin_pixels);
        yd_f32x8 high = all->high[i] + (0.5F + projection->margin_pixels);
        low = YD_SELECT(is_ahead & (low > least), YD_LESSER(low, most), least);
        high = YD_SELECT(is_ahead & (high < most), YD_GREATER(high, least), most);
        found.first[i] = __builtin_convertvector(low, yd_i32x8);
        found.last[i] = __builtin_convertvector(high, yd_i32x8) - 1;
        found.covering &= found.first[i] <= found.last[i];
    }
    return found;
}

/* Bounds */

YD_VECTORISED bool yd_footprint_of_bounds(const yd_projection *projection, const yd_bounds *bounds,
                                          yd_footprint *footprint) {
    points corners;
    for (int lane = 0; lane < YD_LANES; lane++) {
        corners.x[lane] = bounds->corners[lane & 1][YD_X];
        corners.y[lane] = bounds->corners[lane >> 1 & 1][YD_Y];
        corners.z[lane] = bounds->corners[lane >> 2][YD_Z];
    }
    extents all = extents_at(projection, &corners);
    for (int i = 0; i < 3; i++) {
        float slack = i < 2 ? 1 : 0; /* of a pixel */
        all.low[i] = YD_EVERY_LANE(yd_least_lane(&all.low[i]) - slack);
        all.high[i] = YD_EVERY_LANE(yd_greatest_lane(&all.high[i]) + slack);
    }
    footprints found = footprints_of(projection, &all);
    *footprint = (yd_footprint){
        {{found.first[0][0], found.first[1][0]}, {found.last[0][0], found.last[1][0]}},
        found.depth[0] * BOUNDS_SLACK,
    };
    return found.covering[0];
}

/* Quads */

typedef struct plates {
    points lowest, highest;
    yd_i32x8 axes, are_positive; /* of the sides that they face */
} plates;

#define FIELD(words, shift, mask) __builtin_convertvector((words) >> (shift) & (mask), yd_f32x8)

/* The layout is drawn in mesh/quad.h. */
YD_INLINE plates unpack(const yd_draw *draw, const yd_unit quads[YD_LANES]) {
    yd_i32x8 words[4];
    yd_deinterleave((const yd_i32x8 *)quads, words);
    const float *origin = draw->origin;
    float quarter = draw->cell_nodes / 4;
    return (plates){
        .lowest = {origin[YD_X] + quarter * FIELD(words[0], 0, UINT8_MAX),
                   origin[YD_Y] + FIELD(words[1], 0, UINT16_MAX),
                   origin[YD_Z] + quarter * FIELD(words[0], 16, UINT8_MAX)},
        .highest = {origin[YD_X] + quarter * FIELD(words[0], 8, UINT8_MAX),
                    origin[YD_Y] + FIELD(words[1], 16, UINT16_MAX),
                    origin[YD_Z] + quarter * FIELD(words[0], 24, UINT8_MAX)},
        .axes = words[2] >> 25 & 3,
        .are_positive = (words[2] >> 24 & 1) == 1,
    };
}

YD_INLINE uint64_t bits_at(const yd_i32x8 *mask, int at) {
    return (uint64_t)yd_lanes_in_use((const yd_u32x8 *)mask) << at;
}

YD_INLINE void put_plates(yd_footprints *batch, int at, const plates *faces) {
#pragma GCC unroll 2
    for (int end = 0; end < 2; end++) {
        const points *corner = end ? &faces->highest : &faces->lowest;
        *(yd_f32x8 *)&batch->run[end][at] = YD_SELECT(faces->axes == YD_X, corner->z, corner->x);
        *(yd_f32x8 *)&batch->stack[end][at] = YD_SELECT(faces->axes == YD_Y, corner->z, corner->y);
    }
}

YD_INLINE void find_eight(yd_footprints *batch, int at, const yd_projection *projection,
                          const plates *faces) {
    const points *low = &faces->lowest;
    const points *high = &faces->highest;
    yd_i32x8 across_z = faces->axes == YD_Z;
    extents all = extents_at(projection, low);
    extend(&all, projection, high);
    extend(&all, projection, &(points){low->x, YD_SELECT(across_z, high->y, low->y), high->z});
    extend(&all, projection, &(points){high->x, YD_SELECT(across_z, low->y, high->y), low->z});

    footprints found = footprints_of(projection, &all);
    yd_f32x8 plane = YD_SELECT(faces->axes == YD_X, low->x, YD_SELECT(across_z, low->z, low->y));
    yd_i32x8 covering = found.covering & YD_SELECT(faces->are_positive, plane < 0, plane > 0);
    yd_i32x8 small = (found.last[0] - found.first[0] < YD_CAST_WIDTH) &
                     (found.last[1] - found.first[1] < YD_CAST_HEIGHT);
    batch->covering |= bits_at(&covering, at);
    batch->small |= bits_at(&small, at);
    *(yd_f32x8 *)&batch->plane[at] = plane;
    *(yd_f32x8 *)&batch->depth[at] = found.depth;
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        *(yd_i32x8 *)&batch->first[i][at] = found.first[i];
        *(yd_i32x8 *)&batch->last[i][at] = found.last[i];
    }
}

YD_VECTORISED void yd_footprints_find(yd_footprints *restrict found,
                                      const yd_projection *projection, const yd_draw *draw,
                                      const yd_unit *quads, int count) {
    yd_unit last_few[YD_LANES] = {};
    int whole = count / YD_LANES * YD_LANES;
    memcpy(last_few, &quads[whole], (size_t)(count - whole) * sizeof *quads);
    found->covering = found->small = 0;
    for (int at = 0; at < count; at += YD_LANES) {
        plates faces = unpack(draw, at < whole ? &quads[at] : last_few);
        put_plates(found, at, &faces);
        find_eight(found, at, projection, &faces);
    }
    found->covering &= UINT64_MAX >> (YD_BATCH_QUADS - count);
}
