#include "map/spot.h"

#include "base/numbers.h"

/* Where a slice cuts through solid, all is dark and alike: caves stand out, and a player's minimap
 * gives away no ore. */
constexpr float CUT_COLOUR[] = {0.014F, 0.014F, 0.014F};

/* Water. A bed fades within a few nodes, and the water then goes on darkening. */
constexpr float SHALLOWEST_CLARITY = 0.5F;
constexpr float BED_FADE_NODES = 3;
constexpr float HALF_DARK_NODES = 12;
constexpr float SHALLOW_BRIGHTNESS = 0.9F;
constexpr float DEEP_BRIGHTNESS = 0.16F;
constexpr float BED_TINT[] = {0.45F, 0.9F, 0.85F}; /* water takes the red out first */
enum { UNSOUNDED_NODES = 64 };                     /* the depth where the bed is not known */

static yd_material shown(const yd_cell *cell, yd_material body, int capped) {
    return cell->flags & capped ? cell->cap : body;
}

/* The cells of one crown lie over each other, so only what a lower one covers in excess shows. */
static void pass_span(yd_sounding *sounding, const yd_cell *cell, int top, yd_skins *skins) {
    float share = (float)cell->coverage / YD_FULL_COVERAGE - sounding->hidden;
    if (share <= 0) {
        return;
    }
    yd_material material = shown(cell, cell->span, YD_CELL_CAPPED_SPAN);
    const float *colour = yd_skins_get(skins, material)->colour;
    for (int i = 0; i < 3; i++) {
        sounding->colour[i] += share * colour[i];
    }
    sounding->height += share * (float)top;
    sounding->hidden += share;
    sounding->leafy += cell->flags & YD_CELL_LEAFY ? share : 0;
    sounding->top = sounding->top ? sounding->top : material;
}

static bool reach_bed(yd_sounding *sounding, yd_material material, int top) {
    sounding->bed = material;
    sounding->bed_top = top;
    return true;
}

bool yd_sounding_pass(yd_sounding *sounding, const yd_cell *cell, int bottom, yd_slice slice,
                      yd_skins *skins) {
    int ceiling = slice.high + 1;
    int span_top = yd_min(bottom + cell->span_top, ceiling);
    int liquid_top = yd_min(bottom + cell->liquid_top, ceiling);
    int ground_top = yd_min(bottom + cell->ground_top, ceiling);
    if (cell->coverage && span_top > yd_max(bottom + cell->span_bottom, slice.low)) {
        if (!sounding->liquid) {
            pass_span(sounding, cell, span_top, skins);
        } else if (2 * cell->coverage > YD_FULL_COVERAGE) {
            return reach_bed(sounding, cell->span, span_top);
        }
        if (cell->coverage == YD_FULL_COVERAGE) {
            return true;
        }
    }
    if (cell->liquid_top && !sounding->liquid && liquid_top > yd_max(ground_top, slice.low)) {
        if (yd_skins_get(skins, cell->liquid)->glow) { /* lava has no depth */
            return reach_bed(sounding, cell->liquid, liquid_top);
        }
        sounding->liquid = cell->liquid;
        sounding->liquid_top = liquid_top;
    }
    if (cell->ground_top && ground_top > slice.low) {
        sounding->is_cut = ground_top == ceiling;
        return reach_bed(sounding, shown(cell, cell->ground, YD_CELL_CAPPED_GROUND), ground_top);
    }
    return false;
}

yd_spot yd_spot_of_ground(const float colour[3], float height, bool is_cut) {
    const float *seen = is_cut ? CUT_COLOUR : colour;
    return (yd_spot){
        .colour = {seen[0], seen[1], seen[2]},
        .surface = height,
        .floor = height,
        .clarity = is_cut ? 0 : 1,
    };
}

