#include "render/daylight.h"

#include "base/memory.h"

typedef struct mood {
    float sun_height; /* the sine of its angle above the horizon */
    vec3 sun, sky_light, zenith, horizon;
} mood;

/* Below the horizon, "sun" is the moon. It is dark where one gives way to the other. */
static const mood moods[] = {
    {-1.00F,
     {0.050F, 0.060F, 0.090F},
     {0.030F, 0.040F, 0.070F},
     {0.002F, 0.004F, 0.014F},
     {0.012F, 0.018F, 0.040F}},
    {-0.35F,
     {0.050F, 0.060F, 0.090F},
     {0.030F, 0.040F, 0.070F},
     {0.002F, 0.004F, 0.014F},
     {0.012F, 0.018F, 0.040F}},
    {-0.08F,
     {0.000F, 0.000F, 0.000F},
     {0.200F, 0.190F, 0.270F},
     {0.040F, 0.070F, 0.200F},
     {0.420F, 0.250F, 0.240F}},
    {+0.04F,
     {1.150F, 0.520F, 0.200F},
     {0.340F, 0.340F, 0.430F},
     {0.100F, 0.190F, 0.440F},
     {0.800F, 0.520F, 0.380F}},
    {+0.35F,
     {1.100F, 0.930F, 0.700F},
     {0.360F, 0.430F, 0.560F},
     {0.130F, 0.320F, 0.750F},
     {0.600F, 0.710F, 0.860F}},
    {+1.00F,
     {0.920F, 0.840F, 0.680F},
     {0.360F, 0.430F, 0.560F},
     {0.120F, 0.310F, 0.780F},
     {0.560F, 0.700F, 0.890F}},
};

constexpr float MOONRISE_HEIGHT = -0.08F;

void yd_daylight_at(double hours, struct yd_frame_block *block) {
    /* As in Luanti, the sun rises toward +X. Its path leans south and a little west, so that no two
     * sides of a node are lit alike, even at noon. */
    double angle = (hours - 6) * M_PI / 12;
    float height = (float)sin(angle);
    vec3 to_sun = {(float)cos(angle) - 0.25F * height, 0.85F * height, -0.5F * height};
    glm_vec3_normalize(to_sun);
    glm_vec3_scale(to_sun, height < MOONRISE_HEIGHT ? -1 : 1, block->to_sun);

    size_t next = 1;
    while (next + 1 < YD_COUNT(moods) && moods[next].sun_height < height) {
        next++;
    }
    mood from = moods[next - 1];
    mood to = moods[next];
    float fraction = glm_percent(from.sun_height, to.sun_height, height);
    glm_vec3_lerp(from.sun, to.sun, fraction, block->sun_colour);
    glm_vec3_lerp(from.sky_light, to.sky_light, fraction, block->sky_light);
    glm_vec3_lerp(from.zenith, to.zenith, fraction, block->zenith_colour);
    glm_vec3_lerp(from.horizon, to.horizon, fraction, block->horizon_colour);
}
