#include "serve/goanna_blocks.h"

#include "base/numbers.h"
#include "base/simd.h"
#include "goanna/fine.h"

#include <xxhash.h>

enum {
    AIR = 0, /* an empty cell has no name, and no name has this id */
    ROWS = YD_BLOCK_WIDTH * YD_BLOCK_WIDTH,
    CELL_NODES = YD_GOANNA_CELL_NODES,
    CELL_COLUMNS = CELL_NODES * CELL_NODES,
};

constexpr yd_material UNKNOWN = UINT32_MAX;

/* Equal nodes, one after another. It has no padding, so that it can be hashed. */
typedef struct stretch {
    yd_material material;
    uint16_t count, light;
} stretch;

/* A palette in the making. */
typedef struct naming {
    yd_goanna_body body;
    size_t palette_bytes;
    YD_ARRAY(uint16_t) named;
    uint16_t number_of[YD_MAX_NAMES + 1]; /* by name id; 0 until it is in `named` */
} naming;

struct yd_goanna_teller {
    yd_names *names;
    const yd_section *section;
    int corner;
    int stretch_count;
    stretch stretches[YD_BLOCK_NODES];
    yd_goanna_fine fine;
    naming fine_naming, summary_naming;
};

yd_goanna_teller *yd_goanna_teller_create(yd_names *names) {
    yd_goanna_teller *teller = YD_NEW(yd_goanna_teller, 1);
    teller->names = names;
    return teller;
}

void yd_goanna_teller_destroy(yd_goanna_teller *teller) {
    if (teller) {
        yd_goanna_body_destroy(&teller->fine_naming.body);
        yd_goanna_body_destroy(&teller->summary_naming.body);
        free(teller->fine_naming.named.items);
        free(teller->summary_naming.named.items);
        free(teller);
    }
}

/* Palettes */

static uint16_t add_name(naming *list, uint16_t id, yd_string name) {
    YD_PUSH(list->named, id);
    YD_PUSH(list->body.palette, name);
    list->palette_bytes += name.length + 1;
    return list->number_of[id] = (uint16_t)list->body.palette.count;
}

/* The limits keep back enough for filler, which stands for any name that cannot be sent. */
static uint16_t number_name(const yd_names *names, naming *list, uint16_t id, size_t max_names,
                            size_t max_bytes) {
    if (list->number_of[id]) {
        return list->number_of[id];
    }
    yd_string name = id == AIR ? yd_string_of("air") : yd_names_text(names, id);
    bool fits = list->body.palette.count + 1 < max_names &&
                list->palette_bytes + name.length + sizeof YD_FILLER_NAME <= max_bytes;
    uint16_t filler = yd_material_name(YD_FILLER);
    if (id == filler || (fits && yd_goanna_is_name(name))) {
        return add_name(list, id, name);
    }
    return number_name(names, list, filler, max_names, max_bytes);
}

static void forget_names(naming *list) {
    for (size_t i = 0; i < list->named.count; i++) {
        list->number_of[list->named.items[i]] = 0;
    }
    list->named.count = list->body.palette.count = list->palette_bytes = 0;
}

/* Fine blocks */

static void extend(yd_goanna_teller *teller, const yd_cell *cell, uint8_t light, int count) {
    stretch next = {yd_material_of_node(cell), (uint16_t)count, light};
    if (!yd_cell_known(cell)) {
        next = (stretch){.material = UNKNOWN, .count = next.count};
    }
    stretch *last = &teller->stretches[yd_max(teller->stretch_count - 1, 0)];
    if (teller->stretch_count > 0 && last->material == next.material && last->light == next.light) {
        last->count += next.count;
    } else {
        teller->stretches[teller->stretch_count++] = next;
    }
}

static void scan_row(yd_goanna_teller *teller, int first_cell) {
    const uint16_t *indices = yd_section_indices(teller->section, first_cell);
    const uint8_t *lights = yd_section_lights(teller->section, first_cell);
    /* [-1] is within the section. */
    yd_u16x16 other_node =
        (yd_u16x16)(*(const yd_u16x16 *)indices != *(const yd_u16x16 *)&indices[-1]);
    yd_u8x16 other_light = (yd_u8x16)(*(const yd_u8x16 *)lights != *(const yd_u8x16 *)&lights[-1]);
    uint32_t starts = yd_top_bits(__builtin_convertvector(other_node, yd_u8x16) | other_light);
    uint32_t ends = (starts | 1U << YD_BLOCK_WIDTH) & ~1U;
    for (int x = 0; ends;) {
        int end = yd_take_bit(&ends);
        extend(teller, &teller->section->palette[indices[x]], lights[x], end - x);
        x = end;
    }
}

uint64_t yd_goanna_teller_turn_to(yd_goanna_teller *teller, const yd_section *section, int octant) {
    teller->section = section;
    teller->corner = yd_octant_first_cell(octant);
    teller->stretch_count = 0;
    if (yd_section_is_uniform(section)) {
        extend(teller, yd_section_cell(section, 0), section->lights[0], YD_BLOCK_NODES);
    } else {
        for (int row = 0; row < ROWS; row++) {
            scan_row(teller,
                     teller->corner + yd_cell_at(0, row % YD_BLOCK_WIDTH, row / YD_BLOCK_WIDTH));
        }
    }
    return XXH3_64bits(teller->stretches, (size_t)teller->stretch_count * sizeof(stretch)) | 1;
}

