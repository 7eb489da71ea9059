/* Where assets are looked for: archives, folders, and services that behave well or badly. */
#include "base/files.h"
#include "region/uuid.h"
#include "support/bitmaps.h"
#include "support/races.h"

#include <stb_image_write.h>
#include <sys/stat.h>

/* Archives and folders */

static const yd_layers *settle(const char *path, yd_race_desc desc) {
    yd_error error;
    yd_estate *estate = yd_estate_open(path, &error);
    assert_ok(estate, error);
    yd_race *race = yd_race_start(estate, &desc, &error);
    assert_ok(race, error);
    yd_race_wait(race);
    const yd_layers *layers = yd_race_layers(race, 0);
    yd_race_stop(race);
    yd_estate_close(estate);
    return layers;
}

static yd_bitmap *colour_bitmap(int colour) { return plain_bitmap(8, 8, LAYER_COLOURS[colour]); }

TEST(the_archive_is_asked_first_then_the_folder_and_then_the_service) {
    race_trial self;
    prepare_race(&self);
    const char *places[] = {scratch_path("first/assets"), scratch_path("second"), self.folder};
    for (int place = 0; place < 3; place++) {
        for (int number = 1; number <= place + 1; number++) {
            put_texture(places[place], number, colour_bitmap(place));
        }
    }
    put_asset(places[0], 4, YD_TEXTURE_ASSET, (yd_bytes){}); /* as real archives have */
    put_texture(places[1], 4, colour_bitmap(3));
    put_region(scratch_path("first"), (int[]){1, 2, 3, 4});
    char *url = yd_format("%s/cap/", asset_server_url(self.server));
    self.now =
        settle(scratch_path("first"), (yd_race_desc){.folder = places[1], .service_url = url});
    assert_layers(self.now, "RGBY");
    assert_int_equal(count_requests(self.server, "texture"), 1);
    free(url);
    end_race(&self);
}

static void put_named(const char *name, yd_bytes bytes) {
    yd_error error;
    assert_ok(yd_write_bytes_to_file(scratch_path(name), bytes.items, bytes.count, &error), error);
    free(bytes.items);
}

TEST(files_may_be_named_as_people_have_them) {
    yd_error error;
    put_region(scratch_path("bare"), (int[]){0xA, 0xB, 0xC, 0xD});
    assert_ok(yd_make_folders(scratch_path("mine/Assets"), &error), error);
    yd_bytes files[YD_LAYERS] = {};
    for (int i = 0; i < YD_LAYERS; i++) {
        yd_bitmap *bitmap = colour_bitmap(i);
        if (i < 2) {
            files[i] = jpeg2000_of(bitmap, (jpeg2000_desc){.is_boxed = i == 1});
        } else if (i == 2) {
            stbi_write_png_to_func(collect_bytes, &files[i], 8, 8, 4, bitmap->pixels, 0);
        } else {
            stbi_write_tga_to_func(collect_bytes, &files[i], 8, 8, 4, bitmap->pixels);
        }
        free(bitmap);
    }
    put_named("mine/00000000-0000-4000-8000-00000000000A.J2C", files[0]);
    put_named("mine/00000000-0000-4000-8000-00000000000b", files[1]);
    put_named("mine/00000000-0000-4000-8000-00000000000c.png", files[2]);
    put_named("mine/Assets/00000000-0000-4000-8000-00000000000d_image.tga", files[3]);
    scratch_file("mine/00000000-0000-4000-8000-00000000000c.meta", "not a picture");
    assert_int_equal(mkfifo(scratch_path("mine/00000000-0000-4000-8000-00000000000d"), 0600), 0);
    const yd_layers *layers =
        settle(scratch_path("bare"), (yd_race_desc){.folder = scratch_path("mine")});
    assert_layers(layers, "RGBY");
    yd_layers_release(layers);
}

