#include "goanna/cells.h"

#include "base/numbers.h"

enum {
    SIZE = YD_GOANNA_CELL_NODES,
    WIDTH = YD_GOANNA_RECORD_WIDTH,
    SHADE = 2, /* how much darker it is under a crown or an overhang */
};

struct yd_goanna_translator {
    const yd_exchange *exchange;
    yd_names *names;
    uint8_t class_plus_one[YD_MAX_NAMES + 1];       /* by name id; 0 until it is known */
    yd_goanna_meaning meanings[1 + YD_BLOCK_NODES]; /* by number in the palette */
};

yd_goanna_translator *yd_goanna_translator_create(const yd_exchange *exchange,
                                                  const yd_horizon_writer *writer) {
    yd_goanna_translator *translator = YD_NEW(yd_goanna_translator, 1);
    translator->exchange = exchange;
    translator->names = yd_horizon_writer_names(writer);
    return translator;
}

void yd_goanna_translator_destroy(yd_goanna_translator *translator) { free(translator); }

/* A name for which there is no room becomes filler. */
static yd_goanna_meaning learn(yd_goanna_translator *translator, yd_string name) {
    const yd_exchange *exchange = translator->exchange;
    if (yd_string_is(name, "ignore")) {
        return (yd_goanna_meaning){};
    }
    uint16_t id = name.length <= YD_MAX_NAME_BYTES ? yd_names_intern(translator->names, name) : 0;
    if (id == 0) {
        return (yd_goanna_meaning){yd_material_name(YD_FILLER), YD_SOLID};
    }
    if (translator->class_plus_one[id] == 0) {
        translator->class_plus_one[id] = (uint8_t)(1 + exchange->class_of(exchange->context, name));
    }
    return (yd_goanna_meaning){id, (yd_class)(translator->class_plus_one[id] - 1)};
}

void yd_goanna_translator_use(yd_goanna_translator *translator, const yd_goanna_palette *palette) {
    assert(palette->count < YD_COUNT(translator->meanings));
    for (size_t i = 0; i < palette->count; i++) {
        translator->meanings[i + 1] = learn(translator, palette->items[i]);
    }
}

yd_goanna_meaning yd_goanna_meaning_of(const yd_goanna_translator *translator, uint8_t number) {
    return translator->meanings[number];
}

/* Summaries */

/* What has been met on the way down a column of cells. */
typedef struct descent {
    yd_material ground; /* the last, unless daylight has come since */
    bool under_solid;   /* just the cell above */
    bool shaded;        /* within this mapblock */
    int liquid_nodes;   /* likewise */
} descent;

/* A summary says only that a cell has some solid. With liquid too and nothing on top, it is taken
 * for a shallow bed, or every shore would rise above its sea. */
static yd_cell shape_of(yd_goanna_meaning solid, yd_goanna_meaning liquid, int liquid_top,
                        bool under_solid) {
    yd_cell cell = {};
    if (solid.name && solid.kind == YD_LEAVES) {
        cell = yd_cell_of_node(YD_LEAVES, yd_material_of(solid.name, 0));
        cell.span_top = SIZE;
    } else if (solid.name) {
        bool is_bed = liquid.name && liquid_top > 1 && !under_solid;
        cell.ground = yd_material_of(solid.name, 0);
        cell.ground_top = (uint16_t)(is_bed ? liquid_top - 1 : SIZE);
    }
    if (liquid.name && liquid_top > cell.ground_top) {
        cell.liquid = yd_material_of(liquid.name, 0);
        cell.liquid_top = (uint16_t)liquid_top;
    }
    cell.flags |= YD_CELL_KNOWN;
    return cell;
}

/* A record has only its brightest light. No part of a lit mapblock may be quite dark, since the
 * mesher would close it as a cave. */
static uint8_t light_of(const yd_goanna_record *record, const descent *way) {
    int light = record->day_light - way->liquid_nodes - (way->shaded ? SHADE : 0);
    return (uint8_t)yd_max(light, record->day_light > 0);
}

