#include "mesh/exposed.h"

enum { WIDTH = YD_SECTION_WIDTH };

/* Eight rows of cells. */
typedef struct rows {
    yd_u32x8 unknown, full, flooded, layered, narrow, odd;
} rows;

typedef struct verdict {
    yd_u32x8 cubes, water, sheets, others;
} verdict;

#define ROWS_WITH(trait) (*(const yd_u32x8 *)&masks->with[trait][1 + plane][row])

YD_INLINE rows rows_at(const yd_masks *masks, int plane, int row) {
    return (rows){ROWS_WITH(YD_IS_UNKNOWN), ROWS_WITH(YD_IS_FULL),   ROWS_WITH(YD_IS_FLOODED),
                  ROWS_WITH(YD_IS_LAYERED), ROWS_WITH(YD_IS_NARROW), ROWS_WITH(YD_IS_ODD)};
}

/* A sheet has no sides, and hides only the top of what it lies on. Only tops face the unknown. */
YD_INLINE verdict judge(const rows *own, const rows *front, int side) {
    uint32_t if_up = side == YD_UP ? ~0U : 0;
    uint32_t if_down = side == YD_DOWN ? ~0U : 0;
    yd_u32x8 sheets = own->layered & ~own->odd;
    yd_u32x8 hidden = front->full | (front->flooded & own->flooded) | (front->unknown & ~if_up);
    yd_u32x8 awkward = front->odd | (front->unknown & if_up);
    yd_u32x8 bare = ~(hidden | awkward | (front->layered & if_up) | own->odd);
    yd_u32x8 clipped = own->odd | ((own->full | own->flooded) & awkward) | (sheets & if_down);
    yd_u32x8 within = own->odd & (yd_side_axis(side) == YD_Y ? own->layered : own->narrow);
    return (verdict){own->full & bare, own->flooded & bare, sheets & if_up,
                     (clipped & ~hidden) | within};
}

/* Whatever the neighbour hides is wanted too, as a cut. A dark one needs nothing from the cell. */
YD_INLINE void judge_border(const yd_masks *masks, int side, yd_exposed *exposed) {
    int border = yd_border_plane(side);
    int plane = border + yd_side_sign(side);
    for (int row = 0; row < WIDTH; row += YD_LANES) {
        rows own = rows_at(masks, border, row);
        yd_u32x8 both_full = own.full & ROWS_WITH(YD_IS_FULL);
        yd_u32x8 dark = both_full & ROWS_WITH(YD_IS_DARK);
        yd_u32x8 lit = both_full & ~dark & ~own.odd;
        yd_u32x8 opaque = own.full | own.odd | (own.layered & (side == YD_DOWN ? ~0U : 0));
        yd_u32x8 others = opaque & ROWS_WITH(YD_IS_HIDING) & ~(dark | lit);
        *(yd_u32x8 *)&exposed->dark_cuts.planes[border][row] = dark;
        *(yd_u32x8 *)&exposed->lit_cuts.planes[border][row] = lit;
        *(yd_u32x8 *)&exposed->others.planes[border][row] |= others;
        *(yd_u32x8 *)&exposed->cubes.planes[border][row] &= ~others;
    }
}

YD_INLINE void note_use(yd_cell_set *set, int plane) {
    const yd_i32x8 *quarters = (const yd_i32x8 *)set->planes[plane];
    yd_i32x8 any = (quarters[0] | quarters[1] | quarters[2] | quarters[3]) != 0;
    set->used |= (uint32_t)yd_any_lane(&any) << plane;
}

YD_INLINE void judge_plane(const yd_masks *masks, int side, int plane, yd_exposed *exposed) {
#pragma GCC unroll 4
    for (int row = 0; row < WIDTH; row += YD_LANES) {
        rows own = rows_at(masks, plane, row);
        rows front = rows_at(masks, plane + yd_side_sign(side), row);
        verdict found = judge(&own, &front, side);
        *(yd_u32x8 *)&exposed->cubes.planes[plane][row] = found.cubes;
        *(yd_u32x8 *)&exposed->water.planes[plane][row] = found.water;
        *(yd_u32x8 *)&exposed->others.planes[plane][row] = found.others;
        if (side == YD_UP) {
            *(yd_u32x8 *)&exposed->sheets.planes[plane][row] = found.sheets;
        }
    }
    if (plane == yd_border_plane(side)) {
        judge_border(masks, side, exposed);
        note_use(&exposed->lit_cuts, plane);
        note_use(&exposed->dark_cuts, plane);
    }
    note_use(&exposed->cubes, plane);
    note_use(&exposed->water, plane);
    note_use(&exposed->others, plane);
    if (side == YD_UP) {
        note_use(&exposed->sheets, plane);
    }
}

/* The same, for a plane within a section that has only cubes, as most have. */
YD_INLINE void judge_cubes(const yd_masks *masks, int side, int own, yd_cell_set *cubes) {
#pragma GCC unroll 4
    for (int row = 0; row < WIDTH; row += YD_LANES) {
        rows front = rows_at(masks, own + yd_side_sign(side), row);
        *(yd_u32x8 *)&cubes->planes[own][row] =
            rows_at(masks, own, row).full & ~(front.full | front.unknown);
    }
    note_use(cubes, own);
}

YD_INLINE void judge_side(const yd_masks *masks, int side, yd_exposed *exposed) {
    unsigned needs_more = 1 << YD_IS_FLOODED | 1 << YD_IS_LAYERED | 1 << YD_IS_ODD |
                          (unsigned)(side == YD_UP) << YD_IS_UNKNOWN;
    bool only_cubes = !(masks->within & needs_more);
    for (int plane = 0; plane < WIDTH; plane++) {
        if (only_cubes && plane != yd_border_plane(side)) {
            judge_cubes(masks, side, plane, &exposed->cubes);
        } else {
            judge_plane(masks, side, plane, exposed);
        }
    }
}

YD_VECTORISED void yd_find_exposed(const yd_masks *masks, int side, yd_exposed *exposed) {
    exposed->cubes.used = exposed->water.used = exposed->sheets.used = 0;
    exposed->lit_cuts.used = exposed->dark_cuts.used = exposed->others.used = 0;
    YD_FOR_THIS_SIDE(side, known, judge_side(masks, known, exposed));
}
