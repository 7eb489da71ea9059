#include "app/open.h"
#include "app/progress_bar.h"
#include "app/stats.h"
#include "base/numbers.h"
#include "commands/commands.h"
#include "commands/map_folder.h"
#include "commands/outputs.h"
#include "map/coverage.h"
#include "map/estate_map.h"

/* The sides of the largest square pictures that are drawn unasked. Few programs open more than the
 * first, and predicted land takes far longer than real land to draw. */
enum { REAL_PIXELS = 16384, PREDICTED_PIXELS = 2048 };

/* Below this scale every predicted tree is placed, so the time goes by nodes and not by pixels. */
enum { UNPLANTED_SCALE = 8, PLANTED_NODES = 4096 };

static yd_map_area area_between(const int corners[4]) {
    return (yd_map_area){{yd_min(corners[0], corners[2]), yd_min(corners[1], corners[3])},
                         {yd_max(corners[0], corners[2]), yd_max(corners[1], corners[3])}};
}

static bool has_no_end(const yd_source *source) {
    const yd_prediction *prediction = yd_source_prediction(source);
    return prediction && !yd_prediction_bake(prediction);
}

/* All of a bake or of regions, or else all that is real, and around that some of what is predicted.
 */
static bool choose_area(const yd_options *options, yd_source *source, yd_map_area *area,
                        yd_error *error) {
    const yd_prediction *prediction = yd_source_prediction(source);
    if (yd_source_estate(source)) {
        *area = yd_estate_map_area(yd_source_estate(source));
        return true;
    }
    if (prediction && yd_prediction_bake(prediction)) {
        yd_bake_facts bake = yd_bake_facts_of(yd_prediction_bake(prediction));
        *area = (yd_map_area){{bake.low[0], bake.low[1]}, {bake.high[0], bake.high[1]}};
        return true;
    }
    if (!yd_map_measure(yd_source_real_terrain(source), area, error)) {
        return false;
    }
    if (area->low[0] > area->high[0]) {
        *area = (yd_map_area){{-1, -1}, {0, 0}};
    }
    if (prediction) {
        yd_map_widen(area, PREDICTED_PIXELS * yd_max(options->map_scale, 1));
    }
    return true;
}

static int choose_scale(const yd_options *options, const yd_source *source,
                        const yd_map_area *area) {
    if (!yd_source_prediction(source)) {
        return yd_map_goes_to_folder(options) ? 1 : yd_map_scale_to_fit(area, REAL_PIXELS);
    }
    bool is_small = yd_map_scale_to_fit(area, PLANTED_NODES) == 1;
    return is_small ? 1 : yd_max(yd_map_scale_to_fit(area, PREDICTED_PIXELS), UNPLANTED_SCALE);
}

static bool choose_frame(const yd_options *options, yd_source *source, yd_map_frame *frame,
                         yd_error *error) {
    *frame = (yd_map_frame){area_between(options->map_corners), yd_max(options->map_scale, 1)};
    if (options->has_area) {
        return true;
    }
    if (!choose_area(options, source, &frame->area, error)) {
        return false;
    }
    if (!options->map_scale) {
        frame->scale = choose_scale(options, source, &frame->area);
    }
    yd_map_align(frame);
    if (has_no_end(source)) {
        yd_log("%s: predicted land has no end, so this is its middle; --area chooses another part",
               options->source);
    }
    if (!options->map_scale && frame->scale > 1) {
        yd_log("%s: it is large, so a pixel is %d nodes wide; --scale chooses another",
               options->source, frame->scale);
    }
    return true;
}

static bool needs_only_tops(const yd_options *options) {
    return options->map_scale <= 1 && options->map_slice[0] == -YD_MAP_REACH &&
           options->map_slice[1] == YD_MAP_REACH && !yd_map_goes_to_folder(options);
}

