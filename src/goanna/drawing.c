/* A section that is not put is enlarged from its parent. So a pillar needs only the storeys in
 * which it has a surface, or the coarser land had one. */
#include "goanna/drawing.h"

#include "base/numbers.h"
#include "goanna/forest.h"
#include "goanna/slopes.h"
#include "predict/overview.h"
#include "terrain/reduce.h"

enum {
    REDUCED_LEVEL = 3, /* whose trees are sent in cells of the level below */
    QUARTERS = 4,
    MAX_STOREYS = 64, /* a taller pillar is left as coarse as it was */
};

struct yd_goanna_drawing {
    const yd_goanna_tiles *tiles;
    yd_horizon_writer *writer;
    yd_layer_access access;
    yd_draft *draft;
    yd_reducer *reducer;
    yd_goanna_forest *forest;
    const yd_goanna_chart *chart;
    yd_glimpse grounds[QUARTERS][YD_SECTION_ROWS]; /* the first alone, unless it is reduced */
};

yd_goanna_drawing *yd_goanna_drawing_create(const yd_goanna_tiles *tiles,
                                            yd_horizon_writer *writer) {
    yd_goanna_drawing *drawing = YD_NEW(yd_goanna_drawing, 1);
    drawing->tiles = tiles;
    drawing->writer = writer;
    drawing->access = yd_layer_access_create(yd_horizon_writer_names(writer));
    drawing->draft = yd_draft_create();
    drawing->reducer = yd_reducer_create();
    drawing->forest = yd_goanna_forest_create();
    return drawing;
}

void yd_goanna_drawing_destroy(yd_goanna_drawing *drawing) {
    if (drawing) {
        yd_layer_access_destroy(&drawing->access);
        yd_draft_destroy(drawing->draft);
        yd_reducer_destroy(drawing->reducer);
        yd_goanna_forest_destroy(drawing->forest);
        free(drawing);
    }
}

/* Sections */

static int quarter_of(int octant) {
    return yd_octant_half(octant, YD_X) + 2 * yd_octant_half(octant, YD_Z);
}

static void lay_ground(yd_goanna_drawing *drawing, yd_key pillar) {
    if (pillar.level != REDUCED_LEVEL) {
        yd_goanna_slopes(drawing->tiles, pillar, drawing->grounds[0]);
        return;
    }
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        if (yd_octant_half(octant, YD_Y) == 0) {
            yd_goanna_slopes(drawing->tiles, yd_key_child(pillar, octant),
                             drawing->grounds[quarter_of(octant)]);
        }
    }
}

static const yd_section *planted(yd_goanna_drawing *drawing, yd_key key, const yd_glimpse *ground) {
    yd_overview_draw(key, ground, drawing->draft);
    yd_goanna_forest_plant(drawing->forest, drawing->chart, key, ground, drawing->draft);
    return yd_draft_finish_leaf(drawing->draft);
}

static const yd_section *section_at(yd_goanna_drawing *drawing, yd_key key) {
    if (key.level != REDUCED_LEVEL) {
        return planted(drawing, key, drawing->grounds[0]);
    }
    const yd_section *children[YD_OCTANTS];
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        children[octant] =
            planted(drawing, yd_key_child(key, octant), drawing->grounds[quarter_of(octant)]);
    }
    const yd_section *section = yd_reducer_run(drawing->reducer, children, key.level);
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        yd_section_release(children[octant]);
    }
    return section;
}

/* Putting */

/* For a section that nobody else has yet. True if that has changed it. */
static bool add_to_summary(const yd_section *section, yd_summary more) {
    yd_summary *summary = &((yd_section *)section)->summary;
    bool is_news = more.holds & ~summary->holds || more.children & ~summary->children;
    summary->holds |= more.holds;
    summary->children |= more.children;
    return is_news;
}

/* What is shown above a section that has been put, or null. */
static bool read_parent(yd_goanna_drawing *drawing, yd_key key, const yd_section **parent,
                        yd_error *error) {
    yd_section_query query = {yd_key_parent(key), false, &drawing->access, drawing->draft};
    return yd_horizon_read(yd_horizon_of_writer(drawing->writer), &query, parent, error);
}

static bool has(const yd_goanna_drawing *drawing, yd_key key) {
    return yd_horizon_has(yd_horizon_of_writer(drawing->writer), key);
}

