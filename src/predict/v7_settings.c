#include "predict/v7_settings.h"

#include "base/numbers.h"
#include "predict/chunks.h"

#include <string.h>

typedef struct noise_setting {
    const char *name;
    yd_noise *noise; /* null if the world's flags leave it unused */
    struct {
        float offset, scale, width, height;
        int32_t seed;
        int octaves;
        float persistence, lacunarity;
    } usual;
} noise_setting;

/* The engine itself stops at an octave finer than a node. */
static bool read_noise(const yd_recipe *recipe, const noise_setting *setting, yd_error *error) {
    const typeof(setting->usual) *usual = &setting->usual;
    yd_noise noise = {
        .offset = usual->offset,
        .scale = usual->scale,
        .spread = {usual->width, usual->height, usual->width},
        .persistence = usual->persistence,
        .lacunarity = usual->lacunarity,
        .seed = usual->seed,
        .octaves = usual->octaves,
        .flags = YD_NOISE_DEFAULTS,
    };
    noise = yd_recipe_noise(recipe, setting->name, noise);
    float finest = fminf(noise.spread[0], fminf(noise.spread[1], noise.spread[2])) /
                   fmaxf(powf(noise.lacunarity, (float)(noise.octaves - 1)), 1);
    if (!(finest >= 1 && noise.lacunarity > 0)) {
        return yd_fail(error,
                       "cannot predict with this %s: each octave's spread must be at least one "
                       "node, so give it fewer octaves or a wider spread",
                       setting->name);
    }
    if (!(fabsf(noise.offset) + yd_noise_amplitude(&noise) < 1e9F)) {
        return yd_fail(error, "cannot predict with this %s: its values may pass a billion",
                       setting->name);
    }
    *setting->noise = noise;
    return true;
}

static bool read_noises(yd_v7_settings *v7, yd_error *error) {
    const noise_setting noises[] = {
        {"mgv7_np_terrain_base", &v7->terrain_base, {4, 70, 600, 600, 82341, 5, 0.6F, 2}},
        {"mgv7_np_terrain_alt", &v7->terrain_alt, {4, 25, 600, 600, 5934, 5, 0.6F, 2}},
        {"mgv7_np_terrain_persist",
         &v7->terrain_persist,
         {0.6F, 0.1F, 2e3F, 2e3F, 539, 3, 0.6F, 2}},
        {"mgv7_np_height_select", &v7->height_select, {-8, 16, 500, 500, 4213, 6, 0.7F, 2}},
        {"mgv7_np_filler_depth", &v7->filler_depth, {0, 1.2F, 150, 150, 261, 3, 0.7F, 2}},
        {"mgv7_np_mount_height",
         v7->has_mountains ? &v7->mount_height : nullptr,
         {256, 112, 1000, 1000, 72449, 3, 0.6F, 2}},
        {"mgv7_np_mountain",
         v7->has_mountains ? &v7->mountain : nullptr,
         {-0.6F, 1, 250, 350, 5333, 5, 0.63F, 2}},
        {"mgv7_np_ridge_uwater",
         v7->has_rivers ? &v7->ridge_uwater : nullptr,
         {0, 1, 1000, 1000, 85039, 5, 0.6F, 2}},
        {"mgv7_np_ridge",
         v7->has_rivers ? &v7->ridge : nullptr,
         {0, 1, 100, 100, 6467, 4, 0.75F, 2}},
        {"mgv7_np_floatland",
         v7->has_floatlands ? &v7->floatland : nullptr,
         {0, 0.7F, 384, 96, 1009, 4, 0.75F, 1.618F}},
        {"mgv7_np_cave1",
         v7->has_tunnels ? &v7->caves[0] : nullptr,
         {0, 12, 61, 61, 52534, 3, 0.5F, 2}},
        {"mgv7_np_cave2",
         v7->has_tunnels ? &v7->caves[1] : nullptr,
         {0, 12, 67, 67, 10325, 3, 0.5F, 2}},
    };
    for (size_t i = 0; i < YD_COUNT(noises); i++) {
        if (noises[i].noise && !read_noise(v7->recipe, &noises[i], error)) {
            return false;
        }
    }
    return true;
}

static int read_height(const yd_recipe *recipe, const char *name, float usual) {
    return (int)yd_within(yd_recipe_number(recipe, name, usual), INT16_MIN, INT16_MAX);
}

bool yd_v7_settings_read(const yd_recipe *recipe, yd_v7_settings *settings, yd_error *error) {
    if (strcmp(recipe->mapgen, "v7") != 0) {
        return yd_fail(error, "cannot predict mapgen %s: only v7 and bakes can be predicted",
                       recipe->mapgen);
    }
    float cave_width = yd_recipe_number(recipe, "mgv7_cave_width", 0.09F);
    *settings = (yd_v7_settings){
        .recipe = recipe,
        .seed = (int32_t)recipe->seed,
        .has_biomes = yd_recipe_flag(recipe, "mg_flags", "biomes", true),
        .has_tunnels = yd_recipe_flag(recipe, "mg_flags", "caves", true) && cave_width < 1,
        .has_mountains = yd_recipe_flag(recipe, "mgv7_spflags", "mountains", true),
        .has_rivers = yd_recipe_flag(recipe, "mgv7_spflags", "ridges", true),
        .has_floatlands = yd_recipe_flag(recipe, "mgv7_spflags", "floatlands", false),
        .mount_zero_level = read_height(recipe, "mgv7_mount_zero_level", 0),
        .floatland_ymin = read_height(recipe, "mgv7_floatland_ymin", 1024),
        .floatland_ymax = read_height(recipe, "mgv7_floatland_ymax", 4096),
        .floatland_taper = read_height(recipe, "mgv7_floatland_taper", 256),
        .floatland_ywater = read_height(recipe, "mgv7_floatland_ywater", -31000),
        .float_taper_exp = yd_recipe_number(recipe, "mgv7_float_taper_exp", 2),
        .floatland_density = yd_recipe_number(recipe, "mgv7_floatland_density", -0.6F),
        .cave_width = cave_width,
    };
    if (settings->has_tunnels && cave_width < 0) {
        return yd_fail(error, "cannot predict with a negative mgv7_cave_width: it leaves no land");
    }
    yd_chunk_limits(recipe, &settings->low, &settings->high);
    return read_noises(settings, error);
}