/* Reads as much of the source as the map needs, and chooses its frame. */
static bool prepare(const yd_options *options, yd_source *source, yd_map_frame *frame,
                    yd_error *error) {
    const yd_skim *skim = nullptr;
    if (needs_only_tops(options) && !yd_skim_source(source, options, &skim, error)) {
        return false;
    }
    if (skim) {
        yd_map_area all = {{skim->low[0], skim->low[1]}, {skim->high[0], skim->high[1]}};
        *frame = (yd_map_frame){options->has_area ? area_between(options->map_corners) : all, 1};
        if (options->has_area || options->map_scale || choose_scale(options, source, &all) == 1) {
            return true;
        }
    }
    unsigned holds = 0;
    return yd_index_source(source, options, &holds, error) &&
           (holds & YD_HOLDS_MATTER || yd_explain_emptiness(options, holds, error)) &&
           choose_frame(options, source, frame, error);
}

static void tell_result(const yd_options *options, const yd_map_frame *frame,
                        const yd_tileset *tiles, bool is_blank) {
    const yd_map_area *area = &frame->area;
    const char *path = options->picture_path;
    char *result = tiles ? yd_format("%s%sindex.html: %zu tiles, %zu of them written now", path,
                                     path[strlen(path) - 1] == '/' ? "" : "/", tiles->tiles.count,
                                     tiles->written)
                         : yd_format("%s: %d by %d pixels", path, yd_map_frame_pixels(frame, 0),
                                     yd_map_frame_pixels(frame, 1));
    yd_log("%s, for --area %d,%d,%d,%d --scale %d", result, area->low[0], area->low[1],
           area->high[0], area->high[1], frame->scale);
    free(result);
    if (tiles ? tiles->tiles.count == 0 : is_blank) {
        yd_log("%s: there is nothing in that area and slice, so the picture is transparent",
               options->source);
    }
}

/* Null unless the source is of regions. */
static yd_spotter *spot_regions(const yd_source *source, yd_slice slice) {
    if (!yd_source_estate(source)) {
        return nullptr;
    }
    yd_race_wait(yd_source_race(source));
    return yd_estate_spotter_create(yd_source_estate(source), yd_source_race(source), slice);
}

/* `folder` is null for one picture. */
static bool draw(const yd_options *options, yd_source *source, yd_map_frame frame,
                 yd_map_folder *folder, yd_error *error) {
    yd_progress_bar bar = yd_progress_bar_start("Mapping");
    yd_poster_desc desc = {
        .terrain = yd_source_terrain(source),
        .skins = yd_source_create_skins(source, yd_source_assets(source), options->plain),
        .frame = frame,
        .slice = {options->map_slice[0], options->map_slice[1]},
        .budget_bytes = yd_mesh_budget_bytes(options, source),
        .threads = options->threads,
        .progress = {yd_progress_bar_report, &bar},
    };
    desc.spotter = spot_regions(source, desc.slice);
    bool is_blank = false;
    bool ok = folder ? yd_map_folder_write(folder, options, source, &desc, error)
                     : yd_poster_write(&desc, options->picture_path, &is_blank, error);
    yd_progress_bar_end(&bar);
    yd_spotter_destroy(desc.spotter);
    yd_skins_destroy(desc.skins);
    const yd_tileset *tiles = folder ? &folder->tileset : nullptr;
    if (ok) {
        tell_result(options, &frame, tiles, is_blank);
    }
    return ok && yd_stats_write_map(source, &frame, tiles, yd_now_s() - options->started_s,
                                    options->stats_path, error);
}

bool yd_run_map(const yd_options *options, yd_error *error) {
    yd_map_folder storage = {};
    yd_map_folder *folder = yd_map_goes_to_folder(options) ? &storage : nullptr;
    yd_map_frame frame;
    yd_source *source = yd_open_named_source(options, error);
    bool ok = source && (!folder || yd_map_folder_open(folder, options->picture_path, error)) &&
              prepare(options, source, &frame, error) &&
              draw(options, source, frame, folder, error);
    yd_map_folder_close(&storage);
    yd_source_close(source);
    return ok;
}
