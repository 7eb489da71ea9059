#include "map/coverage.h"

#include "base/numbers.h"

/* Measuring */

static yd_map_area area_of_cells(yd_key key, int x, int z, int count) {
    int size = yd_key_cell_nodes(key);
    int west = yd_key_first_node(key, YD_X) + x * size;
    int south = yd_key_first_node(key, YD_Z) + z * size;
    return (yd_map_area){{west, south}, {west + count * size - 1, south + count * size - 1}};
}

/* True if that made it larger. */
static bool take_in(yd_map_area *area, yd_map_area more) {
    yd_map_area before = *area;
    for (int axis = 0; axis < 2; axis++) {
        area->low[axis] = yd_min(area->low[axis], more.low[axis]);
        area->high[axis] = yd_max(area->high[axis], more.high[axis]);
    }
    return memcmp(&before, area, sizeof before) != 0;
}

static void take_in_cells(yd_map_area *area, yd_key key, const yd_section *section) {
    for (int column = 0; column < YD_SECTION_ROWS; column++) {
        int x = column % YD_SECTION_WIDTH;
        int z = column / YD_SECTION_WIDTH;
        for (int y = 0; y < YD_SECTION_WIDTH; y++) {
            if (yd_cell_known(yd_section_cell(section, yd_cell_at(x, y, z)))) {
                take_in(area, area_of_cells(key, x, z, 1));
                break;
            }
        }
    }
}

static bool measure(yd_terrain_reader *reader, yd_key key, yd_map_area *area, yd_error *error) {
    yd_map_area trial = *area;
    const yd_section *section = nullptr;
    if (!take_in(&trial, area_of_cells(key, 0, 0, YD_SECTION_WIDTH))) {
        return true;
    }
    bool ok = yd_terrain_read(reader, key, &section, error);
    bool has_matter = section && section->summary.holds & YD_HOLDS_MATTER;
    uint32_t children = has_matter && key.level > YD_BLOCK_LEVEL ? section->summary.children : 0;
    if (has_matter && !children) {
        take_in_cells(area, key, section);
    }
    yd_section_release(section);
    while (ok && children) {
        ok = measure(reader, yd_key_child(key, yd_take_bit(&children)), area, error);
    }
    return ok;
}

bool yd_map_measure(yd_terrain *terrain, yd_map_area *area, yd_error *error) {
    yd_terrain_reader *reader = yd_terrain_reader_create(terrain);
    *area = (yd_map_area){{YD_MAP_REACH, YD_MAP_REACH}, {-YD_MAP_REACH, -YD_MAP_REACH}};
    bool ok = true;
    for (int octant = 0; ok && octant < YD_OCTANTS; octant++) {
        ok = measure(reader, yd_key_root(octant), area, error);
    }
    yd_terrain_reader_destroy(reader);
    return ok;
}

/* Choosing */

int yd_map_scale_to_fit(const yd_map_area *area, int side_pixels) {
    yd_map_frame frame = {*area, 1};
    while ((int64_t)yd_map_frame_pixels(&frame, 0) * yd_map_frame_pixels(&frame, 1) >
           (int64_t)side_pixels * side_pixels) {
        frame.scale *= 2;
    }
    return frame.scale;
}

void yd_map_widen(yd_map_area *area, int nodes) {
    for (int axis = 0; axis < 2; axis++) {
        int lacking = yd_max(nodes - (area->high[axis] - area->low[axis] + 1), 0);
        area->low[axis] = yd_max(area->low[axis] - lacking / 2, -YD_MAP_REACH);
        area->high[axis] = yd_min(area->high[axis] + (lacking + 1) / 2, YD_MAP_REACH - 1);
    }
}

void yd_map_align(yd_map_frame *frame) {
    int size = 1 << yd_map_level_for(frame->scale);
    for (int axis = 0; axis < 2; axis++) {
        frame->area.low[axis] &= -size;
        frame->area.high[axis] |= size - 1;
    }
}
