#include "luanti/sky.h"

enum { BOX_SIDES = YD_SUN_PICTURE };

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

static void set_texture(yd_sky *sky, int picture, yd_string expression) {
    char *texture = sky->textures[picture];
    memset(texture, 0, sizeof sky->textures[picture]);
    if (expression.length <= YD_MAX_SKY_TEXTURE_BYTES) {
        memcpy(texture, expression.text, expression.length);
    }
}

/* Like Luanti, we take a box that has not six sides for a plain sky. */
static yd_sky_kind read_box(yd_sky *sky, yd_reader *fields) {
    int count = yd_read_u16(fields);
    for (int side = 0; side < count; side++) {
        yd_string expression = yd_read_string(fields);
        if (count == BOX_SIDES) {
            set_texture(sky, side, expression);
        }
    }
    return count == BOX_SIDES ? YD_SKYBOX : YD_PLAIN_SKY;
}

static void read_colours(yd_sky *sky, yd_reader *fields) {
    for (int hour = 0; hour < YD_SKY_HOURS; hour++) {
        sky->zenith[hour] = yd_read_u32(fields);
        sky->horizon[hour] = yd_read_u32(fields);
    }
    yd_read_u32(fields); /* indoors */
}

double yd_sky_read(yd_sky *sky, yd_reader *fields) {
    sky->base_colour = yd_read_u32(fields);
    yd_string kind = yd_read_string(fields);
    sky->has_clouds = yd_read_u8(fields);
    yd_read_u64(fields); /* the tints of the fog toward the sun and the moon, and their kind */
    yd_read_string(fields);
    memset(sky->textures, 0, BOX_SIDES * sizeof sky->textures[0]);
    sky->kind = yd_string_is(kind, "skybox") ? read_box(sky, fields) : YD_PLAIN_SKY;
    if (yd_string_is(kind, "regular")) {
        sky->kind = YD_REGULAR_SKY;
        read_colours(sky, fields);
    }
    float tilt = yd_reader_has_more(fields) ? yd_read_f32(fields) : 0; /* Luanti 5.7 */
    sky->tilt_degrees = fabsf(tilt) <= 90 ? tilt : 0; /* beyond that, it means that none is set */
    int fog_nodes = -1;
    if (yd_reader_has_more(fields)) { /* 5.8 */
        fog_nodes = yd_read_s16(fields);
        yd_read_f32(fields); /* where the fog starts */
    }
    uint32_t fog_colour = yd_reader_has_more(fields) ? yd_read_u32(fields) : 0; /* 5.9 */
    sky->fog_colour = fog_colour >> 24 ? fog_colour : 0;
    return fog_nodes < 0 ? (double)INFINITY : fog_nodes;
}

static void read_face(yd_sky *sky, int picture, const char *usual, yd_reader *fields) {
    yd_string expression = yd_read_string(fields);
    set_texture(sky, picture, yd_string_is(expression, usual) ? yd_string_of("") : expression);
    yd_read_string(fields); /* its tone map */
}

void yd_sky_read_sun(yd_sky *sky, yd_reader *fields) {
    sky->has_sun = yd_read_u8(fields);
    read_face(sky, YD_SUN_PICTURE, "sun.png", fields);
    yd_read_string(fields); /* the glow of sunrise, and whether it shows */
    yd_read_u8(fields);
    sky->sun_scale = yd_read_f32(fields);
}

void yd_sky_read_moon(yd_sky *sky, yd_reader *fields) {
    sky->has_moon = yd_read_u8(fields);
    read_face(sky, YD_MOON_PICTURE, "moon.png", fields);
    sky->moon_scale = yd_read_f32(fields);
}

void yd_sky_read_stars(yd_sky *sky, yd_reader *fields) {
    sky->has_stars = yd_read_u8(fields);
    sky->star_count = yd_read_u32(fields);
    sky->star_colour = yd_read_u32(fields);
}

void yd_sky_read_clouds(yd_sky *sky, yd_reader *fields) {
    sky->cloud_density = yd_read_f32(fields);
    sky->cloud_colour = yd_read_u32(fields);
    yd_read_u32(fields); /* their own glow */
    sky->cloud_height = yd_read_f32(fields);
    yd_read_f32(fields); /* thickness */
    sky->cloud_speed[0] = yd_read_f32(fields);
    sky->cloud_speed[1] = yd_read_f32(fields);
}
