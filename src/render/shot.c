#include "render/shot.h"

#include "render/daylight.h"
#include "render/driver.h"
#include "view/frontier.h"

yd_shot *yd_shot_create(yd_studio *studio) {
    /* calloc does not align as the block's matrices may ask. */
    yd_shot *shot = yd_must(aligned_alloc(alignof(yd_shot), sizeof *shot));
    *shot = (yd_shot){
        .studio = studio,
        .shadow_maps = yd_shadow_maps_create(),
        .occlusion = yd_occlusion_create(&studio->programs),
        .tiler = yd_tiler_create(),
        .boxes = yd_box_pass_create(),
        .horizons = yd_horizon_pass_create(),
    };
    glCreateBuffers(1, &shot->uniforms);
    for (int stream = 0; stream < YD_STREAMS; stream++) {
        shot->lists[stream] = yd_draw_list_create();
    }
    return shot;
}

void yd_shot_destroy(yd_shot *shot) {
    if (!shot) {
        return;
    }
    for (int stream = 0; stream < YD_STREAMS; stream++) {
        yd_draw_list_destroy(&shot->lists[stream]);
    }
    yd_table_texture_destroy(&shot->panes);
    free(shot->gates.items);
    yd_horizon_pass_destroy(shot->horizons);
    yd_box_pass_destroy(shot->boxes);
    yd_tiler_destroy(shot->tiler);
    yd_occlusion_destroy(shot->occlusion);
    yd_shadow_maps_destroy(&shot->shadow_maps);
    yd_shadows_destroy(&shot->shadows);
    yd_targets_destroy(&shot->targets);
    glDeleteBuffers(1, &shot->uniforms);
    free(shot);
}

static void plan_shadows(yd_shot *shot, const yd_view *view, const yd_scene *scene,
                         const yd_frame_desc *desc) {
    const float *to_sun = view->settings.to_sun;
    int texels = yd_shadow_texels(desc->shadows, &view->settings.camera);
    bool cast = texels > 0 && (to_sun[0] != 0 || to_sun[1] != 0 || to_sun[2] != 0);
    if (cast) {
        yd_shadows_update(&shot->shadows, view, scene, texels, desc->afresh);
    } else {
        yd_shadows_destroy(&shot->shadows);
    }
    yd_frame_set_shadows(&shot->frame, view, cast ? &shot->shadows : nullptr);
}

/* One debug view counts the rasteriser's fragments, and another has a second eye. */
static void choose_how_to_draw_quads(yd_shot *shot, const yd_view *view,
                                     const yd_frame_desc *desc) {
    yd_draw_list *solids = &shot->lists[YD_SOLID_QUADS];
    solids->in_batches = yd_current_driver().is_software && !desc->as_on_a_gpu;
    shot->tiling = solids->in_batches && view->draws[YD_SOLID_QUADS].count > 0 &&
                   desc->inspection != YD_INSPECT_OVERDRAW &&
                   desc->inspection != YD_INSPECT_CULLING && shot->frame.perspective > 0;
}

static void describe_frame(yd_shot *shot, const yd_view *view, const yd_scene *scene,
                           const yd_frame_desc *desc) {
    yd_frame_block *frame = &shot->frame;
    yd_sky sky = desc->sky ? *desc->sky : yd_usual_sky();
    *frame = (yd_frame_block){.seconds = (float)fmod(desc->seconds, YD_RIPPLE_SECONDS)};
    yd_frame_set_view(frame, view);
    yd_frame_set_daylight(frame, &sky, desc->hours);
    yd_frame_set_clouds(frame, &sky, view->settings.camera.pose.eye, desc->seconds);
    yd_air_prepare(&shot->studio->air, &sky, yd_skins_assets(scene->desc.skins), frame);
    yd_frontier_haze(view, shot->hidden_nodes);
    plan_shadows(shot, view, scene, desc);
    yd_skin sea = shot->studio->turf ? yd_turf_pass_water(shot->studio->turf) : (yd_skin){};
    const yd_skin *liquid =
        shot->studio->turf ? &sea : yd_skins_find(scene->desc.skins, view->liquid);
    shot->submerged = view->shelter == YD_IN_LIQUID && liquid;
    if (shot->submerged) {
        yd_frame_set_liquid(frame, liquid, view->light);
    }
    if (shot->studio->purpose == YD_FOR_MEASURING) {
        frame->exposure *= YD_MEASURING_LIGHT;
    }
    if (desc->clear_air) {
        frame->haze_per_node = 0;
    }
    choose_how_to_draw_quads(shot, view, desc);
    glNamedBufferData(shot->uniforms, sizeof *frame, frame, GL_STREAM_DRAW);
}

