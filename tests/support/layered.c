#include "support/layered.h"

#include "base/files.h"
#include "base/numbers.h"
#include "base/writer.h"
#include "region/uuid.h"

#include <openjpeg.h>

enum { REGION_SIDE = 256, MAX_COMPONENTS = 5 };

const yd_pixel LAYER_COLOURS[YD_LAYERS] = {
    {255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {255, 255, 0, 255}};

yd_uuid asset_id(int number) {
    yd_uuid id = {{[6] = 0x40, [8] = 0x80, [14] = (uint8_t)(number >> 8), [15] = (uint8_t)number}};
    return number ? id : (yd_uuid){};
}

yd_bitmap *plain_bitmap(int width, int height, yd_pixel colour) {
    yd_bitmap *bitmap = yd_must(yd_bitmap_create(width, height));
    for (size_t i = 0; i < yd_bitmap_area(bitmap); i++) {
        bitmap->pixels[i] = colour;
    }
    return bitmap;
}

yd_bitmap *speckled_bitmap(int width, int height) {
    yd_bitmap *bitmap = yd_must(yd_bitmap_create(width, height));
    for (int i = 0; i < width * height; i++) {
        uint64_t lot = yd_scatter((uint64_t)i + 1);
        uint8_t east = (uint8_t)(i % width * 192 / width + (int)(lot & 63));
        uint8_t south = (uint8_t)(i / width * 192 / height + (int)(lot >> 8 & 63));
        bitmap->pixels[i] = (yd_pixel){east, south, (uint8_t)(lot >> 16), (uint8_t)(lot >> 24)};
    }
    return bitmap;
}

/* JPEG 2000 */

typedef struct sink {
    yd_bytes bytes;
    size_t position;
} sink;

static OPJ_BOOL seek(OPJ_OFF_T position, void *context) {
    sink *out = context;
    out->position = (size_t)position;
    if (out->position > out->bytes.count) {
        yd_bytes_extend(&out->bytes, out->position - out->bytes.count);
    }
    return true;
}

static OPJ_OFF_T skip_bytes(OPJ_OFF_T count, void *context) {
    const sink *out = context;
    seek((OPJ_OFF_T)out->position + count, context);
    return count;
}

static OPJ_SIZE_T write_bytes(void *data, OPJ_SIZE_T size, void *context) {
    sink *out = context;
    skip_bytes((OPJ_OFF_T)size, out);
    memcpy(out->bytes.items + out->position - size, data, size);
    return size;
}

static opj_image_t *image_of(const yd_bitmap *bitmap, jpeg2000_desc desc) {
    opj_image_cmptparm_t parts[MAX_COMPONENTS];
    for (int i = 0; i < desc.components; i++) {
        parts[i] = (opj_image_cmptparm_t){.dx = 1,
                                          .dy = 1,
                                          .w = (OPJ_UINT32)bitmap->width,
                                          .h = (OPJ_UINT32)bitmap->height,
                                          .prec = (OPJ_UINT32)desc.bits,
                                          .sgnd = desc.is_signed};
    }
    opj_image_t *image =
        yd_must(opj_image_create((OPJ_UINT32)desc.components, parts,
                                 desc.components < 3 ? OPJ_CLRSPC_GRAY : OPJ_CLRSPC_SRGB));
    image->x1 = (OPJ_UINT32)bitmap->width;
    image->y1 = (OPJ_UINT32)bitmap->height;
    int most = (1 << desc.bits) - 1;
    for (size_t i = 0; i < yd_bitmap_area(bitmap); i++) {
        yd_pixel pixel = bitmap->pixels[i];
        int values[MAX_COMPONENTS] = {pixel.r, desc.components == 2 ? pixel.a : pixel.g, pixel.b,
                                      pixel.a, 77};
        for (int part = 0; part < desc.components; part++) {
            image->comps[part].data[i] =
                (values[part] * most + 127) / 255 - (desc.is_signed ? most / 2 + 1 : 0);
        }
    }
    return image;
}

static opj_cparameters_t parameters_for(const yd_bitmap *bitmap, jpeg2000_desc desc) {
    opj_cparameters_t parameters;
    opj_set_default_encoder_parameters(&parameters);
    int side = desc.tile_side ? desc.tile_side : yd_min(bitmap->width, bitmap->height);
    parameters.numresolution = desc.has_one_level ? 1 : yd_min(6, 1 + (int)log2(side));
    parameters.tile_size_on = desc.tile_side > 0;
    parameters.cp_tdx = parameters.cp_tdy = desc.tile_side;
    parameters.tcp_numlayers = 1;
    parameters.tcp_rates[0] = (float)desc.ratio;
    parameters.cp_disto_alloc = 1;
    parameters.irreversible = desc.ratio > 0;
    parameters.tcp_mct = (char)(desc.components >= 3);
    return parameters;
}

yd_bytes jpeg2000_of(const yd_bitmap *bitmap, jpeg2000_desc desc) {
    desc.components = desc.components ? desc.components : 3;
    desc.bits = desc.bits ? desc.bits : 8;
    opj_image_t *image = image_of(bitmap, desc);
    opj_cparameters_t parameters = parameters_for(bitmap, desc);
    sink out = {};
    opj_stream_t *stream = yd_must(opj_stream_create(4096, OPJ_STREAM_WRITE));
    opj_stream_set_user_data(stream, &out, nullptr);
    opj_stream_set_write_function(stream, write_bytes);
    opj_stream_set_skip_function(stream, skip_bytes);
    opj_stream_set_seek_function(stream, seek);
    opj_codec_t *codec = opj_create_compress(desc.is_boxed ? OPJ_CODEC_JP2 : OPJ_CODEC_J2K);
    assert_true(opj_setup_encoder(codec, &parameters, image) &&
                opj_start_compress(codec, image, stream) && opj_encode(codec, stream) &&
                opj_end_compress(codec, stream));
    opj_destroy_codec(codec);
    opj_stream_destroy(stream);
    opj_image_destroy(image);
    return out.bytes;
}

/* Materials */

yd_bytes material_asset_of(const char *gltf) {
    const char *entries[][2] = {{"data", gltf}, {"type", "GLTF 2.0"}, {"version", "1.1"}};
    yd_bytes asset = {};
    yd_write_format(&asset, "<? LLSD/Binary ?>\n{");
    yd_write_u32(&asset, YD_COUNT(entries));
    for (size_t i = 0; i < YD_COUNT(entries); i++) {
        yd_write_u8(&asset, 'k');
        yd_write_long_string(&asset, yd_string_of(entries[i][0]));
        yd_write_u8(&asset, 's');
        yd_write_long_string(&asset, yd_string_of(entries[i][1]));
    }
    yd_write_u8(&asset, '}');
    yd_write_u8(&asset, 0);
    return asset;
}

static void write_members(yd_bytes *gltf, const char *members) {
    if (members) {
        yd_write_format(gltf, "%s,", members);
    }
}

static void write_use(yd_bytes *gltf, const char *name, const material_desc *desc, int map) {
    if (desc->maps[map]) {
        yd_write_format(gltf,
                        "\"%s\":{\"index\":%d,\"extensions\":{\"KHR_texture_transform\":{%s}}},",
                        name, map, desc->transform ? desc->transform : "");
    }
}

void put_material(const char *folder, int number, material_desc desc) {
    yd_bytes gltf = {};
    yd_write_format(&gltf, "{\"asset\":{\"version\":\"2.0\"},\"images\":[");
    for (int map = 0; map < YD_LAYER_MAPS; map++) {
        yd_write_format(&gltf, "%s{\"uri\":\"%s\"}", map ? "," : "",
                        yd_uuid_format(asset_id(desc.maps[map])).text);
    }
    yd_write_format(&gltf, "],\"textures\":[{\"source\":0},{\"source\":1},{\"source\":2},"
                           "{\"source\":3}],\"materials\":[{");
    write_members(&gltf, desc.material);
    write_use(&gltf, "normalTexture", &desc, YD_NORMAL_MAP);
    write_use(&gltf, "emissiveTexture", &desc, YD_EMISSIVE_MAP);
    yd_write_format(&gltf, "\"pbrMetallicRoughness\":{");
    write_members(&gltf, desc.pbr);
    write_use(&gltf, "baseColorTexture", &desc, YD_BASE_COLOUR_MAP);
    write_use(&gltf, "metallicRoughnessTexture", &desc, YD_ORM_MAP);
    yd_write_format(&gltf, "\"extras\":{}}}]}");
    yd_write_u8(&gltf, 0);
    put_asset(folder, number, YD_MATERIAL_ASSET, material_asset_of((const char *)gltf.items));
    free(gltf.items);
}

/* Files */

/* Takes the bytes. */
static void put_file(const char *folder, const char *name, yd_bytes bytes) {
    yd_error error;
    char *path = yd_format("%s/%s", folder, name);
    char *parent = yd_format("%.*s", (int)(strrchr(path, '/') - path), path);
    assert_ok(yd_make_folders(parent, &error), error);
    save_file(path, yd_string_of_bytes(&bytes).text, bytes.count);
    free(parent);
    free(path);
    free(bytes.items);
}

void put_asset(const char *folder, int number, yd_asset_kind kind, yd_bytes bytes) {
    char *name = yd_format("%s_%s", yd_uuid_format(asset_id(number)).text,
                           kind == YD_TEXTURE_ASSET ? "texture.jp2" : "prmat.dat");
    put_file(folder, name, bytes);
    free(name);
}

void put_texture(const char *folder, int number, yd_bitmap *bitmap) {
    put_asset(folder, number, YD_TEXTURE_ASSET,
              jpeg2000_of(bitmap, (jpeg2000_desc){.components = 4}));
    free(bitmap);
}

void put_four_textures(const char *folder) {
    for (int layer = 0; layer < YD_LAYERS; layer++) {
        put_texture(folder, layer + 1, plain_bitmap(16, 16, LAYER_COLOURS[layer]));
    }
}

void put_four_materials(const char *folder) {
    for (int layer = 0; layer < YD_LAYERS; layer++) {
        const yd_pixel colours[YD_LAYER_MAPS] = {
            LAYER_COLOURS[layer], {128, 128, 255, 255}, {255, 255, 255, 255}, {0, 0, 0, 255}};
        material_desc desc = {.pbr = "\"metallicFactor\":0",
                              .material = "\"emissiveFactor\":[1,1,1]"};
        for (int map = 0; map < YD_LAYER_MAPS; map++) {
            desc.maps[map] = 16 * (layer + 1) + map;
            put_texture(folder, desc.maps[map], plain_bitmap(16, 16, colours[map]));
        }
        put_material(folder, layer + 1, desc);
    }
}

void put_region(const char *folder, const int layers[YD_LAYERS]) {
    static const char *const CORNERS[] = {"SW", "NW", "SE", "NE"};
    yd_bytes control = {};
    yd_write_format(&control, "<archive major_version=\"0\" minor_version=\"8\"/>");
    put_file(folder, "archive.xml", control);

    yd_bytes settings = {};
    yd_write_format(&settings, "<RegionSettings><GroundTextures>");
    for (int i = 0; i < YD_LAYERS; i++) {
        yd_write_format(&settings, "<Texture%d>%s</Texture%d>", i + 1,
                        yd_uuid_format(asset_id(layers[i])).text, i + 1);
        yd_write_format(&settings, "<ElevationLow%s>32</ElevationLow%s>", CORNERS[i], CORNERS[i]);
        yd_write_format(&settings, "<ElevationHigh%s>256</ElevationHigh%s>", CORNERS[i],
                        CORNERS[i]);
    }
    yd_write_format(&settings, "</GroundTextures><Terrain><WaterHeight>-1</WaterHeight></Terrain>"
                               "</RegionSettings>");
    put_file(folder, "settings/Ramp.xml", settings);

    yd_bytes terrain = {};
    for (int i = 0; i < REGION_SIDE * REGION_SIDE; i++) {
        float height = (float)(i % REGION_SIDE);
        yd_bytes_append(&terrain, &height, sizeof height);
    }
    put_file(folder, "terrains/Ramp.r32", terrain);
}
