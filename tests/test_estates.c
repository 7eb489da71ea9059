/* Opening regions: real archives, made-up ones, bare terrains, and damage of every kind. */
#include "base/files.h"
#include "base/writer.h"
#include "region/oar_assets.h"
#include "region/outlook.h"
#include "region/uuid.h"
#include "support/archives.h"

#include <unistd.h>
#include <zlib.h>

static float slope(int x, int z) { return (float)(x - 2 * z) / 4; }
static float plain(int, int) { return 21; }

static void assert_relief(const yd_region *region, test_relief *height) {
    int wrong = 0;
    for (int i = 0; i < region->size[0] * region->size[1]; i++) {
        wrong += region->heights[i] != height(i % region->size[0], i / region->size[0]);
    }
    assert_int_equal(wrong, 0);
}

static void assert_refused(const char *path, const char *cause) {
    yd_error error;
    assert_null(yd_estate_open(path, &error));
    assert_mentions(error.message, path);
    assert_mentions(error.message, cause);
}

static void assert_asset(const yd_estate *estate, int number, yd_asset_kind kind,
                         const char *wanted) {
    yd_bytes bytes = {};
    assert_int_equal(yd_estate_asset(estate, numbered_id(number), kind, &bytes), wanted != nullptr);
    assert_true(!wanted || yd_string_is(yd_string_of_bytes(&bytes), wanted));
    free(bytes.items);
}

static yd_bytes plain_archive() {
    yd_bytes tar = {};
    tar_add_text(&tar, "archive.xml", ONE_REGION);
    tar_add_terrain(&tar, "terrains/Plain.r32", 256, 256, plain);
    return tar;
}

/* Real archives */

/* Without libarchive: a terrain's bytes follow the header that starts with its name. */
static yd_estate *open_and_compare(const char *name, const char *member, int side) {
    const char *path = public_path(name);
    gzFile file = gzopen(path, "rb");
    char block[512];
    while (gzfread(block, sizeof block, 1, file) == 1 && strncmp(block, member, 100) != 0) {
    }
    size_t size = (size_t)(side * side) * sizeof(float);
    uint8_t *held = YD_NEW(uint8_t, size);
    assert_int_equal(gzfread(held, size, 1, file), 1);
    gzclose(file);

    yd_estate *estate = open_estate(path);
    assert_int_equal(estate->regions.count, 1);
    assert_memory_equal(estate->regions.items[0].size, ((int[]){side, side}), sizeof(int[2]));
    assert_int_equal(memcmp((const uint8_t *)estate->regions.items[0].heights, held, size), 0);
    free(held);
    return estate;
}

TEST(public_archives_give_the_heights_that_they_hold) {
    yd_estate *old = open_and_compare("regions/mgm-default.oar", "terrains/test sim 59m.r32", 256);
    yd_estate *large = open_and_compare("regions/fullnet-v1.0.oar",
                                        "regions/1_1_Fullnet/terrains/Fullnet.r32", 1024);
    assert_string_equal(old->regions.items[0].name, "test sim 59m");
    assert_true(fminf(yd_estate_measure(old).lowest, yd_estate_measure(large).lowest) < 0);
    for (int layer = 0; layer < YD_LAYERS; layer++) {
        yd_bytes bytes = {};
        assert_true(
            yd_uuids_equal(old->regions.items[0].layers[layer], yd_default_layer_id(layer)));
        assert_true(yd_estate_asset(large, large->regions.items[0].layers[layer], YD_TEXTURE_ASSET,
                                    &bytes));
        assert_memory_equal(bytes.items, "\xFF\x4F\xFF\x51", 4);
        free(bytes.items);
    }
    yd_estate_close(large);
    yd_estate_close(old);
}

/* Several regions */

static void assert_place(const yd_estate *estate, int x, int z, const char *name, int width) {
    const yd_region *region = yd_estate_region_at(estate, x, z);
    assert_non_null(region);
    assert_string_equal(region->name, name);
    assert_memory_equal(region->first, ((int[]){x, z}), sizeof region->first);
    assert_int_equal(region->size[0], width);
}

static const char *save_pair(const char *west, const char *east, int side) {
    yd_bytes tar = {};
    char *list = yd_format("<archive major_version='1'><regions><row><region><dir>%s</dir></region>"
                           "<region><dir>%s</dir></region></row></regions></archive>",
                           west, east);
    tar_add_text(&tar, "archive.xml", list);
    for (int i = 0; i < 2; i++) {
        char *name = yd_format("regions/%s/terrains/%s.r32", i ? east : west, i ? "B" : "A");
        tar_add_terrain(&tar, name, side, side, plain);
        free(name);
    }
    free(list);
    return tar_save(&tar, "pair.oar", false);
}

