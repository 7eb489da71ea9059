#include "render/daylight.h"

#include "base/colour.h"
#include "base/numbers.h"

typedef struct mood {
    float sun_height; /* the sine of its angle above the horizon */
    vec3 sun, sky_light, zenith, horizon, halo;
} mood;

/* Below the horizon, "sun" is the moon. It is dark where one gives way to the other. */
/* clang-format off */
static const mood moods[] = {
    /*       sun                       sky light                 zenith                    horizon                   halo */
    {-1.00F, {0.060F, 0.075F, 0.110F}, {0.030F, 0.040F, 0.072F}, {0.002F, 0.004F, 0.014F}, {0.012F, 0.018F, 0.040F}, {0.0F, 0.0F, 0.0F}},
    {-0.35F, {0.060F, 0.075F, 0.110F}, {0.030F, 0.040F, 0.072F}, {0.002F, 0.004F, 0.014F}, {0.012F, 0.018F, 0.040F}, {0.0F, 0.0F, 0.0F}},
    {-0.16F, {0.000F, 0.000F, 0.000F}, {0.110F, 0.115F, 0.190F}, {0.015F, 0.030F, 0.100F}, {0.120F, 0.100F, 0.160F}, {1.2F, 0.3F, 0.1F}},
    {-0.02F, {0.000F, 0.000F, 0.000F}, {0.290F, 0.260F, 0.340F}, {0.060F, 0.110F, 0.300F}, {0.500F, 0.320F, 0.320F}, {2.4F, 0.7F, 0.0F}},
    {+0.05F, {1.350F, 0.600F, 0.220F}, {0.370F, 0.360F, 0.450F}, {0.100F, 0.190F, 0.440F}, {0.700F, 0.520F, 0.440F}, {1.9F, 0.8F, 0.1F}},
    {+0.35F, {1.020F, 0.850F, 0.620F}, {0.400F, 0.460F, 0.580F}, {0.130F, 0.320F, 0.750F}, {0.600F, 0.710F, 0.860F}, {1.1F, 0.9F, 0.6F}},
    {+1.00F, {0.640F, 0.575F, 0.450F}, {0.410F, 0.470F, 0.590F}, {0.120F, 0.310F, 0.780F}, {0.560F, 0.700F, 0.890F}, {0.9F, 0.8F, 0.6F}},
};
/* clang-format on */

/* Textures are painted to be seen at full strength, even in the shade. */
constexpr float EXPOSURE = 1.45F;

constexpr float MOONRISE_HEIGHT = -0.16F;
constexpr float SUNRISE_HEIGHT = -0.02F;

/* Half of the width of each one's square, in radians: with our own disc, and with a picture. */
static const float body_sizes[2][2] = {{0.085F, 0.119F}, {0.075F, 0.076F}};

constexpr double CLOUD_PATTERN_NODES = 5200;
constexpr double CLOUDS_ABOVE_THEIR_HEIGHT = 330; /* Luanti's would cut through the mountains */
constexpr double LEAST_CLOUD_HEADROOM = 250;

static float sun_height_at(double hours) { return (float)sin((hours - 6) * M_PI / 12); }

/* As in Luanti, the sun rises toward +X. Its path leans south and a little west, so that no two
 * sides of a node are lit alike, even at noon. */
static void find_sky_axes(const yd_sky *sky, double hours, vec4 axes[3]) {
    vec3 dawn = {1, 0, 0};
    vec3 noon = {-0.25F, 0.85F, -0.5F};
    glm_vec3_rotate(noon, glm_rad(-sky->tilt_degrees / 2), dawn);
    glm_vec3_scale(dawn, sun_height_at(hours + 6), axes[0]);
    glm_vec3_muladds(noon, sun_height_at(hours), axes[0]);
    glm_vec3_normalize(axes[0]);
    glm_vec3_crossn(dawn, noon, axes[2]);
    glm_vec3_cross(axes[2], axes[0], axes[1]);
}

void yd_daylight_direction(const yd_sky *sky, double hours, vec3 to_sun) {
    vec4 axes[3];
    find_sky_axes(sky, hours, axes);
    float height = sun_height_at(hours);
    bool by_sun = height > SUNRISE_HEIGHT && sky->has_sun;
    bool by_moon = height < MOONRISE_HEIGHT && sky->has_moon;
    glm_vec3_scale(axes[0], (float)(by_sun - by_moon), to_sun);
}

static mood mood_at(float sun_height) {
    size_t next = 1;
    while (next + 1 < YD_COUNT(moods) && moods[next].sun_height < sun_height) {
        next++;
    }
    mood from = moods[next - 1];
    mood to = moods[next];
    float fraction = glm_percent(from.sun_height, to.sun_height, sun_height);
    glm_vec3_lerp(from.sun, to.sun, fraction, to.sun);
    glm_vec3_lerp(from.sky_light, to.sky_light, fraction, to.sky_light);
    glm_vec3_lerp(from.zenith, to.zenith, fraction, to.zenith);
    glm_vec3_lerp(from.horizon, to.horizon, fraction, to.horizon);
    glm_vec3_lerp(from.halo, to.halo, fraction, to.halo);
    return to;
}

