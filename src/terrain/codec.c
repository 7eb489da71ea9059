/* A section is one zstd frame that holds, with numbers big-endian:
 *
 *     u8 holds, u8 children                            the summary
 *     u16 count, each u16 length + bytes               names, numbered from 1 in order of use
 *     u16 count, then 28 planes of that many bytes     the palette, in order of use
 *     runs of indices                                  see runs.c
 *     u8 light, runs of light                          as differences from the layer below
 *
 * Plane n holds byte n of each yd_cell, with its names renumbered. Servers send these bytes and
 * stores keep them, so a change here needs a new far protocol and a migration. */
#include "terrain/codec.h"

#include "base/packing.h"
#include "base/simd.h"
#include "base/writer.h"
#include "terrain/runs.h"

enum { LIGHT_VALUES = 256, ZSTD_LEVEL = 2 };

/* Numbers values from 1, in the order in which they are first seen. */
typedef struct numbering {
    int count;
    uint16_t number_of[1 << 16];
    uint16_t value_of[1 << 16];
} numbering;

struct yd_codec {
    yd_names *names;
    yd_packer packer;
    yd_bytes plain;
    yd_runs index_runs, light_runs;
    numbering used_cells, used_names;
    yd_cell palette[YD_SECTION_CELLS];
    uint8_t light_changes[1 + YD_SECTION_CELLS];
};

yd_codec *yd_codec_create(yd_names *names) {
    yd_codec *codec = YD_NEW(yd_codec, 1);
    codec->names = names;
    return codec;
}

void yd_codec_destroy(yd_codec *codec) {
    if (codec) {
        yd_packer_destroy(&codec->packer);
        free(codec->plain.items);
        free(codec);
    }
}

/* Encoding */

static int number(numbering *numbers, uint16_t value) {
    if (numbers->number_of[value] == 0) {
        numbers->number_of[value] = (uint16_t)++numbers->count;
        numbers->value_of[numbers->count] = value;
    }
    return numbers->number_of[value];
}

static void forget_numbers(numbering *numbers) {
    for (; numbers->count > 0; numbers->count--) {
        numbers->number_of[numbers->value_of[numbers->count]] = 0;
    }
}

static yd_material number_material(numbering *names, yd_material material) {
    if (material == 0) {
        return 0;
    }
    uint16_t name = (uint16_t)number(names, yd_material_name(material));
    return yd_material_of(name, yd_material_param2(material));
}

static void gather_palette(yd_codec *codec, const yd_section *section) {
    for (int run = 0; run < codec->index_runs.count; run++) {
        uint16_t *index = &codec->index_runs.values[run];
        *index = (uint16_t)(number(&codec->used_cells, *index) - 1);
    }
    for (int entry = 0; entry < codec->used_cells.count; entry++) {
        yd_cell *cell = &codec->palette[entry];
        *cell = section->palette[codec->used_cells.value_of[entry + 1]];
        cell->ground = number_material(&codec->used_names, cell->ground);
        cell->liquid = number_material(&codec->used_names, cell->liquid);
        cell->span = number_material(&codec->used_names, cell->span);
        cell->cap = number_material(&codec->used_names, cell->cap);
    }
}

static void put_names(yd_codec *codec) {
    yd_write_u16(&codec->plain, (size_t)codec->used_names.count);
    for (int used = 1; used <= codec->used_names.count; used++) {
        yd_string name = yd_names_text(codec->names, codec->used_names.value_of[used]);
        yd_write_string(&codec->plain, name);
    }
}

static void put_palette(yd_codec *codec) {
    size_t count = (size_t)codec->used_cells.count;
    yd_write_u16(&codec->plain, count);
    uint8_t *planes = yd_bytes_extend(&codec->plain, count * sizeof(yd_cell));
    for (size_t entry = 0; entry < count; entry++) {
        const uint8_t *bytes = (const uint8_t *)&codec->palette[entry];
        for (size_t plane = 0; plane < sizeof(yd_cell); plane++) {
            planes[plane * count + entry] = bytes[plane];
        }
    }
}

/* Light mostly goes straight down, so each cell is stored as an XOR with the one below it. Those of
 * the lowest layer go by the very first. */
YD_VECTORISED static void subtract_layers(const uint8_t *lights, int cells, uint8_t *changes) {
    for (int cell = 0; cell < cells; cell += YD_SECTION_WIDTH) {
        yd_u8x32 below = (yd_u8x32){} + lights[0];
        if (cell >= YD_SECTION_ROWS) {
            below = *(const yd_u8x32 *)&lights[cell - YD_SECTION_ROWS];
        }
        *(yd_u8x32 *)&changes[cell] = *(const yd_u8x32 *)&lights[cell] ^ below;
    }
}

