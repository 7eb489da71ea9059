#include "window/errands.h"

#include "base/numbers.h"
#include "view/footing.h"

/* Finding */

double yd_nodes_to(const yd_viewer *viewer, const yd_place *place) {
    const double *eye = viewer->view.settings.camera.pose.eye;
    double at[3];
    memcpy(at, place->mark.eye, sizeof at);
    if (place->mark.has_gate) {
        yd_gate_to_world(&place->mark.gate, (double[3]){}, at);
    }
    return yd_distance(at, eye);
}

const yd_place *yd_nearest_gate(const yd_viewer *viewer) {
    const yd_place *nearest = nullptr;
    double least = INFINITY;
    for (size_t i = 0; i < viewer->places.all.count; i++) {
        const yd_place *place = &viewer->places.all.items[i];
        if (place->mark.has_gate && yd_nodes_to(viewer, place) < least) {
            least = yd_nodes_to(viewer, place);
            nearest = place;
        }
    }
    return nearest;
}

const yd_place *yd_partner_of(const yd_viewer *viewer, const yd_place *gate) {
    const yd_gate_site *site = yd_dialler_partner(&viewer->places.dialler, &gate->mark.gate);
    for (size_t i = 0; site && i < viewer->places.all.count; i++) {
        const yd_place *place = &viewer->places.all.items[i];
        if (place->mark.has_gate && yd_gate_sites_equal(&place->mark.gate, site)) {
            return place;
        }
    }
    return nullptr;
}

/* Bookmarks */

/* So that the file is easy to read. */
static double rounded(double value) { return round(100 * value) / 100; }

bool yd_add_bookmark(yd_viewer *viewer, const char *name, yd_error *error) {
    const yd_pose *pose = &viewer->view.settings.camera.pose;
    yd_bookmark mark = {
        .eye = {rounded(pose->eye[0]), rounded(pose->eye[1]), rounded(pose->eye[2])},
        .yaw = rounded(pose->yaw),
        .pitch = rounded(pose->pitch)};
    if (!yd_places_reload(&viewer->places, error)) {
        return false;
    }
    snprintf(mark.name, sizeof mark.name, "%s", name);
    for (int number = 1; !name[0] && (number == 1 || yd_places_find(&viewer->places, mark.name));
         number++) {
        snprintf(mark.name, sizeof mark.name, "Place %d", number);
    }
    return yd_places_change(&viewer->places, nullptr, &mark, error);
}

/* As the file has it now, so that what another window has done to it is kept. */
static bool fetch(yd_places *places, const char *name, yd_bookmark *mark, yd_error *error) {
    const yd_place *place =
        yd_places_reload(places, error) ? yd_places_demand(places, name, error) : nullptr;
    if (place) {
        *mark = place->mark;
    }
    return place != nullptr;
}

bool yd_rename_bookmark(yd_viewer *viewer, const char *name, const char *new_name,
                        yd_error *error) {
    yd_bookmark mark;
    if (!fetch(&viewer->places, name, &mark, error)) {
        return false;
    }
    snprintf(mark.name, sizeof mark.name, "%s", new_name);
    return yd_places_change(&viewer->places, name, &mark, error);
}

static bool check_room(const yd_places *places, const yd_gate_site *site, yd_error *error) {
    for (size_t i = 0; i < places->all.count; i++) {
        const yd_bookmark *other = &places->all.items[i].mark;
        bool overlaps = other->has_gate;
        for (int axis = 0; axis < 3; axis++) {
            overlaps &= abs(other->gate.base[axis] - site->base[axis]) < YD_GATE_FRAME_NODES;
        }
        if (overlaps) {
            return yd_fail(error, "the gate \"%s\" is in the way", other->name);
        }
    }
    return true;
}

bool yd_toggle_gate(yd_viewer *viewer, const char *name, yd_error *error) {
    yd_place place = {};
    if (!fetch(&viewer->places, name, &place.mark, error)) {
        return false;
    }
    yd_pose pose = yd_place_pose(&place);
    place.mark.has_gate = !place.mark.has_gate;
    bool has_site = !place.mark.has_gate || (yd_find_footing(yd_source_terrain(viewer->source),
                                                             yd_source_estate(viewer->source),
                                                             &pose, &place.mark.gate, error) &&
                                             check_room(&viewer->places, &place.mark.gate, error));
    return has_site && yd_places_change(&viewer->places, name, &place.mark, error);
}

/* Dialling */

bool yd_dial_place(yd_viewer *viewer, const yd_place *to, yd_error *error) {
    const yd_place *from = yd_nearest_gate(viewer);
    if (from == to) {
        return yd_fail(error, "that is the nearest gate, which does the dialling; choose another");
    }
    return yd_places_dial(&viewer->places, from ? from : to, to, viewer->places.dialler.now_s,
                          error);
}

bool yd_hang_up(yd_viewer *viewer, yd_error *error) {
    const yd_place *gate = yd_nearest_gate(viewer);
    if (!gate || !yd_dialler_call_at(&viewer->places.dialler, &gate->mark.gate)) {
        return yd_fail(error, "the nearest gate is not connected");
    }
    yd_dialler_hang_up(&viewer->places.dialler, &gate->mark.gate);
    return true;
}

bool yd_work_gate(yd_viewer *viewer) {
    yd_dialler *dialler = &viewer->places.dialler;
    const yd_place *gate = yd_nearest_gate(viewer);
    const yd_place *partner = gate ? yd_partner_of(viewer, gate) : nullptr;
    if (!partner) {
        return false;
    }
    const yd_call *call = yd_dialler_call_at(dialler, &gate->mark.gate);
    if (!call) {
        yd_dialler_dial(dialler, &gate->station, &partner->station, dialler->now_s);
    } else if (yd_dialler_is_open(dialler, call, dialler->now_s)) {
        yd_dialler_hang_up(dialler, &gate->mark.gate);
    } else {
        yd_dialler_hurry(dialler, &gate->mark.gate);
    }
    return true;
}