TEST(regions_are_placed_by_row_and_column_whatever_the_order_of_members) {
    yd_bytes tar = {};
    tar_add_terrain(&tar, "regions/2_3_Caf?/terrains/North.r32", 256, 256, plain);
    tar_add_settings(&tar, "regions/1_1_Wide/settings/Wide.xml", 1, -3.5);
    tar_add_terrain(&tar, "regions/1_1_Wide/terrains/Wide.r32", 512, 256, slope);
    tar_add_text(&tar, "archive.xml",
                 "<archive major_version='1' minor_version='0'><regions>"
                 "<row><region><dir>1_1_Wide</dir><size_in_meters>512,256</size_in_meters></region>"
                 "<region/></row><row/>"
                 "<row><region/><region><dir>2_3_Café</dir></region></row></regions></archive>");
    yd_estate *estate = open_estate(tar_save(&tar, "several.oar", true));
    assert_int_equal(estate->regions.count, 2);
    assert_place(estate, 0, 0, "Wide", 512);
    assert_place(estate, 256, 512, "North", 256);
    assert_null(yd_estate_region_at(estate, 255, 512));
    assert_relief(&estate->regions.items[0], slope);
    assert_true(estate->regions.items[0].water_height == -3.5F);
    assert_true(estate->regions.items[1].water_height == 20);
    yd_estate_close(estate);
}

TEST(large_regions_side_by_side_do_not_overlap) {
    static const char *const names[][2] = {{"1_1_A", "3_1_B"}, {"4_7_A", "5_7_B"}, {"a", "b"}};
    for (size_t i = 0; i < YD_COUNT(names); i++) {
        yd_estate *estate = open_estate(save_pair(names[i][0], names[i][1], 512));
        assert_place(estate, 0, 0, "A", 512);
        assert_place(estate, 512, 0, "B", 512);
        yd_estate_close(estate);
    }
    assert_refused(save_pair("1_1_A", "1_1_B", 256), "in one place");
    assert_refused(save_pair("1_1_A", "999999_1_B", 256), "spread over more than");
}

/* Assets, folders and names */

TEST(only_the_terrains_assets_are_kept_even_if_they_come_first) {
    static const char material[] = "{\"uri\":\"00000000-0000-0000-0000-000000000009\"}";
    yd_bytes tar = {};
    tar_add_asset(&tar, 9, "texture.jp2", "map", 3);
    tar_add_asset(&tar, 8, "texture.jp2", "wall", 4);
    tar_add_asset(&tar, 1, "prmat.dat", material, strlen(material));
    tar_add_asset(&tar, 2, "image.JPG", "grass", 5);
    tar_add_asset(&tar, 3, "material.xml", "older", 5);
    tar_add_settings(&tar, "settings/bare", 1, 20);
    tar_add_asset(&tar, 4, "texture.jp2", "", 0);
    tar_add_terrain(&tar, "terrains/bare", 256, 256, plain);
    tar_add_text(&tar, "archive.xml", ONE_REGION);
    yd_estate *estate = open_estate(tar_save(&tar, "backup", true));
    assert_asset(estate, 1, YD_MATERIAL_ASSET, material);
    assert_asset(estate, 1, YD_TEXTURE_ASSET, nullptr);
    assert_asset(estate, 2, YD_TEXTURE_ASSET, "grass");
    assert_asset(estate, 3, YD_MATERIAL_ASSET, nullptr);
    assert_asset(estate, 4, YD_TEXTURE_ASSET, "");
    assert_asset(estate, 8, YD_TEXTURE_ASSET, nullptr);
    assert_asset(estate, 9, YD_TEXTURE_ASSET, "map");
    yd_estate_close(estate);
}

static bool read_letters(const yd_member *member, uint8_t *bytes, yd_error *) {
    memset(bytes, 'a', member->size);
    return true;
}

TEST(an_asset_that_could_not_be_held_takes_another_round) {
    for (int holds = 0; holds < 2; holds++) {
        yd_member member = {"00000000-0000-0000-0000-000000000001_texture.jp2", 4, read_letters,
                            nullptr};
        yd_estate_assets *assets = yd_estate_assets_create(holds);
        yd_error error;
        assert_true(yd_estate_assets_offer(assets, member.name, &member, &error));
        yd_estate_assets_want(assets, numbered_id(1));
        assert_int_equal(yd_estate_assets_need_another_round(assets), !holds);
        assert_true(yd_estate_assets_offer(assets, member.name, &member, &error));
        assert_false(yd_estate_assets_need_another_round(assets));
        assert_asset(&(yd_estate){.assets = assets}, 1, YD_TEXTURE_ASSET, "aaaa");
        yd_estate_assets_destroy(assets);
    }
}

