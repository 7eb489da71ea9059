#include "serve/mask_cells.h"

#include "base/numbers.h"

enum { AROUND = 27 };

/* Indices that no palette reaches. They hold the place of a hidden name until it is replaced. */
enum : uint16_t { HIDDEN_SOLID = 0xFFFE, HIDDEN_OTHER = 0xFFFF };

typedef struct stand_in {
    int cell;
    uint16_t index;
    uint8_t light;
} stand_in;

struct yd_censor {
    yd_digester *digester;
    const yd_draft *raw;
    yd_draft *masked;
    bool met_hidden_name, met_partial;
    uint16_t translated[YD_DRAFT_MAX_PALETTE]; /* by raw index; 0 until it is met */
    bool is_rock[1 << 16];                     /* by masked index: it may stand in for an ore */
    bool is_partial[1 << 16];                  /* likewise */
    uint16_t tallies[1 << 16];                 /* likewise; all 0 between votes */
    YD_ARRAY(stand_in) stand_ins;
};

yd_censor *yd_censor_create(yd_digester *digester) {
    yd_censor *censor = YD_NEW(yd_censor, 1);
    censor->digester = digester;
    return censor;
}

void yd_censor_destroy(yd_censor *censor) {
    if (censor) {
        free(censor->stand_ins.items);
        free(censor);
    }
}

static uint16_t intern_node(yd_censor *censor, yd_class kind, yd_material material) {
    yd_cell cell = yd_cell_of_node(kind, material);
    return yd_draft_intern(censor->masked, &cell);
}

/* Copying */

static uint16_t translate_afresh(yd_censor *censor, const yd_cell *cell) {
    uint16_t name = yd_material_name(yd_material_of_node(cell));
    yd_node_facts facts = name ? yd_digester_facts(censor->digester, name) : (yd_node_facts){};
    if (facts.hidden) {
        censor->met_hidden_name = true;
        return facts.kind == YD_SOLID ? HIDDEN_SOLID : HIDDEN_OTHER;
    }
    uint16_t index = yd_draft_intern(censor->masked, cell);
    censor->is_rock[index] = facts.kind == YD_SOLID && facts.sight == YD_SIGHT_OPAQUE;
    censor->is_partial[index] = facts.sight == YD_SIGHT_PARTIAL;
    censor->met_partial |= censor->is_partial[index];
    return index;
}

YD_INLINE uint16_t translate(yd_censor *censor, uint16_t raw_index) {
    uint16_t *index = &censor->translated[raw_index];
    if (*index == 0) {
        *index = translate_afresh(censor, &censor->raw->palette[raw_index]);
    }
    return *index;
}

YD_INLINE void copy_row(yd_censor *censor, int cell, uint16_t known, uint16_t visible,
                        uint16_t filler) {
    const yd_u16x16 bits = {0x1,   0x2,   0x4,   0x8,   0x10,   0x20,   0x40,   0x80,
                            0x100, 0x200, 0x400, 0x800, 0x1000, 0x2000, 0x4000, 0x8000};
    const uint16_t *raw = &censor->raw->indices[cell];
    uint16_t *masked = &censor->masked->indices[cell];
    yd_u16x16 indices = (yd_u16x16)((bits & known) != 0) & filler;
    if (!visible) {
        *(yd_u16x16 *)masked = indices;
        return;
    }
    /* Take all that is visible for the first such node, then put right the others. */
    yd_u16x16 shown = (yd_u16x16)((bits & visible) != 0);
    uint16_t first = raw[__builtin_ctz(visible)];
    yd_u16x16 other = (yd_u16x16)(*(const yd_u16x16 *)raw != first) & shown;
    *(yd_u16x16 *)masked = (indices & ~shown) | (shown & translate(censor, first));
    for (uint32_t others = yd_top_bits(__builtin_convertvector(other, yd_u8x16)); others;) {
        int x = yd_take_bit(&others);
        masked[x] = translate(censor, raw[x]);
    }
    *(yd_u8x16 *)&censor->masked->lights[cell] =
        *(const yd_u8x16 *)&censor->raw->lights[cell] & __builtin_convertvector(shown, yd_u8x16);
}

