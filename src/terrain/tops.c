/* A record is one zstd frame. It holds the planes as they are in memory, and then for each of the
 * palette but its first: u8 class, u8 param2, string name. */
#include "terrain/tops.h"

#include "base/numbers.h"
#include "base/simd.h"
#include "base/writer.h"

enum { WIDTH = YD_SECTION_WIDTH, ZSTD_LEVEL = 1 };

void yd_tops_clear(yd_tops *tops) {
    memset(tops->planes, 0, sizeof tops->planes);
    memset(tops->open, 0xFF, sizeof tops->open);
    tops->open_count = YD_SECTION_ROWS;
    tops->palette_size = 1;
}

/* Looking down */

static uint16_t intern(yd_tops *tops, const yd_cell *cell) {
    int index = 1;
    while (index < tops->palette_size && !yd_cell_equal(&tops->palette[index], cell)) {
        index++;
    }
    if (index == tops->palette_size) {
        tops->palette[tops->palette_size++] = *cell;
    }
    return (uint16_t)index;
}

/* Where some cell of the section was last found in our own palette. */
typedef struct hint {
    uint16_t theirs, ours;
} hint;

enum { HINTS = 64 };

YD_INLINE void meet(yd_tops *tops, const yd_section *section, uint16_t index, int column, int y,
                    hint hints[HINTS]) {
    const yd_cell *cell = &section->palette[index];
    int plane = tops->planes[YD_TOP].indices[column] ? YD_BED : YD_TOP;
    if (!yd_cell_has_matter(cell) || (plane == YD_BED && cell->liquid)) {
        return;
    }
    hint *known = &hints[index % HINTS];
    if (!known->ours || known->theirs != index) {
        *known = (hint){index, intern(tops, cell)};
    }
    tops->planes[plane].indices[column] = known->ours;
    tops->planes[plane].heights[column] = (int16_t)y;
    if (!cell->liquid) {
        tops->open[column / WIDTH] &= ~(1U << column % WIDTH);
        tops->open_count--;
    }
}

/* A cell that is like the one above it adds nothing. */
YD_VECTORISED void yd_tops_descend(yd_tops *tops, const yd_section *section, int bottom) {
    hint hints[HINTS] = {};
    for (int z = 0; z < WIDTH; z++) {
        for (int y = WIDTH - 1; y >= 0 && tops->open[z]; y--) {
            const uint16_t *row = yd_section_indices(section, yd_cell_at(0, y, z));
            uint32_t fresh = tops->open[z];
            if (y < WIDTH - 1) {
                fresh &=
                    yd_differences_u16(row, yd_section_indices(section, yd_cell_at(0, y + 1, z)));
            }
            while (fresh) {
                int x = yd_take_bit(&fresh);
                meet(tops, section, row[x], z * WIDTH + x, bottom + y, hints);
            }
        }
    }
}

/* Records */

static yd_class class_of_matter(const yd_cell *cell) {
    if (cell->ground) {
        return cell->cap ? YD_CAP : YD_SOLID;
    }
    return cell->liquid ? YD_LIQUID : YD_LEAVES;
}

void yd_tops_encode(const yd_tops *tops, const yd_names *names, yd_packer *packer, yd_bytes *out) {
    yd_bytes plain = {};
    yd_bytes_append(&plain, tops->planes, sizeof tops->planes);
    for (int index = 1; index < tops->palette_size; index++) {
        yd_material material = yd_material_of_node(&tops->palette[index]);
        yd_write_u8(&plain, class_of_matter(&tops->palette[index]));
        yd_write_u8(&plain, yd_material_param2(material));
        yd_write_string(&plain, yd_names_text(names, yd_material_name(material)));
    }
    yd_pack(packer, yd_string_of_bytes(&plain), ZSTD_LEVEL, out);
    free(plain.items);
}

static void read_palette(yd_tops *tops, yd_names *names, yd_reader *reader) {
    tops->palette_size = 1;
    while (yd_reader_has_more(reader) && tops->palette_size < (int)YD_COUNT(tops->palette)) {
        uint8_t kind = yd_read_u8(reader);
        uint8_t param2 = yd_read_u8(reader);
        yd_string name = yd_read_string(reader);
        bool is_sound = !reader->failed && kind <= YD_SOLID && name.length <= YD_MAX_NAME_BYTES;
        uint16_t id = is_sound ? yd_names_intern(names, name) : 0;
        if (id == 0) {
            reader->failed = true;
            return;
        }
        tops->palette[tops->palette_size++] = yd_cell_of_node(kind, yd_material_of(id, param2));
    }
}

static bool is_within_palette(const yd_tops *tops) {
    int highest = 0;
    for (int plane = 0; plane < YD_TOPS_PLANES; plane++) {
        for (int column = 0; column < YD_SECTION_ROWS; column++) {
            highest = yd_max(highest, tops->planes[plane].indices[column]);
        }
    }
    return highest < tops->palette_size;
}

bool yd_tops_decode(yd_tops *tops, yd_names *names, yd_packer *packer, yd_string record) {
    yd_reader packed = yd_reader_of(record);
    yd_bytes plain = {};
    yd_unpack(packer, YD_ZSTD, &packed, &plain);
    yd_reader reader = yd_reader_of(yd_string_of_bytes(&plain));
    const uint8_t *planes = yd_read_bytes(&reader, sizeof tops->planes);
    if (planes) {
        memcpy(tops->planes, planes, sizeof tops->planes);
        read_palette(tops, names, &reader);
    }
    free(plain.items);
    return planes && !reader.failed && is_within_palette(tops);
}
