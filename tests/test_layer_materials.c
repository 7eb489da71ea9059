/* Material assets: their wrapper in each of its forms, and the glTF within. */
#include "base/writer.h"
#include "region/material.h"
#include "region/uuid.h"
#include "support/bitmaps.h"
#include "support/layered.h"

#define ID(number) "\"00000000-0000-4000-8000-00000000000" number "\""
#define GLTF "{\"materials\":[{\"alphaCutoff\":0.25}]}"
#define BYTES(text) {text, sizeof(text) - 1}

/* Each holds GLTF, and the later ones also have entries that are not ours. */
static const yd_string WRAPPERS[] = {
    BYTES(
        "<? LLSD/Binary ?>\n{\0\0\0\3k\0\0\0\7versions\0\0\0\0031.1k\0\0\0\4types\0\0\0\10GLTF 2.0"
        "k\0\0\0\4datas\0\0\0\44" GLTF "}"),
    BYTES("<? llsd/notation ?>\n{'version':'1.0','type':'GLTF 2.0','data':'" GLTF "'}"),
    BYTES(
        "<llsd><map><key>version</key><string>1.1</string><key>type</key><string>GLTF 2.0</string>"
        "<key>data</key><string>" GLTF "</string></map></llsd>"),
    BYTES(
        "<?llsd/"
        "binary?>\r\n{\0\0\0\4k\0\0\0\1x[\0\0\0\4i1234!r12345678{\0\0\0\1k\0\0\0\1yb\0\0\0\1}}]"
        "k\0\0\0\7versions\0\0\0\0031.1k\0\0\0\4types\0\0\0\10GLTF 2.0k\0\0\0\4datas\0\0\0\44" GLTF
        "}\0"),
    BYTES("{ 'x' : [i1, {'y':'}'}, b(1)\"]\"], \"version\" : \"1\\x2e1\",\r\n s(4)\"type\":'GLTF "
          "2.0',"
          " 'z':r0.5, 'data':\"{\\\"materials\\\":\\n[{\\\"alphaCutoff\\\":0.25}]}\" }"),
    BYTES("\xEF\xBB\xBF<? LLSD/XML ?>\r\n<?xml "
          "version=\"1.0\"?>\r\n<llsd>\r\n<map><key>x</key><integer>1</integer>"
          "<key>data</key><string>{&quot;materials&quot;:[{\"alphaCutoff\":0.25}]}</string>\r\n"
          "<key>version</key><string>1.1</string><key>type</key><string>GLTF "
          "2.0</string></map></llsd>\r\n\0"),
};

static yd_layer_material parse(const char *gltf) {
    yd_bytes file = material_asset_of(gltf);
    yd_layer_material material;
    assert_true(yd_layer_material_parse(yd_string_of_bytes(&file), &material));
    free(file.items);
    return material;
}

static void assert_factors(const yd_layer *layer, const char *expected) {
    const float *base = layer->base_colour;
    char *text =
        yd_format("base %g %g %g %g, glow %g %g %g, metal %g, rough %g, alpha %d %g, "
                  "scale %g %g, turn %g, offset %g %g",
                  base[0], base[1], base[2], base[3], layer->emissive[0], layer->emissive[1],
                  layer->emissive[2], layer->metalness, layer->roughness, (int)layer->alpha_mode,
                  layer->alpha_cutoff, layer->scale[0], layer->scale[1], layer->rotation,
                  layer->offset[0], layer->offset[1]);
    assert_string_equal(text, expected);
    free(text);
}

static void assert_maps(const yd_layer_material *material, const int numbers[YD_LAYER_MAPS]) {
    for (int map = 0; map < YD_LAYER_MAPS; map++) {
        assert_true(yd_uuids_equal(material->maps[map], asset_id(numbers[map])));
    }
}

static void assert_default(const yd_layer_material *material) {
    assert_factors(&material->layer, "base 1 1 1 1, glow 0 0 0, metal 1, rough 1, alpha 0 0.5, "
                                     "scale 1 1, turn 0, offset 0 0");
    assert_maps(material, (int[YD_LAYER_MAPS]){});
}

TEST(the_wrapper_is_binary_notation_or_xml) {
    for (size_t i = 0; i < YD_COUNT(WRAPPERS); i++) {
        yd_layer_material material;
        assert_true(yd_layer_material_parse(WRAPPERS[i], &material));
        assert_true(material.layer.alpha_cutoff == 0.25F);
    }
}

