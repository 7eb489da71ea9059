#include "luanti/sky.h"

yd_sky yd_usual_sky(void) {
    return (yd_sky){
        .base_colour = 0xFFFFFFFF,
        .zenith = {[YD_DAY] = 0xFF61B5F5, [YD_DAWN] = 0xFFB4BAFA, [YD_NIGHT] = 0xFF006BFF},
        .horizon = {[YD_DAY] = 0xFF90D3F6, [YD_DAWN] = 0xFFBAC1F0, [YD_NIGHT] = 0xFF4090FF},
        .has_sun = true,
        .has_moon = true,
        .has_stars = true,
        .has_clouds = true,
        .sun_scale = 1,
        .moon_scale = 1,
        .star_colour = 0x69EBEBFF,
        .star_count = 1000,
        .cloud_colour = 0xE5F0F0FF,
        .cloud_density = 0.4F,
        .cloud_height = 120,
        .cloud_speed = {0, -2},
    };
}
