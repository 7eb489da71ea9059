#include "window/maps.h"

constexpr double FIRST_SCALE = 2;
constexpr float BAR_HEIGHT = 32;
constexpr float MARGIN = 14;
constexpr float SCALE_WIDTH = 200;
constexpr float POSITION_WIDTH = 170;
constexpr float FARTHEST_POINTS = 1 << 22; /* in place of infinity */

yd_sheet yd_full_map_aim(const yd_map_facts *facts) {
    yd_map_controls *controls = &facts->controls->map;
    yd_sheet sheet = yd_sheet_around(facts->viewer, false);
    if (controls->zoom == 0) {
        controls->zoom = FIRST_SCALE;
    }
    if (controls->open && controls->panned) {
        memcpy(sheet.lens.middle, controls->lens.middle, sizeof sheet.lens.middle);
    }
    sheet.lens.place = facts->window;
    sheet.lens.scale = yd_sharp_scale(controls->zoom, yd_painter_density(facts->painter));
    controls->lens = sheet.lens;
    return sheet;
}

static void paint_pointer_position(const yd_map_facts *facts, float y) {
    const yd_map_controls *controls = &facts->controls->map;
    double at[2];
    yd_lens_locate(&controls->lens, controls->pointer, at);
    char *text = yd_format("x %ld   z %ld", lround(at[0]), lround(at[1]));
    yd_paint_text(facts->painter, text, MARGIN, y, &(yd_text_style){.alignment = {1, 0}});
    free(text);
}

static void paint_hint(const yd_map_facts *facts, float y) {
    const char *hint = facts->viewer->session
                           ? "Drag to pan, and scroll to zoom. Home finds you, and Esc closes."
                           : "Click to go there. Drag to pan, and scroll to zoom. Esc closes.";
    yd_text_style style = {.colour = YD_FAINT_COLOUR};
    float room = facts->window.width - POSITION_WIDTH - SCALE_WIDTH;
    if (yd_measure_text(facts->painter, hint, 0, 0, &style).width < room) {
        yd_paint_text(facts->painter, hint, POSITION_WIDTH + room / 2, y, &style);
    }
}

static void paint_bar(const yd_map_facts *facts, double scale) {
    yd_rect bar = {0, facts->window.height - BAR_HEIGHT, facts->window.width, BAR_HEIGHT};
    float scale_width = fminf(SCALE_WIDTH, bar.width / 2);
    yd_paint_rect(facts->painter, bar, YD_PANEL_COLOUR);
    if (!facts->position_hidden) {
        paint_pointer_position(facts, bar.y + BAR_HEIGHT / 2);
    }
    paint_hint(facts, bar.y + BAR_HEIGHT / 2);
    yd_paint_scale(facts->painter,
                   (yd_rect){bar.width - scale_width, bar.y, scale_width, BAR_HEIGHT}, scale);
}

void yd_full_map_paint(yd_maps *maps, const yd_map_facts *facts, const yd_sheet *sheet) {
    yd_painter *painter = facts->painter;
    double eye[2];
    yd_lens_point(&sheet->lens, sheet->eye, eye);
    double reach = fmin(sheet->reach_nodes / sheet->lens.scale, FARTHEST_POINTS);

    yd_paint_rect(painter, facts->window, YD_UNMAPPED_COLOUR);
    yd_quilt_want(&maps->quilt, sheet, yd_painter_density(painter));
    yd_painter_clip_disc(painter, (yd_disc){(float)eye[0], (float)eye[1], (float)reach});
    yd_quilt_paint(&maps->quilt, painter, sheet);
    yd_map_paint_places(facts, &sheet->lens, true);
    yd_painter_unclip(painter);
    yd_paint_marker(&maps->marker, painter, eye, facts->viewer->view.settings.camera.pose.yaw);
    yd_paint_north(painter, facts->window.width - 2 * MARGIN, 2 * MARGIN);
    paint_bar(facts, sheet->lens.scale);
}