TEST(names_that_leave_the_archive_are_no_part_of_it) {
    yd_bytes tar = {};
    tar_add_text(&tar, "./Wrapped/archive.xml", ONE_REGION);
    tar_add_terrain(&tar, "./Wrapped/Terrains/Slope.R32", 256, 256, slope);
    static const char *const strays[] = {
        "../terrains/a.r32",    "/terrains/b.r32",     "terrains/../../terrains/c.r32",
        "terrains/._Slope.R32", "..\\terrains\\d.r32", "terrains/Thumbs.db"};
    for (size_t i = 0; i < YD_COUNT(strays); i++) {
        tar_add_text(&tar, strays[i], "stray");
    }
    char *long_name = yd_format("terrains/%02000d.r32", 0);
    tar_add_text(&tar, long_name, "stray");
    free(long_name);
    tar_header(&tar, "terrains/hard.r32", '1', 0);
    tar_header(&tar, "terrains/soft.r32", '2', 0);
    yd_estate *estate = open_estate(tar_save(&tar, "strays.tar", false));
    assert_relief(&estate->regions.items[0], slope);
    yd_estate_close(estate);
}

TEST(an_unpacked_archive_opens_but_its_links_are_not_followed) {
    yd_error error;
    yd_bytes tar = {};
    tar_add_terrain(&tar, "", 256, 256, slope);
    const char *terrain = scratch_path("unpacked/terrains/Slope.r32");
    assert_ok(yd_make_folders(scratch_path("unpacked/terrains"), &error) &&
                  yd_write_bytes_to_file(terrain, tar.items + 512, tar.count - 512, &error),
              error);
    free(tar.items);
    const char *names[] = {scratch_path("unpacked"), scratch_path("unpacked/"),
                           scratch_file("unpacked/archive.xml", ONE_REGION), terrain};
    for (size_t i = 0; i < YD_COUNT(names); i++) {
        yd_estate *estate = open_estate(names[i]);
        assert_relief(&estate->regions.items[0], slope);
        yd_estate_close(estate);
    }
    assert_int_equal(rename(scratch_path("unpacked/terrains"), scratch_path("terrains")), 0);
    assert_int_equal(symlink("../terrains", scratch_path("unpacked/terrains")), 0);
    assert_refused(names[0], "links are not followed");
}

/* Bare terrains */

TEST(a_raw_terrain_starts_in_the_north) {
    enum { POINT = 13, SIZE = 256 * 256 * POINT };
    yd_error error;
    uint8_t *file = YD_NEW(uint8_t, SIZE);
    memcpy(file, (uint8_t[]){255, 255, 33}, 3);
    memcpy(file + SIZE - POINT, (uint8_t[]){41, 64}, 2);
    const char *path = scratch_path("Isle.RAW");
    assert_ok(yd_write_bytes_to_file(path, file, SIZE, &error), error);
    yd_estate *estate = open_estate(path);
    const yd_region *region = &estate->regions.items[0];
    assert_true(yd_region_height(region, 0, 255) == 255 * 255 / 128.0F);
    assert_true(yd_region_height(region, 255, 0) == 20.5F);
    assert_true(region->water_height == 33);
    yd_estate_close(estate);
    assert_ok(yd_write_bytes_to_file(path, file, SIZE - 1, &error), error);
    assert_refused(path, "851967 bytes");
    free(file);
}

static float holed(int x, int) { return (float[]){NAN, -INFINITY, 1e30F, -7}[x % 4]; }
static float mended(int x, int) { return x % 4 == 3 ? -7 : 0; }

TEST(what_is_no_height_is_zero) {
    yd_bytes tar = {};
    tar_add_text(&tar, "archive.xml", ONE_REGION);
    tar_add_terrain(&tar, "terrains/Holed.r32", 256, 256, holed);
    yd_estate *estate = open_estate(tar_save(&tar, "holed.oar", false));
    assert_relief(&estate->regions.items[0], mended);
    yd_estate_close(estate);
}

/* Damage */