static yd_cell translate_cell(const yd_goanna_translator *translator,
                              const yd_goanna_record *record, int at, const descent *way,
                              uint8_t *light) {
    uint8_t solid = record->solids[at];
    *light = 0;
    if (solid == YD_GOANNA_UNKNOWN_CELL) {
        return (yd_cell){};
    }
    if (record->flags & YD_GOANNA_SHELL && solid == 0 && way->ground) {
        return (yd_cell){.ground = way->ground, .ground_top = SIZE, .flags = YD_CELL_KNOWN};
    }
    *light = light_of(record, way);
    return shape_of(translator->meanings[solid], translator->meanings[record->liquid],
                    record->liquid_tops[at], way->under_solid);
}

static void pass(descent *way, const yd_cell *cell, uint8_t light) {
    way->ground = cell->ground_top || light > 0 ? cell->ground : way->ground;
    way->under_solid = cell->ground_top > 0;
    way->shaded |= cell->ground_top || cell->coverage;
    way->liquid_nodes += cell->liquid_top;
}

static void translate_column(const yd_goanna_translator *translator,
                             const yd_goanna_summary *summary, yd_goanna_setting setting, int x,
                             int z, yd_draft *draft) {
    descent way = {};
    if (setting.above) {
        pass(&way, yd_section_cell(setting.above, yd_cell_at(x, 0, z)), 0);
    }
    for (int y = YD_SECTION_WIDTH - 1; y >= 0; y--) {
        const yd_goanna_record *record =
            &summary->records[yd_goanna_record_at(x / WIDTH, y / WIDTH, z / WIDTH)];
        if (y % WIDTH == WIDTH - 1) {
            way.shaded = false;
            way.liquid_nodes = 0;
        }
        int at = yd_cell_at(x, y, z);
        yd_cell cell = {};
        bool counts = setting.is_predicted || !(record->flags & YD_GOANNA_SHELL);
        if (record->flags & YD_GOANNA_HAS_DATA && counts) {
            int in_record = yd_goanna_cell_at(x % WIDTH, y % WIDTH, z % WIDTH);
            cell = translate_cell(translator, record, in_record, &way, &draft->lights[at]);
        } else if (setting.held) {
            cell = *yd_section_cell(setting.held, at);
            draft->lights[at] = *yd_section_lights(setting.held, at);
        }
        draft->indices[at] = yd_draft_intern(draft, &cell);
        pass(&way, &cell, draft->lights[at]);
    }
}

void yd_goanna_translate_summary(const yd_goanna_translator *translator,
                                 const yd_goanna_summary *summary, yd_goanna_setting setting,
                                 yd_draft *draft) {
    yd_draft_clear(draft);
    for (int column = 0; column < YD_SECTION_ROWS; column++) {
        translate_column(translator, summary, setting, column % YD_SECTION_WIDTH,
                         column / YD_SECTION_WIDTH, draft);
    }
}

/* Fine blocks */

void yd_goanna_translate_fine(const yd_goanna_translator *translator, const yd_goanna_fine *fine,
                              int octant, yd_draft *draft) {
    assert(fine->run_count > 0);
    int corner = yd_octant_first_cell(octant);
    int node = 0;
    for (int i = 0; i < fine->run_count; i++) {
        const yd_goanna_run *run = &fine->runs[i];
        yd_goanna_meaning meant = translator->meanings[run->name];
        yd_cell cell = yd_cell_of_node(meant.kind, yd_material_of(meant.name, run->param2));
        uint16_t index = meant.name ? yd_draft_intern(draft, &cell) : YD_UNKNOWN_INDEX;
        for (int end = node + run->count; node < end; node++) {
            int at = corner + yd_cell_at(node & 15, node >> 4 & 15, node >> 8);
            draft->indices[at] = index;
            draft->lights[at] = run->param1;
        }
    }
}
