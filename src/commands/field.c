#include "app/open.h"
#include "commands/commands.h"
#include "instruments/material_field.h"
#include "render/headless.h"

static void print_field(const yd_material_field *field) {
    static const char *const sides[] = {"-X", "+X", "bottom", "top", "-Z", "+Z"};
    yd_print_line("%zu tiles. The worst difference from near terrain on page 0, in linear light:",
                  field->tile_count);
    yd_print_line("page  cell  difference  tile");
    double worst = 0;
    for (size_t page = 0; page < YD_COUNT(YD_FIELD_PAGES); page++) {
        for (int level = page == 0; level < YD_LEVEL_COUNT; level++) {
            const yd_field_error *found = &field->worst[page][level];
            yd_print_line("%4d  %4d  %9.2f%%  %.*s %s", YD_FIELD_PAGES[page], 1 << level,
                          100 * found->share, (int)found->name.length,
                          found->share > 0 ? found->name.text : "",
                          found->share > 0 ? sides[found->side] : "");
            worst = fmax(worst, found->share);
        }
    }
    yd_print_line("worst of all: %.2f%%", 100 * worst);
}

static bool measure(const yd_assets *assets, const char *picture_path, yd_error *error) {
    yd_headless *context = yd_headless_create(error);
    yd_material_field field = {};
    bool ok = context && yd_material_field_measure(assets, &field, error) &&
              (!picture_path || yd_image_write_png(&field.picture, picture_path, error));
    if (ok && !(picture_path && strcmp(picture_path, "-") == 0)) {
        print_field(&field);
    }
    yd_image_destroy(&field.picture);
    yd_headless_destroy(context);
    return ok;
}

bool yd_run_field(const yd_options *options, yd_error *error) {
    unsigned holds = 0;
    yd_source *source = yd_open_source(options, nullptr, &holds, error);
    bool ok = source && (yd_source_assets(source) ||
                         yd_fail(error, "%s: without its game there are no tiles to measure",
                                 options->source));
    ok = ok && measure(yd_source_assets(source), options->picture_path, error);
    yd_source_close(source);
    return ok;
}
