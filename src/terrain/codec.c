/* A section is one zstd frame that holds, with numbers big-endian:
 *
 *     u8 holds, u8 children                            the summary
 *     u16 count, each u16 length + bytes               names, numbered from 1 in order of use
 *     u16 count, then 24 planes of that many bytes     the palette, in order of use
 *     u16 count, lengths, low bytes, [high bytes]      runs of indices; high bytes past 256 entries
 *     u16 count, lengths, lights                       runs of light
 *
 * Plane n holds byte n of each yd_cell, with its names renumbered. A length is one byte, and one
 * less than the run. Runs halve the time that zstd takes, and its output shrinks by a sixth. */
#include "terrain/codec.h"

#include "base/numbers.h"
#include "base/simd.h"

#include <zstd.h>

enum {
    MAX_RUN = 256,
    ZSTD_LEVEL = 1,
    /* Each cell different, with three names of its own, as far as there are names. */
    MAX_PLAIN_BYTES = 16 + YD_MAX_NAMES * (2 + YD_MAX_NAME_BYTES) +
                      YD_SECTION_CELLS * ((int)sizeof(yd_cell) + 5),
};

typedef struct runs {
    int count;
    uint16_t starts[YD_SECTION_CELLS + 1]; /* with the end of the last run after them */
} runs;

/* Numbers values from 1, in the order in which they are first seen. */
typedef struct numbering {
    int count;
    uint16_t number_of[1 << 16];
    uint16_t value_of[1 << 16];
} numbering;

struct yd_codec {
    yd_names *names;
    ZSTD_CCtx *compressor;
    ZSTD_DCtx *decompressor;
    yd_bytes plain;
    runs index_runs, light_runs;
    numbering used_cells, used_names;
    yd_cell palette[YD_SECTION_CELLS];
};

yd_codec *yd_codec_create(yd_names *names) {
    yd_codec *codec = YD_NEW(yd_codec, 1);
    codec->names = names;
    codec->compressor = yd_must(ZSTD_createCCtx());
    codec->decompressor = yd_must(ZSTD_createDCtx());
    return codec;
}

