#include "render/passes.h"

enum { PANE_VERTICES = 6 };

/* As in pane.frag. */
typedef enum side_of_liquid { BEHIND_LIQUID = -1, EITHER_SIDE, BEFORE_LIQUID } side_of_liquid;

/* Surfaces */

static void set_enabled(GLenum ability, bool enabled) { (enabled ? glEnable : glDisable)(ability); }

static void aim_at(const yd_shot *shot, GLuint framebuffer, GLenum depth_test) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, shot->targets.width, shot->targets.height);
    glDepthFunc(depth_test);
}

static void begin_surfaces(const yd_shot *shot, const yd_target *target) {
    static const float farthest = 0;
    aim_at(shot, target->framebuffer, GL_GREATER);
    glClearBufferfv(GL_DEPTH, 0, &farthest);
}

static void draw_stream(yd_shot *shot, yd_stream stream, bool one_sided) {
    bool of_quads = stream == YD_SOLID_QUADS || stream == YD_CLEAR_QUADS;
    if (shot->lists[stream].draws.count > 0) {
        set_enabled(GL_CULL_FACE, one_sided);
        yd_programs_use(&shot->studio->programs, of_quads ? YD_QUAD_PROGRAM : YD_FACET_PROGRAM);
        yd_draw_list_draw(&shot->lists[stream], &shot->studio->pool);
        glEnable(GL_CULL_FACE);
    }
}

static void draw_phase(yd_shot *shot, yd_phase phase) {
    yd_draw_list *list = &shot->lists[YD_SOLID_QUADS];
    yd_stopwatch_lap(&shot->studio->stopwatch, "cull");
    if (!shot->is_replay) {
        yd_occlusion_cull(shot->occlusion, phase, list, &shot->studio->pool);
    }
    yd_stopwatch_lap(&shot->studio->stopwatch, "solids");
    /* A quad wins a tie with a facet in either phase, as it does when all quads come first. */
    aim_at(shot, shot->targets.solid.framebuffer, GL_GEQUAL);
    yd_occlusion_draw(shot->occlusion, phase, list, &shot->studio->pool);
    glDepthFunc(GL_GREATER);
}

/* Facets come after the quads that were seen last, which hide many of their costly pixels, and
 * before the test of the rest, which they hide in turn. */
static void draw_solids(yd_shot *shot) {
    const yd_targets *targets = &shot->targets;
    bool culls_in_phases = shot->culling && !shot->tiling;
    begin_surfaces(shot, &targets->solid);
    if (shot->tiling) {
        yd_tiler_finish(shot->tiler, &targets->solid);
    }
    if (!shot->is_replay) {
        yd_horizon_pass_cover(shot->horizons, &shot->studio->programs);
    }
    if (culls_in_phases) {
        draw_phase(shot, YD_RECALL);
    } else if (!shot->tiling) {
        draw_stream(shot, YD_SOLID_QUADS, true);
    }
    yd_ring_pass_draw(shot->studio->rings, &shot->gates, &shot->studio->programs, YD_RING_PROGRAM);
    draw_stream(shot, YD_ONE_SIDED_STREAM, true);
    draw_stream(shot, YD_TWO_SIDED_STREAM, false);
    if (culls_in_phases) {
        yd_stopwatch_lap(&shot->studio->stopwatch, "cull");
        yd_occlusion_reduce_depths(shot->occlusion, targets);
        draw_phase(shot, YD_RETEST);
    }
    yd_box_pass_draw(shot->boxes, &shot->studio->programs);
    if (shot->studio->turf) {
        yd_turf_pass_draw_ground(shot->studio->turf);
    }
    if (yd_shot_has_sea(shot, false)) {
        yd_turf_pass_draw_water(shot->studio->turf, 0);
    }
}

/* `hiding` is a texture of depths that the sea need not be drawn behind, or 0. */
static void draw_liquid_faces(yd_shot *shot, GLuint hiding) {
    if (yd_shot_has_sea(shot, true)) {
        yd_turf_pass_draw_water(shot->studio->turf, hiding);
    }
    glEnable(GL_DEPTH_CLAMP); /* a swimmer's eye comes nearer than the near plane */
    draw_stream(shot, YD_CLEAR_QUADS, !shot->submerged);
    draw_stream(shot, YD_CLEAR_STREAM, false);
    glDisable(GL_DEPTH_CLAMP);
}

static void draw_liquid(yd_shot *shot) {
    if (shot->has_liquid) {
        yd_targets_add_clear(&shot->targets);
        begin_surfaces(shot, &shot->targets.clear);
        if (shot->submerged) { /* when every pixel is read */
            glClearBufferuiv(GL_COLOR, 0, (const GLuint[4]){});
        }
        draw_liquid_faces(shot, shot->targets.solid.depths);
    }
}

