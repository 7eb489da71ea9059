/* Regions: their archives, and the XML, LLSD, glTF and JPEG 2000 in those. */
#include "fuzz/fuzz.h"

#include "base/confine.h"
#include "base/packing.h"
#include "base/tree.h"
#include "region/jpeg2000.h"
#include "region/llsd.h"
#include "region/material.h"
#include "region/oar_xml.h"
#include "region/terrain_file.h"
#include "region/texture.h"
#include "support/archives.h"
#include "support/layered.h"

static void seed_archive(const char *manifest) {
    static const char *const folders[] = {"", "regions/1_1_A/"};
    static const float heights[YD_REGION_UNIT * YD_REGION_UNIT] = {20, NAN};
    add_text("archive.xml");
    add_text(manifest);
    for (size_t i = 0; i < YD_COUNT(folders); i++) {
        yd_bytes name = {};
        yd_bytes terrain = {};
        yd_write_format(&name, "%sterrains/A.r32", folders[i]);
        yd_pack(nullptr, (yd_string){(const char *)heights, sizeof heights}, 0, &terrain);
        add_bytes(name);
        add_bytes(terrain);
    }
    add_text("settings/A.xml");
    add_text("<RegionSettings><WaterHeight>3</WaterHeight></RegionSettings>");
    add_text("assets/00000000-0000-0000-0000-000000000001_texture.jp2");
    seed_text("a picture");
}

static void sow_archives(void) {
    seed_archive(ONE_REGION);
    seed_archive("<archive major_version=\"1\"><regions><row><region><dir>1_1_A</dir>"
                 "<size_in_meters>256,256</size_in_meters></region><region/></row></regions>"
                 "</archive>");
}

/* The parts are names and contents by turns, since a tar has checksums, and libarchive reads it. */
static void parse_archive(yd_string input) {
    enum { MOST_MEMBERS = 8 };
    static yd_packer packer;
    yd_bytes tar = {};
    yd_bytes plain = {};
    yd_reader parts = yd_reader_of(input);
    for (int i = 0; i < MOST_MEMBERS && yd_reader_has_more(&parts); i++) {
        const char *name = as_text(next_part(&parts));
        yd_string content = next_part(&parts);
        if (yd_unpack(&packer, YD_ZSTD, (yd_reader[]){yd_reader_of(content)}, &plain)) {
            content = yd_string_of_bytes(&plain);
        }
        tar_add(&tar, name, content.text, content.length);
    }
    yd_estate *estate = yd_estate_open(as_file("a.oar", yd_string_of_bytes(&tar)), &ignored);
    if (estate) {
        yd_estate_region_at(estate, 300, 3);
        (void)yd_estate_asset(estate, numbered_id(1), YD_TEXTURE_ASSET, &plain);
    }
    yd_estate_close(estate);
    free(plain.items);
    free(tar.items);
}

static void sow_xml(void) { for_literals("test_estates.c", "<", seed_text); }

static void parse_xml(yd_string input) {
    yd_oar_manifest manifest = {};
    (void)yd_oar_manifest_parse(input, &manifest, &ignored);
    yd_oar_manifest_destroy(&manifest);
    yd_region region = yd_usual_region();
    (void)yd_region_settings_parse(input, &region, &ignored);
}

static void sow_wrappers(void) {
    for_literals("test_layer_materials.c", "", seed_text);
    seed_bytes(material_asset_of("{}"));
}

static void parse_wrapper(yd_string input) {
    yd_layer_material_parse(input, &(yd_layer_material){});
}

static void sow_materials(void) {
    const char *folder = scratch_path("assets");
    put_material(folder, 1,
                 (material_desc){.maps = {1, 2, 3, 4},
                                 .pbr = "\"baseColorFactor\": [1, 0.5, 0, 1]",
                                 .material = "\"alphaMode\": \"MASK\", \"alphaCutoff\": 0.3",
                                 .transform = "\"scale\": [2, 3], \"rotation\": 1"});
    yd_paths files = yd_list_folder(folder);
    yd_bytes file = load_file(files.items[0]);
    json_t *strings = yd_llsd_read_strings(yd_string_of_bytes(&file));
    seed_text(json_string_value(json_object_get(strings, "data")));
    json_decref(strings);
    free(file.items);
    yd_paths_destroy(&files);
}

static void parse_material(yd_string input) {
    yd_bytes file = material_asset_of(as_text(input));
    parse_wrapper(yd_string_of_bytes(&file));
    free(file.items);
}

static void sow_jpeg2000(void) {
    static const jpeg2000_desc kinds[] = {
        {}, {.is_boxed = true, .components = 4}, {.tile_side = 8, .bits = 12, .is_signed = true}};
    yd_bitmap *bitmap = plain_bitmap(16, 16, LAYER_COLOURS[0]);
    for (size_t i = 0; i < YD_COUNT(kinds); i++) {
        seed_bytes(jpeg2000_of(bitmap, kinds[i]));
    }
    free(bitmap);
}

/* The linker puts this in place of yd_confine. A child would be slow to start, and may crash. */
// NOLINTNEXTLINE(readability-redundant-parentheses): C requires them
typeof(yd_confine) start_no_child __asm__("__wrap_yd_confine");

void *start_no_child(const yd_confinement *, yd_error *error) {
    yd_error_set(error, "not tried");
    return nullptr;
}

/* OpenJPEG takes seconds over a large picture, and then none of our own code would be tried. */
static void parse_jpeg2000(yd_string input) {
    yd_jpeg2000 picture;
    if (yd_jpeg2000_open(input, &picture) && picture.width * picture.height <= 256 * 256) {
        free(yd_texture_asset_decode_coarse(input, 8, &(bool){}));
    }
}

const fuzz_parser fuzz_parsers[] = {
    {"archive", sow_archives, parse_archive},   {"xml", sow_xml, parse_xml},
    {"llsd", sow_wrappers, parse_wrapper},      {"material", sow_materials, parse_material},
    {"jpeg2000", sow_jpeg2000, parse_jpeg2000}, {},
};
