#include "app/viewer_stats.h"

#include "base/numbers.h"
#include "view/survey.h"

static json_t *describe_levels(const yd_scene_survey *survey) {
    json_t *levels = json_array();
    for (int level = 0; level < YD_LEVEL_COUNT; level++) {
        const yd_level_survey *found = &survey->levels[level];
        json_t *entry = json_object();
        yd_stats_set_count(entry, "cell", 1U << level);
        yd_stats_set_count(entry, "sections", found->sections);
        yd_stats_set_count(entry, "faces", found->faces);
        yd_stats_set_count(entry, "quads", found->quads);
        yd_stats_set_count(entry, "partial", found->partial_quads);
        yd_stats_set_number(entry, "build_ms", found->build_ms);
        json_array_append_new(levels, entry);
    }
    return levels;
}

/* The mean of the frames that were sampled. */
static json_t *describe_passes(const yd_pass_times *times) {
    json_t *passes = json_object();
    for (int i = 0; i < times->count; i++) {
        yd_stats_set_number(passes, times->passes[i].label, times->passes[i].ms / times->frames);
    }
    return passes;
}

static json_t *list_counts(const uint64_t *counts, int count) {
    json_t *list = json_array();
    for (int i = 0; i < count; i++) {
        json_array_append_new(list, json_integer((json_int_t)counts[i]));
    }
    return list;
}

static json_t *name_counts(const uint64_t *counts, const char *const *names, int count) {
    json_t *named = json_object();
    for (int i = 0; i < count; i++) {
        yd_stats_set_count(named, names[i], counts[i]);
    }
    return named;
}

static json_t *describe_requests(yd_request_log *log) {
    json_t *requests = json_object();
    for (int supplier = 0; supplier < YD_SUPPLIERS; supplier++) {
        yd_request_tally tally = yd_request_log_tally(log, (yd_supplier)supplier);
        json_t *entry =
            json_pack("{sIsosososo}", "count", (json_int_t)tally.count, "by_level",
                      list_counts(tally.levels, YD_LEVEL_COUNT), "by_distance",
                      list_counts(tally.distances, YD_DISTANCE_BANDS), "by_direction",
                      name_counts(tally.directions, yd_direction_names, YD_DIRECTIONS), "by_height",
                      name_counts(tally.heights, yd_height_names, YD_HEIGHTS));
        json_object_set_new(requests, yd_supplier_names[supplier], entry);
    }
    return requests;
}

static double mean_of(const yd_timings *timings) {
    double mean = 0;
    for (size_t i = 0; i < timings->count; i++) {
        mean += timings->items[i] / (double)timings->count;
    }
    return mean;
}

static double quantile_of(yd_timings *timings, double fraction) {
    return yd_quantile(timings->items, timings->count, fraction);
}

json_t *yd_stats_of_viewer(yd_viewer *viewer) {
    const yd_view *view = &viewer->view;
    const yd_pose *pose = &view->settings.camera.pose;
    yd_scene_survey survey = yd_view_survey(view);
    json_t *stats = yd_stats_of_source(viewer->source);
    yd_stats_set_number(stats, "complete_s", viewer->complete_s);
    yd_stats_set_number(stats, "frame_ms_median", quantile_of(&viewer->frame_ms, 0.5));
    yd_stats_set_number(stats, "frame_ms_p99", quantile_of(&viewer->frame_ms, 0.99));
    yd_stats_set_number(stats, "main_ms_median", quantile_of(&viewer->main_ms, 0.5));
    yd_stats_set_number(stats, "main_ms_p99", quantile_of(&viewer->main_ms, 0.99));
    yd_stats_set_number(stats, "window_ms_median", quantile_of(&viewer->window_ms, 0.5));
    yd_stats_set_number(stats, "window_ms_mean", mean_of(&viewer->window_ms));
    yd_stats_set_count(stats, "quads_drawn", viewer->counts.quads);
    yd_stats_set_count(stats, "draw_calls", viewer->counts.draws);
    yd_stats_set_count(stats, "sections_occluded", viewer->counts.sections_occluded);
    json_object_set_new(stats, "levels", describe_levels(&survey));
    json_object_set_new(stats, "pass_ms", describe_passes(&viewer->passes));
    json_object_set_new(stats, "requests", describe_requests(viewer->requests));
    yd_stats_set_number(stats, "far_extent", survey.far_extent);
    yd_stats_set_number(stats, "far_reach", survey.far_reach);
    yd_stats_set_count(stats, "bytes_received", viewer->visit.bytes_received);
    yd_stats_set_count(stats, "horizon_bytes", viewer->visit.far.bytes_received);
    yd_stats_set_count(stats, "blocks_received", viewer->visit.blocks_received);
    yd_stats_set_number(stats, "visit_s", viewer->visit.lasted_s);
    yd_stats_set_count(stats, "kawooshes", viewer->kawooshes);
    yd_stats_set_count(stats, "mesh_bytes",
                       viewer->scene->bytes + (viewer->turf ? yd_turf_bytes(viewer->turf) : 0));
    json_object_set_new(stats, "eye", json_pack("[fff]", pose->eye[0], pose->eye[1], pose->eye[2]));
    yd_stats_set_number(stats, "yaw", pose->yaw);
    yd_stats_set_number(stats, "pitch", pose->pitch);
    yd_stats_set_number(stats, "far", view->settings.far_nodes);
    yd_stats_set_number(stats, "hours", viewer->hours);
    json_object_set_new(stats, "minimap_allowed", json_boolean(viewer->minimap_allowed));
    return stats;
}

bool yd_stats_write_viewer(yd_viewer *viewer, const char *path, yd_error *error) {
    return yd_request_log_finish(viewer->requests, error) &&
           (!path || yd_stats_write_and_release(yd_stats_of_viewer(viewer), path, error));
}