static void draw_shadows(yd_shot *shot) {
    glDepthFunc(GL_GREATER);
    shot->studio->programs.clipping = false; /* what is behind a gate still casts a shadow */
    yd_shadow_maps_draw(&shot->shadow_maps, &shot->shadows, &shot->studio->pool,
                        shot->studio->turf ? yd_turf_pass_sods(shot->studio->turf) : nullptr,
                        shot->studio->rings, &shot->studio->programs);
    glBindBufferBase(GL_UNIFORM_BUFFER, YD_BINDING_FRAME, shot->uniforms);
    shot->studio->programs.clipping = shot->clipped;
}

/* Shading */

static void shade_sky(yd_shot *shot) {
    glDepthMask(GL_FALSE);
    aim_at(shot, shot->targets.over_solid, GL_GEQUAL);
    glDisable(GL_CULL_FACE);
    yd_air_draw_sky(&shot->studio->air, &shot->studio->programs);
    glBindTextureUnit(YD_UNIT_ATLAS, shot->studio->paints.atlas.texture);
    glEnable(GL_CULL_FACE);
}

static void shade_solids(yd_shot *shot) {
    const yd_targets *targets = &shot->targets;
    glTextureBarrier(); /* from here on, depths are read while they are being tested against */
    glBindTextureUnit(YD_UNIT_SURFACES, targets->solid.colours);
    glBindTextureUnit(YD_UNIT_DEPTHS, targets->solid.depths);
    glBindTextureUnit(YD_UNIT_CLEAR_DEPTHS, shot->has_liquid ? targets->clear.depths : 0);
    if (!shot->is_replay) {
        yd_horizon_pass_hollow(shot->horizons, &shot->studio->programs);
    }
    aim_at(shot, targets->over_solid, GL_LESS);
    if (!yd_shot_has_sea(shot, true)) {
        yd_programs_cover(&shot->studio->programs, YD_SHADE_PROGRAM);
    }
    if (shot->studio->turf) {
        yd_turf_pass_shade(shot->studio->turf);
    }
}

static void draw_horizons(yd_shot *shot) {
    if (shot->is_replay) {
        return; /* they are found along the rays of the eye that they were set for */
    }
    aim_at(shot, shot->targets.over_solid, GL_GREATER);
    yd_horizon_pass_draw(shot->horizons, shot->far_sides, &shot->studio->programs);
}

static void draw_panes(yd_shot *shot, side_of_liquid side) {
    if (shot->pane_count > 0) {
        aim_at(shot, shot->targets.over_solid, GL_GREATER);
        glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
        glBindTextureUnit(YD_UNIT_QUADS, shot->studio->pool.texture);
        glBindTextureUnit(YD_UNIT_PANES, shot->panes.texture);
        yd_programs_use(&shot->studio->programs, YD_PANE_PROGRAM);
        glUniform1f(YD_LOCATION_SIDE_OF_LIQUID, (float)side);
        yd_programs_draw(&shot->studio->programs, YD_PANE_PROGRAM,
                         PANE_VERTICES * shot->pane_count);
    }
}

/* Glass and liquid, from back to front. */
static void blend_the_rest(yd_shot *shot) {
    bool from_outside = shot->has_liquid && !shot->submerged;
    glEnable(GL_BLEND);
    draw_panes(shot, from_outside ? BEHIND_LIQUID : EITHER_SIDE);
    if (shot->has_liquid) {
        aim_at(shot, shot->targets.over_clear, from_outside ? GL_LESS : GL_ALWAYS);
        glBlendFunc(GL_ONE, GL_SRC1_COLOR);
        glBindTextureUnit(YD_UNIT_SURFACES, shot->targets.clear.colours);
        yd_programs_cover(&shot->studio->programs,
                          from_outside ? YD_WATER_PROGRAM : YD_MURK_PROGRAM);
    }
    if (from_outside) {
        draw_panes(shot, BEFORE_LIQUID);
    }
    glDisable(GL_BLEND);
    glDepthMask(GL_TRUE);
}

static const struct {
    const char *label;
    void (*draw)(yd_shot *shot);
} passes[] = {
    {"shadows", draw_shadows}, {"solids", draw_solids}, {"liquid", draw_liquid},
    {"sky", shade_sky},        {"shade", shade_solids}, {"horizons", draw_horizons},
    {"blend", blend_the_rest},
};

void yd_passes_draw(yd_shot *shot) {
    if (shot->tiling && !shot->studio->stopwatch.times) { /* timed passes must not overlap */
        yd_tiler_start(shot->tiler);
    }
    yd_air_bind(&shot->studio->air, shot->hidden_nodes);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    for (size_t i = 0; i < YD_COUNT(passes); i++) {
        glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, passes[i].label);
        yd_stopwatch_lap(&shot->studio->stopwatch, passes[i].label);
        passes[i].draw(shot);
        glPopDebugGroup();
    }
    glDisable(GL_CULL_FACE);
    glDisable(GL_DEPTH_TEST);
}

void yd_passes_finish_depths(yd_shot *shot) {
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    aim_at(shot, shot->targets.solid.framebuffer, GL_GREATER);
    draw_liquid_faces(shot, 0);
    draw_panes(shot, EITHER_SIDE);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glDisable(GL_CULL_FACE);
    glDisable(GL_DEPTH_TEST);
}
