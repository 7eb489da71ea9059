/* texture_cube.c: [inventorycube{TOP{LEFT{RIGHT, a cube seen from above one corner. */
#include "base/numbers.h"
#include "looks/texture_parts.h"

enum { FACES = 3, SMALLEST_SIDE = 4, LARGEST_SIDE = 64, PIXELS_PER_TEXEL = 9, STAMP_ROWS = 6 };

/* Each texel of a face is stamped as a small slanted patch, and the patches fit together. */
typedef struct face {
    int shade;                     /* of 256 */
    int corner[2], nudge[2];       /* the first patch is at corner * side + nudge */
    int across[2], down[2];        /* from one patch to the next */
    const char *stamp[STAMP_ROWS]; /* the shape of a patch */
} face;

static const face CUBE[FACES] = {
    {256, {4, 0}, {-4, 0}, {4, 2}, {-4, 2}, {"  ####", "########", "  ####", "", "", ""}},
    {214, {0, 2}, {0, 0}, {4, 2}, {0, 5}, {"##", "####", "####", "####", "####", "  ##"}},
    {171, {4, 4}, {0, -2}, {4, -2}, {0, 5}, {"  ##", "####", "####", "####", "####", "##"}},
};

static void stamp(yd_bitmap *cube, const face *on, int x, int y, yd_pixel texel) {
    texel.r = (uint8_t)(texel.r * on->shade / 256);
    texel.g = (uint8_t)(texel.g * on->shade / 256);
    texel.b = (uint8_t)(texel.b * on->shade / 256);
    for (int row = 0; row < STAMP_ROWS; row++) {
        for (int column = 0; on->stamp[row][column]; column++) {
            if (on->stamp[row][column] == '#') {
                cube->pixels[(y + row) * cube->width + x + column] = texel;
            }
        }
    }
}

static void draw_face(yd_bitmap *cube, const face *on, const yd_bitmap *texture) {
    int side = cube->width / PIXELS_PER_TEXEL;
    int margin = side / 2; /* the cube is narrower than it is tall */
    yd_bitmap *square = yd_bitmap_resize(texture, side, side);
    for (int v = 0; v < side; v++) {
        for (int u = 0; u < side; u++) {
            int x = on->corner[0] * side + on->nudge[0] + u * on->across[0] + v * on->down[0];
            int y = on->corner[1] * side + on->nudge[1] + u * on->across[1] + v * on->down[1];
            stamp(cube, on, margin + x, y, square->pixels[v * side + u]);
        }
    }
    free(square);
}

/* A face's expression has & in place of ^. */
static bool read_face(yd_texture_step *step, yd_bitmap **texture) {
    yd_string written = yd_read_until(&step->arguments, '{');
    char *plain = YD_NEW(char, written.length + 1);
    for (size_t i = 0; i < written.length; i++) {
        plain[i] = (char)(written.text[i] == '&' ? '^' : written.text[i]);
    }
    bool made = yd_texture_evaluate(step->job, (yd_string){plain, written.length}, texture);
    free(plain);
    return made && (*texture || yd_fail(step->job->error, "[inventorycube needs three faces"));
}

static bool draw_cube(yd_texture_step *step, yd_bitmap *const textures[FACES]) {
    int side = SMALLEST_SIDE;
    for (int i = 0; i < FACES; i++) {
        while (side < LARGEST_SIDE && side < yd_max(textures[i]->width, textures[i]->height)) {
            side *= 2;
        }
    }
    if (!yd_texture_allow(step->job, PIXELS_PER_TEXEL * side, PIXELS_PER_TEXEL * side)) {
        return false;
    }
    step->image = yd_bitmap_create(PIXELS_PER_TEXEL * side, PIXELS_PER_TEXEL * side);
    for (int i = 0; i < FACES; i++) {
        draw_face(step->image, &CUBE[i], textures[i]);
    }
    return true;
}

bool yd_modify_inventorycube(yd_texture_step *step) {
    if (step->image) {
        return yd_fail(step->job->error, "[inventorycube must come first");
    }
    yd_bitmap *textures[FACES] = {};
    bool made = true;
    for (int i = 0; i < FACES && made; i++) {
        made = read_face(step, &textures[i]);
    }
    made = made && draw_cube(step, textures);
    for (int i = 0; i < FACES; i++) {
        free(textures[i]);
    }
    return made;
}
