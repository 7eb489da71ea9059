#include "window/maps.h"

constexpr float LARGEST_RADIUS = 104;
constexpr float RADIUS_SHARE = 0.16F; /* of the window's shorter side */
constexpr float MARGIN = 18;
constexpr float RIM = 2;
constexpr float LINE_HEIGHT = 19;
constexpr float LEGEND_WIDTH = 148;
constexpr uint32_t RIM_COLOUR = 0xFFE6EAEE;

/* Caves are small, and coarse cells lose them. */
constexpr double CAVE_MAGNIFICATION = 4;
constexpr double COARSEST_CAVE_SCALE = 2;

/* In the top right corner, or beside the settings panel. */
static yd_disc place_in(const yd_map_facts *facts) {
    const yd_settings_panel *panel = &facts->controls->panel;
    yd_rect window = facts->window;
    float radius = roundf(fminf(RADIUS_SHARE * fminf(window.width, window.height), LARGEST_RADIUS));
    float right = panel->open ? panel->rows.x - MARGIN / 2 : window.width;
    return (yd_disc){roundf(right - MARGIN - radius), MARGIN + radius, radius};
}

/* It zooms in until the server allows all that it shows. */
static yd_sheet sheet_for(const yd_maps *maps, const yd_map_facts *facts, yd_disc place,
                          bool is_cave) {
    double wanted = yd_settings_get(&facts->controls->settings, YD_SET_MINIMAP_SCALE);
    if (is_cave) {
        wanted = fmin(wanted / CAVE_MAGNIFICATION, COARSEST_CAVE_SCALE);
    }
    yd_sheet sheet = yd_sheet_around(facts->viewer, is_cave);
    sheet.ceiling = is_cave ? maps->ceiling : 0;
    sheet.lens.place = yd_rect_around(place);
    sheet.lens.scale = yd_sharp_scale(wanted, yd_painter_density(facts->painter));
    while (sheet.lens.scale * place.radius > sheet.reach_nodes &&
           sheet.lens.scale > YD_FINEST_SCALE) {
        sheet.lens.scale /= 2;
    }
    return sheet;
}

/* The surface stays until all of the cave is ready. */
static yd_sheet choose_sheet(yd_maps *maps, const yd_map_facts *facts, yd_disc place) {
    float density = yd_painter_density(facts->painter);
    yd_sheet surface = sheet_for(maps, facts, place, false);
    yd_sheet cave = sheet_for(maps, facts, place, true);
    bool has_surface = surface.reach_nodes > 0;
    if (cave.reach_nodes > 0 && (maps->under_cover || !has_surface)) {
        maps->shows_cave |= yd_quilt_want(&maps->quilt, &cave, density) || !has_surface;
    } else {
        maps->shows_cave = false;
    }
    if (maps->shows_cave) {
        return cave;
    }
    yd_quilt_want(&maps->quilt, &surface, density);
    return surface;
}

static void paint_legend(const yd_map_facts *facts, yd_disc map, double scale) {
    const double *eye = facts->viewer->view.settings.camera.pose.eye;
    char *position = yd_format("%ld, %ld, %ld", lround(eye[0]), lround(eye[1]), lround(eye[2]));
    const char *shown = facts->position_hidden ? "" : position;
    yd_text_style style = {};
    float text_width = yd_measure_text(facts->painter, shown, 0, 0, &style).width;
    float width = fmaxf(fminf(LEGEND_WIDTH, 2 * map.radius + MARGIN), text_width + 12);
    float height = shown[0] ? 2 * LINE_HEIGHT : LINE_HEIGHT;
    float left = fminf(map.x - width / 2, map.x + map.radius + MARGIN - width);
    yd_rect place = {left, map.y + map.radius + 10, width, height};
    yd_paint_rect(facts->painter, (yd_rect){left, place.y - 2, width, height + 4}, 0xC014181E);
    yd_paint_text(facts->painter, shown, left + width / 2, place.y + LINE_HEIGHT / 2, &style);
    yd_paint_scale(facts->painter,
                   (yd_rect){left, place.y + height - LINE_HEIGHT, width, LINE_HEIGHT}, scale);
    free(position);
}

void yd_minimap_paint(yd_maps *maps, const yd_map_facts *facts) {
    yd_painter *painter = facts->painter;
    yd_disc place = place_in(facts);
    yd_sheet sheet = choose_sheet(maps, facts, place);
    yd_disc allowed = place;
    allowed.radius = (float)fmin(place.radius, sheet.reach_nodes / sheet.lens.scale);

    yd_paint_disc(painter, (yd_disc){place.x, place.y, place.radius + RIM}, RIM_COLOUR);
    yd_paint_disc(painter, place, YD_UNMAPPED_COLOUR);
    yd_painter_clip_disc(painter, allowed);
    yd_quilt_paint(&maps->quilt, painter, &sheet);
    yd_map_paint_places(facts, &sheet.lens, false);
    yd_paint_marker(&maps->marker, painter, (double[]){place.x, place.y},
                    facts->viewer->view.settings.camera.pose.yaw);
    yd_painter_unclip(painter);
    yd_paint_north(painter, place.x, place.y - place.radius - RIM / 2);
    paint_legend(facts, place, sheet.lens.scale);
    if (!facts->viewer->session) {
        facts->controls->map.minimap = sheet.lens;
    }
}
