#include "window/instrument_panel.h"

#include "base/writer.h"
#include "view/survey.h"

#include <inttypes.h>

enum { PASSES_PER_LINE = 4 };

static void write_level(yd_bytes *text, const yd_viewer *viewer, int level,
                        const yd_level_survey *found, const yd_request_tally *tallies) {
    yd_write_format(text,
                    "\n%4d %8" PRIu64 " %8" PRIu64 " %7" PRIu64 " %7" PRIu64 " %8.0f %6" PRIu64,
                    1 << level, found->sections, found->faces, found->quads, found->partial_quads,
                    found->build_ms, tallies[YD_FROM_LOADER].levels[level]);
    if (viewer->session) {
        yd_write_format(text, " %6" PRIu64, tallies[YD_FROM_SERVER].levels[level]);
    }
}

static void write_levels(yd_bytes *text, const yd_viewer *viewer, const yd_request_tally *tallies) {
    yd_scene_survey survey = yd_view_survey(&viewer->view);
    yd_write_format(text, "cell sections    faces   quads partial build ms loader%s",
                    viewer->session ? " server" : "");
    for (int level = 0; level < YD_LEVEL_COUNT; level++) {
        if (survey.levels[level].sections > 0 || tallies[YD_FROM_SERVER].levels[level] > 0) {
            write_level(text, viewer, level, &survey.levels[level], tallies);
        }
    }
    yd_draw_counts counts = yd_renderer_counts(viewer->renderer);
    yd_write_format(text, "\nfar extent %.0f, reach %.0f; %zu draws; ", survey.far_extent,
                    survey.far_reach, counts.draws);
    if (viewer->quality.culling) {
        yd_write_format(text, "%zu sections occluded", counts.sections_occluded);
    } else {
        yd_write_format(text, "no occlusion");
    }
}

static void write_passes(yd_bytes *text, const yd_pass_times *times, const yd_pass_times *earlier) {
    int frames = times->frames - earlier->frames;
    for (int i = 0; frames > 0 && i < times->count; i++) {
        const char *lead = i == 0 ? "\n\nms" : "\n  ";
        yd_write_format(text, "%s %8s %6.2f", i % PASSES_PER_LINE == 0 ? lead : "",
                        times->passes[i].label,
                        (times->passes[i].ms - earlier->passes[i].ms) / frames);
    }
}

static double percent_of(const yd_request_tally *tally, uint64_t count) {
    return 100.0 * (double)count / (double)tally->count;
}

static void write_shares(yd_bytes *text, const yd_request_tally *tally, const uint64_t *counts,
                         const char *const *names, int count) {
    for (int i = 0; i < count; i++) {
        yd_write_format(text, " %s %.0f", names[i], percent_of(tally, counts[i]));
    }
}

static void write_requests(yd_bytes *text, const char *supplier, const yd_request_tally *tally) {
    yd_write_format(text, "\n\n%" PRIu64 " requests to the %s, in %%:", tally->count, supplier);
    write_shares(text, tally, tally->heights, yd_height_names, YD_HEIGHTS);
    yd_write_format(text, "\n ");
    write_shares(text, tally, tally->directions, yd_direction_names, YD_DIRECTIONS);
    yd_write_format(text, "\n  nodes away:");
    for (int band = 0; band < YD_DISTANCE_BANDS; band++) {
        double percent = percent_of(tally, tally->distances[band]);
        if (percent >= 0.5) {
            yd_write_format(text, "  %d+ %.0f", yd_band_nodes(band), percent);
        }
    }
}

char *yd_describe_instruments(const yd_viewer *viewer, const yd_pass_times *earlier) {
    yd_bytes text = {};
    yd_request_tally tallies[YD_SUPPLIERS];
    for (int supplier = 0; supplier < YD_SUPPLIERS; supplier++) {
        tallies[supplier] = yd_request_log_tally(viewer->requests, (yd_supplier)supplier);
    }
    write_levels(&text, viewer, tallies);
    write_passes(&text, &viewer->passes, earlier);
    for (int supplier = 0; supplier < YD_SUPPLIERS; supplier++) {
        if (tallies[supplier].count > 0) {
            write_requests(&text, yd_supplier_names[supplier], &tallies[supplier]);
        }
    }
    yd_write_u8(&text, '\0');
    return (char *)text.items;
}