void yd_codec_encode(yd_codec *codec, const yd_section *section, yd_bytes *out) {
    int cells = section->cell_mask + 1;
    subtract_layers(section->lights, cells, codec->light_changes + 1);
    yd_runs_find_u16(section->indices, cells, &codec->index_runs);
    yd_runs_find_u8(codec->light_changes + 1, cells, &codec->light_runs);
    gather_palette(codec, section);
    codec->plain.count = 0;
    YD_PUSH(codec->plain, section->summary.holds);
    YD_PUSH(codec->plain, section->summary.children);
    put_names(codec);
    put_palette(codec);
    yd_runs_write(&codec->index_runs, codec->used_cells.count, &codec->plain);
    YD_PUSH(codec->plain, section->lights[0]);
    yd_runs_write(&codec->light_runs, LIGHT_VALUES, &codec->plain);
    forget_numbers(&codec->used_cells);
    forget_numbers(&codec->used_names);
    yd_pack(&codec->packer, yd_string_of_bytes(&codec->plain), ZSTD_LEVEL, out);
}

/* Decoding */

/* Leaves the ids of the stored names in used_names.value_of, and returns how many there are. */
static int read_names(yd_codec *codec, yd_reader *reader) {
    int count = yd_read_u16(reader);
    for (int stored = 1; stored <= count && !reader->failed; stored++) {
        yd_string name = yd_read_string(reader);
        bool sound = !reader->failed && name.length <= YD_MAX_NAME_BYTES;
        codec->used_names.value_of[stored] = sound ? yd_names_intern(codec->names, name) : 0;
        reader->failed |= codec->used_names.value_of[stored] == 0;
    }
    return count;
}

static bool restore_material(const yd_codec *codec, int name_count, yd_material *material) {
    if (*material >> 8 > (uint32_t)name_count) {
        return false;
    }
    uint16_t name = codec->used_names.value_of[yd_material_name(*material)];
    *material = yd_material_of(name, yd_material_param2(*material));
    return true;
}

static bool fits_level(const yd_cell *cell, int level) {
    int size = 1 << level;
    for (int i = 0; i < 2; i++) {
        int high = yd_extent_high(cell->footprint[i]);
        if (high > YD_QUARTERS || (cell->coverage && yd_extent_low(cell->footprint[i]) >= high)) {
            return false;
        }
    }
    int parts = (cell->ground != 0) + (cell->liquid != 0) + (cell->span != 0);
    return (level > 0 || parts <= 1) && cell->ground_top <= size && cell->liquid_top <= size &&
           cell->span_top <= size && cell->span_bottom <= cell->span_top;
}

static bool restore_palette(const yd_codec *codec, const uint8_t *planes, int name_count, int level,
                            yd_section *section) {
    size_t count = (size_t)section->palette_size;
    for (size_t entry = 0; entry < count; entry++) {
        yd_cell *cell = &section->palette[entry];
        for (size_t plane = 0; plane < sizeof(yd_cell); plane++) {
            ((uint8_t *)cell)[plane] = planes[plane * count + entry];
        }
        if (!fits_level(cell, level) || !restore_material(codec, name_count, &cell->ground) ||
            !restore_material(codec, name_count, &cell->liquid) ||
            !restore_material(codec, name_count, &cell->span) ||
            !restore_material(codec, name_count, &cell->cap)) {
            return false;
        }
    }
    return true;
}

YD_VECTORISED static void add_layers(uint8_t first, int cells, uint8_t *lights) {
    for (int cell = 0; cell < cells; cell += YD_SECTION_WIDTH) {
        yd_u8x32 below = (yd_u8x32){} + first;
        if (cell >= YD_SECTION_ROWS) {
            below = *(const yd_u8x32 *)&lights[cell - YD_SECTION_ROWS];
        }
        *(yd_u8x32 *)&lights[cell] ^= below;
    }
}

const yd_section *yd_codec_decode(yd_codec *codec, const uint8_t *data, size_t size, int level) {
    yd_reader packed = yd_reader_over(data, size);
    if (!yd_unpack(&codec->packer, YD_ZSTD, &packed, &codec->plain) || packed.left > 0) {
        return nullptr;
    }
    yd_reader reader = yd_reader_over(codec->plain.items, codec->plain.count);
    yd_summary summary;
    summary.holds = yd_read_u8(&reader);
    summary.children = yd_read_u8(&reader);
    int name_count = read_names(codec, &reader);
    int palette_size = yd_read_u16(&reader);
    const uint8_t *planes = yd_read_bytes(&reader, (size_t)palette_size * sizeof(yd_cell));
    yd_runs_read(&reader, palette_size, &codec->index_runs);
    uint8_t first_light = yd_read_u8(&reader);
    yd_runs_read(&reader, LIGHT_VALUES, &codec->light_runs);
    if (reader.failed || reader.left > 0 || (level == 0 && summary.children)) {
        return nullptr;
    }

    bool uniform = codec->index_runs.count == 1 && codec->light_runs.count == 1;
    yd_section *section = yd_section_create(palette_size, uniform);
    section->summary = summary;
    if (!restore_palette(codec, planes, name_count, level, section)) {
        yd_section_release(section);
        return nullptr;
    }
    int cells = section->cell_mask + 1;
    yd_runs_expand_u16(&codec->index_runs, section->indices, cells);
    yd_runs_expand_u8(&codec->light_runs, section->lights, cells);
    add_layers(first_light, cells, section->lights);
    return section;
}
