#include "support/studio.h"

#include "render/headless.h"
#include "terrain/key_sets.h"

static yd_error error;

studio open_studio_on(yd_source *source, size_t budget) {
    studio set = {.source = source};
    assert_ok(set.source && yd_source_refresh(set.source, &(yd_pyramid_desc){.threads = 2}, &error),
              error);
    unsigned holds = 0;
    yd_terrain *terrain = yd_source_terrain(set.source);
    assert_ok(yd_terrain_holds(terrain, &holds, &error), error);
    set.skins = yd_source_create_skins(set.source, nullptr, false);
    yd_turf_desc turf = {yd_source_estate(source), yd_source_race(source), 2, budget, false};
    set.turf = turf.estate ? yd_turf_create(&turf) : nullptr;
    yd_scene_desc scene = {
        terrain, set.skins, 2, budget, !(holds & YD_HOLDS_SUNLIGHT) && !yd_source_is_store(source),
        set.turf};
    set.scene = yd_scene_create(&scene, &error);
    assert_ok(set.scene, error);
    set.renderer = yd_renderer_create(YD_FOR_PICTURES);
    set.view.settings = (yd_view_settings){.camera = {.fov = 72, .width = WIDTH, .height = HEIGHT},
                                           .far_nodes = 4000,
                                           .detail_pixels = 1,
                                           .smooth_light = true};
    return set;
}

studio open_studio(landscape *land, const int first[3], const int end[3], size_t budget) {
    static int count;
    char name[32];
    snprintf(name, sizeof name, "world-%d", count++);
    test_map map = create_map(scratch_path(name), false);
    put_landscape(&map, land, first, end);
    yd_source_desc desc = {scratch_path(name), scratch_path("cache"), 8 * YD_MIB, .plain = true};
    studio set = open_studio_on(yd_source_open(&desc, &error), budget);
    set.map = map;
    return set;
}

void close_studio(studio *set) {
    yd_renderer_destroy(set->renderer);
    yd_view_destroy(&set->view);
    yd_scene_destroy(set->scene);
    yd_skins_destroy(set->skins);
    yd_turf_destroy(set->turf);
    yd_source_close(set->source);
    sqlite3_close(set->map.db);
}

bool follow_source(studio *set, yd_table *changed) {
    yd_changes changes = {};
    yd_pyramid_desc desc = {.threads = 1, .changes = &changes};
    assert_ok(yd_source_refresh(set->source, &desc, &error), error);
    yd_terrain_forget(yd_source_terrain(set->source), &changes);
    yd_scene_follow(set->scene, &changes);
    for (size_t i = 0; changed && i < changes.keys.count; i++) {
        yd_keys_put(changed, changes.keys.items[i]);
    }
    free(changes.keys.items);
    return changes.unlisted || changes.keys.count > 0;
}

bool step(studio *set) {
    assert_ok(yd_renderer_update(set->renderer, &set->view, set->scene, &error), error);
    yd_scene_wait(set->scene);
    return set->view.waiting_around == 0;
}

yd_image draw(studio *set, yd_frame_desc desc) {
    assert_ok(yd_renderer_prepare(set->renderer, &set->view, set->scene, desc, &error), error);
    assert_ok(yd_renderer_draw(set->renderer, &error), error);
    return yd_renderer_read(set->renderer, true);
}

yd_image picture_at(studio *set, yd_pose pose, double hours) {
    set->view.settings.camera.pose = pose;
    while (!step(set)) {
    }
    return draw(set, (yd_frame_desc){.hours = hours});
}

int run_with_gl(const struct CMUnitTest *tests, size_t count) {
    return run_in_one_studio(tests, count, nullptr, nullptr);
}

int run_in_one_studio(const struct CMUnitTest *tests, size_t count, CMFixtureFunction open,
                      CMFixtureFunction close) {
    yd_headless *context = yd_headless_create(&error);
    assert_ok(context, error);
    int failures = _cmocka_run_group_tests("tests", tests, count, open, close);
    yd_headless_destroy(context);
    return failures;
}