TEST(a_file_is_a_material_by_its_name_or_by_its_content) {
    put_region(scratch_path("paved"), (int[]){1, 2, 2, 2});
    put_material(scratch_path("stock"), 1, (material_desc){.pbr = "\"roughnessFactor\":0.25"});
    scratch_file("stock/00000000-0000-4000-8000-000000000001.xml", "<Notes/>");
    put_named("stock/00000000-0000-4000-8000-000000000002.llsd",
              material_asset_of("{\"materials\":[{\"alphaMode\":\"MASK\"}]}"));
    const yd_layers *layers =
        settle(scratch_path("paved"), (yd_race_desc){.folder = scratch_path("stock")});
    assert_true(layers->uses_materials && layers->items[0].roughness == 0.25F);
    assert_int_equal(layers->items[1].alpha_mode, YD_LAYER_MASKED);
    yd_layers_release(layers);
}

TEST(real_archives_show_their_textures_or_stand_ins) {
    const char *plain = public_path("regions/mgm-default.oar");
    const yd_layers *own = settle(public_path("regions/fullnet-v1.0.oar"), (yd_race_desc){});
    const yd_layers *found = settle(plain, (yd_race_desc){.folder = public_path("regions")});
    const yd_layers *missing = settle(plain, (yd_race_desc){});
    for (int layer = 0; layer < YD_LAYERS; layer++) {
        assert_int_equal(own->items[layer].maps[YD_BASE_COLOUR_MAP]->width, 512);
        assert_int_equal(found->items[layer].maps[YD_BASE_COLOUR_MAP]->width, 128);
    }
    assert_layers(missing, "ssss");
    yd_layers_release(own);
    yd_layers_release(found);
    yd_layers_release(missing);
}

TEST(a_wrong_place_is_refused_with_its_cause) {
    const struct {
        yd_race_desc desc;
        const char *cause;
    } cases[] = {
        {{.folder = scratch_path("nowhere")}, "No such file"},
        {{.folder = scratch_file("plain", "")}, "Not a directory"},
        {{.service_url = "ftp://127.0.0.1/assets"}, "not the address of an asset service"},
        {{.service_url = "file:///assets"}, "not the address of an asset service"},
        {{.service_url = "http://"}, "not the address of an asset service"},
    };
    yd_region region = {};
    yd_estate estate = {.regions = {.items = &region, .count = 1}};
    for (size_t i = 0; i < YD_COUNT(cases); i++) {
        yd_error error;
        assert_null(yd_race_start(&estate, &cases[i].desc, &error));
        assert_mentions(error.message, cases[i].cause);
    }
}

/* Services */

TEST(opensimulator_gives_either_kind_at_one_address) {
    static const char *const paths[] = {"/assets", "/assets/", ""};
    for (size_t i = 0; i < 2 * YD_COUNT(paths); i++) {
        race_trial self;
        prepare_race(&self);
        bool has_materials = i % 2;
        (has_materials ? put_four_materials : put_four_textures)(self.folder);
        assert_string_equal(what_race_says(&self, paths[i / 2]), "");
        assert_int_equal(self.now->uses_materials, has_materials);
        assert_layers(self.now, "RGBY");
        end_race(&self);
    }
}

TEST(an_answer_of_any_kind_is_not_taken_for_a_material) {
    race_trial self;
    prepare_race(&self);
    yd_bytes damaged = {};
    yd_write_format(&damaged, "\xFF\x4F\xFF\x51 and then nothing of use");
    put_asset(self.folder, 1, YD_TEXTURE_ASSET, damaged);
    what_race_says(&self, "/assets");
    assert_false(self.now->uses_materials);
    end_race(&self);
}

TEST(a_service_that_misbehaves_is_left_and_the_cause_is_named) {
    static const struct {
        const char *manner, *cause;
        double patience_s;
    } cases[] = {
        {"hold", "the service failed", 0.05},
        {"drip", "the service failed", 0.05},
        {"cut", "partial", 1000},
        {"fail", "error of its own", 1000},
        {"endless", "too much", 1000},
        {"page", "web page", 1000},
        {"redirect", "redirects", 1000},
        {"refuse", "check --assets", 1000},
    };
    for (size_t i = 0; i < YD_COUNT(cases); i++) {
        race_trial self;
        prepare_race(&self);
        put_material(self.folder, 1, (material_desc){});
        self.patience_s = cases[i].patience_s;
        order_replies(self.server, "material-1", cases[i].manner);
        order_replies(self.server, "texture-2", cases[i].manner);
        const char *said = what_race_says(&self, "/cap");
        assert_mentions(said, cases[i].cause);
        assert_layers(self.now, "ssss");
        assert_int_equal(count_requests(self.server, "stray"), 0);
        end_race(&self);
    }
}

