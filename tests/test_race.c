/* The decision between textures and materials, and what a map waits for, as replies come in. */
#include "region/uuid.h"
#include "support/races.h"

static int side_of(const race_trial *self, int layer, yd_layer_map map) {
    const yd_layer *item = &self->now->items[layer];
    return item->maps[map] && !item->is_stand_in ? item->maps[map]->width : 0;
}

/* Half of it is enough for 128 pixels, and not for all 256. */
static void put_large_texture(const race_trial *self, int number) {
    static yd_bytes file;
    if (file.count == 0) {
        yd_bitmap *bitmap = speckled_bitmap(256, 256);
        file = jpeg2000_of(bitmap, (jpeg2000_desc){.ratio = 8});
        free(bitmap);
    }
    yd_bytes copy = {};
    yd_bytes_append(&copy, file.items, file.count);
    put_asset(self->folder, number, YD_TEXTURE_ASSET, copy);
}

static void order_layers(const race_trial *self, const char *kind, unsigned which,
                         const char *manner) {
    for (int layer = 0; layer < YD_LAYERS; layer++) {
        char name[32];
        snprintf(name, sizeof name, "%s-%d", kind, layer + 1);
        order_replies(self->server, name, which >> layer & 1 ? manner : "refuse");
    }
}

/* Only the layers with those bits are to be had as each kind. */
static void race_with(race_trial *self, unsigned textures, unsigned materials) {
    prepare_race(self);
    put_four_textures(self->folder);
    put_four_materials(self->folder);
    order_layers(self, "texture", textures, "serve");
    order_layers(self, "material", materials, "serve");
    what_race_says(self, "/cap");
}

/* The decision table */

TEST(no_texture_and_no_material_is_textures_and_blank) {
    race_trial self;
    prepare_race(&self);
    order_replies(self.server, "all", "hold");
    start_race(&self, "/cap");
    await_requests(self.server, "all", 8);
    look_at_layers(&self);
    assert_true(self.now->is_blank);
    assert_false(self.now->uses_materials || self.now->suits_a_map || self.now->is_settled);

    order_replies(self.server, "all", "refuse");
    finish_race(&self);
    assert_false(self.now->uses_materials);
    assert_layers(self.now, "ssss");
    end_race(&self);
}

TEST(one_to_four_textures_win_over_any_number_of_materials) {
    static const struct {
        unsigned textures, materials;
        const char *shown;
    } cases[] = {{0b0100, 0b0000, "ssBs"}, {0b0001, 0b1110, "Rsss"}, {0b1000, 0b1111, "sssY"},
                 {0b0011, 0b1100, "RGss"}, {0b1110, 0b0001, "sGBY"}, {0b1111, 0b1111, "RGBY"}};
    for (size_t i = 0; i < YD_COUNT(cases); i++) {
        race_trial self;
        race_with(&self, cases[i].textures, cases[i].materials);
        assert_false(self.now->uses_materials);
        assert_layers(self.now, cases[i].shown);
        end_race(&self);
    }
}

TEST(no_texture_and_one_to_four_materials_is_materials_with_white_for_the_absent) {
    static const struct {
        unsigned materials;
        const char *shown;
    } cases[] = {{0b0010, "-G--"}, {0b0101, "R-B-"}, {0b1110, "-GBY"}, {0b1111, "RGBY"}};
    for (size_t i = 0; i < YD_COUNT(cases); i++) {
        race_trial self;
        race_with(&self, 0, cases[i].materials);
        assert_true(self.now->uses_materials);
        assert_layers(self.now, cases[i].shown);
        for (int layer = 0; layer < YD_LAYERS; layer++) {
            const yd_layer *item = &self.now->items[layer];
            assert_true(item->base_colour[0] == 1 && item->base_colour[3] == 1);
            assert_true(item->metalness == (cases[i].shown[layer] == '-' ? 1 : 0));
        }
        end_race(&self);
    }
}

TEST(the_decision_changes_when_a_texture_comes_after_the_materials) {
    race_trial self;
    prepare_race(&self);
    put_four_textures(self.folder);
    put_four_materials(self.folder);
    order_layers(&self, "texture", 0b0010, "hold");
    start_race(&self, "/cap");
    await_layers(&self, self.now->suits_a_map);
    assert_true(self.now->uses_materials && !self.now->is_settled);
    const yd_layers *before = yd_race_layers(self.race, 0);

    order_replies(self.server, "texture-2", "serve");
    finish_race(&self);
    assert_false(self.now->uses_materials);
    assert_layers(self.now, "sGss");
    end_race(&self);
    assert_layers(before, "RGBY"); /* which outlast the race */
    yd_layers_release(before);
}

