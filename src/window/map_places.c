#include "window/maps.h"

constexpr int MOST_LABELS = 48;
constexpr float LABEL_GAP = 11;

static bool locate(const yd_lens *lens, double x, double z, float point[2]) {
    double exact[2];
    yd_lens_point(lens, (double[]){x, z}, exact);
    point[0] = (float)exact[0];
    point[1] = (float)exact[1];
    return yd_rect_holds(yd_rect_grown(lens->place, LABEL_GAP), point[0], point[1]);
}

/* One that would cover another is left out, until the map is zoomed in. */
static void paint_labels(yd_painter *painter, const yd_places *places, const yd_lens *lens) {
    yd_text_style style = {.backing = YD_SHADE, .padding = 2, .alignment = {1, 0}};
    yd_rect taken[MOST_LABELS];
    int count = 0;
    for (size_t i = places->all.count; i-- > 0 && count < MOST_LABELS;) {
        const yd_bookmark *mark = &places->all.items[i].mark;
        float point[2];
        bool has_room = mark->has_gate
                            ? locate(lens, mark->gate.base[YD_X], mark->gate.base[YD_Z], point)
                            : locate(lens, mark->eye[YD_X], mark->eye[YD_Z], point);
        for (int other = 0; has_room && other < count; other++) {
            yd_rect around = yd_rect_grown(taken[other], taken[other].height / 2);
            around = (yd_rect){around.x - around.width, around.y, 2 * around.width, around.height};
            has_room = !yd_rect_holds(around, point[0], point[1]);
        }
        if (has_room) {
            taken[count++] =
                yd_paint_text(painter, mark->name, point[0] + LABEL_GAP, point[1], &style);
        }
    }
}

void yd_map_paint_places(const yd_map_facts *facts, const yd_lens *lens, bool with_names) {
    const yd_viewer *viewer = facts->viewer;
    float point[2];
    for (size_t i = 0; i < viewer->places.all.count; i++) {
        const yd_bookmark *mark = &viewer->places.all.items[i].mark;
        if (!mark->has_gate && locate(lens, mark->eye[YD_X], mark->eye[YD_Z], point)) {
            yd_paint_bookmark_icon(facts->painter, point[0], point[1]);
        }
    }
    for (size_t i = 0; i < viewer->gates.count; i++) {
        const yd_gate *gate = &viewer->gates.items[i];
        if (locate(lens, gate->site.base[YD_X], gate->site.base[YD_Z], point)) {
            yd_paint_gate_icon(facts->painter, point[0], point[1], !yd_gate_is_idle(gate));
        }
    }
    if (with_names) {
        paint_labels(facts->painter, &viewer->places, lens);
    }
}
