#include "instruments/stage.h"

#include "sources/guess.h"

enum { BUDGET_BYTES = 64 << 20 };

static yd_look guess(const void *, yd_string name) { return yd_guess_look(name); }

yd_stage yd_stage_create(const yd_assets *assets, int first_page) {
    yd_stage stage = {
        .names = yd_names_create(),
        .renderer = yd_renderer_create(YD_FOR_MEASURING),
        .draft = yd_draft_create(),
    };
    stage.skins =
        yd_skins_create(&(yd_skins_desc){.names = stage.names, .assets = assets, .look_of = guess});
    if (first_page > 0) {
        yd_atlas_skip_pages(yd_skins_atlas(stage.skins), first_page - 1);
    }
    return stage;
}

void yd_stage_destroy(yd_stage *stage) {
    yd_renderer_destroy(stage->renderer);
    yd_skins_destroy(stage->skins);
    yd_draft_destroy(stage->draft);
    yd_names_destroy(stage->names);
}

yd_material yd_stage_material(yd_stage *stage, yd_string name, uint8_t param2) {
    return yd_material_of(yd_names_intern(stage->names, name), param2);
}

void yd_stage_clear(yd_stage *stage) {
    yd_cell air = yd_cell_of_node(YD_EMPTY, 0);
    yd_draft_clear(stage->draft);
    uint16_t index = yd_draft_intern(stage->draft, &air);
    for (int cell = 0; cell < YD_SECTION_CELLS; cell++) {
        stage->draft->indices[cell] = index;
        stage->draft->lights[cell] = YD_SUNLIGHT;
    }
}

/* The section stands in for each of its ancestors too. They are split, and so never drawn. */
static bool write_layer(yd_stage *stage, yd_cache *layer, int level, yd_error *error) {
    yd_summary summary = {.holds = YD_HOLDS_MATTER | YD_HOLDS_LIGHT | YD_HOLDS_SUNLIGHT};
    yd_layer_access access = yd_layer_access_create(stage->names);
    for (; level <= YD_TOP_LEVEL; level++, summary.children = 1) {
        const yd_section *section = yd_draft_finish(stage->draft, summary);
        yd_layer_stage(&access, (yd_key){.level = level}, section);
        yd_section_release(section);
    }
    bool ok = yd_cache_begin_writing(layer, error) && yd_cache_put(layer, &access.batch, error) &&
              yd_cache_commit(layer, error);
    yd_cache_end_writing(layer);
    yd_layer_access_destroy(&access);
    return ok;
}

static bool draw(yd_stage *stage, yd_scene *scene, const yd_stage_setup *setup, yd_error *error) {
    yd_view view = {.settings = {.camera = setup->camera,
                                 .far_nodes = setup->far_nodes > 0 ? setup->far_nodes : 1e6,
                                 .smooth_light = !setup->even_light,
                                 .gates = setup->gates}};
    bool ok = true;
    do {
        ok = yd_renderer_update(stage->renderer, &view, scene, error);
        yd_scene_wait(scene);
    } while (ok && view.waiting_around > 0);
    yd_frame_desc frame = {
        .hours = 12, .seconds = setup->seconds, .sky = setup->sky, .clear_air = setup->clear_air};
    ok = ok && yd_renderer_prepare(stage->renderer, &view, scene, frame, error) &&
         yd_renderer_draw(stage->renderer, error);
    yd_view_destroy(&view);
    return ok;
}

yd_exact_pixel *yd_stage_shoot(yd_stage *stage, const yd_stage_setup *setup, yd_error *error) {
    yd_cache *layer = yd_cache_open(nullptr, error);
    if (!layer) {
        return nullptr;
    }
    yd_terrain *terrain = yd_terrain_create(
        &(yd_terrain_desc){.names = stage->names, .layers = {layer}, .budget_bytes = BUDGET_BYTES});
    yd_scene_desc desc = {
        .terrain = terrain, .skins = stage->skins, .threads = 1, .budget_bytes = BUDGET_BYTES};
    yd_scene *scene =
        write_layer(stage, layer, setup->level, error) ? yd_scene_create(&desc, error) : nullptr;
    bool ok = scene && draw(stage, scene, setup, error);
    yd_scene_destroy(scene);
    yd_terrain_destroy(terrain);
    yd_cache_close(layer);
    return ok ? yd_renderer_read_exactly(stage->renderer) : nullptr;
}
