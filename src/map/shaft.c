#include "map/shaft.h"

#include "base/numbers.h"
#include "base/simd.h"

enum { WIDTH = YD_SECTION_WIDTH };

typedef struct descent {
    yd_key square;
    yd_slice slice;
    yd_skins *skins;
    uint32_t open[WIDTH]; /* a bit for each column that can still be seen down */
    int open_count;
    yd_sounding soundings[WIDTH][WIDTH];
} descent;

/* The indices of a section's layer over the square. They are put in `room` if the section is
 * coarser than the square, or keeps only one row. */
static const uint16_t *layer_of(const yd_section *section, yd_key key, yd_key square, int y,
                                uint16_t room[YD_SECTION_ROWS]) {
    int shift = key.level - square.level;
    if (shift == 0 && !yd_section_is_uniform(section)) {
        return yd_section_indices(section, yd_cell_at(0, y, 0));
    }
    for (int i = 0; i < YD_SECTION_ROWS; i++) {
        int x = (square.at[YD_X] * WIDTH + i % WIDTH) >> shift & (WIDTH - 1);
        int z = (square.at[YD_Z] * WIDTH + i / WIDTH) >> shift & (WIDTH - 1);
        room[i] = *yd_section_indices(section, yd_cell_at(x, y, z));
    }
    return room;
}

/* Passes over each cell that is like its own in `above`, if that is not null: it adds nothing. */
YD_VECTORISED static void sound_layer(const yd_cell *palette, const uint16_t *layer,
                                      const uint16_t *above, int bottom, descent *look) {
    for (int z = 0; z < WIDTH; z++) {
        const uint16_t *row = &layer[z * WIDTH];
        uint32_t fresh = look->open[z];
        if (fresh && above) {
            fresh &= yd_differences_u16(row, &above[z * WIDTH]);
        }
        while (fresh) {
            int x = yd_take_bit(&fresh);
            const yd_cell *cell = &palette[row[x]];
            if (yd_cell_has_matter(cell) &&
                yd_sounding_pass(&look->soundings[z][x], cell, bottom, look->slice, look->skins)) {
                look->open[z] &= ~(1U << x);
                look->open_count--;
            }
        }
    }
}

static void sound_section(yd_key key, const yd_section *section, descent *look) {
    yd_slice slice = look->slice;
    int first = yd_key_first_node(key, YD_Y);
    int highest = yd_min((slice.high - first) >> key.level, WIDTH - 1);
    int lowest = yd_max((slice.low - first) >> key.level, 0);
    uint16_t rooms[2][YD_SECTION_ROWS];
    const uint16_t *above = nullptr;
    for (int y = highest; y >= lowest && look->open_count > 0; y--) {
        const uint16_t *layer = layer_of(section, key, look->square, y, rooms[y % 2]);
        int bottom = first + (y << key.level);
        sound_layer(section->palette, layer, above, bottom, look);
        bool was_cut = bottom + yd_key_cell_nodes(key) - 1 > slice.high;
        above = was_cut ? nullptr : layer;
        if (above && yd_section_is_uniform(section)) {
            break;
        }
    }
}

static yd_spot *finish_square(const descent *look) {
    yd_spot *spots = yd_must(malloc(sizeof *spots * WIDTH * WIDTH));
    yd_material any = 0;
    for (int i = 0; i < WIDTH * WIDTH; i++) {
        yd_sounding_finish(&look->soundings[i / WIDTH][i % WIDTH], look->skins, &spots[i]);
        any |= spots[i].top;
    }
    if (!any) {
        free(spots);
        return nullptr;
    }
    return spots;
}

bool yd_shaft_sound(const yd_shaft *shaft, yd_terrain_reader *reader, yd_slice slice,
                    yd_skins *skins, yd_spot **spots, yd_error *error) {
    descent look = {shaft->square, slice, skins, .open_count = WIDTH * WIDTH};
    memset(look.open, 0xFF, sizeof look.open);
    for (size_t i = 0; i < shaft->keys.count && look.open_count > 0; i++) {
        const yd_section *section;
        if (!yd_terrain_read(reader, shaft->keys.items[i], &section, error)) {
            return false;
        }
        if (section && section->summary.holds & YD_HOLDS_MATTER) {
            sound_section(shaft->keys.items[i], section, &look);
        }
        yd_section_release(section);
    }
    *spots = finish_square(&look);
    return true;
}
