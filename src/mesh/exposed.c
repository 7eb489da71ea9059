#include "mesh/exposed.h"

enum { WIDTH = YD_SECTION_WIDTH };

/* Most sections have no traits but these, and get code in which the others are known to be zero. */
enum : unsigned {
    DRY_TRAITS = 1 << YD_IS_FULL,
    PLAIN_TRAITS = DRY_TRAITS | 1 << YD_IS_UNKNOWN | 1 << YD_IS_FLOODED | 1 << YD_IS_LAYERED,
    ANY_TRAITS = PLAIN_TRAITS | 1 << YD_IS_NARROW | 1 << YD_IS_ODD,
};

/* Eight rows of cells. */
typedef struct rows {
    yd_u32x8 unknown, full, flooded, layered, narrow, odd;
} rows;

typedef struct verdict {
    yd_u32x8 cubes, water, sheets, others;
} verdict;

#define ROWS_WITH(trait) (*(const yd_u32x8 *)&masks->with[trait][1 + plane][row])
#define ROWS_IF(trait) (traits >> (trait) & 1 ? ROWS_WITH(trait) : (yd_u32x8){})

/* Of cells that have no traits but those. */
YD_INLINE rows rows_at(const yd_masks *masks, int plane, int row, unsigned traits) {
    return (rows){ROWS_IF(YD_IS_UNKNOWN), ROWS_IF(YD_IS_FULL),   ROWS_IF(YD_IS_FLOODED),
                  ROWS_IF(YD_IS_LAYERED), ROWS_IF(YD_IS_NARROW), ROWS_IF(YD_IS_ODD)};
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
        rows own = rows_at(masks, border, row, ANY_TRAITS);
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

YD_INLINE void note_use(yd_cell_set *set, int plane, const yd_u32x8 *cells) {
    yd_i32x8 any = *cells != 0;
    set->used |= (uint32_t)yd_any_lane(&any) << plane;
}

YD_INLINE void recount(yd_cell_set *set, int plane) {
    const yd_u32x8 *quarters = (const yd_u32x8 *)set->planes[plane];
    yd_u32x8 all = quarters[0] | quarters[1] | quarters[2] | quarters[3];
    set->used &= ~(1U << plane);
    note_use(set, plane, &all);
}

YD_INLINE void judge_plane(const yd_masks *masks, int side, int plane, unsigned traits,
                           yd_exposed *exposed) {
    verdict all = {};
#pragma GCC unroll 4
    for (int row = 0; row < WIDTH; row += YD_LANES) {
        rows own = rows_at(masks, plane, row, traits);
        rows front = rows_at(masks, plane + yd_side_sign(side), row, traits);
        verdict found = judge(&own, &front, side);
        *(yd_u32x8 *)&exposed->cubes.planes[plane][row] = found.cubes;
        if (traits != DRY_TRAITS) {
            *(yd_u32x8 *)&exposed->water.planes[plane][row] = found.water;
        }
        if (traits != DRY_TRAITS && side == YD_UP) {
            *(yd_u32x8 *)&exposed->sheets.planes[plane][row] = found.sheets;
        }
        if (traits == ANY_TRAITS || (traits != DRY_TRAITS && yd_side_axis(side) == YD_Y)) {
            *(yd_u32x8 *)&exposed->others.planes[plane][row] = found.others;
        }
        all = (verdict){all.cubes | found.cubes, all.water | found.water, all.sheets | found.sheets,
                        all.others | found.others};
    }
    note_use(&exposed->cubes, plane, &all.cubes);
    note_use(&exposed->water, plane, &all.water);
    note_use(&exposed->sheets, plane, &all.sheets);
    note_use(&exposed->others, plane, &all.others);
}

/* All the planes that face another of the section's own. */
YD_INLINE void judge_within(const yd_masks *masks, int side, unsigned traits, yd_exposed *exposed) {
    int first = yd_border_plane(side) == 0;
    for (int plane = first; plane < first + WIDTH - 1; plane++) {
        judge_plane(masks, side, plane, traits, exposed);
    }
}

YD_INLINE void judge_side(const yd_masks *masks, int side, yd_exposed *exposed) {
    unsigned traits = masks->within & ANY_TRAITS;
    if (traits & ~PLAIN_TRAITS) {
        judge_within(masks, side, ANY_TRAITS, exposed);
    } else if (traits & ~DRY_TRAITS) {
        judge_within(masks, side, PLAIN_TRAITS, exposed);
    } else {
        judge_within(masks, side, DRY_TRAITS, exposed);
    }
    int border = yd_border_plane(side);
    judge_plane(masks, side, border, ANY_TRAITS, exposed);
    judge_border(masks, side, exposed);
    recount(&exposed->cubes, border);
    recount(&exposed->others, border);
    recount(&exposed->lit_cuts, border);
    recount(&exposed->dark_cuts, border);
}

YD_VECTORISED void yd_find_exposed(const yd_masks *masks, int side, yd_exposed *exposed) {
    exposed->cubes.used = exposed->water.used = exposed->sheets.used = 0;
    exposed->lit_cuts.used = exposed->dark_cuts.used = exposed->others.used = 0;
    YD_FOR_THIS_SIDE(side, known, judge_side(masks, known, exposed));
}