static bool is_complete(const yd_goanna_teller *teller) {
    for (int i = 0; i < teller->stretch_count; i++) {
        if (teller->stretches[i].material == UNKNOWN) {
            return false;
        }
    }
    return true;
}

void yd_goanna_tell_fine(yd_goanna_teller *teller, yd_bytes *out) {
    naming *list = &teller->fine_naming;
    teller->fine.run_count = is_complete(teller) ? teller->stretch_count : 0;
    for (int i = 0; i < teller->fine.run_count; i++) {
        stretch nodes = teller->stretches[i];
        teller->fine.runs[i] = (yd_goanna_run){
            .count = nodes.count,
            .name = number_name(teller->names, list, yd_material_name(nodes.material),
                                YD_BLOCK_NODES, SIZE_MAX),
            .param1 = (uint8_t)nodes.light,
            .param2 = yd_material_param2(nodes.material),
        };
    }
    yd_goanna_fine_write(&list->body, &teller->fine, out);
    forget_names(list);
}

/* Summaries */

/* What shows of one cell from above. */
typedef struct overview {
    bool known;
    int liquid_top;
    yd_material liquid;
    int solid_count;
    uint16_t solids[CELL_COLUMNS]; /* the name of the highest in each column that has one */
} overview;

/* As in Goanna, plants and layers of snow do not count. */
static yd_material solid_of(const yd_cell *cell) {
    if (cell->cap) {
        return 0;
    }
    return cell->coverage ? cell->span : cell->ground;
}

static void look_down_column(const yd_section *section, int lowest, overview *seen) {
    yd_material highest = 0;
    for (int y = CELL_NODES - 1; y >= 0; y--) {
        const yd_cell *cell = yd_section_cell(section, lowest + yd_cell_at(0, y, 0));
        seen->known |= yd_cell_known(cell);
        highest = highest ? highest : solid_of(cell);
        if (cell->liquid && y >= seen->liquid_top) {
            seen->liquid_top = y + 1;
            seen->liquid = cell->liquid;
        }
    }
    if (highest) {
        seen->solids[seen->solid_count++] = yd_material_name(highest);
    }
}

/* Filler has a say only where nothing else shows. */
static uint16_t commonest(const overview *seen) {
    uint16_t best = yd_material_name(YD_FILLER);
    int most = 0;
    for (int i = 0; i < seen->solid_count - most; i++) {
        int votes = 0;
        for (int other = i; other < seen->solid_count; other++) {
            votes += seen->solids[other] == seen->solids[i];
        }
        if (votes > most && seen->solids[i] != yd_material_name(YD_FILLER)) {
            best = seen->solids[i];
            most = votes;
        }
    }
    return best;
}

static uint8_t number_in_summary(yd_goanna_teller *teller, uint16_t id) {
    return (uint8_t)number_name(teller->names, &teller->summary_naming, id,
                                YD_GOANNA_SUMMARY_MAX_NAMES, YD_GOANNA_SUMMARY_MAX_PALETTE_BYTES);
}

/* Most cells are, and then one column speaks for all. */
static bool is_all_one(const yd_section *section, int corner) {
    uint16_t first = *yd_section_indices(section, corner);
    const uint16_t same[CELL_NODES] = {first, first, first, first};
    for (int row = 0; row < CELL_COLUMNS; row++) {
        int cell = corner + yd_cell_at(0, row / CELL_NODES, row % CELL_NODES);
        if (memcmp(yd_section_indices(section, cell), same, sizeof same) != 0) {
            return false;
        }
    }
    return true;
}

static void tell_cell(yd_goanna_teller *teller, int cell, yd_goanna_record *record) {
    int corner = teller->corner + CELL_NODES * yd_cell_at(cell & 3, cell >> 2 & 3, cell >> 4);
    int columns = is_all_one(teller->section, corner) ? 1 : CELL_COLUMNS;
    overview seen = {};
    for (int column = 0; column < columns; column++) {
        look_down_column(teller->section,
                         corner + yd_cell_at(column % CELL_NODES, 0, column / CELL_NODES), &seen);
    }
    if (!seen.known) {
        record->solids[cell] = YD_GOANNA_UNKNOWN_CELL;
    } else if (seen.solid_count > 0) {
        record->solids[cell] = number_in_summary(teller, commonest(&seen));
    }
    if (seen.liquid) {
        record->liquid = number_in_summary(teller, yd_material_name(seen.liquid));
        record->liquid_tops[cell] = (uint8_t)seen.liquid_top;
    }
}

yd_goanna_record yd_goanna_tell_record(yd_goanna_teller *teller) {
    if (teller->stretch_count == 1 && !is_complete(teller)) {
        return (yd_goanna_record){};
    }
    yd_goanna_record record = {.flags = YD_GOANNA_HAS_DATA};
    record.flags |= is_complete(teller) ? YD_GOANNA_COMPLETE : 0;
    for (int i = 0; i < teller->stretch_count; i++) {
        uint8_t light = (uint8_t)teller->stretches[i].light;
        record.day_light = (uint8_t)yd_max(record.day_light, yd_light_by_day(light));
        record.night_light = (uint8_t)yd_max(record.night_light, yd_light_by_night(light));
    }
    for (int cell = 0; cell < YD_GOANNA_RECORD_CELLS; cell++) {
        tell_cell(teller, cell, &record);
    }
    return record;
}

void yd_goanna_tell_summary(yd_goanna_teller *teller, const yd_goanna_summary *summary,
                            yd_bytes *out) {
    yd_goanna_summary_write(&teller->summary_naming.body, summary, out);
    forget_names(&teller->summary_naming);
}