TEST(what_claims_to_be_huge_is_refused_unread) {
    static const struct {
        const char *name;
        uint64_t mib;
        const char *cause;
    } claims[] = {
        {"objects/bomb.xml", 4096, "unpacks to more than"},
        {"regions/1_1_A/terrains/A.r32", 600, "heights"},
        {"settings/Plain.xml", 5, "larger than 4 MiB"},
        {"assets/b8d3965a-ad78-bf43-699b-bff8eca6c975_texture.jp2", 33, "larger than 32 MiB"},
    };
    for (size_t i = 0; i < YD_COUNT(claims); i++) {
        yd_bytes tar = plain_archive();
        tar_header(&tar, claims[i].name, '0', claims[i].mib * YD_MIB);
        assert_refused(tar_save(&tar, "huge.oar", true), claims[i].cause);
    }
}

TEST(what_is_lacking_is_named) {
    yd_bytes tar = {};
    tar_add_text(&tar, "archive.xml", ONE_REGION);
    assert_refused(tar_save(&tar, "inventory.oar", true), "no terrain");
    tar_add_terrain(&tar, "terrains/Plain.r32", 256, 256, plain);
    assert_refused(tar_save(&tar, "nameless.oar", true), "no archive.xml");
    tar = plain_archive();
    tar_add_terrain(&tar, "terrains/Plain.r32", 256, 255, plain);
    assert_refused(tar_save(&tar, "short.oar", true), "261120 bytes");
    tar = plain_archive();
    tar_add_text(&tar, "terrains/Other.r32", "");
    assert_refused(tar_save(&tar, "two.oar", true), "remove one");
    assert_refused(scratch_file("page.oar", "<html>Not found</html>"), "no region archive");
    assert_refused(scratch_path("nowhere.oar"), "cannot open");
}

static bool opens_as_plain(const yd_bytes *file, size_t size) {
    yd_error error;
    static const char *path;
    path = path ? path : scratch_path("harmed.oar");
    FILE *out = yd_must(fopen(path, "wbe"));
    fwrite(file->items, 1, size, out);
    fclose(out);
    yd_estate *estate = yd_estate_open(path, &error);
    if (estate) {
        assert_relief(&estate->regions.items[0], plain);
    }
    yd_estate_close(estate);
    return estate != nullptr;
}

TEST(every_truncation_is_refused_and_no_altered_byte_is_misread) {
    yd_bytes tar = plain_archive();
    yd_bytes file = load_file(tar_save(&tar, "whole.oar", true));
    assert_true(opens_as_plain(&file, file.count));
    for (size_t size = 0; size < file.count; size++) {
        assert_false(opens_as_plain(&file, size));
    }
    seed_chance(7);
    for (int trial = 0; trial < 200; trial++) {
        int at = chance((int)file.count);
        uint8_t change = (uint8_t)(1 + chance(255));
        file.items[at] ^= change;
        opens_as_plain(&file, file.count);
        file.items[at] ^= change;
    }
    free(file.items);
}

static float islet(int x, int z) { return hypot(x - 200, z - 60) <= 20 ? 22 : 0; }

TEST(the_first_view_is_close_to_a_small_island) {
    yd_bytes tar = {};
    tar_add_text(&tar, "archive.xml", ONE_REGION);
    tar_add_terrain(&tar, "terrains/Islet.r32", 256, 256, islet);
    yd_estate *estate = open_estate(tar_save(&tar, "islet.oar", false));
    yd_vantage view = yd_estate_outlook(estate, 0);
    assert_true(view.eye[0] == 200 && view.eye[1] > 30 && view.pitch < 0);
    assert_true(view.eye[2] > 15 && view.eye[2] < 30);
    yd_estate_close(estate);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(public_archives_give_the_heights_that_they_hold),
        cmocka_unit_test(regions_are_placed_by_row_and_column_whatever_the_order_of_members),
        cmocka_unit_test(large_regions_side_by_side_do_not_overlap),
        cmocka_unit_test(only_the_terrains_assets_are_kept_even_if_they_come_first),
        cmocka_unit_test(an_asset_that_could_not_be_held_takes_another_round),
        cmocka_unit_test(names_that_leave_the_archive_are_no_part_of_it),
        cmocka_unit_test(an_unpacked_archive_opens_but_its_links_are_not_followed),
        cmocka_unit_test(a_raw_terrain_starts_in_the_north),
        cmocka_unit_test(what_is_no_height_is_zero),
        cmocka_unit_test(what_claims_to_be_huge_is_refused_unread),
        cmocka_unit_test(what_is_lacking_is_named),
        cmocka_unit_test(every_truncation_is_refused_and_no_altered_byte_is_misread),
        cmocka_unit_test(the_first_view_is_close_to_a_small_island),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
