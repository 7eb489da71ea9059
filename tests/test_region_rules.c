/* A region's settings, as servers and editors write them, and the weights that follow from them. */
#include "base/numbers.h"
#include "region/oar_xml.h"
#include "region/uuid.h"
#include "region/weights.h"
#include "support/archives.h"

/* Settings */

#define ID(number) "00000000-0000-0000-0000-0000000000" #number
#define DECLARATION "<?xml version=\"1.0\" encoding=\"utf-16\"?>"
#define CLEAN                                                                                      \
    "<RegionSettings><GroundTextures><Texture2>" ID(                                               \
        0a) "</Texture2>"                                                                          \
            "<ElevationLowNW>-1.5</ElevationLowNW><ElevationHighSE>-40</ElevationHighSE>"          \
            "</GroundTextures><Terrain><WaterHeight>7.25</WaterHeight></Terrain></RegionSettings>"

static yd_region parsed(yd_string xml) {
    yd_error error;
    yd_region region = yd_usual_region();
    assert_ok(yd_region_settings_parse(xml, &region, &error), error);
    return region;
}

static void assert_as_clean(yd_string xml) {
    yd_region region = parsed(xml);
    assert_true(region.water_height == 7.25F);
    assert_true(region.start[YD_NW] == -1.5F && region.start[YD_SE] == 10);
    assert_true(region.range[YD_SE] == -40 && region.range[YD_NW] == 60);
    assert_true(yd_uuids_equal(region.layers[0], yd_default_layer_id(0)));
    assert_true(yd_uuids_equal(region.layers[1], numbered_id(10)));
}

TEST(settings_are_the_same_however_they_were_saved) {
    static const char *const variants[] = {
        CLEAN,
        DECLARATION CLEAN,
        "\xEF\xBB\xBF" DECLARATION "\r\n" CLEAN "\r\n\r\n",
        "\r\n\r\n" DECLARATION "<!-- edited -->" CLEAN,
        "<regionsettings><TEXTURE2>\r\n  " ID(0A) "\r\n</TEXTURE2><Texture1 /><PBR3>" ID(
            00) "</PBR3>"
                "<elevationlownw> -1,5 </elevationlownw><ElevationHighSE>-4E+01</ElevationHighSE>"
                "<ElevationLowSW/><WaterHeight><![CDATA[7.25]]></WaterHeight></regionsettings>",
    };
    for (size_t i = 0; i < YD_COUNT(variants); i++) {
        assert_as_clean(yd_string_of(variants[i]));
    }
    static const uint16_t wide[] = u"\uFEFF" DECLARATION CLEAN;
    assert_as_clean((yd_string){(const char *)wide, sizeof wide - 2});
}

TEST(materials_come_before_textures_and_a_null_is_the_default) {
    yd_region region = parsed(yd_string_of("<RegionSettings><PBR1>" ID(05) "</PBR1><Texture1>" ID(
        01) "</Texture1>"
            "<Texture2>" ID(02) "</Texture2></RegionSettings>"));
    assert_true(yd_uuids_equal(region.layers[0], numbered_id(5)));
    assert_true(yd_uuids_equal(region.layers[1], yd_default_layer_id(1)));
}

static void assert_bad_settings(const char *xml, const char *cause) {
    yd_error error;
    yd_region region = yd_usual_region();
    assert_false(yd_region_settings_parse(yd_string_of(xml), &region, &error));
    assert_mentions(error.message, cause);
}

static void assert_bad_manifest(const char *xml, const char *cause) {
    yd_error error;
    yd_oar_manifest manifest = {};
    assert_false(yd_oar_manifest_parse(yd_string_of(xml), &manifest, &error));
    assert_mentions(error.message, cause);
    yd_oar_manifest_destroy(&manifest);
}

TEST(bad_xml_is_refused_with_its_cause) {
    assert_bad_settings("<RegionSettings><WaterHeight>NaN</WaterHeight>", "WaterHeight is \"NaN\"");
    assert_bad_settings("<RegionSettings><PBR4>grass</PBR4>", "not a UUID");
    assert_bad_settings("<LandData/>", "not <RegionSettings>");
    assert_bad_settings("<!DOCTYPE a [<!ENTITY b 'c'>]>" CLEAN, "DOCTYPE");
    assert_bad_manifest("<archive major_version='2' minor_version='0'/>", "version 2");
    assert_bad_manifest("<archive><size_in_meters>256,99999999999</size_in_meters>", "multiples");
    yd_bytes deep = {};
    for (int i = 0; i < 1000; i++) {
        yd_write_format(&deep, "<archive>");
    }
    YD_PUSH(deep, 0);
    assert_bad_manifest((const char *)deep.items, "deep");
    free(deep.items);
    for (size_t length = 0; length < strlen(CLEAN); length++) {
        char *start = yd_format("%.*s", (int)length, CLEAN);
        assert_bad_settings(start, "damaged at line 1");
        free(start);
    }
}

/* Weights */

