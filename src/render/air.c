#include "render/air.h"

#include "base/numbers.h"
#include "render/texture.h"

#include <stb_perlin.h>

enum { NOISE_WIDTH = YD_NOISE_WIDTH, TEXELS = NOISE_WIDTH * NOISE_WIDTH, LAST = NOISE_WIDTH - 1 };
enum { MAX_STARS = 20000, SUN_AND_MOON = 2, BODY_VERTICES = 6 };

/* Noise */

/* From about -1 to 1. It tiles, with `waves` of the longest across the texture. */
static float noise_at(int x, int y, int waves, int octaves) {
    float sum = 0;
    for (int octave = 0; octave < octaves; octave++) {
        int period = waves << octave;
        float scale = (float)period / NOISE_WIDTH;
        float noise = stb_perlin_noise3_seed((float)x * scale, (float)y * scale, 0.37F, period,
                                             period, 0, period);
        sum += noise * powf(0.55F, (float)octave);
    }
    return sum;
}

static uint8_t byte_of(float noise) { return (uint8_t)yd_within(128 + 127 * noise, 0, 255); }

/* Each texel has the red of two by two, and then their green: see clouds.glsl. */
static GLuint create_clouds(const uint8_t noise[][4]) {
    uint8_t (*texels)[2][4] = yd_must(calloc(TEXELS, sizeof *texels));
    for (int i = 0; i < TEXELS; i++) {
        for (int corner = 0; corner < 4; corner++) {
            int x = (i + (corner & 1)) & LAST;
            int y = (i / NOISE_WIDTH + (corner >> 1)) & LAST;
            texels[i][0][corner] = noise[y * NOISE_WIDTH + x][0];
            texels[i][1][corner] = noise[y * NOISE_WIDTH + x][1];
        }
    }
    GLuint clouds = yd_texture_create(
        (yd_texture_desc){"clouds", GL_RG32UI, NOISE_WIDTH, NOISE_WIDTH, .levels = 1});
    glTextureSubImage2D(clouds, 0, 0, 0, NOISE_WIDTH, NOISE_WIDTH, GL_RG_INTEGER, GL_UNSIGNED_INT,
                        texels);
    free(texels);
    return clouds;
}

/* Red is for clouds and green for their edges. Blue and alpha are the slopes of ripples. */
static void create_noise(yd_air *air) {
    float *ripples = YD_NEW(float, TEXELS);
    uint8_t (*texels)[4] = yd_must(calloc(TEXELS, sizeof *texels));
    for (int i = 0; i < TEXELS; i++) {
        ripples[i] = noise_at(i % NOISE_WIDTH, i / NOISE_WIDTH, 16, 2);
    }
    for (int i = 0; i < TEXELS; i++) {
        int x = i % NOISE_WIDTH;
        int y = i / NOISE_WIDTH;
        texels[i][0] = byte_of(noise_at(x, y, 8, 3));
        texels[i][1] = byte_of(ripples[i]);
        texels[i][2] = byte_of(5 * (ripples[y * NOISE_WIDTH + ((x + 1) & LAST)] - ripples[i]));
        texels[i][3] = byte_of(5 * (ripples[((y + 1) & LAST) * NOISE_WIDTH + x] - ripples[i]));
    }
    air->noise = yd_texture_create(
        (yd_texture_desc){"noise", GL_RGBA8, NOISE_WIDTH, NOISE_WIDTH, .smooth = true});
    glTextureSubImage2D(air->noise, 0, 0, 0, NOISE_WIDTH, NOISE_WIDTH, GL_RGBA, GL_UNSIGNED_BYTE,
                        texels);
    air->clouds = create_clouds(texels);
    free(texels);
    free(ripples);
}

/* The air */

void yd_air_create(yd_air *air) {
    *air = (yd_air){
        .frontier =
            yd_texture_create((yd_texture_desc){"frontier", GL_R32F, YD_SECTORS, .smooth = true}),
    };
    create_noise(air);
}

void yd_air_destroy(yd_air *air) {
    yd_air_forget_pictures(air);
    glDeleteTextures(1, &air->noise);
    glDeleteTextures(1, &air->clouds);
    glDeleteTextures(1, &air->frontier);
}

void yd_air_forget_pictures(yd_air *air) {
    memset(air->sky.textures, 0, sizeof air->sky.textures);
    memset(air->places, 0, sizeof air->places);
    yd_atlas_texture_destroy(&air->pictures);
}

static void make_pictures(yd_air *air, const yd_sky *sky, const yd_assets *assets) {
    yd_atlas *atlas = yd_atlas_create();
    yd_mixer *mixer = yd_mixer_create(atlas, yd_assets_finder(assets));
    for (int i = 0; i < YD_SKY_PICTURES; i++) {
        yd_paint_recipe recipe = {
            .tile.texture = yd_string_of(sky->textures[i]),
            .colour = {255, 255, 255, 255},
            .use = i >= YD_SUN_PICTURE ? YD_BLEND : YD_IGNORE_ALPHA,
            .fills_view = true,
        };
        air->places[i] =
            sky->textures[i][0] ? yd_mix_paint(mixer, &recipe)->places[0] | YD_SKY_PICTURED : 0;
    }
    yd_atlas_texture_update(&air->pictures, atlas);
    yd_mixer_destroy(mixer);
    yd_atlas_destroy(atlas);
}

void yd_air_prepare(yd_air *air, const yd_sky *sky, const yd_assets *assets,
                    yd_frame_block *frame) {
    if (assets && memcmp(sky->textures, air->sky.textures, sizeof sky->textures) != 0) {
        make_pictures(air, sky, assets);
    }
    memcpy(frame->sky_places, air->places, sizeof air->places);
    air->sky = *sky;
    int stars = sky->star_count < MAX_STARS ? (int)sky->star_count : MAX_STARS;
    air->body_count = SUN_AND_MOON + (glm_vec3_max(frame->star_colour) > 0 ? 2 * stars : 0);
    air->body_count = frame->perspective > 0 ? air->body_count : 0;
}

void yd_air_bind(const yd_air *air, const float hidden_nodes[YD_SECTORS]) {
    glTextureSubImage1D(air->frontier, 0, 0, YD_SECTORS, GL_RED, GL_FLOAT, hidden_nodes);
    glBindTextureUnit(YD_UNIT_FRONTIER, air->frontier);
    glBindTextureUnit(YD_UNIT_NOISE, air->noise);
    glBindTextureUnit(YD_UNIT_CLOUDS, air->clouds);
}

void yd_air_draw_sky(const yd_air *air, yd_programs *programs) {
    bool boxed = air->sky.kind == YD_SKYBOX && air->places[0] != 0;
    if (air->pictures.texture) {
        glBindTextureUnit(YD_UNIT_ATLAS, air->pictures.texture);
    }
    yd_programs_cover(programs, boxed ? YD_SKYBOX_PROGRAM : YD_SKY_PROGRAM);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_COLOR);
    yd_programs_draw(programs, YD_BODY_PROGRAM, BODY_VERTICES * air->body_count);
    glDisable(GL_BLEND);
}
