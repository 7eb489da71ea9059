#include "goanna/chart.h"

/* 0 for what does not show from afar, such as air. */
static yd_material material_of(yd_goanna_meaning meant, uint8_t param2) {
    bool shows = meant.name && meant.kind != YD_EMPTY && meant.kind != YD_PLANT;
    return shows ? yd_material_of(meant.name, param2) : 0;
}

static yd_glimpse glimpse_of(const yd_goanna_translator *translator,
                             const yd_goanna_sample *sample) {
    yd_goanna_meaning top = yd_goanna_meaning_of(translator, sample->top);
    yd_material side = material_of(yd_goanna_meaning_of(translator, sample->side), 0);
    yd_material water = material_of(yd_goanna_meaning_of(translator, sample->water), 0);
    yd_glimpse seen = {.top = material_of(top, 0), .ground_y = sample->ground_y};
    if (!seen.top) {
        return (yd_glimpse){};
    }
    seen.side = side ? side : seen.top;
    if (top.kind == YD_CAP) {
        seen.dust = seen.top;
        seen.top = seen.side;
    }
    if (water && sample->water_y >= sample->ground_y) {
        seen.water = water;
        seen.water_y = sample->water_y;
        seen.ground_y -= sample->water_y == sample->ground_y; /* a node is one or the other */
    }
    return seen;
}

static void add_slab(yd_goanna_chart *chart, const yd_goanna_box *box, yd_material material) {
    yd_glimpse *seen =
        &chart->samples[box->x / box->size + box->z / box->size * YD_GOANNA_TILE_WIDTH];
    if (box->coverage > seen->coverage) {
        seen->crown = material;
        seen->crown_bottom_y = box->bottom;
        seen->crown_top_y = box->top - 1;
        seen->coverage = box->coverage;
    }
}

static size_t bytes_for(size_t limb_count) {
    return sizeof(yd_goanna_chart) + limb_count * sizeof(yd_goanna_limb);
}

yd_goanna_chart *yd_goanna_chart_create(const yd_goanna_translator *translator, yd_key place,
                                        const yd_goanna_surface *surface) {
    yd_goanna_chart *chart = yd_must(calloc(1, bytes_for(surface->forest.count)));
    for (int i = 0; i < YD_GOANNA_TILE_SAMPLES; i++) {
        chart->samples[i] = glimpse_of(translator, &surface->samples[i]);
    }
    for (size_t i = 0; i < surface->forest.count; i++) {
        const yd_goanna_box *box = &surface->forest.items[i];
        yd_goanna_meaning meant = yd_goanna_meaning_of(translator, box->name);
        yd_material material = material_of(meant, box->param2);
        if (material && box->size > YD_GOANNA_WIDEST_VOXEL) {
            add_slab(chart, box, material);
        } else if (material) {
            chart->limbs[chart->limb_count++] = (yd_goanna_limb){
                .x = (int16_t)(yd_key_first_node(place, YD_X) + box->x),
                .z = (int16_t)(yd_key_first_node(place, YD_Z) + box->z),
                .bottom = box->bottom,
                .top = box->top,
                .material = material,
                .size = box->size,
                .is_leafy = meant.kind == YD_LEAVES,
            };
        }
    }
    return yd_must(realloc(chart, bytes_for(chart->limb_count)));
}

size_t yd_goanna_chart_bytes(const yd_goanna_chart *chart) {
    return chart ? bytes_for(chart->limb_count) : 0;
}