static double noise(int x, int z, double frequency) {
    return yd_region_noise((float)(x * frequency), (float)(z * frequency));
}

static double slow_value(const yd_region *region, int x, int z, double height) {
    double q = 1 / 4.9215;
    double n = 13 * noise(x, z, 2 * q / 9) + 4.5 * noise(x, z, q) + 2.25 * noise(x, z, 2 * q);
    double east = (double)(x - region->first[0]) / region->size[0];
    double north = (double)(z - region->first[1]) / region->size[1];
    double shares[] = {[YD_SW] = (1 - east) * (1 - north),
                       [YD_NW] = (1 - east) * north,
                       [YD_SE] = east * (1 - north),
                       [YD_NE] = east * north};
    double start = 0;
    double range = 0;
    for (int corner = 0; corner < YD_REGION_CORNERS; corner++) {
        start += shares[corner] * region->start[corner];
        range += shares[corner] * region->range[corner];
    }
    return yd_within(4 * (height + n - start) / range, 0, 3);
}

static double ramp(double u, double drift) {
    float weights[YD_LAYERS];
    yd_layer_weights((yd_composition){(float)yd_within(u, 0, 1), (float)drift}, false, weights);
    return weights[0];
}

/* As the viewer has it, with three readings of the ramp. */
static void assert_slow_weights(yd_composition at, bool uses_materials) {
    double a = ramp(at.value, at.drift);
    double b = ramp(at.value - 1, at.drift);
    double d = ramp(at.value - 2, at.drift);
    double slow[] = {a * b, (1 - a) * b, (1 - b) * d, (1 - b) * (1 - d)};
    double sum = 0;
    for (int layer = 0; layer < YD_LAYERS; layer++) {
        slow[layer] = fmax(slow[layer] - (uses_materials ? 0.1 : 0), 0);
        sum += slow[layer];
    }
    float weights[YD_LAYERS];
    yd_layer_weights(at, uses_materials, weights);
    for (int layer = 0; layer < YD_LAYERS; layer++) {
        assert_true(fabs(weights[layer] - slow[layer] / sum) < 1e-5);
    }
}

TEST(weights_agree_with_their_slow_twin) {
    seed_chance(11);
    for (int trial = 0; trial < 5000; trial++) {
        yd_region region = {.first = {256 * chance(8), 256 * chance(8)}, .size = {512, 256}};
        for (int corner = 0; corner < YD_REGION_CORNERS; corner++) {
            region.start[corner] = (float)(chance(40) - 20);
            region.range[corner] = (float)((trial % 3 ? 1 : -1) * (10 + chance(80)));
        }
        int x = region.first[0] + chance(512);
        int z = region.first[1] + chance(256);
        float height = (float)(chance(120) - 60);
        yd_composition at = yd_composition_at(&region, x, z, height);
        assert_true(fabs(at.value - slow_value(&region, x, z, height)) < 1e-3);
        assert_true(fabs(at.drift - yd_within(0.5 + 0.75 * noise(x, z, 1 / 155.03), 0, 1)) < 1e-4);
        assert_slow_weights(at, trial % 2);
    }
}

TEST(the_ramp_is_like_the_viewers) {
    static const double means[] = {1.00, 0.96, 0.88, 0.74, 0.56, 0.38, 0.20, 0.07, 0.01};
    for (size_t i = 0; i < YD_COUNT(means); i++) {
        double sum = 0;
        for (int step = 0; step < 64; step++) {
            sum += ramp((double)i / 8, (step + 0.5) / 64) / 64;
        }
        assert_true(fabs(sum - means[i]) < 0.04);
    }
    assert_true(fabs(ramp(0.32, 0) - 0.5) < 1e-4 && fabs(ramp(0.69, 1) - 0.5) < 1e-4);
}

TEST(noise_is_smooth_and_bounded_and_no_range_is_a_step) {
    yd_region region = {.size = {256, 256}, .start = {30, 30, 30, 30}};
    float largest = 0;
    for (int i = -5000; i < 5000; i++) {
        float x = (float)i / 64;
        float here = yd_region_noise(x, 0.37F * x);
        assert_true(fabsf(yd_region_noise(x + 0.001F, 0.37F * x) - here) < 0.002F);
        largest = fmaxf(largest, fabsf(here));
        assert_true(yd_composition_at(&region, i, 7, 16).value == 0);
        assert_true(yd_composition_at(&region, i, 7, 44).value == 3);
    }
    assert_true(largest > 0.45F && largest < 0.71F);
    assert_true(yd_composition_at(&region, 0, 0, 30).value == 0); /* which is 0 over 0 */
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(settings_are_the_same_however_they_were_saved),
        cmocka_unit_test(materials_come_before_textures_and_a_null_is_the_default),
        cmocka_unit_test(bad_xml_is_refused_with_its_cause),
        cmocka_unit_test(weights_agree_with_their_slow_twin),
        cmocka_unit_test(the_ramp_is_like_the_viewers),
        cmocka_unit_test(noise_is_smooth_and_bounded_and_no_range_is_a_step),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
