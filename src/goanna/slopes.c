#include "goanna/slopes.h"

#include "base/numbers.h"

enum {
    CORNERS = 4, /* numbered x + 2z */
    TILE_SHIFT = 4,
    MAX_GRID_WIDTH = YD_GOANNA_TILE_WIDTH + 2,
};

/* The samples around a column, and the weight of each. An unknown one has none. */
typedef struct corners {
    const yd_glimpse *seen[CORNERS];
    int weights[CORNERS];
    int nearest; /* whose square the column is in */
} corners;

/* Between which samples a node lies along one axis. */
typedef struct interval {
    int first;
    int past; /* nodes from where that was measured */
} interval;

static interval interval_of(int node, int step) {
    int from_middle = node - step / 2;
    return (interval){from_middle >> __builtin_ctz((unsigned)step), from_middle & (step - 1)};
}

static int nearest_of(interval x, interval z, int step) {
    return (2 * x.past >= step) + 2 * (2 * z.past >= step);
}

static corners corners_of(const yd_glimpse *first, int row_length, int step, interval x,
                          interval z) {
    corners around = {.nearest = nearest_of(x, z, step)};
    for (int i = 0; i < CORNERS; i++) {
        around.seen[i] = &first[i % 2 + i / 2 * row_length];
        int weight = (i % 2 ? x.past : step - x.past) * (i / 2 ? z.past : step - z.past);
        around.weights[i] = around.seen[i]->top ? weight : 0;
    }
    return around;
}

/* Blending */

static int ground_between(const corners *around) {
    double sum = 0;
    int total = 0;
    for (int i = 0; i < CORNERS; i++) {
        sum += (double)around->weights[i] * around->seen[i]->ground_y;
        total += around->weights[i];
    }
    return (int)floor(sum / total + 0.5);
}

/* Water spreads out of its own square to meet the shore, unless it would run away downhill. */
static const yd_glimpse *water_between(const corners *around) {
    if (around->seen[around->nearest]->water) {
        return around->seen[around->nearest];
    }
    const yd_glimpse *wet = nullptr;
    int lowest_dry_y = INT16_MAX;
    int most = 0;
    for (int i = 0; i < CORNERS; i++) {
        if (around->seen[i]->water && around->weights[i] > most) {
            wet = around->seen[i];
            most = around->weights[i];
        } else if (!around->seen[i]->water && around->weights[i] > 0) {
            lowest_dry_y = yd_min(lowest_dry_y, around->seen[i]->ground_y);
        }
    }
    return wet && wet->water_y <= lowest_dry_y ? wet : nullptr;
}

/* Samples with the same top vote together, which rounds the corners of a patch of sand. */
static const yd_glimpse *look_between(const corners *around) {
    int best = around->nearest;
    int most = 0;
    for (int i = 0; i < CORNERS; i++) {
        int votes = 0;
        for (int other = 0; other < CORNERS; other++) {
            votes += around->seen[other]->top == around->seen[i]->top ? around->weights[other] : 0;
        }
        if (votes > most || (votes == most && around->weights[i] > around->weights[best])) {
            best = i;
            most = votes;
        }
    }
    return around->seen[best];
}

static yd_glimpse blend(const corners *around) {
    if (!around->seen[around->nearest]->top) {
        return (yd_glimpse){};
    }
    int ground_y = ground_between(around);
    const yd_glimpse *wet = water_between(around);
    bool is_wet = wet && ground_y < wet->water_y;
    const yd_glimpse *like = is_wet ? wet : look_between(around);
    yd_glimpse seen = *like;
    seen.ground_y = ground_y;
    seen.water = is_wet ? wet->water : 0;
    seen.crown_bottom_y += ground_y - like->ground_y;
    seen.crown_top_y += ground_y - like->ground_y;
    return seen;
}

/* Samples, which are numbered from the origin */

static const yd_glimpse *own_sample(const yd_goanna_tiles *tiles, int level, int i, int j) {
    constexpr int LAST = YD_GOANNA_TILE_WIDTH - 1;
    yd_key place = {{i >> TILE_SHIFT, 0, j >> TILE_SHIFT}, level};
    const yd_goanna_chart *chart = yd_goanna_tiles_find(tiles, place);
    return chart ? &chart->samples[(i & LAST) + (j & LAST) * YD_GOANNA_TILE_WIDTH] : nullptr;
}