/* As most that are visible do, being sky or sea. */
YD_INLINE bool holds_one_index(const yd_draft *draft, int corner) {
    yd_u16x16 differences = {};
    for (int y = 0; y < YD_BLOCK_WIDTH; y++) {
        for (int z = 0; z < YD_BLOCK_WIDTH; z++) {
            differences |= *(const yd_u16x16 *)&draft->indices[corner + yd_cell_at(0, y, z)] ^
                           draft->indices[corner];
        }
    }
    return !yd_top_bits(__builtin_convertvector(differences != 0, yd_u8x16));
}

YD_VECTORISED static void copy_uniform_block(yd_censor *censor, int corner) {
    uint16_t index = translate(censor, censor->raw->indices[corner]);
    const uint8_t *lights = censor->raw->lights;
    yd_draft *masked = censor->masked;
    for (int y = 0; y < YD_BLOCK_WIDTH; y++) {
        for (int z = 0; z < YD_BLOCK_WIDTH; z++) {
            int cell = corner + yd_cell_at(0, y, z);
            *(yd_u16x16 *)&masked->indices[cell] = (yd_u16x16){} + index;
            *(yd_u8x16 *)&masked->lights[cell] = *(const yd_u8x16 *)&lights[cell];
        }
    }
}

YD_VECTORISED static void copy_block(yd_censor *censor, const yd_node_bits *known,
                                     const yd_node_bits *visible, int corner) {
    if (!yd_bits_any(known)) {
        return;
    }
    if (yd_bits_all(visible) && holds_one_index(censor->raw, corner)) {
        copy_uniform_block(censor, corner);
        return;
    }
    bool all_visible = yd_bits_equal(known, visible);
    uint16_t filler = all_visible ? YD_UNKNOWN_INDEX : intern_node(censor, YD_SOLID, YD_FILLER);
    for (int y = 0; y < YD_BLOCK_WIDTH; y++) {
        for (int z = 0; z < YD_BLOCK_WIDTH; z++) {
            copy_row(censor, corner + yd_cell_at(0, y, z), known->layers[y][z],
                     visible->layers[y][z], filler);
        }
    }
}

/* Stand-ins */

/* Of equals, the first to get that far, so that the order of the palette has no say. Gives
 * YD_UNKNOWN_INDEX if none is rock. */
static uint16_t commonest_rock(yd_censor *censor, const uint16_t *indices, int count) {
    uint16_t *tallies = censor->tallies;
    uint16_t best = YD_UNKNOWN_INDEX;
    for (int i = 0; i < count; i++) {
        if (censor->is_rock[indices[i]] && ++tallies[indices[i]] > tallies[best]) {
            best = indices[i];
        }
    }
    memset(tallies, 0, (size_t)censor->masked->palette_size * sizeof *tallies);
    return best;
}

/* Lists the cells of the section that are within one step along every axis. */
static int cells_around(int cell, int around[AROUND]) {
    int count = 0;
    for (int i = 0; i < AROUND; i++) {
        int x = yd_cell_coordinate(cell, YD_X) + i % 3 - 1;
        int z = yd_cell_coordinate(cell, YD_Z) + i / 3 % 3 - 1;
        int y = yd_cell_coordinate(cell, YD_Y) + i / 9 - 1;
        if ((unsigned)(x | y | z) < YD_SECTION_WIDTH) {
            around[count++] = yd_cell_at(x, y, z);
        }
    }
    return count;
}

static uint16_t rock_around(yd_censor *censor, int cell) {
    int around[AROUND];
    uint16_t indices[AROUND];
    int count = cells_around(cell, around);
    for (int i = 0; i < count; i++) {
        indices[i] = censor->masked->indices[around[i]];
    }
    return commonest_rock(censor, indices, count);
}

