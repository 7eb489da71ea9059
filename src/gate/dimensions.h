/* dimensions.h: the measurements of a ring gate, in nodes and in its own space. Shaders
 * include this too, so it has nothing but plain numbers. */
#ifndef YD_GATE_DIMENSIONS_H
#define YD_GATE_DIMENSIONS_H

#define YD_RING_SEGMENTS 38 /* one for each glyph */

/* Radii. The glyphs run on a track between the bevel and the fixed face. */
#define YD_RING_MOUTH 2.75
#define YD_RING_TRACK_INNER 2.9
#define YD_RING_TRACK_OUTER 3.2
#define YD_RING_OUTER 3.5

/* From the middle plane */
#define YD_RING_DEPTH 0.15
#define YD_RING_MOUTH_DEPTH 0.0875
#define YD_RING_BAND_DEPTH (YD_RING_DEPTH - 1.0 / 64)

#define YD_RING_BAND_OVERLAP (1.0 / 128) /* of its track, on each edge */

/* A chevron is a wedge that clamps the ring, with a lamp between its arms. */
#define YD_CHEVRONS 9
#define YD_CHEVRON_INNER (YD_RING_TRACK_OUTER - 1.0 / 18)
#define YD_CHEVRON_OUTER 3.5625
#define YD_CHEVRON_INNER_WIDTH 0.25
#define YD_CHEVRON_OUTER_WIDTH 0.5
#define YD_CHEVRON_ARM (1.0 / 12)
#define YD_CHEVRON_DEPTH 0.2125
#define YD_CHEVRON_LAMP_DEPTH (YD_CHEVRON_DEPTH + 1.0 / 256)
#define YD_CHEVRON_SLIDE 0.125 /* toward the centre, as it locks */
#define YD_CHEVRON_DIMMEST 0.28

#define YD_HORIZON_RADIUS (YD_RING_TRACK_INNER - 1.0 / 32)
#define YD_HORIZON_REST 0.01
#define YD_KAWOOSH_REACH 3.25

/* What a face of the model belongs to */
#define YD_PART_FRONT 0 /* of the shell, with the band of glyphs */
#define YD_PART_REAR 1
#define YD_PART_WALL 2
#define YD_PART_CHEVRON 3 /* its two faces, with their lamps */
#define YD_PART_CHEVRON_WALL 4

#endif
