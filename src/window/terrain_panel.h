/* terrain_panel.h: shows the four layers of the region that the eye is over, and their heights. */
#ifndef YD_TERRAIN_PANEL_H
#define YD_TERRAIN_PANEL_H

#include "app/viewer.h"
#include "window/painter.h"

/* All zeroes is closed. */
typedef struct yd_terrain_panel {
    bool open;
    yd_sprite swatches[YD_LAYERS];
    size_t region; /* these two say what the swatches are of */
    uint64_t revision;
} yd_terrain_panel;

/* Closes it. The window's GL context must be current. */
void yd_terrain_panel_close(yd_terrain_panel *panel);

/* The source must be of regions. */
void yd_terrain_panel_paint(yd_terrain_panel *panel, yd_painter *painter, const yd_viewer *viewer,
                            bool shows_materials, yd_rect window);

#endif