bool yd_shot_has_sea(const yd_shot *shot, bool clear) {
    return shot->studio->turf && yd_turf_pass_water(shot->studio->turf).clear == clear;
}

static void list_draws(yd_shot *shot, const yd_view *view, const yd_frame_desc *desc) {
    const yd_draws *draws = view->draws;
    shot->culling =
        desc->occlusion && draws[YD_SOLID_QUADS].count > 0 && shot->frame.perspective > 0;
    for (int stream = 0; stream < YD_STREAMS; stream++) {
        yd_draw_list *list = &shot->lists[stream];
        if (stream == YD_SOLID_QUADS && shot->tiling) {
            yd_draw_list_set(list, &draws[stream]);
            yd_tiler_set(shot->tiler, &shot->frame, &list->draws, &shot->studio->pool,
                         shot->culling);
        } else if (stream == YD_SOLID_QUADS && shot->culling) {
            yd_draw_list_set(list, &draws[stream]);
            yd_occlusion_prepare(shot->occlusion, list);
        } else {
            yd_draw_list_load(list, &draws[stream]);
        }
    }
    shot->has_liquid = shot->is_rehearsal || shot->submerged || yd_shot_has_sea(shot, true) ||
                       draws[YD_CLEAR_QUADS].count + draws[YD_CLEAR_STREAM].count > 0;
    shot->is_rehearsal = false;
    shot->pane_count = (int)view->panes.count;
    if (view->panes.count > 0) {
        yd_table_texture_fill(&shot->panes, GL_RGBA32UI, view->panes.items,
                              view->panes.count * sizeof *view->panes.items);
    }
}

bool yd_shot_prepare(yd_shot *shot, const yd_view *view, const yd_scene *scene,
                     const yd_frame_desc *desc, yd_error *error) {
    yd_rectangle part = yd_camera_part(&view->settings.camera);
    GLenum format = shot->studio->purpose == YD_FOR_MEASURING ? GL_RGBA32F : GL_RGBA8;
    shot->clipped = view->settings.role == YD_PORTAL_VIEW;
    shot->targets.has_slack = shot->clipped;
    if (!yd_targets_resize(&shot->targets, part.width, part.height, format, error)) {
        return false;
    }
    describe_frame(shot, view, scene, desc);
    list_draws(shot, view, desc);
    if (shot->studio->turf) {
        yd_turf_pass_prepare(shot->studio->turf, view, &shot->frame, desc->simple_materials);
    }
    yd_box_pass_set(shot->boxes, desc->boxes, scene->desc.skins);
    yd_view_list_gates(view, &shot->gates);
    yd_horizon_pass_set(shot->horizons, &shot->gates, &view->settings.camera, shot->looking_out_of,
                        desc->clear_horizons);
    return true;
}

static yd_draw_counts count_unculled(const yd_shot *shot) {
    const yd_draw_list *list = &shot->lists[YD_SOLID_QUADS];
    size_t *quads_of_draws = YD_NEW(size_t, list->draws.count);
    if (shot->tiling) {
        yd_tiler_count(shot->tiler, quads_of_draws);
    } else {
        yd_occlusion_count(shot->occlusion, list->draws.count, quads_of_draws);
    }
    yd_draw_counts counts = yd_draw_list_count(list, quads_of_draws);
    free(quads_of_draws);
    return counts;
}

yd_draw_counts yd_shot_counts(const yd_shot *shot) {
    yd_draw_counts counts =
        shot->studio->turf ? yd_turf_pass_counts(shot->studio->turf) : (yd_draw_counts){};
    if (shot->culling) {
        counts = count_unculled(shot);
    }
    for (int stream = 0; stream < YD_STREAMS; stream++) {
        if (stream != YD_SOLID_QUADS || !shot->culling) {
            counts.quads += shot->lists[stream].quad_count;
            counts.draws += shot->lists[stream].draws.count;
        }
    }
    counts.quads += (size_t)shot->pane_count;
    counts.quads += yd_ring_pass_quads(shot->studio->rings, &shot->gates);
    counts.draws += shot->pane_count > 0;
    return counts;
}
