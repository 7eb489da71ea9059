/* A game's media: texture expressions, pictures and models. */
#include "fuzz/fuzz.h"

#include "looks/model_parts.h"
#include "looks/texture.h"
#include "support/bitmaps.h"
#include "support/layered.h"

#include <stb_image_write.h>

static void sow_expressions(void) { for_literals("test_textures.c", "[", seed_text); }

/* Any name that ends as a picture's does is one, of a size that depends on its first letter. */
static bool load(void *, yd_string name, yd_bytes *content) {
    static const yd_pixel pixels[3 * 4] = {{255, 0, 0, 255}, {0, 0, 255, 128}, {200, 100, 50, 1}};
    content->count = 0;
    return name.length > 4 && name.text[name.length - 4] == '.' &&
           stbi_write_tga_to_func(collect_bytes, content, 1 + (uint8_t)name.text[0] % 3,
                                  1 + (uint8_t)name.text[0] % 4, 4, pixels);
}

static void parse_expression(yd_string input) {
    free(yd_texture_make((yd_finder){.load = load}, input, &ignored));
}

static void sow_bitmaps(void) {
    enum { SIDE = 5 };
    yd_bitmap *bitmap = speckled_bitmap(SIDE, SIDE);
    yd_bytes files[4] = {};
    stbi_write_png_to_func(collect_bytes, &files[0], SIDE, SIDE, 4, bitmap->pixels, 0);
    stbi_write_tga_to_func(collect_bytes, &files[1], SIDE, SIDE, 4, bitmap->pixels);
    stbi_write_bmp_to_func(collect_bytes, &files[2], SIDE, SIDE, 4, bitmap->pixels);
    stbi_write_jpg_to_func(collect_bytes, &files[3], SIDE, SIDE, 4, bitmap->pixels, 90);
    for (size_t i = 0; i < YD_COUNT(files); i++) {
        seed_bytes(files[i]);
    }
    seed_bytes(load_file(YD_PROJECT "/tests/game/mods/yard/textures/yard_tile.png"));
    free(bitmap);
}

static void parse_bitmap(yd_string input) { free(yd_bitmap_decode(with_png_checksums(input))); }

/* Our part of reading a model is to rewrite it. Assimp does the rest, in a process of its own. */
static void rewrite(yd_model_rewriter *rewriter, yd_string input) {
    yd_bytes bare = {};
    rewriter(input, &bare, &ignored);
    free(bare.items);
}

static void sow_obj(void) {
    for_literals("test_models.c", "\n", seed_text);
    seed_bytes(load_file(YD_PROJECT "/tools/mods/exhibition/models/exhibition_wedge.obj"));
}

static void parse_obj_and_x(yd_string input) {
    rewrite(yd_rewrite_obj, input);
    rewrite(yd_rewrite_x, input);
}

static void seed_gltf(const char *format) {
    const char *gap = strstr(format, "%s");
    yd_bytes text = {};
    yd_write_format(&text, "%.*s%s", gap ? (int)(gap - format) : 0, format, gap ? gap + 2 : format);
    yd_bytes glb = {};
    yd_bytes_append(&glb, "glTF\2\0\0\0\0\0\0\0", 12);
    yd_write_u32(&glb, __builtin_bswap32((uint32_t)text.count));
    yd_write_format(&glb, "JSON%.*s", YD_SHOWN(yd_string_of_bytes(&text)));
    yd_bytes_append(&glb, "\4\0\0\0BIN\0data", 12);
    seed_bytes(text);
    seed_bytes(glb);
}

static void sow_gltf(void) { for_literals("test_models.c", "\"nodes\"", seed_gltf); }

static void parse_gltf(yd_string input) {
    rewrite(yd_rewrite_gltf, input);
    rewrite(yd_rewrite_glb, input);
}

const fuzz_parser fuzz_parsers[] = {
    {"expression", sow_expressions, parse_expression},
    {"bitmap", sow_bitmaps, parse_bitmap},
    {"obj-and-x", sow_obj, parse_obj_and_x},
    {"gltf", sow_gltf, parse_gltf},
    {},
};