void yd_codec_destroy(yd_codec *codec) {
    if (codec) {
        ZSTD_freeCCtx(codec->compressor);
        ZSTD_freeDCtx(codec->decompressor);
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

/* Starts a run at each bit of `changes`, and another wherever one would grow too long. */
YD_INLINE void start_runs(runs *found, int first_cell, uint32_t changes) {
    changes |= first_cell % MAX_RUN == 0;
    int count = found->count;
    while (changes) {
        found->starts[count++] = (uint16_t)(first_cell + yd_take_bit(&changes));
    }
    found->count = count;
}

YD_VECTORISED static void find_runs(const yd_section *section, runs *of_index, runs *of_light) {
    of_index->count = of_light->count = 0;
    for (int cell = 0; cell < YD_SECTION_CELLS; cell += YD_SECTION_WIDTH) {
        uint32_t index_changes = 0;
        uint32_t light_changes = 0;
        if (!yd_section_is_uniform(section)) {
            /* Each plane follows something else in the section's memory, so [-1] can be read. */
            const uint16_t *indices = &section->indices[cell];
            const uint8_t *lights = &section->lights[cell];
            index_changes = yd_differences_u16(indices, indices - 1);
            light_changes = yd_differences_u8(lights, lights - 1);
        }
        start_runs(of_index, cell, index_changes);
        start_runs(of_light, cell, light_changes);
    }
    of_index->starts[of_index->count] = of_light->starts[of_light->count] = YD_SECTION_CELLS;
}

static uint8_t *extend(yd_bytes *bytes, size_t size) {
    YD_RESERVE(*bytes, bytes->count + size);
    bytes->count += size;
    return bytes->items + bytes->count - size;
}

static void put_u16(yd_bytes *bytes, size_t value) {
    uint8_t both[2] = {(uint8_t)(value >> 8), (uint8_t)value};
    yd_bytes_append(bytes, both, sizeof both);
}

static void put_lengths(yd_bytes *bytes, const runs *found) {
    int count = found->count;
    put_u16(bytes, (size_t)count);
    uint8_t *restrict lengths = extend(bytes, (size_t)count);
    for (int run = 0; run < count; run++) {
        lengths[run] = (uint8_t)(found->starts[run + 1] - found->starts[run] - 1);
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
        number(&codec->used_cells, *yd_section_indices(section, codec->index_runs.starts[run]));
    }
    for (int entry = 0; entry < codec->used_cells.count; entry++) {
        yd_cell *cell = &codec->palette[entry];
        *cell = section->palette[codec->used_cells.value_of[entry + 1]];
        cell->ground = number_material(&codec->used_names, cell->ground);
        cell->liquid = number_material(&codec->used_names, cell->liquid);
        cell->span = number_material(&codec->used_names, cell->span);
    }
}

static void put_names(yd_codec *codec) {
    put_u16(&codec->plain, (size_t)codec->used_names.count);
    for (int used = 1; used <= codec->used_names.count; used++) {
        yd_string name = yd_names_text(codec->names, codec->used_names.value_of[used]);
        put_u16(&codec->plain, name.length);
        yd_bytes_append(&codec->plain, name.text, name.length);
    }
}

static void put_palette(yd_codec *codec) {
    size_t count = (size_t)codec->used_cells.count;
    put_u16(&codec->plain, count);
    uint8_t *planes = extend(&codec->plain, count * sizeof(yd_cell));
    for (size_t entry = 0; entry < count; entry++) {
        const uint8_t *bytes = (const uint8_t *)&codec->palette[entry];
        for (size_t plane = 0; plane < sizeof(yd_cell); plane++) {
            planes[plane * count + entry] = bytes[plane];
        }
    }
}

static int index_bytes(int palette_size) { return palette_size > 256 ? 2 : 1; }

static void put_indices(yd_codec *codec, const yd_section *section) {
    const runs *found = &codec->index_runs;
    put_lengths(&codec->plain, found);
    for (int byte = 0; byte < index_bytes(codec->used_cells.count); byte++) {
        uint8_t *restrict values = extend(&codec->plain, (size_t)found->count);
        for (int run = 0; run < found->count; run++) {
            uint16_t index = *yd_section_indices(section, found->starts[run]);
            values[run] = (uint8_t)((codec->used_cells.number_of[index] - 1) >> (8 * byte));
        }
    }
}

static void put_lights(yd_codec *codec, const yd_section *section) {
    const runs *found = &codec->light_runs;
    put_lengths(&codec->plain, found);
    uint8_t *restrict values = extend(&codec->plain, (size_t)found->count);
    for (int run = 0; run < found->count; run++) {
        values[run] = *yd_section_lights(section, found->starts[run]);
    }
}

void yd_codec_encode(yd_codec *codec, const yd_section *section, yd_bytes *out) {
    find_runs(section, &codec->index_runs, &codec->light_runs);
    gather_palette(codec, section);
    codec->plain.count = 0;
    YD_PUSH(codec->plain, section->summary.holds);
    YD_PUSH(codec->plain, section->summary.children);
    put_names(codec);
    put_palette(codec);
    put_indices(codec, section);
    put_lights(codec, section);
    forget_numbers(&codec->used_cells);
    forget_numbers(&codec->used_names);

    size_t room = ZSTD_compressBound(codec->plain.count);
    YD_RESERVE(*out, out->count + room);
    size_t size = ZSTD_compressCCtx(codec->compressor, out->items + out->count, room,
                                    codec->plain.items, codec->plain.count, ZSTD_LEVEL);
    yd_must(ZSTD_isError(size) ? NULL : out); /* with that much room, only memory can run out */
    out->count += size;
}

/* Decoding */

typedef struct stored_runs {
    int count;
    const uint8_t *lengths, *low, *high; /* `high` may be NULL */
} stored_runs;

static stored_runs read_runs(yd_reader *reader, int value_bytes) {
    stored_runs stored = {.count = yd_read_u16(reader)};
    stored.lengths = yd_read_bytes(reader, (size_t)stored.count);
    stored.low = yd_read_bytes(reader, (size_t)stored.count);
    stored.high = value_bytes == 2 ? yd_read_bytes(reader, (size_t)stored.count) : NULL;
    int cells = stored.count;
    for (int run = 0; run < stored.count && !reader->failed; run++) {
        cells += stored.lengths[run];
    }
    reader->failed |= cells != YD_SECTION_CELLS;
    return stored;
}

static uint16_t run_value(const stored_runs *stored, int run) {
    return (uint16_t)(stored->low[run] | (stored->high ? stored->high[run] << 8 : 0));
}

static bool holds_one_value(const stored_runs *stored) {
    return !stored->high && memcmp(stored->low, stored->low + 1, (size_t)stored->count - 1) == 0;
}

/* These two write whole vectors, and each run overwrites what the last one spilled. */

YD_VECTORISED static bool expand_indices(const stored_runs *stored, yd_section *section) {
    int cells = section->cell_mask + 1;
    for (int run = 0, cell = 0; cell < cells; run++) {
        uint16_t index = run_value(stored, run);
        int end = yd_min(cell + stored->lengths[run] + 1, cells);
        if (index >= section->palette_size) {
            return false;
        }
        for (; cell < end && cell + 16 <= cells; cell += 16) {
            *(yd_u16x16 *)&section->indices[cell] = (yd_u16x16){0} + index;
        }
        for (; cell < end; cell++) {
            section->indices[cell] = index;
        }
        cell = end;
    }
    return true;
}

YD_VECTORISED static void expand_lights(const stored_runs *stored, yd_section *section) {
    int cells = section->cell_mask + 1;
    for (int run = 0, cell = 0; cell < cells; run++) {
        uint8_t light = stored->low[run];
        int end = yd_min(cell + stored->lengths[run] + 1, cells);
        if (end - cell <= 32 && cell + 32 <= cells) {
            *(yd_u8x32 *)&section->lights[cell] = (yd_u8x32){0} + light;
        } else {
            memset(&section->lights[cell], light, (size_t)(end - cell));
        }
        cell = end;
    }
}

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
    return cell->ground_top <= size && cell->liquid_top <= size && cell->span_top <= size &&
           cell->span_bottom <= cell->span_top;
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
            !restore_material(codec, name_count, &cell->span)) {
            return false;
        }
    }
    return true;
}

