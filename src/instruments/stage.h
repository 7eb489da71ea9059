/* stage.h: a world of one section, drawn as any other is, and read back in linear light.
 * Threads: all calls come from the one whose GL context is current. */
#ifndef YD_STAGE_H
#define YD_STAGE_H

#include "render/renderer.h"
#include "terrain/draft.h"

typedef struct yd_stage {
    yd_names *names;
    yd_skins *skins;
    yd_renderer *renderer;
    yd_draft *draft; /* the caller writes the section here. Its lowest node is at 0, 0, 0 */
} yd_stage;

/* Borrows the assets, which may be null. The atlas is filled from `first_page` on. */
yd_stage yd_stage_create(const yd_assets *assets, int first_page);
void yd_stage_destroy(yd_stage *stage);

yd_material yd_stage_material(yd_stage *stage, yd_string name, uint8_t param2);

/* Fills the draft with air in the sun. */
void yd_stage_clear(yd_stage *stage);

typedef struct yd_stage_setup {
    int level;
    yd_camera camera;
    double far_nodes; /* 0 is as far as can be */
    double seconds;
    const yd_sky *sky;
    const yd_gates *gates; /* may be null */
    bool clear_air;
    bool even_light; /* no corner is shaded */
} yd_stage_setup;

/* At noon, with no shadows, and so dim that no highlight is squeezed. Rows run from the bottom up.
 * Release the picture with free(). */
[[nodiscard]] yd_exact_pixel *yd_stage_shoot(yd_stage *stage, const yd_stage_setup *setup,
                                             yd_error *error);

#endif
