/* view.h: chooses what one camera draws from a scene, and orders what is missing. No GL.
 * A view is a value: set `settings`, call yd_view_update within a frame, and read the rest. */
#ifndef YD_VIEW_H
#define YD_VIEW_H

#include "view/camera.h"
#include "view/scene.h"

typedef struct yd_view_settings {
    yd_camera camera;
    double far_nodes;
    double detail_pixels; /* the largest that a coarse cell may appear; 0 draws every node */
    bool moving;          /* also load what turning or travelling will show */
} yd_view_settings;

/* Where the eye is, which decides how far into caves and under liquid it could see. */
typedef enum yd_shelter {
    YD_OUTSIDE_WORLD,
    YD_IN_THE_OPEN,
    YD_UNDER_COVER,
    YD_IN_LIQUID,
} yd_shelter;

/* A tile that stands for its part of the world, whether or not it is in view. */
typedef struct yd_choice {
    const yd_tile *tile;
    bool in_view;
} yd_choice;

/* Quads that are next to each other in the pool. */
typedef struct yd_draw {
    float origin[3]; /* the section's lowest corner, from the eye */
    float cell_nodes;
    yd_range quads;
} yd_draw;

typedef struct yd_view {
    yd_view_settings settings;

    YD_ARRAY(yd_choice) choices; /* front to back; good until the frame after */
    YD_ARRAY(yd_draw) draws;     /* likewise */
    size_t quad_count;           /* in the draws */
    size_t waiting_in_view;      /* orders without which this picture is not final */
    size_t waiting_around;       /* those, and the ones that turning on the spot would need */

    yd_shelter shelter;
    float interior_nodes;     /* how far out meshes include caves and the ground under liquid */
    uint16_t liquid_name;     /* of what the eye is in */
    int memory_pressure;      /* steps by which detail has given way to the scene's budget */
    double pressure_place[3]; /* where the eye was when that last changed */
} yd_view;

void yd_view_update(yd_view *view, yd_scene *scene);
void yd_view_destroy(yd_view *view);

#endif
