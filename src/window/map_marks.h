/* map_marks.h: what is painted on both maps: the eye, places, north, and the scale. */
#ifndef YD_MAP_MARKS_H
#define YD_MAP_MARKS_H

#include "window/painter.h"

constexpr uint32_t YD_UNMAPPED_COLOUR = 0xFF14181E;

/* An arrow and a fan of light. All zeroes is how it starts; release it with yd_sprite_destroy. */
typedef struct yd_marker {
    yd_sprite sprite;
    int yaw; /* that the sprite has */
} yd_marker;

/* At most once a frame. */
void yd_paint_marker(yd_marker *marker, yd_painter *painter, const double point[2], double yaw);

void yd_paint_bookmark_icon(yd_painter *painter, float x, float y);
void yd_paint_gate_icon(yd_painter *painter, float x, float y, bool is_connected);

void yd_paint_north(yd_painter *painter, float x, float y);

/* A bar of a round length, no longer than the place is wide, and that length in words. */
void yd_paint_scale(yd_painter *painter, yd_rect place, double nodes_per_point);

#endif