/* Adds that share of it. */
static void add_colour(uint32_t argb, float share, vec3 sum) {
    for (int channel = 0; channel < 3; channel++) {
        sum[channel] += share * yd_linear_of((uint8_t)(argb >> (16 - 8 * channel)));
    }
}

/* A game's colours are all at full strength, and the night's are meant to be dimmed. */
static void blend_hours(const uint32_t colours[YD_SKY_HOURS], float sun_height, vec3 blend) {
    float day = glm_smoothstep(0, 0.3F, sun_height);
    float night = glm_smoothstep(0, 0.3F, -sun_height);
    glm_vec3_zero(blend);
    add_colour(colours[YD_DAY], day, blend);
    add_colour(colours[YD_DAWN], 0.5F * (1 - day - night) * (1 - night), blend);
    add_colour(colours[YD_NIGHT], 0.02F * night, blend);
}

static void take_games_colours(yd_frame_block *frame, const yd_sky *sky, float sun_height) {
    yd_sky usual = yd_usual_sky();
    if (sky->kind != YD_REGULAR_SKY) {
        glm_vec3_zero(frame->horizon_colour);
        glm_vec3_zero(frame->halo_colour);
        float dimming = sky->kind == YD_SKYBOX ? glm_lerp(0.03F, 1, frame->daylight) : 1;
        add_colour(sky->base_colour, dimming, frame->horizon_colour);
        glm_vec3_copy(frame->horizon_colour, frame->zenith_colour);
    } else if (memcmp(sky->zenith, usual.zenith, sizeof usual.zenith) != 0 ||
               memcmp(sky->horizon, usual.horizon, sizeof usual.horizon) != 0) {
        blend_hours(sky->zenith, sun_height, frame->zenith_colour);
        blend_hours(sky->horizon, sun_height, frame->horizon_colour);
    }
    add_colour(sky->fog_colour, 1, frame->fog_colour);
    frame->fog_colour[3] = sky->fog_colour >> 24 ? 1 : 0;
}

static void set_bodies(yd_frame_block *frame, const yd_sky *sky, float sun_height) {
    vec3 low_sun = {1.0F, 0.42F, 0.12F};
    glm_vec3_lerp(low_sun, GLM_VEC3_ONE, glm_smoothstep(0, 0.3F, sun_height), frame->bodies[0]);
    glm_vec3_scale((vec3){0.62F, 0.64F, 0.6F}, 1 - 0.9F * frame->daylight, frame->bodies[1]);
    const float scales[] = {sky->has_sun ? sky->sun_scale : 0, sky->has_moon ? sky->moon_scale : 0};
    for (int body = 0; body < 2; body++) {
        bool pictured = sky->textures[YD_SUN_PICTURE + body][0] != '\0';
        frame->bodies[body][3] = glm_clamp(scales[body], 0, 8) * body_sizes[body][pictured];
    }
    float strength = (float)(sky->star_colour >> 24) / 128;
    float night = glm_smoothstep(0.08F, 0.3F, -sun_height);
    add_colour(sky->star_colour, sky->has_stars ? strength * night * night : 0, frame->star_colour);
}

void yd_frame_set_daylight(yd_frame_block *frame, const yd_sky *sky, double hours) {
    float height = sun_height_at(hours);
    mood now = mood_at(height);
    find_sky_axes(sky, hours, frame->sky_axes);
    yd_daylight_direction(sky, hours, frame->to_sun);
    frame->exposure = EXPOSURE;
    frame->daylight = glm_smoothstep(-0.2F, 0.1F, height);
    glm_vec3_copy(now.sky_light, frame->sky_light);
    glm_vec3_copy(now.zenith, frame->zenith_colour);
    glm_vec3_copy(now.horizon, frame->horizon_colour);
    glm_vec3_scale(now.halo, sky->has_sun, frame->halo_colour);
    if (glm_vec3_norm2(frame->to_sun) > 0) {
        glm_vec3_copy(now.sun, frame->sun_colour);
    } else {
        glm_vec3_muladds(now.sun, 0.5F, frame->sky_light); /* a hidden sun still lights the day */
    }
    take_games_colours(frame, sky, height);
    set_bodies(frame, sky, height);
}

void yd_frame_set_clouds(yd_frame_block *frame, const yd_sky *sky, const double eye[3],
                         double seconds) {
    for (int i = 0; i < 2; i++) {
        double drifted = eye[i == 0 ? YD_X : YD_Z] - seconds * sky->cloud_speed[i];
        frame->cloud_place[i] = (float)fmod(drifted / CLOUD_PATTERN_NODES, 1);
    }
    double headroom = sky->cloud_height + CLOUDS_ABOVE_THEIR_HEIGHT - eye[YD_Y];
    frame->cloud_place[2] =
        (float)(yd_within(headroom, LEAST_CLOUD_HEADROOM, 1000) / CLOUD_PATTERN_NODES);
    add_colour(sky->cloud_colour, 1, frame->cloud_colour);
    frame->cloud_colour[3] =
        sky->has_clouds ? frame->perspective * glm_clamp_zo(sky->cloud_density) : 0;
}
