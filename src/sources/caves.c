#include "sources/caves.h"

enum {
    LEAST_LIGHT = 1,
    SAMPLE_STEP = 61, /* prime, so that samples do not line up with rows or layers */
    SAMPLES = YD_SECTION_CELLS / SAMPLE_STEP,
    BLOCK_HEIGHT = YD_SECTION_WIDTH / 2,
    LEAST_DROP = YD_SECTION_ROWS / 4, /* columns with no floor: more than a tunnel's */
};

static const yd_cell *shape_at(const yd_draft *draft, int cell) {
    return &draft->palette[draft->indices[cell]];
}

static bool is_dark_air(const yd_draft *draft, int cell) {
    const yd_cell *shape = shape_at(draft, cell);
    return draft->lights[cell] == 0 && yd_cell_known(shape) && !yd_cell_has_matter(shape);
}

/* Caves are a small part of the rock around them. */
static bool is_wide_open(const yd_draft *draft) {
    int dark_air = 0;
    int matter = 0;
    for (int sample = 0; sample < SAMPLES; sample++) {
        dark_air += is_dark_air(draft, sample * SAMPLE_STEP);
        matter += yd_cell_has_matter(shape_at(draft, sample * SAMPLE_STEP));
    }
    return 2 * dark_air > matter;
}

static void open_down_to_roof(yd_draft *draft, int x, int z) {
    for (int y = YD_SECTION_WIDTH - 1; y >= 0; y--) {
        int cell = yd_cell_at(x, y, z);
        const yd_cell *shape = shape_at(draft, cell);
        if (draft->lights[cell] != 0 || shape->ground_top || shape->liquid_top) {
            return;
        }
        if (is_dark_air(draft, cell)) {
            draft->lights[cell] = LEAST_LIGHT;
        } else if (!yd_cell_known(shape)) {
            y -= y % BLOCK_HEIGHT; /* the rest of its mapblock is unknown too */
        }
    }
}

/* As in the section that holds an island's keel, which may be mostly rock. */
static bool hangs_over_a_drop(const yd_draft *draft) {
    int open = 0;
    for (int column = 0; column < YD_SECTION_ROWS; column++) {
        const yd_cell *shape =
            shape_at(draft, yd_cell_at(column % YD_SECTION_WIDTH, 0, column / YD_SECTION_WIDTH));
        open += yd_cell_known(shape) && !yd_cell_has_matter(shape);
    }
    return open >= LEAST_DROP;
}

static void open_up_to_roof(yd_draft *draft, int x, int z) {
    for (int y = 0; y < YD_SECTION_WIDTH; y++) {
        int cell = yd_cell_at(x, y, z);
        const yd_cell *shape = shape_at(draft, cell);
        if (!yd_cell_known(shape) || shape->ground_top || shape->liquid_top) {
            return;
        }
        draft->lights[cell] |= is_dark_air(draft, cell) ? LEAST_LIGHT : 0;
    }
}

void yd_open_false_caves(yd_draft *draft, yd_key key) {
    if (draft->palette_size == 1 || !memchr(draft->lights, 0, sizeof draft->lights)) {
        return;
    }
    if (is_wide_open(draft)) {
        for (int cell = 0; cell < YD_SECTION_CELLS; cell++) {
            draft->lights[cell] |= is_dark_air(draft, cell) ? LEAST_LIGHT : 0;
        }
    } else if (key.at[YD_Y] >= 0) { /* above the sea, what has no roof is probably no cave */
        bool hangs = hangs_over_a_drop(draft);
        for (int column = 0; column < YD_SECTION_ROWS; column++) {
            open_down_to_roof(draft, column % YD_SECTION_WIDTH, column / YD_SECTION_WIDTH);
            if (hangs) {
                open_up_to_roof(draft, column % YD_SECTION_WIDTH, column / YD_SECTION_WIDTH);
            }
        }
    }
}