TEST(one_null_among_three_materials_forces_textures) {
    race_trial self;
    prepare_race(&self);
    put_four_materials(self.folder);
    self.region.layers[2] = asset_id(0);
    assert_mentions(what_race_says(&self, "/cap"), "mixes textures with materials");
    assert_false(self.now->uses_materials);
    assert_layers(self.now, "ssss");
    assert_int_equal(count_requests(self.server, "texture-0"), 0);
    end_race(&self);
}

TEST(a_material_that_downloads_but_cannot_be_parsed_is_loaded) {
    race_trial self;
    prepare_race(&self);
    order_replies(self.server, "material-3", "garbage");
    assert_mentions(what_race_says(&self, "/cap"), "4 of the ground's assets are missing or dam");
    assert_true(self.now->uses_materials);
    assert_layers(self.now, "----");
    end_race(&self);
}

/* Loading */

TEST(eight_requests_overlap) {
    race_trial self;
    prepare_race(&self);
    order_replies(self.server, "all", "hold");
    start_race(&self, "/cap");
    await_requests(self.server, "all", 8); /* though none has been answered */
    for (int number = 1; number <= YD_LAYERS; number++) {
        for (int kind = 0; kind < 2; kind++) {
            char name[32];
            snprintf(name, sizeof name, "%s-%d", kind ? "material" : "texture", number);
            assert_int_equal(count_requests(self.server, name), 1);
        }
    }
    end_race(&self); /* which waits for none of them */
}

TEST(texture_terrain_loads_and_half_the_lookups_fail_quietly) {
    race_trial self;
    prepare_race(&self);
    put_four_textures(self.folder);
    assert_string_equal(what_race_says(&self, "/cap"), "");
    assert_false(self.now->uses_materials);
    assert_layers(self.now, "RGBY");
    assert_true(self.now->items[0].metalness == 0 && self.now->items[0].roughness == 1);
    end_race(&self);
}

TEST(pbr_terrain_loads_and_half_the_lookups_fail_quietly) {
    race_trial self;
    prepare_race(&self);
    put_four_materials(self.folder);
    assert_string_equal(what_race_says(&self, "/cap"), "");
    assert_true(self.now->uses_materials);
    assert_layers(self.now, "RGBY");
    assert_int_equal(self.now->items[3].maps[YD_NORMAL_MAP]->pixels[0].r, 128);
    assert_int_equal(self.now->items[3].maps[YD_ORM_MAP]->pixels[0].r, 255);
    assert_int_equal(self.now->items[3].maps[YD_EMISSIVE_MAP]->pixels[0].r, 0);
    assert_int_equal(count_requests(self.server, "all"), 8 + YD_LAYERS * YD_LAYER_MAPS);
    end_race(&self);
}

TEST(terrain_shows_before_the_minimap_in_whatever_order_replies_come) {
    race_trial self;
    prepare_race(&self);
    put_four_textures(self.folder);
    order_replies(self.server, "all", "hold"); /* the materials are never answered */
    start_race(&self, "/cap");
    static const struct {
        const char *name, *shown;
        int layer;
    } steps[] = {{"texture-4", "sssY", 3}, {"texture-2", "sGsY", 1}, {"texture-1", "RGsY", 0}};
    for (size_t i = 0; i < YD_COUNT(steps); i++) {
        order_replies(self.server, steps[i].name, "serve");
        await_layers(&self, side_of(&self, steps[i].layer, YD_BASE_COLOUR_MAP) > 0);
        assert_layers(self.now, steps[i].shown);
        assert_false(self.now->is_blank || self.now->suits_a_map);
    }
    order_replies(self.server, "texture-3", "serve");
    finish_race(&self);
    assert_layers(self.now, "RGBY");
    end_race(&self);
}

TEST(the_minimap_waits_for_textures_to_partly_load) {
    race_trial self;
    prepare_race(&self);
    put_four_textures(self.folder);
    put_large_texture(&self, 2);
    order_replies(self.server, "texture-2", "hold");
    start_race(&self, "/cap");
    await_layers(&self, !self.now->is_blank);
    assert_false(self.now->suits_a_map);

    order_replies(self.server, "texture-2", "half");
    await_layers(&self, self.now->suits_a_map);
    assert_int_equal(side_of(&self, 1, YD_BASE_COLOUR_MAP), 128);
    assert_false(self.now->is_settled);

    order_replies(self.server, "texture-2", "serve");
    finish_race(&self);
    assert_int_equal(side_of(&self, 1, YD_BASE_COLOUR_MAP), 256);
    end_race(&self);
}

