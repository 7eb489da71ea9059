/* shared.h: what C and GLSL must agree on. The build puts this in front of every shader. */
#ifndef YD_SHARED_H
#define YD_SHARED_H

/* Texture units */
#define YD_UNIT_QUADS 0
#define YD_UNIT_SURFACES 1
#define YD_UNIT_DEPTHS 2
#define YD_UNIT_CLEAR_DEPTHS 3
#define YD_UNIT_SPRITE 4
#define YD_UNIT_PAINTS 5
#define YD_UNIT_ATLAS 6
#define YD_UNIT_SHADOWS 7
#define YD_UNIT_FRONTIER 8
#define YD_UNIT_NOISE 9
#define YD_UNIT_PANES 10
#define YD_UNIT_SOD_RECORDS 11
#define YD_UNIT_SODS 12 /* and the two after it */
#define YD_UNIT_COAT 15 /* likewise */
#define YD_UNIT_GATE 18 /* its glyphs, or its far side */
#define YD_UNIT_CHOICES 19
#define YD_UNIT_CLOUDS 20
#define YD_UNIT_KEPT 21

/* The uniform block, and storage buffers */
#define YD_BINDING_FRAME 0
#define YD_BINDING_DRAWS 0
#define YD_BINDING_COMMANDS 1
#define YD_BINDING_KEPT 2
#define YD_BINDING_MARKS 3

#define YD_LOCATION_PLACEMENT 0 /* the attribute of a draw, and a uniform of the canvas */
#define YD_LOCATION_CLIP 1
#define YD_LOCATION_WINDOW 2
#define YD_LOCATION_COLOUR 3
#define YD_LOCATION_DISC 4
#define YD_LOCATION_SIDE_OF_LIQUID 0
#define YD_LOCATION_MOUTH 0
#define YD_LOCATION_FINER_LEVEL 0
#define YD_LOCATION_PYRAMID 0
#define YD_LOCATION_SEA_COLOUR 0
#define YD_LOCATION_SEA_CORNERS 1
#define YD_LOCATION_WHOLE_ORIGIN 0
#define YD_LOCATION_REST_OF_ORIGIN 1
#define YD_LOCATION_EYE 2
#define YD_LOCATION_HANGER 3
#define YD_LOCATION_QUALITY 4
#define YD_LOCATION_COAT_POWERS 5
#define YD_LOCATION_COAT_FITS 6
#define YD_LOCATION_GATE_MIDDLE 0
#define YD_LOCATION_GATE_FRONT 1
#define YD_LOCATION_GATE_WATER 2
#define YD_LOCATION_TO_FAR_SIDE 3
#define YD_LOCATION_FAR_SIDE_SIZE 4
#define YD_LOCATION_EYE_NODE 0
#define YD_LOCATION_EYE_IN_NODE 1
#define YD_LOCATION_PALETTE 2
#define YD_LOCATION_STEPS (YD_LOCATION_PALETTE + YD_SHADER_INSPECTION_COLOURS)

/* A spare bit in the first word of a surface, which marks a pixel of a facet. */
#define YD_SURFACE_OF_FACET 0x40000000U

#define YD_QUAD_INDICES 6   /* of two triangles */
#define YD_CORNER_NUMBERS 4 /* that each quad or facet has for its vertices */

/* Sods: see sod_store.c. */
#define YD_SURFACE_HANGER_SHIFT 20
#define YD_SLOTS_PER_ROW 64

/* A spare bit in a place in the atlas, so that one of the sky's is never 0. */
#define YD_SKY_PICTURED 0x40000000U

#define YD_DEPTH_LEVELS 7 /* see depth_pyramid.h */

/* See sieve.glsl. */
#define YD_MARKED_BLOCK 256
#define YD_DRAWS_PER_GROUP 4

/* A cut is moved this far along its ray, or its edge would show through the ground as dark specks.
 */
#define YD_CUT_DEPTH_PIXELS 1.0F

#define YD_NOISE_WIDTH 256
#define YD_MOUTH_SIDES 12 /* see mouth.vert */

/* Textures repeat after this many nodes, so that a float can hold the position. Most of the widths
 * that a texture may spread over divide it. */
#define YD_PATTERN_NODES 3360

/* Ripples repeat after this long, for the same reason. */
#define YD_RIPPLE_SECONDS 90

/* These repeat what other layers define. The files that use them check that they agree. */
#define YD_SHADER_SECTION_SHIFT 5
#define YD_SHADER_TOP_LEVEL 10
#define YD_SHADER_INSPECTION_COLOURS 8
#define YD_SHADER_CUT 8
#define YD_SHADER_SLOTS 8
#define YD_SHADER_CASCADES 5
#define YD_SHADER_SECTORS 64
#define YD_SHADER_VERTEX_STEPS 1024
#define YD_SHADER_VERTEX_MARGIN 16
#define YD_SHADER_UV_STEPS 2048
#define YD_SHADER_HEIGHT_STEPS 128
#define YD_SHADER_SOD_CELLS 32
#define YD_SHADER_SOD_DEPTH 32
#define YD_SHADER_TEXTURE_METRES 12
#define YD_SHADER_MATERIAL_METRES 8

#ifdef GL_core_profile
#define YD_UNIFORM_BLOCK(name) layout(std140, binding = YD_BINDING_FRAME) uniform name
#else
#include <cglm/cglm.h>
#define YD_UNIFORM_BLOCK(name) struct name
#endif

/* Colours are in linear light, and positions are relative to the eye. */
YD_UNIFORM_BLOCK(yd_frame_block) {
    mat4 to_clip;
    vec4 to_cascade[3 * YD_SHADER_CASCADES]; /* three rows for each: see yd_cascade_matrix */

    /* A pixel's ray is the first, plus the next two times its x and y. With parallel rays that is
     * where it starts, and its depth moves it along the fourth. */
    vec4 ray_at_origin, ray_per_x, ray_per_y, ray_per_depth;
    vec4 ahead;
    vec4 eye_in_pattern;
    vec4 clip_plane; /* as in yd_portal_settings */

    vec4 to_sun; /* or at night, to the moon */
    vec4 sun_colour, sky_light;
    vec4 zenith_colour, horizon_colour;
    vec4 halo_colour;   /* of the sky around the sun */
    vec4 fog_colour;    /* w: 1 if haze has this colour, and not the sky's */
    vec4 liquid_colour; /* that the eye is in; w: 1 if it can be seen through */
    vec4 cloud_colour;  /* w: how much of the sky they cover */
    vec4 cloud_place;   /* xy: the eye, in the texture; z: the height of the layer, likewise */
    vec4 star_colour;
    vec4 sky_axes[3];    /* the first points to the sun, and all turn with it */
    vec4 bodies[2];      /* the sun and the moon. rgb: light; w: half its width, in radians */
    ivec4 sky_places[2]; /* in the atlas, as in yd_sky's textures; 0 where there is none */

    vec2 screen;       /* its width and height in pixels */
    vec2 pixel_nodes;  /* how wide a pixel is: x for each node of distance, plus y */
    float perspective; /* 1, or with parallel rays, 0 */
    float near_nodes;
    float far_nodes;
    float haze_per_node;
    float frontier_fade;
    float shape_nodes;  /* the width of a pixel at which plants and shade have faded out */
    float shadow_slack; /* how far from a surface its shadow is looked up, for each node away */
    float daylight;     /* 0 at night, and 1 by day */
    float exposure;     /* a factor on all light that falls on a surface */
    float seconds;
};

#endif
