/* v7_settings.h: what a world says of mapgen v7, by the names in Luanti's minetest.conf.example. */
#ifndef YD_V7_SETTINGS_H
#define YD_V7_SETTINGS_H

#include "predict/recipe.h"

typedef struct yd_v7_settings {
    const yd_recipe *recipe;
    int32_t seed;
    int low, high; /* the first and last nodes that are generated, along each axis */
    bool has_biomes, has_tunnels, has_mountains, has_rivers, has_floatlands;
    yd_noise terrain_base, terrain_alt, terrain_persist, height_select, filler_depth;
    yd_noise mount_height, mountain, ridge_uwater, ridge, floatland, caves[2];
    int mount_zero_level;
    int floatland_ymin, floatland_ymax, floatland_taper, floatland_ywater;
    float float_taper_exp, floatland_density;
    float cave_width;
} yd_v7_settings;

[[nodiscard]] bool yd_v7_settings_read(const yd_recipe *recipe, yd_v7_settings *settings,
                                       yd_error *error);

#endif