/* That of the neighbour which is brightest by day, and of those the darkest by night. */
static uint8_t light_around(const yd_draft *masked, int cell) {
    int around[AROUND];
    int count = cells_around(cell, around);
    uint8_t best = 0;
    for (int i = 0; i < count; i++) {
        uint8_t light = masked->indices[around[i]] < HIDDEN_SOLID ? masked->lights[around[i]] : 0;
        int brighter = yd_light_by_day(light) - yd_light_by_day(best);
        best = brighter > 0 || (brighter == 0 && light < best) ? light : best;
    }
    return best;
}

static uint16_t rock_of_section(yd_censor *censor) {
    uint16_t rock = commonest_rock(censor, censor->masked->indices, YD_SECTION_CELLS);
    return rock ? rock : intern_node(censor, YD_SOLID, YD_FILLER);
}

static void choose_for_hidden_names(yd_censor *censor) {
    const yd_draft *masked = censor->masked;
    uint16_t last_resort = YD_UNKNOWN_INDEX;
    for (int cell = 0; cell < YD_SECTION_CELLS; cell++) {
        if (masked->indices[cell] == HIDDEN_OTHER) {
            uint16_t air = intern_node(censor, YD_EMPTY, 0);
            YD_PUSH(censor->stand_ins, (stand_in){cell, air, light_around(masked, cell)});
        } else if (masked->indices[cell] == HIDDEN_SOLID) {
            uint16_t rock = rock_around(censor, cell);
            if (!rock && !last_resort) {
                last_resort = rock_of_section(censor);
            }
            YD_PUSH(censor->stand_ins, (stand_in){cell, rock ? rock : last_resort, 0});
        }
    }
}

/* The ground under a fence would show as filler. What is really there may be the inside of a room,
 * so it is made to look like what is around it. */
static void choose_behind(yd_censor *censor, int cell) {
    const yd_draft *masked = censor->masked;
    for (int side = 0; side < YD_SIDES; side++) {
        int axis = yd_side_axis(side);
        int along = yd_cell_coordinate(cell, axis) + yd_side_sign(side);
        int other = cell + yd_side_sign(side) * yd_cell_stride(axis);
        if (along < 0 || along >= YD_SECTION_WIDTH || masked->indices[other] >= HIDDEN_SOLID ||
            !yd_cell_is_filler(&masked->palette[masked->indices[other]])) {
            continue;
        }
        uint16_t rock = rock_around(censor, other);
        if (rock) {
            YD_PUSH(censor->stand_ins, (stand_in){other, rock, 0});
        }
    }
}

/* All are chosen before any is put in, so that none has a say in another. */
static void add_stand_ins(yd_censor *censor) {
    censor->stand_ins.count = 0;
    if (censor->met_hidden_name) {
        choose_for_hidden_names(censor);
    }
    for (int cell = 0; censor->met_partial && cell < YD_SECTION_CELLS; cell++) {
        if (censor->is_partial[censor->masked->indices[cell]]) {
            choose_behind(censor, cell);
        }
    }
    for (size_t i = 0; i < censor->stand_ins.count; i++) {
        const stand_in *chosen = &censor->stand_ins.items[i];
        censor->masked->indices[chosen->cell] = chosen->index;
        censor->masked->lights[chosen->cell] = chosen->light;
    }
}

void yd_censor_run(yd_censor *censor, const yd_draft *raw, const yd_section_mask *mask,
                   yd_draft *masked) {
    censor->raw = raw;
    censor->masked = masked;
    censor->met_hidden_name = censor->met_partial = false;
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        copy_block(censor, mask->known[octant], mask->visible[octant],
                   yd_octant_first_cell(octant));
    }
    add_stand_ins(censor);
    memset(censor->translated, 0, (size_t)raw->palette_size * sizeof *censor->translated);
    memset(censor->is_rock, 0, (size_t)masked->palette_size * sizeof *censor->is_rock);
    memset(censor->is_partial, 0, (size_t)masked->palette_size * sizeof *censor->is_partial);
}
