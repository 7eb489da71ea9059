/* texture_stand_ins.c: games rely on a few pictures that come with Luanti's client, and that no
 * server sends. These are our own. */
#include "base/numbers.h"
#include "looks/texture_parts.h"

enum { SIDE = 16, CRACK_STAGES = 5 };

static yd_pixel clear(int, int) { return (yd_pixel){}; }

static yd_pixel chequer(int x, int y, yd_pixel colour) {
    return (x / 4 + y / 4) % 2 ? colour : (yd_pixel){40, 40, 40, 255};
}

static yd_pixel unknown(int x, int y) { return chequer(x, y, (yd_pixel){200, 60, 200, 255}); }
static yd_pixel untextured(int x, int y) { return chequer(x, y, (yd_pixel){150, 150, 150, 255}); }

static yd_pixel outline(int x, int y) {
    bool on_edge = yd_min(x, y) == 0 || yd_max(x, y) == SIDE - 1;
    return on_edge ? (yd_pixel){200, 220, 255, 255} : (yd_pixel){};
}

/* Each digit is the stage at which the crack reaches that pixel. */
static yd_pixel crack(int x, int y) {
    static constexpr char SPREAD[SIDE][SIDE + 1] = {
        "  4       4     ", "   4      3    4", "   3     3    4 ", "    2    2  33  ",
        "44   2   1 2    ", "  33  1 1  2    ", "    2  0 11     ", "     110 0      ",
        "        0 112   ", "       0     23 ", "      1 1    3 4", "    22   2   4  ",
        "   3  3  2    4 ", " 43   4   3     ", "4     4   3     ", "           4    ",
    };
    char from_stage = SPREAD[y % SIDE][x];
    bool cracked = from_stage != ' ' && from_stage - '0' <= y / SIDE;
    return (yd_pixel){.a = cracked ? 180 : 0};
}

static const struct stand_in {
    const char *name;
    int width, height;
    yd_pixel (*paint)(int x, int y);
} STAND_INS[] = {
    {"blank.png", 1, 1, clear},
    {"crack_anylength.png", SIDE, CRACK_STAGES * SIDE, crack},
    {"air.png", SIDE, SIDE, outline},
    {"no_texture_airlike.png", SIDE, SIDE, outline},
    {"ignore.png", SIDE, SIDE, untextured},
    {"no_texture.png", SIDE, SIDE, untextured},
    {"unknown_item.png", SIDE, SIDE, unknown},
    {"unknown_node.png", SIDE, SIDE, unknown},
    {"unknown_object.png", SIDE, SIDE, unknown},
};

static yd_bitmap *paint(const struct stand_in *picture) {
    yd_bitmap *image = yd_bitmap_create(picture->width, picture->height);
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            image->pixels[y * image->width + x] = picture->paint(x, y);
        }
    }
    return image;
}

yd_bitmap *yd_texture_stand_in(yd_string name) {
    for (size_t i = 0; i < YD_COUNT(STAND_INS); i++) {
        if (yd_string_is(name, STAND_INS[i].name)) {
            return paint(&STAND_INS[i]);
        }
    }
    return nullptr;
}
