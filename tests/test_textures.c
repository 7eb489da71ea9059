/* Texture expressions, against pixels worked out from Luanti's rules. */
#include "looks/texture.h"
#include "support/bitmaps.h"

#include <stb_image_write.h>

#define R "ff0000ff"
#define G "00ff00ff"
#define B "0000ffff"
#define W "ffffffff"
#define O "00000000"

static const struct {
    const char *name;
    int width, height;
    yd_pixel pixels[4];
} FILES[] = {
    {"four.png",
     2,
     2,
     {{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {255, 255, 255, 255}}},
    {"pair.png", 2, 1, {{255, 0, 0, 255}, {}}},
    {"clay.png", 1, 1, {{200, 100, 50, 255}}},
    {"mist.png", 1, 1, {{0, 0, 255, 128}}},
    {"crack_anylength.png", 1, 2, {{0, 255, 0, 255}, {0, 0, 255, 255}}},
};

static bool load(void *, yd_string name, yd_bytes *content) {
    content->count = 0;
    for (size_t i = 0; i < YD_COUNT(FILES); i++) {
        if (yd_string_is(name, FILES[i].name)) {
            return stbi_write_png_to_func(collect_bytes, content, FILES[i].width, FILES[i].height,
                                          4, FILES[i].pixels, 0);
        }
    }
    return yd_string_is(name, "empty.png");
}

static bool load_nothing(void *, yd_string, yd_bytes *) { return false; }

static yd_error error;

static yd_bitmap *make(yd_string expression) {
    error.message[0] = '\0';
    return yd_texture_make((yd_finder){.load = load}, expression, &error);
}

#define CLAY_PNG                                                                                   \
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR4nGM4kWL0HwAFtAJeHzr7ywAAAABJRU5ErkJg" \
    "gg"

static const char *const EXAMPLES[][2] = {
    {"four.png", R " " G " / " B " " W},
    {"clay.png^mist.png", "633198ff"},
    {"mist.png^mist.png", "0000ff9f"},
    {"clay.png^pair.png", R " c86432ff"},
    {"pair.png^clay.png", "c86432ff c86432ff"},
    {"pair.png^(clay.png)", "c86432ff " O},
    {"pair.png^(mist.png^[noalpha)^[invert:a", "0000ff00 000000ff"},
    {"^clay.png^^blank.png^", "c86432ff"},
    {"clay.png^[applyfiltersformesh", "c86432ff"},

    {"[fill:2x1:#123", "112233ff 112233ff"},
    {"[fill:1x1:#1234", "11223344"},
    {"[fill:1x1:#0a0B0c", "0a0b0cff"},
    {"[fill:1x1:#0a0b0c0d", "0a0b0c0d"},
    {"[fill:1x1:RebeccaPurple", "663399ff"},
    {"[fill:1x1:red#8", "ff000088"},
    {"[fill:1x1:red#80", "ff000080"},
    {"four.png^[fill:5x1:1,1:red", R " " G " / " B " " R},
    {"[png:" CLAY_PNG, "c86432ff"},
    {"pair.png^[png:" CLAY_PNG "=", "c86432ff c86432ff"},

    {"clay.png^[brighten", "e3b198ff"},
    {"mist.png^[noalpha", B},
    {"mist.png^[opacity:127", "0000ff3f"},
    {"mist.png^[opacity:999", "0000ff80"},
    {"clay.png^[invert:rb", "3764cdff"},
    {"four.png^[makealpha:0,255,0", R " 00ff0000 / " B " " W},
    {"clay.png^[multiply:#80ff0000", "646400ff"},
    {"clay.png^[screen:#80ff00", "e4ff32ff"},
    {"pair.png^[colorize:blue", B " " O},
    {"clay.png^[colorize:blue:51", "a0505bff"},
    {"clay.png^[colorize:#0000ff33", "a0505bd6"},
    {"clay.png^[colorize:#0000ff33:0.5", "a0505bd6"},
    {"mist.png^[colorize:red:alpha", "ff000080"},
    {"clay.png^[contrast:0", "c86432ff"},
    {"clay.png^[contrast:127", "ff0000ff"},
    {"clay.png^[contrast:-64", "9e745fff"},
    {"clay.png^[contrast:0:127", W},
    {"clay.png^[hsl:120", "32c864ff"},
    {"clay.png^[hsl:0:-100", "7d7d7dff"},
    {"clay.png^[hsl:0:0:-50", "643219ff"},
    {"clay.png^[colorizehsl:240:100", "0000f9ff"},
    {"[fill:1x1:#646464^[colorizehsl:0", "963232ff"},
    {"clay.png^[mask:[fill\\:1x1\\:#0ff03c81", "08603081"},
    {"clay.png^[overlay:mist.png", "910064ff"},
    {"mist.png^[hardlight:clay.png", "910064ff"},

    {"four.png^[transformR90", G " " W " / " R " " B},
    {"four.png^[transform2", W " " B " / " G " " R},
    {"four.png^[transformr270", B " " R " / " W " " G},
    {"four.png^[transformFX", G " " R " / " W " " B},
    {"four.png^[transformFXR90", R " " B " / " G " " W},
    {"four.png^[transformFY", B " " W " / " R " " G},
    {"four.png^[transformR90FX", W " " G " / " B " " R},
    {"four.png^[transform46I", W " " B " / " G " " R},
    {"pair.png^[transform1 and so on", O " / " R},
    {"pair.png^[resize:4x1", R " " R " " O " " O},
    {"pair.png^[resize:3x1", R " " O " " O},
    {"four.png^[sheet:2x2:1,0", G},
    {"four.png^[verticalframe:2:0", R " " G},
    {"four.png^[verticalframe:2:7", B " " W},
    {"[lowpart:50:four.png", O " " O " / " B " " W},
    {"[fill:2x2:red^[lowpart:1:four.png\\^[transformFX", R " " R " / " W " " B},
    {"[combine:3x1:-1,-1=four.png:2,0=pair.png:", W " " O " " R},
    {"[combine:2x1:1,0=(mist.png^[noalpha)", O " " B},
    {"[combine:2x1:1,0,1=four.png", O " " O " " R " " G " / " O " " O " " B " " W},
    {"[combine:1x1:0,0=[combine\\:1x1\\:0,0=mist.png\\\\\\^[noalpha", B},
    {"pair.png^[crack:1:0", G " " G},
    {"pair.png^[cracko:1:9", B " " O},
    {"pair.png^[crack:1:-1", R " " O},
    {"[fill:3x2:red^[crack:2:1:1", B " " B " " R " / " B " " B " " R},

    /* The top, the two shaded sides and a corner, in a grid of 36 pixels each way. */
    {"[inventorycube{clay.png{clay.png{clay.png^[sheet:36x36:18,7", "c86432ff"},
    {"[inventorycube{clay.png{mist.png&[noalpha{clay.png^[sheet:36x36:9,22", "0000d5ff"},
    {"[inventorycube{clay.png{clay.png{mist.png^[sheet:36x36:27,22", "0000aa80"},
    {"[inventorycube{clay.png{clay.png{clay.png^[sheet:36x36:0,0", O},
};

TEST(expressions_give_luantis_pixels) {
    for (size_t i = 0; i < YD_COUNT(EXAMPLES); i++) {
        yd_bitmap *bitmap = make(yd_string_of(EXAMPLES[i][0]));
        assert_ok(bitmap, error);
        assert_pixels(bitmap, EXAMPLES[i][1]);
    }
}

static void assert_refused(const char *expression, const char *cause) {
    assert_null(make(yd_string_of(expression)));
    assert_mentions(error.message, cause);
}

TEST(a_broken_expression_names_the_cause) {
    assert_refused("", "names no picture");
    assert_refused("clay.png^gone.png", "\"clay.png^gone.png\": there is no file gone.png");
    assert_refused("[combine:1x1:0,0=gone.png", "no file gone.png");
    assert_refused("empty.png", "empty.png is damaged");
    assert_refused("[png:!!!!", "[png is damaged");
    assert_refused("(clay.png", "parentheses");
    assert_refused("clay.png)^(clay.png", "parentheses");
    assert_refused("clay.png^[sparkle", "[sparkle is not a known modifier");
    assert_refused("[brighten", "no picture to work on");
    assert_refused("clay.png^[multiply:#12345", "\"#12345\" is not a colour");
    assert_refused("clay.png^[colorize:reddish", "\"reddish\" is not a colour");
    assert_refused("four.png^[sheet:2x2:2,0", "has no tile 2,0");
    assert_refused("[inventorycube{clay.png", "three faces");
    assert_refused("clay.png^[resize:0x4", "cannot be 0 by 4");
    assert_refused("[fill:4097x4096:red", "cannot be 4097 by 4096");
    assert_refused("[combine:99999999999999999999x1", "cannot be");
    assert_refused("[combine:1x1:0,0,9999999=four.png", "cannot be");
}

static char *repeated(const char *before, const char *middle, const char *after, int times) {
    yd_bytes text = {};
    for (int i = -times; i <= times; i++) {
        const char *side = i < 0 ? before : after;
        const char *part = i == 0 ? middle : side;
        yd_bytes_append(&text, part, strlen(part));
    }
    YD_PUSH(text, '\0');
    return (char *)text.items;
}

static void assert_too_much(char *expression, const char *cause) {
    assert_refused(expression, cause);
    free(expression);
}

TEST(depth_length_and_work_are_bounded) {
    char *deep = repeated("(", "clay.png", ")", 32);
    assert_pixels(make(yd_string_of(deep)), "c86432ff");
    free(deep);
    assert_too_much(repeated("(", "clay.png", ")", 33), "nested more than 32");
    assert_too_much(repeated("clay.png^[mask:", "clay.png", "", 5000), "longer than 65535");
    assert_too_much(repeated("", "[fill:512x512:red", "^[hsl:9", 9000), "too much work");
}

TEST(the_clients_own_pictures_have_stand_ins) {
    yd_finder nothing = {.load = load_nothing};
    assert_pixels(yd_texture_make(nothing, yd_string_of("blank.png"), &error), O);
    int cracked_before = 0;
    for (int stage = 0; stage < 5; stage++) {
        char *expression = yd_format("no_texture.png^[opacity:0^[crack:1:%d", stage);
        yd_bitmap *bitmap = yd_texture_make(nothing, yd_string_of(expression), &error);
        assert_ok(bitmap, error);
        int cracked = 0;
        for (size_t i = 0; i < yd_bitmap_area(bitmap); i++) {
            cracked += bitmap->pixels[i].a > 0;
        }
        assert_true(cracked > cracked_before);
        cracked_before = cracked;
        free(bitmap);
        free(expression);
    }
}

static void assert_made_or_explained(yd_string expression) {
    yd_bitmap *bitmap = make(expression);
    assert_true((bitmap != nullptr) == (error.message[0] == '\0'));
    free(bitmap);
}

TEST(damaged_expressions_do_no_harm) {
    seed_chance(1);
    for (size_t i = 0; i < YD_COUNT(EXAMPLES); i++) {
        yd_string whole = yd_string_of(EXAMPLES[i][0]);
        for (size_t length = 0; length < whole.length; length++) {
            assert_made_or_explained((yd_string){whole.text, length});
        }
        for (int round = 0; round < 100; round++) {
            yd_bytes altered = altered_copy(whole);
            assert_made_or_explained(yd_string_of_bytes(&altered));
            free(altered.items);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(expressions_give_luantis_pixels),
        cmocka_unit_test(a_broken_expression_names_the_cause),
        cmocka_unit_test(depth_length_and_work_are_bounded),
        cmocka_unit_test(the_clients_own_pictures_have_stand_ins),
        cmocka_unit_test(damaged_expressions_do_no_harm),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
