/* shared.h: what C and GLSL must agree on. The build puts this in front of every shader. */
#ifndef YD_SHARED_H
#define YD_SHARED_H

/* Texture units */
#define YD_UNIT_QUADS 0
#define YD_UNIT_SURFACES 1
#define YD_UNIT_DEPTHS 2
#define YD_UNIT_LOOKS 3
#define YD_UNIT_SPRITE 4

/* The uniform block, and storage buffers */
#define YD_BINDING_FRAME 0
#define YD_BINDING_DRAWS 0
#define YD_BINDING_COMMANDS 1
#define YD_BINDING_KEPT 2
#define YD_BINDING_POOL 3

#define YD_LOCATION_PLACEMENT 0 /* the attribute of a draw, and a uniform of the canvas */
#define YD_LOCATION_CLIP 1
#define YD_LOCATION_WINDOW 2
#define YD_LOCATION_COLOUR 3

/* A spare bit in a quad's last word: it was hidden when it was last tested. */
#define YD_QUAD_HIDDEN 0x80000000U

/* The depth texture has this many levels, and a size that halves evenly down to the last. */
#define YD_DEPTH_LEVELS 5

/* The table of looks is a square texture, in rows, by name id. Alpha is a yd_finish. */
#define YD_LOOKS_WIDTH 256
#define YD_FINISH_FOLIAGE 1
#define YD_FINISH_WATER 2
#define YD_FINISH_GLOWING 3

/* Patterns on the ground repeat after this many nodes, so that a float can hold the position. */
#define YD_PATTERN_NODES 1024

#ifdef GL_core_profile
#define YD_UNIFORM_BLOCK(name) layout(std140, binding = YD_BINDING_FRAME) uniform name
#else
#include <cglm/cglm.h>
#define YD_UNIFORM_BLOCK(name) struct name
#endif

/* Colours are in linear light, and positions are relative to the eye. */
YD_UNIFORM_BLOCK(yd_frame_block) {
    mat4 to_clip;
    vec4 ray_at_origin; /* a pixel's ray is this, plus the next two times its x and y; w: near */
    vec4 ray_per_x;     /* w: the width of a pixel at a distance of one node */
    vec4 ray_per_y;
    vec4 screen; /* its width and height in pixels */
    vec4 eye_in_pattern;
    vec4 to_sun; /* or at night, to the moon */
    vec4 sun_colour;
    vec4 sky_light;
    vec4 zenith_colour;
    vec4 horizon_colour;
    vec4 liquid_colour; /* w: 1 if the eye is in it */
    vec4 range;         /* x: how far to draw; y: haze for each node; z: least light */
};

#endif
