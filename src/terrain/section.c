#include "terrain/section.h"

static size_t bytes_for(int palette_size, int cells) {
    return sizeof(yd_section) + (size_t)palette_size * sizeof(yd_cell) +
           (size_t)cells * (sizeof(uint16_t) + sizeof(uint8_t));
}

yd_section *yd_section_create(int palette_size, bool uniform) {
    int cells = uniform ? YD_SECTION_WIDTH : YD_SECTION_CELLS;
    yd_section *section = yd_must(malloc(bytes_for(palette_size, cells)));
    *section = (yd_section){.references = 1, .palette_size = palette_size, .cell_mask = cells - 1};
    section->palette = (yd_cell *)(section + 1);
    section->indices = (uint16_t *)(section->palette + palette_size);
    section->lights = (uint8_t *)(section->indices + cells);
    return section;
}

const yd_section *yd_section_retain(const yd_section *section) {
    if (section) {
        ((yd_section *)section)->references++;
    }
    return section;
}

void yd_section_release(const yd_section *section) {
    yd_section *counted = (yd_section *)section;
    if (counted && --counted->references == 0) {
        free(counted);
    }
}

yd_section *yd_section_copy(const yd_section *section) {
    yd_section *copy = yd_section_create(section->palette_size, yd_section_is_uniform(section));
    memcpy(copy->palette, section->palette, yd_section_bytes(section) - sizeof *section);
    copy->summary = section->summary;
    return copy;
}

const yd_section *yd_section_with_summary(const yd_section *section, yd_summary summary) {
    if (yd_summaries_equal(section->summary, summary)) {
        return yd_section_retain(section);
    }
    yd_section *copy = yd_section_copy(section);
    copy->summary = summary;
    return copy;
}

size_t yd_section_bytes(const yd_section *section) {
    return section ? bytes_for(section->palette_size, section->cell_mask + 1) : 0;
}
