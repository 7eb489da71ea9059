#include "commands/commands.h"
#include "instruments/lighting_chart.h"
#include "render/headless.h"

static void print_chart(const yd_lighting_chart *chart) {
    yd_print_line("Haze: the contrast that is left, looking level at noon");
    yd_print_line("%9s %7s %7s %7s", "nodes", "red", "green", "blue");
    for (size_t i = 0; i < chart->haze.count; i++) {
        const yd_haze_reading *haze = &chart->haze.items[i];
        yd_print_line("%9.0f %7.3f %7.3f %7.3f", haze->distance_nodes, haze->left[0], haze->left[1],
                      haze->left[2]);
    }
    yd_print_line("%s", "");
    yd_print_line("Occlusion: the sky's light on the floor, beside open ground's");
    yd_print_line("%9s %9s  %s", "drawn", "integral", "place");
    for (size_t i = 0; i < chart->occlusion.count; i++) {
        const yd_occlusion_reading *floor = &chart->occlusion.items[i];
        yd_print_line("%9.3f %9.3f  %s", floor->drawn, floor->integral, floor->place);
    }
}

bool yd_run_chart(const yd_options *options, yd_error *error) {
    yd_headless *context = yd_headless_create(error);
    yd_lighting_chart chart = {};
    bool ok = context && yd_lighting_chart_measure(options->quality.far_nodes, &chart, error);
    if (ok) {
        print_chart(&chart);
    }
    yd_lighting_chart_destroy(&chart);
    yd_headless_destroy(context);
    return ok;
}