yd_spot yd_spot_of_liquid(const float colour[3], bool is_clear, const float bed[3], float surface,
                          float depth) {
    float shallowness = HALF_DARK_NODES / (HALF_DARK_NODES + depth);
    float brightness = DEEP_BRIGHTNESS + (SHALLOW_BRIGHTNESS - DEEP_BRIGHTNESS) * shallowness;
    float seen = is_clear ? SHALLOWEST_CLARITY * expf(-depth / BED_FADE_NODES) : 0;
    yd_spot spot = {.surface = surface, .floor = surface - depth, .clarity = 0.4F * shallowness};
    for (int i = 0; i < 3; i++) {
        spot.colour[i] = (1 - seen) * brightness * colour[i] + seen * BED_TINT[i] * bed[i];
    }
    return spot;
}

static yd_spot dry_spot(const yd_sounding *sounding, yd_skins *skins) {
    yd_spot spot = yd_spot_of_ground(yd_skins_get(skins, sounding->bed)->colour,
                                     (float)sounding->bed_top, sounding->is_cut);
    spot.top = sounding->bed;
    return spot;
}

static yd_spot wet_spot(const yd_sounding *sounding, yd_skins *skins) {
    const yd_skin *water = yd_skins_get(skins, sounding->liquid);
    const float *bed = yd_skins_get(skins, sounding->bed)->colour;
    float depth =
        sounding->bed ? (float)(sounding->liquid_top - sounding->bed_top) : UNSOUNDED_NODES;
    yd_spot spot =
        yd_spot_of_liquid(water->colour, water->clear, bed, (float)sounding->liquid_top, depth);
    spot.clarity = sounding->bed ? spot.clarity : 0;
    spot.top = sounding->liquid;
    return spot;
}

void yd_sounding_finish(const yd_sounding *sounding, yd_skins *skins, yd_spot *spot) {
    if (sounding->liquid) {
        *spot = wet_spot(sounding, skins);
    } else if (sounding->bed) {
        *spot = dry_spot(sounding, skins);
    } else {
        *spot = (yd_spot){};
    }
    if (sounding->hidden == 0) {
        return;
    }
    /* With nothing under it, what floats stands for the whole column. */
    float under = spot->top ? 1 - sounding->hidden : 0;
    float over = spot->top ? 1 : 1 / sounding->hidden;
    float lit = 1 - sounding->leafy; /* crowns shade about as much ground as they hide */
    for (int i = 0; i < 3; i++) {
        spot->colour[i] = lit * under * spot->colour[i] + over * sounding->colour[i];
    }
    spot->surface = under * spot->surface + over * sounding->height;
    spot->floor = under * spot->floor + over * sounding->height;
    spot->clarity = under * spot->clarity + (1 - under);
    spot->top = under > 0.5F ? spot->top : sounding->top;
}

static void sound_column(const yd_tops *tops, int at, yd_slice slice, yd_skins *skins,
                         yd_spot *spot) {
    yd_sounding sounding = {};
    bool is_closed = false;
    for (int plane = 0; plane < YD_TOPS_PLANES && !is_closed; plane++) {
        uint16_t index = tops->planes[plane].indices[at];
        is_closed = !index || yd_sounding_pass(&sounding, &tops->palette[index],
                                               tops->planes[plane].heights[at], slice, skins);
    }
    yd_sounding_finish(&sounding, skins, spot);
}

/* Few of a square's columns differ, so each spot is remembered by all that its column holds. */
void yd_spots_of_tops(const yd_tops *tops, yd_slice slice, yd_skins *skins, yd_spot *spots) {
    enum { MEMOS = 256 };
    uint64_t columns[MEMOS] = {};
    yd_spot made[MEMOS] = {};
    for (int at = 0; at < YD_SECTION_ROWS; at++) {
        uint64_t column = 0;
        for (int plane = 0; plane < YD_TOPS_PLANES; plane++) {
            column = column << 16 | tops->planes[plane].indices[at];
            column = column << 16 | (uint16_t)tops->planes[plane].heights[at];
        }
        size_t memo = yd_scatter(column) % MEMOS;
        if (columns[memo] != column) {
            columns[memo] = column;
            sound_column(tops, at, slice, skins, &made[memo]);
        }
        spots[at] = made[memo];
    }
}