TEST(no_one_waits_for_a_service_that_never_ends) {
    race_trial self;
    prepare_race(&self);
    order_replies(self.server, "texture", "drip");
    order_replies(self.server, "material", "hold");
    start_race(&self, "/cap");
    await_requests(self.server, "all", 8);
    look_at_layers(&self);
    assert_true(self.now->is_blank);
    end_race(&self);
}

/* Estates */

enum { MANY = 200 };

static yd_region *give_many_regions(race_trial *self) {
    yd_region *regions = YD_NEW(yd_region, MANY);
    for (int i = 0; i < MANY; i++) {
        regions[i] = self->region;
    }
    self->estate.regions.items = regions;
    self->estate.regions.count = MANY;
    return regions;
}

TEST(regions_that_share_ids_share_the_work) {
    race_trial self;
    prepare_race(&self);
    put_four_materials(self.folder);
    yd_region *regions = give_many_regions(&self);
    regions[MANY - 1].layers[0] = asset_id(4);
    what_race_says(&self, "/cap");
    assert_int_equal(count_requests(self.server, "all"), 8 + YD_LAYERS * YD_LAYER_MAPS);
    const yd_layers *last = yd_race_layers(self.race, MANY - 1);
    assert_layers(last, "YGBY");
    assert_ptr_equal(last->items[0].maps[YD_ORM_MAP], self.now->items[3].maps[YD_ORM_MAP]);
    yd_layers_release(last);
    end_race(&self);
    free(regions);
}

TEST(many_ids_get_smaller_pictures_and_a_silent_service_is_given_up) {
    race_trial self;
    prepare_race(&self);
    yd_region *regions = give_many_regions(&self);
    for (int i = 0; i < MANY * YD_LAYERS; i++) {
        regions[i / YD_LAYERS].layers[i % YD_LAYERS] = asset_id(i + 1);
    }
    put_texture(scratch_path("large"), 1, plain_bitmap(256, 256, LAYER_COLOURS[0]));
    order_replies(self.server, "all", "hold");
    yd_error error;
    char *url = yd_format("%s/cap", asset_server_url(self.server));
    self.race =
        yd_race_start(&self.estate, &(yd_race_desc){scratch_path("large"), url, 0.05}, &error);
    assert_ok(self.race, error);
    finish_race(&self);
    assert_layers(self.now, "Rsss");
    assert_int_equal(self.now->items[0].maps[YD_BASE_COLOUR_MAP]->width, 64);
    assert_in_range(count_requests(self.server, "all"), 0, 16);
    end_race(&self);
    free(url);
    free(regions);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_archive_is_asked_first_then_the_folder_and_then_the_service),
        cmocka_unit_test(files_may_be_named_as_people_have_them),
        cmocka_unit_test(a_file_is_a_material_by_its_name_or_by_its_content),
        cmocka_unit_test(real_archives_show_their_textures_or_stand_ins),
        cmocka_unit_test(a_wrong_place_is_refused_with_its_cause),
        cmocka_unit_test(opensimulator_gives_either_kind_at_one_address),
        cmocka_unit_test(an_answer_of_any_kind_is_not_taken_for_a_material),
        cmocka_unit_test(a_service_that_misbehaves_is_left_and_the_cause_is_named),
        cmocka_unit_test(no_one_waits_for_a_service_that_never_ends),
        cmocka_unit_test(regions_that_share_ids_share_the_work),
        cmocka_unit_test(many_ids_get_smaller_pictures_and_a_silent_service_is_given_up),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