static yd_glimpse sample_at(const yd_goanna_tiles *tiles, int level, int i, int j) {
    const yd_glimpse *own = own_sample(tiles, level, i, j);
    if (own && own->top) {
        return *own;
    }
    if (level == YD_GOANNA_OVERVIEW_LEVEL) {
        return (yd_glimpse){};
    }
    int step = 2 << level;
    int coarser = step == 16 ? level + 2 : level + 1; /* there is no step 32 */
    interval x = interval_of(i * step + step / 2, 2 << coarser);
    interval z = interval_of(j * step + step / 2, 2 << coarser);
    int nearest = nearest_of(x, z, 2 << coarser);
    yd_glimpse samples[CORNERS];
    for (int turn = 0; turn < CORNERS; turn++) {
        int corner = nearest ^ turn;
        samples[corner] = sample_at(tiles, coarser, x.first + corner % 2, z.first + corner / 2);
        if (!samples[nearest].top) {
            return (yd_glimpse){}; /* whatever the other three are */
        }
    }
    corners around = corners_of(samples, 2, 2 << coarser, x, z);
    return blend(&around);
}

/* Those of a pillar, and one more all around. */
typedef struct grid {
    int step, width;
    int first[2];
    yd_glimpse samples[MAX_GRID_WIDTH * MAX_GRID_WIDTH];
} grid;

static void fill_grid(const yd_goanna_tiles *tiles, yd_key pillar, grid *land) {
    yd_key place = yd_goanna_place_for(pillar);
    land->step = yd_goanna_step_of(place);
    land->width = yd_key_width_nodes(pillar) / land->step + 2;
    land->first[0] = yd_key_first_node(pillar, YD_X) / land->step - 1;
    land->first[1] = yd_key_first_node(pillar, YD_Z) / land->step - 1;
    for (int i = 0; i < land->width * land->width; i++) {
        land->samples[i] = sample_at(tiles, place.level, land->first[0] + i % land->width,
                                     land->first[1] + i / land->width);
    }
}

/* A node has no cap, and is too small for a slab's thin cover. */
static void fit_to_nodes(yd_glimpse *seen) {
    seen->crown = 0;
    if (seen->dust) {
        seen->top = seen->dust;
        seen->ground_y++;
    }
}

void yd_goanna_slopes(const yd_goanna_tiles *tiles, yd_key pillar,
                      yd_glimpse glimpses[YD_SECTION_ROWS]) {
    grid land;
    fill_grid(tiles, pillar, &land);
    int size = yd_key_cell_nodes(pillar);
    int first_x = yd_key_first_node(pillar, YD_X) + size / 2;
    int first_z = yd_key_first_node(pillar, YD_Z) + size / 2;
    for (int column = 0; column < YD_SECTION_ROWS; column++) {
        interval x = interval_of(first_x + column % YD_SECTION_WIDTH * size, land.step);
        interval z = interval_of(first_z + column / YD_SECTION_WIDTH * size, land.step);
        int first = x.first - land.first[0] + (z.first - land.first[1]) * land.width;
        corners around = corners_of(&land.samples[first], land.width, land.step, x, z);
        glimpses[column] = blend(&around);
        if (size == 1) {
            fit_to_nodes(&glimpses[column]);
        }
    }
}

yd_goanna_heights yd_goanna_slope_heights(const yd_goanna_tiles *tiles, yd_key pillar) {
    grid land;
    fill_grid(tiles, pillar, &land);
    yd_goanna_heights heights = YD_GOANNA_NO_HEIGHTS;
    int tallest = 1; /* which dust is */
    for (int i = 0; i < land.width * land.width; i++) {
        const yd_glimpse *seen = &land.samples[i];
        if (seen->top) {
            heights.lowest = yd_min(heights.lowest, seen->ground_y);
            heights.highest = yd_max(heights.highest, seen->water ? seen->water_y : seen->ground_y);
            tallest = yd_max(tallest, seen->crown ? seen->crown_top_y - seen->ground_y : 0);
        }
    }
    heights.highest += tallest;
    return heights;
}
