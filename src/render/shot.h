/* shot.h: what one view has to itself on the GPU, and how that is made ready for the passes. */
#ifndef YD_SHOT_H
#define YD_SHOT_H

#include "render/horizon_pass.h"
#include "render/shadow_maps.h"
#include "render/studio.h"
#include "render/targets.h"
#include "render/tiler.h"

typedef struct yd_shot {
    yd_frame_block frame;
    yd_studio *studio;
    yd_targets targets;
    GLuint uniforms;
    yd_shadows shadows;
    yd_shadow_maps shadow_maps;
    yd_occlusion *occlusion;
    yd_tiler *tiler;
    yd_box_pass *boxes;
    yd_horizon_pass *horizons;

    /* Whoever prepares it sets these first. Either may be null. */
    const yd_far_sides *far_sides;      /* borrowed until it is drawn; other horizons are opaque */
    const yd_gate_site *looking_out_of; /* a gate whose horizon is left out */
    bool is_rehearsal; /* the next frame runs the passes of liquid, whether or not it has any */

    /* Of this frame */
    yd_draw_list lists[YD_STREAMS];
    yd_table_texture panes;
    int pane_count;
    yd_gate_draws gates;
    float hidden_nodes[YD_SECTORS]; /* see yd_frontier_haze */
    bool clipped, culling, tiling, submerged, has_liquid;
    bool is_replay; /* its passes draw what they last drew, for another eye, and cull nothing */
} yd_shot;

/* Borrows the studio. */
yd_shot *yd_shot_create(yd_studio *studio);
void yd_shot_destroy(yd_shot *shot);

[[nodiscard]] bool yd_shot_prepare(yd_shot *shot, const yd_view *view, const yd_scene *scene,
                                   const yd_frame_desc *desc, yd_error *error);

/* Whether there is a region's sea of that kind. A plain one is solid. */
bool yd_shot_has_sea(const yd_shot *shot, bool clear);

/* Of the last picture drawn. */
yd_draw_counts yd_shot_counts(const yd_shot *shot);

#endif
