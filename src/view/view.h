/* view.h: chooses what one camera draws from a scene, and orders what is missing. No GL.
 * A view is a value: set `settings`, call yd_view_update within a frame, and read the rest. */
#ifndef YD_VIEW_H
#define YD_VIEW_H

#include "view/bounds.h"
#include "view/camera.h"
#include "view/gate_lights.h"
#include "view/scene.h"

typedef enum yd_view_role {
    YD_MAIN_VIEW,    /* the first of its frame */
    YD_PORTAL_VIEW,  /* looks out of a gate, from behind it */
    YD_ARRIVAL_VIEW, /* is never drawn, and only loads */
} yd_view_role;

/* Positions are from the eye. */
typedef struct yd_portal_settings {
    float plane[4];     /* nothing shows where this is negative */
    float threshold[3]; /* just past that. The shelter is judged here, and not at the eye. */
} yd_portal_settings;

typedef struct yd_view_settings {
    yd_camera camera;
    double far_nodes;
    double detail_pixels; /* the largest that a coarse cell may appear; 0 draws every node */
    bool smooth_light;
    vec3 to_sun;    /* to load what casts a shadow into view; all zeroes if nothing does */
    bool moving;    /* also load what turning or travelling will show */
    bool all_round; /* nothing is left out for where it lies, or for the way that it faces */
    yd_view_role role;
    yd_portal_settings portal; /* all zeroes in any other role */

    const yd_gates *gates;     /* borrowed, and may change between frames; may be null */
    double gate_nodes;         /* how far they are drawn; 0 is as far as terrain */
    double gate_detail_pixels; /* how far a ring's outline may be out; 0 draws all in full */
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
    bool in_view, shades_view;
} yd_choice;

/* Quads, or facets, that are next to each other in the pool. Facets are counted in fours of units.
 */
typedef struct yd_draw {
    float origin[3]; /* the section's lowest corner, from the eye */
    float cell_nodes;
    yd_range quads;
    yd_bounds bounds; /* around its quads; of no use for facets */
} yd_draw;

typedef YD_ARRAY(yd_draw) yd_draws;

/* Each is drawn in its own way. */
typedef enum yd_stream {
    YD_SOLID_QUADS,
    YD_CLEAR_QUADS,
    YD_ONE_SIDED_STREAM,
    YD_TWO_SIDED_STREAM,
    YD_CLEAR_STREAM,
} yd_stream;

enum { YD_STREAMS = YD_CLEAR_STREAM + 1 };

typedef struct yd_drawn_pane {
    float origin[3];
    uint32_t facet;
} yd_drawn_pane;

typedef struct yd_sod_draw {
    const yd_sod *sod;
    const yd_lawn *lawn;
    uint32_t slot;
    int stride_power; /* of two: how many cells apart the points that are drawn are */
    /* For each edge, four bits for each block along it: likewise, but in metres. */
    uint32_t seams[YD_SOD_EDGES];
    uint32_t walls; /* a bit for each edge that is the estate's */
    bool walls_alone, in_view;
    float distance;
} yd_sod_draw;

typedef YD_ARRAY(yd_sod_draw) yd_sod_draws;

enum { YD_SECTORS = 64 };

typedef struct yd_view {
    yd_view_settings settings;
    size_t ceded_bytes; /* of the scene's budget, to other views */

    YD_ARRAY(yd_choice) choices;             /* front to back; good until the frame after */
    yd_draws draws[YD_STREAMS];              /* likewise */
    YD_ARRAY(yd_drawn_pane) panes;           /* back to front */
    YD_ARRAY(struct yd_ranked_pane) ranking; /* scratch */
    yd_sod_draws sods;                       /* front to back, whether or not in view */
    size_t quad_count;                       /* of all those, facets too */
    size_t waiting_in_view;                  /* orders without which this picture is not final */
    size_t waiting_around; /* those, its shadows', and what turning on the spot would need */
    size_t needed_bytes;   /* for a guest, beyond what earlier guests need */
    YD_ARRAY(struct yd_visited_tile) visited; /* for yd_view_resume */

    /* Seen from above, where each ray of frontier.h first meets terrain and last leaves it. */
    float terrain_begins[YD_SECTORS], terrain_ends[YD_SECTORS];

    yd_gate_lights gate_lights;

    yd_shelter shelter;
    float far_nodes;      /* parallel rays have no limit */
    float split_nodes;    /* within this a node is large enough for its shape and smooth light */
    float interior_nodes; /* how far out meshes include caves */
    yd_material liquid;   /* that the eye is in */
    float water_height;   /* of turf, at the eye */
    uint8_t light;        /* at the eye */
    int memory_pressure;  /* steps by which detail has given way to the scene's budget */
    double pressure_place[3]; /* where the eye was when that last changed */
    vec3 heading;             /* the way that the eye last moved */
    double last_eye[3];
} yd_view;

/* Counts things without which the picture is not final. */
static inline void yd_view_count_waiting(yd_view *view, size_t count) {
    view->waiting_in_view += count;
    view->waiting_around += count;
}

/* As far as the nearest point looks. */
static inline float yd_view_distance(const yd_view *view, const yd_bounds *bounds) {
    return yd_camera_apparent_distance(&view->settings.camera, yd_bounds_distance(bounds));
}

/* Within this, the section's cells would appear too large. */
static inline float yd_view_split_distance(const yd_view *view, yd_key key) {
    return glm_min(view->split_nodes * (float)yd_key_cell_nodes(key), view->far_nodes);
}

/* The planes that enclose all that it can see, from the eye. */
void yd_view_frustum(const yd_view *view, vec4 frustum[6]);

void yd_view_update(yd_view *view, yd_scene *scene);
void yd_view_destroy(yd_view *view);

/* Tiles hold the choices of one view at a time. This puts back those of one that was updated in
 * this frame, for whatever reads them, as shadows do. */
void yd_view_resume(const yd_view *view);

#endif