TEST(every_field_of_the_first_material_is_read) {
    yd_layer_material material =
        parse("{\"images\":[{\"uri\":" ID("A") "},{\"uri\":" ID("b") "},{\"uri\":" ID(
            "c") "},{\"uri\":" ID("d") "}],"
                                       "\"textures\":[{\"source\":3},{\"source\":2},{\"source\":1},"
                                       "{\"source\":0,\"sampler\":9}],"
                                       "\"materials\":[{\"pbrMetallicRoughness\":{"
                                       "\"baseColorFactor\":[0.1,0.2,0.3,0.4],"
                                       "\"metallicFactor\":0,\"roughnessFactor\":0.7,"
                                       "\"metallicRoughnessTexture\":{\"index\":1},"
                                       "\"baseColorTexture\":{\"index\":3,\"extensions\":{\"KHR_"
                                       "texture_transform\":"
                                       "{\"scale\":[2,-3],\"rotation\":1.5,\"offset\":[0.25,0.75]}}"
                                       "}},"
                                       "\"normalTexture\":{\"index\":2,\"extensions\":{\"KHR_"
                                       "texture_transform\":{\"scale\":[9,9]}}},"
                                       "\"emissiveTexture\":{\"index\":0},\"emissiveFactor\":[0.5,"
                                       "0.6,1],\"alphaMode\":\"BLEND\","
                                       "\"alphaCutoff\":0.9},{\"alphaMode\":\"MASK\"}]}");
    assert_factors(&material.layer, "base 0.1 0.2 0.3 0.4, glow 0.5 0.6 1, metal 0, rough 0.7, "
                                    "alpha 2 0.9, scale 2 -3, turn 1.5, offset 0.25 0.75");
    assert_maps(&material, (int[]){0xA, 0xB, 0xC, 0xD});
}

TEST(what_is_wrong_takes_its_default_or_the_nearest_value) {
    yd_layer_material material =
        parse("{\"images\":[{\"uri\":\"grass.png\"}],\"textures\":[{\"source\":0},{\"source\":5}],"
              "\"materials\":[{\"pbrMetallicRoughness\":{\"baseColorFactor\":[-1,\"x\",7],"
              "\"metallicFactor\":null,\"baseColorTexture\":{\"index\":0},"
              "\"metallicRoughnessTexture\":{\"index\":-1}},\"normalTexture\":{\"index\":1,"
              "\"extensions\":{\"KHR_texture_transform\":{\"scale\":[1e300,1]}}},"
              "\"emissiveTexture\":4}]}");
    assert_factors(&material.layer, "base 0 1 1 1, glow 0 0 0, metal 1, rough 1, alpha 0 0.5, "
                                    "scale 10000 1, turn 0, offset 0 0");
    assert_maps(&material, (int[YD_LAYER_MAPS]){});
}

TEST(a_real_empty_material_has_the_defaults) {
    yd_bytes file = load_file(public_path("regions/default-material.dat"));
    yd_layer_material material;
    assert_true(yd_layer_material_parse(yd_string_of_bytes(&file), &material));
    assert_default(&material);
    free(file.items);
}

TEST(what_cannot_be_parsed_is_the_default) {
    static const yd_string files[] = {
        BYTES(""),
        BYTES("{'version':'2.0','type':'GLTF 2.0','data':'" GLTF "'}"),
        BYTES("{'version':'1.1','type':'Other','data':'" GLTF "'}"),
        BYTES("{'version':'1.1','type':'GLTF 2.0','data':'{\"materials\":[]}'}"),
        BYTES("{'data':s(99999999999999999999999)\"x\"}"),
        BYTES("{\0\0\0\1k\0\0\0\1x[\xFF\xFF\xFF\xFF"),
    };
    for (size_t i = 0; i < YD_COUNT(files); i++) {
        yd_layer_material material;
        assert_false(yd_layer_material_parse(files[i], &material));
        assert_default(&material);
    }
}

TEST(deep_nesting_is_refused) {
    yd_bytes file = {};
    yd_write_text(&file, (yd_string)BYTES("{\0\0\0\1k\0\0\0\1x"));
    for (int i = 0; i < 200'000; i++) {
        yd_write_text(&file, (yd_string)BYTES("[\0\0\0\1"));
    }
    yd_layer_material material;
    assert_false(yd_layer_material_parse(yd_string_of_bytes(&file), &material));
    free(file.items);
}

TEST(every_truncation_and_altered_bytes_do_no_harm) {
    enum { LONGEST_TRAILER = 3 };
    seed_chance(11);
    for (size_t i = 0; i < YD_COUNT(WRAPPERS); i++) {
        yd_layer_material material;
        for (size_t length = 1; length < WRAPPERS[i].length - LONGEST_TRAILER; length++) {
            char *start = memcpy(YD_NEW(char, length), WRAPPERS[i].text, length);
            assert_false(yd_layer_material_parse((yd_string){start, length}, &material));
            free(start);
        }
        for (int round = 0; round < 1000; round++) {
            yd_bytes altered = altered_copy(WRAPPERS[i]);
            if (!yd_layer_material_parse(yd_string_of_bytes(&altered), &material)) {
                assert_default(&material);
            }
            free(altered.items);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_wrapper_is_binary_notation_or_xml),
        cmocka_unit_test(every_field_of_the_first_material_is_read),
        cmocka_unit_test(what_is_wrong_takes_its_default_or_the_nearest_value),
        cmocka_unit_test(a_real_empty_material_has_the_defaults),
        cmocka_unit_test(what_cannot_be_parsed_is_the_default),
        cmocka_unit_test(deep_nesting_is_refused),
        cmocka_unit_test(every_truncation_and_altered_bytes_do_no_harm),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