/* Puts a section, and makes the way down to it: a peak, or an island, may have been missed by every
 * coarser sample. */
static bool put(yd_goanna_drawing *drawing, yd_key key, const yd_section *section,
                yd_error *error) {
    if (!yd_horizon_put(drawing->writer, key, section, error)) {
        return false;
    }
    if (key.level == YD_GOANNA_OVERVIEW_LEVEL) {
        return true;
    }
    const yd_section *parent = nullptr;
    bool ok = read_parent(drawing, key, &parent, error);
    if (ok && !parent) {
        const yd_section *children[YD_OCTANTS] = {};
        children[yd_key_octant(key)] = section;
        parent = yd_reducer_run(drawing->reducer, children, key.level + 1);
    }
    yd_summary more = {section->summary.holds, (uint8_t)(1 << yd_key_octant(key))};
    if (parent && (add_to_summary(parent, more) || !has(drawing, yd_key_parent(key)))) {
        ok = put(drawing, yd_key_parent(key), parent, error);
    }
    yd_section_release(parent);
    return ok;
}

static uint8_t children_within(yd_key key, yd_goanna_heights heights) {
    unsigned children = 0;
    for (int octant = 0; key.level > 0 && octant < YD_OCTANTS; octant++) {
        yd_key child = yd_key_child(key, octant);
        int floor = yd_key_first_node(child, YD_Y);
        bool meets = floor <= heights.highest && floor + yd_key_width_nodes(child) > heights.lowest;
        children |= (unsigned)meets << octant;
    }
    return (uint8_t)children;
}

/* What the section that it replaces knew of finer ones is kept. */
static bool draw_storey(yd_goanna_drawing *drawing, yd_key key, yd_goanna_heights heights,
                        yd_error *error) {
    const yd_section *section = section_at(drawing, key);
    const yd_section *held = nullptr;
    bool ok = !has(drawing, key) || yd_horizon_get(drawing->writer, key, &held, error);
    if (ok && section) {
        add_to_summary(section, (yd_summary){.children = children_within(key, heights)});
        add_to_summary(section, held ? held->summary : (yd_summary){});
        ok = put(drawing, key, section, error);
    }
    yd_section_release(held);
    yd_section_release(section);
    return ok;
}

/* Pillars */

static yd_goanna_heights heights_of(const yd_goanna_drawing *drawing, yd_key pillar) {
    yd_goanna_heights heights = yd_goanna_slope_heights(drawing->tiles, pillar);
    for (size_t i = 0; i < drawing->chart->limb_count; i++) {
        heights.highest = yd_max(heights.highest, drawing->chart->limbs[i].top);
    }
    heights.highest = yd_min(heights.highest, INT16_MAX);
    heights.lowest = yd_max(heights.lowest, INT16_MIN);
    return heights;
}

/* From that storey on, the last that an earlier drawing has put. */
static int last_held(const yd_goanna_drawing *drawing, yd_key pillar, int storey, int side) {
    pillar.at[YD_Y] = storey;
    while (has(drawing, yd_key_neighbour(pillar, side))) {
        pillar = yd_key_neighbour(pillar, side);
    }
    return pillar.at[YD_Y];
}

bool yd_goanna_draw(yd_goanna_drawing *drawing, yd_key pillar, yd_goanna_sketch *sketch,
                    yd_error *error) {
    drawing->chart = yd_goanna_tiles_find(drawing->tiles, yd_goanna_place_for(pillar));
    sketch->own = heights_of(drawing, pillar);
    if (sketch->own.lowest > sketch->own.highest) {
        return true;
    }
    int shift = YD_SECTION_SHIFT + pillar.level;
    int first = yd_min(sketch->own.lowest, sketch->coarse.lowest) >> shift;
    int last = yd_max(sketch->own.highest, sketch->coarse.highest) >> shift;
    if (last - first >= MAX_STOREYS) {
        sketch->own = sketch->coarse;
        return true;
    }
    first = last_held(drawing, pillar, first, YD_DOWN);
    last = last_held(drawing, pillar, last, YD_UP);
    lay_ground(drawing, pillar);
    bool ok = true;
    for (pillar.at[YD_Y] = first; ok && pillar.at[YD_Y] <= last; pillar.at[YD_Y]++) {
        ok = draw_storey(drawing, pillar, sketch->own, error);
    }
    return ok;
}
