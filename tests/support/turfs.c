#include "support/turfs.h"

static yd_error error;

yd_region *add_region(yd_estate *estate, int x, int z, int side, height_field *field, float water) {
    yd_region region = {.name = yd_format("made up"),
                        .first = {x, z},
                        .size = {side, side},
                        .heights = YD_NEW(float, (size_t)side *(size_t)side),
                        .water_height = water,
                        .range = {40, 40, 40, 40},
                        .layers = {asset_id(1), asset_id(2), asset_id(3), asset_id(4)}};
    for (int i = 0; i < side * side; i++) {
        region.heights[i] = field(x + i % side, z + i / side);
    }
    YD_PUSH(estate->regions, region);
    return &estate->regions.items[estate->regions.count - 1];
}

void free_regions(yd_estate *estate) {
    for (size_t i = 0; i < estate->regions.count; i++) {
        free(estate->regions.items[i].name);
        free(estate->regions.items[i].heights);
    }
    free(estate->regions.items);
    *estate = (yd_estate){};
}

studio open_turf_studio(void) {
    put_region(scratch_path("ramp"), (int[YD_LAYERS]){});
    yd_source_desc desc = {scratch_path("ramp"), scratch_path("cache"), .budget_bytes = YD_MIB};
    return open_studio_on(yd_source_open(&desc, &error), YD_MIB);
}

void put_estate_away(studio *set) {
    yd_race *race = set->turf ? set->turf->desc.race : nullptr;
    yd_renderer_forget_scene(set->renderer);
    yd_turf_destroy(set->turf);
    set->scene->desc.turf = set->turf = nullptr;
    yd_race_stop(race == yd_source_race(set->source) ? nullptr : race);
}

void show_estate(studio *set, const yd_estate *estate, yd_race_desc assets, size_t budget) {
    put_estate_away(set);
    yd_race *race = yd_race_start(estate, &assets, &error);
    assert_ok(race, error);
    set->scene->desc.turf = set->turf =
        yd_turf_create(&(yd_turf_desc){estate, race, 2, budget, false});
}
