/* Bit masks, a row of 32 cells to a word, pick out the few cells that may have a face on a side.
 * Only those are looked at: in bulk where the face is whole, and otherwise box by box. */
#include "mesh/mesher.h"

#include "mesh/cubes.h"
#include "mesh/parts.h"

struct yd_mesher {
    yd_exposed exposed;
    yd_section_masks masks;
    yd_cuber cuber;
    void *block; /* that it lies in */
    yd_units units;
    yd_facet_lists facets;
    yd_merger mergers[YD_GROUP_KINDS];
    yd_occupants cells;
};

/* Most of it is never touched, which costs no memory only if it comes from calloc(). */
yd_mesher *yd_mesher_create(void) {
    char *block = YD_NEW(char, sizeof(yd_mesher) + alignof(yd_mesher));
    yd_mesher *mesher = (yd_mesher *)(block + -(uintptr_t)block % alignof(yd_mesher));
    mesher->block = block;
    yd_sieve_init(&mesher->cuber.sieve);
    return mesher;
}

void yd_mesher_destroy(yd_mesher *mesher) {
    if (mesher) {
        for (int kind = 0; kind < YD_GROUP_KINDS; kind++) {
            free(mesher->mergers[kind].merged.items);
        }
        yd_facet_lists_destroy(&mesher->facets);
        free(mesher->units.items);
        free(mesher->block);
    }
}

/* Takes the least and the greatest of every byte and of every pair of them, which is one
 * instruction each, and then picks out those that are coordinates. */
YD_VECTORISED static yd_box bounds_of(const yd_unit *units, size_t count) {
    typedef union lanes {
        yd_quad quad;
        uint8_t bytes[16];
        uint16_t pairs[8];
    } lanes;
    lanes low = {units->quad};
    lanes high = low;
    lanes bottom = low;
    lanes top = low;
    for (size_t i = 1; i < count; i++) {
        lanes next = {units[i].quad};
        for (size_t lane = 0; lane < YD_COUNT(next.bytes); lane++) {
            low.bytes[lane] = (uint8_t)yd_min(low.bytes[lane], next.bytes[lane]);
            high.bytes[lane] = (uint8_t)yd_max(high.bytes[lane], next.bytes[lane]);
        }
        for (size_t lane = 0; lane < YD_COUNT(next.pairs); lane++) {
            bottom.pairs[lane] = (uint16_t)yd_min(bottom.pairs[lane], next.pairs[lane]);
            top.pairs[lane] = (uint16_t)yd_max(top.pairs[lane], next.pairs[lane]);
        }
    }
    return (yd_box){{low.quad.x[0], bottom.quad.y[0], low.quad.z[0]},
                    {high.quad.x[1], top.quad.y[1], high.quad.z[1]}};
}

static void measure_surface(yd_mesh *mesh, const yd_unit *units, size_t count, int side,
                            int level) {
    yd_box box = bounds_of(units, count);
    yd_box *bounds = &mesh->surface_bounds;
    *bounds = mesh->surface_quads == 0 ? box : *bounds;
    for (int axis = 0; axis < 3; axis++) {
        bounds->low[axis] = yd_min(bounds->low[axis], box.low[axis]);
        bounds->high[axis] = yd_max(bounds->high[axis], box.high[axis]);
    }
    mesh->surface_quads += (uint32_t)count;
    for (size_t i = 0; level > 0 && yd_side_axis(side) != YD_Y && i < count; i++) {
        mesh->partial_quads +=
            ((units[i].quad.y[0] | units[i].quad.y[1]) & ((1 << level) - 1)) != 0;
    }
}

static yd_unit *add_units(yd_mesher *mesher, size_t count) {
    YD_RESERVE(mesher->units, mesher->units.count + count);
    mesher->units.count += count;
    return &mesher->units.items[mesher->units.count - count];
}

static uint32_t add_whole(yd_mesher *mesher, int side, const yd_cell_set *set, yd_whole_kind kind) {
    yd_whole_faces faces = {&mesher->cells, &mesher->masks.along[YD_Y], set, kind, side};
    return set->used ? yd_cuber_run(&mesher->cuber, &faces, &mesher->units) : 0;
}

/* Returns the number of faces. */
static uint32_t add_group(yd_mesher *mesher, int side, yd_group_kind kind) {
    const yd_exposed *exposed = &mesher->exposed;
    yd_merger *merger = &mesher->mergers[kind];
    uint32_t faces = (uint32_t)merger->face_count;
    yd_merger_take(merger, side, add_units(mesher, merger->merged.count));
    switch (kind) {
    case YD_SURFACE:
        faces += add_whole(mesher, side, &exposed->sheets, YD_SHEET_FACES);
        return faces + add_whole(mesher, side, &exposed->cubes, YD_CUBE_FACES);
    case YD_LIT_CUT:
        return faces + add_whole(mesher, side, &exposed->lit_cuts, YD_LIT_CUT_FACES);
    case YD_DARK_CUT:
        return faces + add_whole(mesher, side, &exposed->dark_cuts, YD_DARK_CUT_FACES);
    default:
        return faces + add_whole(mesher, side, &exposed->water, YD_WATER_FACES);
    }
}

static void add_side(yd_mesher *mesher, int side, yd_mesh *mesh) {
    yd_find_exposed(&mesher->masks.along[yd_side_axis(side)], side, &mesher->exposed);
    yd_emit_parts(&mesher->cells, &mesher->exposed.others, side, mesher->mergers);
    for (int kind = 0; kind < YD_GROUP_KINDS; kind++) {
        size_t first = mesher->units.count;
        uint32_t faces = add_group(mesher, side, (yd_group_kind)kind);
        size_t count = mesher->units.count - first;
        if (count > 0 && (kind == YD_SURFACE || kind == YD_CLEAR)) {
            mesh->faces += faces;
            measure_surface(mesh, &mesher->units.items[first], count, side,
                            mesher->cells.input.key.level);
        }
        mesh->first[yd_group_of(side, kind) + 1] = (uint32_t)mesher->units.count;
    }
}

static void collect_facets(yd_mesher *mesher, yd_mesh *mesh) {
    size_t padding = -mesher->units.count % YD_FACET_UNITS;
    memset(add_units(mesher, padding), 0, padding * sizeof(yd_unit));
    mesh->facet_bounds = mesher->facets.bounds;
    mesh->first_facet[0] = (uint32_t)(mesher->units.count / YD_FACET_UNITS);
    for (int group = 0; group < YD_FACET_GROUPS; group++) {
        const yd_vertices *vertices = &mesher->facets.groups[group];
        if (vertices->count > 0) {
            memcpy(add_units(mesher, vertices->count), vertices->items,
                   vertices->count * sizeof(yd_unit));
        }
        mesh->first_facet[group + 1] = (uint32_t)(mesher->units.count / YD_FACET_UNITS);
    }
}

const yd_unit *yd_mesher_run(yd_mesher *mesher, const yd_mesh_input *input, yd_mesh *mesh) {
    *mesh = (yd_mesh){};
    mesher->units.count = 0;
    yd_occupants_prepare(&mesher->cells, input);
    yd_cuber_prepare(&mesher->cuber, &mesher->cells);
    yd_section_masks_build(&mesher->masks, &mesher->cells);
    for (int side = 0; side < YD_SIDES; side++) {
        add_side(mesher, side, mesh);
    }
    yd_facet_lists_fill(&mesher->facets, &mesher->cells.grid, input);
    collect_facets(mesher, mesh);
    return mesher->units.items;
}

const yd_pane *yd_mesher_panes(const yd_mesher *mesher) { return mesher->facets.panes.items; }
