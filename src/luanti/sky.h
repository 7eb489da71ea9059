/* sky.h: what a game makes of the sky. Colours are 0xAARRGGBB in sRGB. */
#ifndef YD_SKY_H
#define YD_SKY_H

#include "base/reader.h"

typedef enum yd_sky_kind { YD_REGULAR_SKY, YD_PLAIN_SKY, YD_SKYBOX } yd_sky_kind;

typedef enum yd_sky_hour { YD_DAY, YD_DAWN, YD_NIGHT } yd_sky_hour;

/* The sides of a skybox come first, in Luanti's order. */
enum { YD_SUN_PICTURE = 6, YD_MOON_PICTURE, YD_SKY_PICTURES };

enum { YD_SKY_HOURS = 3, YD_MAX_SKY_TEXTURE_BYTES = 511 };

/* A plain value: it can be copied, and compared as bytes. */
typedef struct yd_sky {
    yd_sky_kind kind;
    uint32_t base_colour; /* of a plain sky, and of the haze under a skybox */
    uint32_t zenith[YD_SKY_HOURS], horizon[YD_SKY_HOURS]; /* of a regular one */
    uint32_t fog_colour;                                  /* overrides the haze, unless 0 */
    float tilt_degrees;                                   /* of the sun's path */
    bool has_sun, has_moon, has_stars, has_clouds;
    float sun_scale, moon_scale;
    uint32_t star_colour, star_count;
    uint32_t cloud_colour;
    float cloud_density, cloud_height, cloud_speed[2]; /* nodes, and nodes a second along x and z */
    /* Expressions. Empty where the game has none of its own, or too long a one. */
    char textures[YD_SKY_PICTURES][YD_MAX_SKY_TEXTURE_BYTES + 1];
} yd_sky;

/* Luanti's own, before a game has changed anything. */
yd_sky yd_usual_sky(void);

/* Each takes the fields of one message, and fails the reader if they are malformed. The first
 * returns how far the player may see, in nodes, or INFINITY. */
double yd_sky_read(yd_sky *sky, yd_reader *fields);
void yd_sky_read_sun(yd_sky *sky, yd_reader *fields);
void yd_sky_read_moon(yd_sky *sky, yd_reader *fields);
void yd_sky_read_stars(yd_sky *sky, yd_reader *fields);
void yd_sky_read_clouds(yd_sky *sky, yd_reader *fields);

#endif