static bool decompress(yd_codec *codec, const uint8_t *data, size_t size) {
    unsigned long long plain_size = ZSTD_getFrameContentSize(data, size);
    if (plain_size > MAX_PLAIN_BYTES) { /* as are its values for "unknown" and "error" */
        return false;
    }
    YD_RESERVE(codec->plain, plain_size);
    codec->plain.count = plain_size;
    return ZSTD_decompressDCtx(codec->decompressor, codec->plain.items, plain_size, data, size) ==
           plain_size;
}

const yd_section *yd_codec_decode(yd_codec *codec, const uint8_t *data, size_t size, int level) {
    if (!decompress(codec, data, size)) {
        return NULL;
    }
    yd_reader reader = yd_reader_over(codec->plain.items, codec->plain.count);
    yd_summary summary;
    summary.holds = yd_read_u8(&reader);
    summary.children = yd_read_u8(&reader);
    int name_count = read_names(codec, &reader);
    int palette_size = yd_read_u16(&reader);
    const uint8_t *planes = yd_read_bytes(&reader, (size_t)palette_size * sizeof(yd_cell));
    stored_runs indices = read_runs(&reader, index_bytes(palette_size));
    stored_runs lights = read_runs(&reader, 1);
    if (reader.failed || (level == 0 && summary.children)) {
        return NULL;
    }

    bool uniform = holds_one_value(&indices) && holds_one_value(&lights);
    yd_section *section = yd_section_create(palette_size, uniform);
    section->summary = summary;
    if (!restore_palette(codec, planes, name_count, level, section) ||
        !expand_indices(&indices, section)) {
        yd_section_release(section);
        return NULL;
    }
    expand_lights(&lights, section);
    return section;
}
