#include "app/stats.h"

#include "base/files.h"
#include "base/numbers.h"
#include "view/survey.h"

static void set_count(json_t *object, const char *key, uint64_t count) {
    json_object_set_new(object, key, json_integer((json_int_t)count));
}

static void set_number(json_t *object, const char *key, double number) {
    json_object_set_new(object, key, json_real(number));
}

static json_t *describe_counts(yd_block_counts counts, uint64_t cache_bytes) {
    json_t *stats = yd_must(json_object());
    set_count(stats, "blocks_read", counts.read);
    set_count(stats, "blocks_damaged", counts.damaged);
    set_count(stats, "cache_bytes", cache_bytes);
    return stats;
}

static json_t *describe_source(const yd_source *source) {
    return describe_counts(yd_source_block_counts(source), yd_source_cache_bytes(source));
}

static json_t *describe_levels(const yd_scene_survey *survey) {
    json_t *levels = json_array();
    for (int level = 0; level < YD_LEVEL_COUNT; level++) {
        const yd_level_survey *found = &survey->levels[level];
        json_t *entry = json_object();
        set_count(entry, "cell", 1U << level);
        set_count(entry, "sections", found->sections);
        set_count(entry, "faces", found->faces);
        set_count(entry, "quads", found->quads);
        set_count(entry, "partial", found->partial_quads);
        set_number(entry, "build_ms", found->build_ms);
        json_array_append_new(levels, entry);
    }
    return levels;
}

/* The mean of the frames that were sampled. */
static json_t *describe_passes(const yd_pass_times *times) {
    json_t *passes = json_object();
    for (int i = 0; i < times->count; i++) {
        set_number(passes, times->passes[i].label, times->passes[i].ms / times->frames);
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
        set_count(named, names[i], counts[i]);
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

static bool write_json(FILE *file, const void *content) {
    return json_dumpf(content, file, JSON_INDENT(2) | JSON_REAL_PRECISION(6)) == 0 &&
           fputc('\n', file) != EOF;
}

bool yd_stats_write(const json_t *stats, const char *path, yd_error *error) {
    return !path || yd_write_file(path, write_json, stats, error);
}

static bool write_and_release(json_t *stats, const char *path, yd_error *error) {
    bool ok = yd_stats_write(stats, path, error);
    json_decref(stats);
    return ok;
}

bool yd_stats_write_source(const yd_source *source, const char *path, yd_error *error) {
    return !path || write_and_release(describe_source(source), path, error);
}

bool yd_stats_write_counts(yd_block_counts counts, uint64_t cache_bytes, const char *path,
                           yd_error *error) {
    return !path || write_and_release(describe_counts(counts, cache_bytes), path, error);
}

bool yd_stats_write_map(const yd_source *source, const yd_map_frame *frame, const yd_tileset *tiles,
                        double complete_s, const char *path, yd_error *error) {
    if (!path) {
        return true;
    }
    const yd_map_area *area = &frame->area;
    json_t *stats = describe_source(source);
    set_number(stats, "complete_s", complete_s);
    json_object_set_new(
        stats, "area",
        json_pack("[iiii]", area->low[0], area->low[1], area->high[0], area->high[1]));
    set_count(stats, "scale", (uint64_t)frame->scale);
    if (tiles) {
        set_count(stats, "tiles", tiles->tiles.count);
        set_count(stats, "tiles_drawn", tiles->drawn);
        set_count(stats, "tiles_written", tiles->written);
        set_count(stats, "tiles_removed", tiles->removed);
    }
    return write_and_release(stats, path, error);
}

json_t *yd_stats_of_viewer(yd_viewer *viewer) {
    const yd_view *view = &viewer->view;
    const yd_pose *pose = &view->settings.camera.pose;
    yd_scene_survey survey = yd_view_survey(view);
    json_t *stats = describe_source(viewer->source);
    set_number(stats, "complete_s", viewer->complete_s);
    set_number(stats, "frame_ms_median", quantile_of(&viewer->frame_ms, 0.5));
    set_number(stats, "frame_ms_p99", quantile_of(&viewer->frame_ms, 0.99));
    set_number(stats, "main_ms_median", quantile_of(&viewer->main_ms, 0.5));
    set_number(stats, "main_ms_p99", quantile_of(&viewer->main_ms, 0.99));
    set_number(stats, "window_ms_median", quantile_of(&viewer->window_ms, 0.5));
    set_number(stats, "window_ms_mean", mean_of(&viewer->window_ms));
    set_count(stats, "quads_drawn", viewer->counts.quads);
    set_count(stats, "draw_calls", viewer->counts.draws);
    set_count(stats, "sections_occluded", viewer->counts.sections_occluded);
    json_object_set_new(stats, "levels", describe_levels(&survey));
    json_object_set_new(stats, "pass_ms", describe_passes(&viewer->passes));
    json_object_set_new(stats, "requests", describe_requests(viewer->requests));
    set_number(stats, "far_extent", survey.far_extent);
    set_number(stats, "far_reach", survey.far_reach);
    set_count(stats, "bytes_received", viewer->visit.bytes_received);
    set_count(stats, "horizon_bytes", viewer->visit.far.bytes_received);
    set_count(stats, "blocks_received", viewer->visit.blocks_received);
    set_number(stats, "visit_s", viewer->visit.lasted_s);
    set_count(stats, "kawooshes", viewer->kawooshes);
    set_count(stats, "mesh_bytes",
              viewer->scene->bytes + (viewer->turf ? yd_turf_bytes(viewer->turf) : 0));
    json_object_set_new(stats, "eye", json_pack("[fff]", pose->eye[0], pose->eye[1], pose->eye[2]));
    set_number(stats, "yaw", pose->yaw);
    set_number(stats, "pitch", pose->pitch);
    set_number(stats, "far", view->settings.far_nodes);
    set_number(stats, "hours", viewer->hours);
    json_object_set_new(stats, "minimap_allowed", json_boolean(viewer->minimap_allowed));
    return stats;
}

bool yd_stats_write_viewer(yd_viewer *viewer, const char *path, yd_error *error) {
    return yd_request_log_finish(viewer->requests, error) &&
           (!path || write_and_release(yd_stats_of_viewer(viewer), path, error));
}