TEST(the_minimap_waits_for_base_colour_and_emissive_maps_to_partly_load_if_present) {
    static const struct {
        const char *name;
        yd_layer_map map;
    } awaited[] = {{"texture-10", YD_BASE_COLOUR_MAP}, {"texture-13", YD_EMISSIVE_MAP}};
    for (size_t i = 0; i < YD_COUNT(awaited); i++) {
        race_trial self;
        prepare_race(&self);
        put_material(self.folder, 1, (material_desc){.maps = {0x10, 0x11, 0x12, 0x13}});
        put_material(self.folder, 2, (material_desc){});
        put_large_texture(&self, 0x10);
        put_large_texture(&self, 0x13);
        self.region.layers[2] = self.region.layers[3] = asset_id(2);
        order_replies(self.server, "texture-11", "hold");
        order_replies(self.server, "texture-12", "hold");
        order_replies(self.server, awaited[i].name, "hold");
        start_race(&self, "/cap");
        await_layers(&self, side_of(&self, 0, awaited[1 - i].map) == 256);
        assert_true(self.now->uses_materials && !self.now->suits_a_map);

        order_replies(self.server, awaited[i].name, "half");
        await_layers(&self, self.now->suits_a_map);
        assert_int_equal(side_of(&self, 0, awaited[i].map), 128);
        assert_false(self.now->is_settled);
        end_race(&self);
    }
}

TEST(the_minimap_waits_for_every_material) {
    race_trial self;
    prepare_race(&self);
    put_material(self.folder, 1, (material_desc){});
    order_replies(self.server, "material-2", "hold");
    start_race(&self, "/cap");
    await_layers(&self, self.now->uses_materials && self.now->items[2].state == YD_LAYER_MISSING &&
                            self.now->items[3].state == YD_LAYER_MISSING);
    assert_false(self.now->suits_a_map);

    order_replies(self.server, "material-2", "refuse");
    await_layers(&self, self.now->suits_a_map);
    end_race(&self);
}

TEST(the_minimap_makes_a_best_effort_when_maps_fail) {
    race_trial self;
    prepare_race(&self);
    put_four_materials(self.folder);
    order_replies(self.server, "texture-20", "refuse");
    order_replies(self.server, "texture-33", "cut");
    const char *said = what_race_says(&self, "/cap");
    assert_mentions(said, "2 of the ground's assets are missing");
    assert_mentions(said, yd_uuid_format(asset_id(0x20)).text);
    assert_ptr_equal(strchr(said, '\n'), said + strlen(said) - 1);
    assert_layers(self.now, "R-BY");
    end_race(&self);
}

TEST(a_texture_that_is_cut_short_stays_coarse) {
    race_trial self;
    prepare_race(&self);
    put_four_textures(self.folder);
    put_large_texture(&self, 1);
    order_replies(self.server, "texture-1", "cut");
    what_race_says(&self, "/cap");
    assert_int_equal(side_of(&self, 0, YD_BASE_COLOUR_MAP), 128);
    end_race(&self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_texture_and_no_material_is_textures_and_blank),
        cmocka_unit_test(one_to_four_textures_win_over_any_number_of_materials),
        cmocka_unit_test(
            no_texture_and_one_to_four_materials_is_materials_with_white_for_the_absent),
        cmocka_unit_test(the_decision_changes_when_a_texture_comes_after_the_materials),
        cmocka_unit_test(one_null_among_three_materials_forces_textures),
        cmocka_unit_test(a_material_that_downloads_but_cannot_be_parsed_is_loaded),
        cmocka_unit_test(eight_requests_overlap),
        cmocka_unit_test(texture_terrain_loads_and_half_the_lookups_fail_quietly),
        cmocka_unit_test(pbr_terrain_loads_and_half_the_lookups_fail_quietly),
        cmocka_unit_test(terrain_shows_before_the_minimap_in_whatever_order_replies_come),
        cmocka_unit_test(the_minimap_waits_for_textures_to_partly_load),
        cmocka_unit_test(
            the_minimap_waits_for_base_colour_and_emissive_maps_to_partly_load_if_present),
        cmocka_unit_test(the_minimap_waits_for_every_material),
        cmocka_unit_test(the_minimap_makes_a_best_effort_when_maps_fail),
        cmocka_unit_test(a_texture_that_is_cut_short_stays_coarse),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
