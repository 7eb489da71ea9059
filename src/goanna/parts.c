#include "goanna/parts.h"

void yd_goanna_assembly_clear(yd_goanna_assembly *assembly) {
    for (int i = 0; i < assembly->part_count; i++) {
        free(assembly->slices[i].items);
    }
    *assembly = (yd_goanna_assembly){};
}

static bool agrees(const yd_goanna_assembly *assembly, const yd_goanna_message *part) {
    const yd_bytes *held = &assembly->slices[part->part];
    return assembly->part_count == part->part_count &&
           memcmp(&assembly->tile, &part->tile, sizeof part->tile) == 0 &&
           (held->count == 0 || yd_strings_equal(yd_string_of_bytes(held), part->body));
}

bool yd_goanna_assembly_add(yd_goanna_assembly *assembly, const yd_goanna_message *part,
                            yd_bytes *body) {
    assert(part->kind == YD_GOANNA_SURFACE_PART);
    if (assembly->parts_held == 0) {
        assembly->tile = part->tile;
        assembly->part_count = part->part_count;
    }
    if (!agrees(assembly, part)) {
        yd_goanna_assembly_clear(assembly);
        return false;
    }
    if (assembly->slices[part->part].count == 0) {
        yd_write_text(&assembly->slices[part->part], part->body);
        assembly->parts_held++;
    }
    if (assembly->parts_held < assembly->part_count) {
        return false;
    }
    for (int i = 0; i < assembly->part_count; i++) {
        yd_write_text(body, yd_string_of_bytes(&assembly->slices[i]));
    }
    yd_goanna_assembly_clear(assembly);
    return true;
}
