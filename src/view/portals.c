#include "view/portals.h"

#include "base/numbers.h"
#include "gate/dimensions.h"
#include "view/gate_bounds.h"
#include "view/gate_draws.h"

/* In the far gate's space: the eye of someone who has just stepped out. */
static const double arrival_eye[3] = {0, -1, 1};

constexpr int BENDING_PIXELS = 18;      /* the most that a ripple moves what is seen through it */
constexpr double JUMP_NODES = 8;        /* a traveller comes out nearer than this to that */
constexpr double THRESHOLD_NODES = 0.6; /* the node in front of the frame */

static double distance_to(const yd_gate_site *site, const double local[3], const double eye[3]) {
    double world[3];
    yd_gate_to_world(site, local, world);
    return yd_distance(world, eye);
}

static bool same_connection(const yd_gate *a, const yd_gate *b) {
    return yd_gate_sites_equal(&a->site, &b->site) && yd_gate_sites_equal(&a->far, &b->far);
}

/* Choosing */

/* About how many pixels the horizon covers, were it in the middle of the picture. It is 0 from
 * behind, where there is nothing to see. */
static double apparent_area(const yd_gate *gate, const yd_camera *camera) {
    double eye[3];
    yd_gate_from_world(&gate->site, camera->pose.eye, eye);
    double distance = yd_distance(eye, (double[3]){});
    if (eye[YD_Z] < 0) {
        return 0;
    }
    double slant = distance < YD_RING_OUTER ? 1 : eye[YD_Z] / distance;
    double radius = yd_camera_focal_pixels(camera) * YD_RING_MOUTH / fmax(distance, YD_NEAR_NODES);
    return M_PI * radius * radius * slant;
}

static bool looks_out(const yd_gate *gate) { return gate->linked && yd_gate_is_open(gate); }

/* The largest first. All of the picture is judged, so that its parts agree. Returns how many. */
static int choose_gates(const yd_gates *gates, yd_camera camera,
                        const yd_gate *chosen[YD_MOST_PORTALS + 1]) {
    camera.part = (yd_rectangle){};
    int count = 0;
    for (size_t i = 0; i < gates->count; i++) {
        const yd_gate *gate = &gates->items[i];
        double area = looks_out(gate) ? apparent_area(gate, &camera) : 0;
        if (area < YD_LEAST_PORTAL_PIXELS * YD_LEAST_PORTAL_PIXELS ||
            yd_horizon_rectangle(&gate->site, &camera).width == 0) {
            continue;
        }
        int place = count;
        for (; place > 0 && apparent_area(chosen[place - 1], &camera) < area; place--) {
            chosen[place] = chosen[place - 1];
        }
        chosen[place] = gate;
        count = yd_min(count + 1, YD_MOST_PORTALS);
    }
    return count;
}

int yd_portals_find(const yd_portals *portals, const yd_gate *gate) {
    for (int i = 0; i < YD_MOST_PORTALS; i++) {
        if (portals->portals[i].number && same_connection(&portals->portals[i].gate, gate)) {
            return i;
        }
    }
    return -1;
}

static void release(yd_portal *portal) {
    yd_view_destroy(&portal->view);
    *portal = (yd_portal){};
}

static void release_closed(yd_portals *portals, const yd_gates *gates) {
    for (int i = 0; i < YD_MOST_PORTALS; i++) {
        yd_portal *portal = &portals->portals[i];
        bool is_open = false;
        for (size_t k = 0; portal->number && k < gates->count; k++) {
            is_open |=
                looks_out(&gates->items[k]) && same_connection(&gates->items[k], &portal->gate);
        }
        portal->in_view = false;
        if (!is_open) {
            release(portal);
        }
    }
}

/* Takes a free one, or else the one of those out of view that was taken first. */
static void take_up(yd_portals *portals, const yd_gate *gate) {
    yd_portal *oldest = nullptr;
    for (int i = 0; i < YD_MOST_PORTALS; i++) {
        yd_portal *portal = &portals->portals[i];
        if (!portal->in_view && (!oldest || portal->number < oldest->number)) {
            oldest = portal;
        }
    }
    assert(oldest);
    release(oldest);
    *oldest = (yd_portal){.gate = *gate, .number = ++portals->last_number, .in_view = true};
}

/* Returns how many are in view. */
static int assign_portals(yd_portals *portals, const yd_gates *gates, const yd_camera *camera) {
    const yd_gate *chosen[YD_MOST_PORTALS + 1];
    int count = choose_gates(gates, *camera, chosen);
    release_closed(portals, gates);
    for (int i = 0; i < count; i++) {
        int found = yd_portals_find(portals, chosen[i]);
        if (found >= 0) {
            portals->portals[found].gate = *chosen[i];
            portals->portals[found].in_view = true;
        }
    }
    for (int i = 0; i < count; i++) {
        if (yd_portals_find(portals, chosen[i]) < 0) {
            take_up(portals, chosen[i]);
        }
    }
    return count;
}

static void choose_departure(yd_portals *portals, const yd_gates *gates, const yd_view *view) {
    const yd_gate *nearest = nullptr;
    double least = YD_PRELOAD_NODES;
    for (size_t i = 0; view->settings.moving && i < gates->count; i++) {
        const yd_gate *gate = &gates->items[i];
        double distance = distance_to(&gate->site, (double[3]){}, view->settings.camera.pose.eye);
        if (gate->linked && distance < least) {
            nearest = gate;
            least = distance;
        }
    }
    if (!nearest || !same_connection(nearest, &portals->departure)) {
        yd_view_destroy(&portals->arrival);
    }
    portals->has_departure = nearest != nullptr;
    portals->departure = nearest ? *nearest : (yd_gate){};
}

/* Aiming */

static void aim_arrival(yd_portals *portals, const yd_view *view) {
    yd_view_settings *settings = &portals->arrival.settings;
    *settings = view->settings;
    settings->role = YD_ARRIVAL_VIEW;
    yd_gate_to_world(&portals->departure.far, arrival_eye, settings->camera.pose.eye);
}

/* The threshold is as near to the eye as the mouth allows, so that the shelter is already right
 * when the eye goes through. */
static yd_portal_settings portal_settings(const yd_gate_site *far, const double eye[3]) {
    constexpr double REACH = YD_RING_MOUTH * M_SQRT1_2;
    double local[3];
    double right[3];
    double front[3];
    double threshold[3];
    yd_gate_from_world(far, eye, local);
    yd_gate_axes(far, right, front);
    yd_gate_to_world(far,
                     (double[]){yd_within(local[YD_X], -REACH, REACH),
                                yd_within(local[YD_Y], -REACH, REACH), THRESHOLD_NODES},
                     threshold);
    yd_portal_settings settings = {.plane[3] = (float)local[YD_Z]};
    for (int axis = 0; axis < 3; axis++) {
        settings.plane[axis] = (float)front[axis];
        settings.threshold[axis] = (float)(threshold[axis] - eye[axis]);
    }
    return settings;
}

/* With a margin around the part that is drawn, or ripples would smear where two parts meet. */
static yd_rectangle rectangle_of(const yd_gate_site *site, yd_camera camera) {
    yd_rectangle part = yd_camera_part(&camera);
    int left = yd_max(part.x - BENDING_PIXELS, 0);
    int bottom = yd_max(part.y - BENDING_PIXELS, 0);
    int right = yd_min(part.x + part.width + BENDING_PIXELS, camera.width);
    int top = yd_min(part.y + part.height + BENDING_PIXELS, camera.height);
    camera.part = (yd_rectangle){left, bottom, right - left, top - bottom};
    return yd_horizon_rectangle(site, &camera);
}

/* False if none of the gate is drawn. */
static bool aim_portal(yd_portal *portal, const yd_portals *portals, const yd_view *view) {
    const yd_gate *gate = &portal->gate;
    yd_view_settings *settings = &portal->view.settings;
    yd_camera *camera = &settings->camera;
    *settings = view->settings;
    settings->role = YD_PORTAL_VIEW;
    /* A traveller takes over its shadows, which must then have been cast by all that is around. */
    settings->moving = portals->has_departure && same_connection(gate, &portals->departure);
    camera->part = rectangle_of(&gate->site, view->settings.camera);
    camera->pose.yaw += yd_gate_turn_degrees(&gate->site, &gate->far);
    yd_gate_carry(&gate->site, &gate->far, camera->pose.eye);
    settings->portal = portal_settings(&gate->far, camera->pose.eye);
    yd_bounds bounds = yd_bounds_of_gate(gate, view->settings.camera.pose.eye);
    return camera->part.width > 0 && yd_view_reaches_gate(view, &bounds);
}

/* A frame */

/* Returns how much of its allowance it needs. */
static size_t update_guest(yd_view *guest, yd_view *host, yd_scene *scene, size_t allowed_bytes) {
    guest->ceded_bytes = scene->desc.budget_bytes - allowed_bytes;
    yd_view_update(guest, scene);
    host->waiting_in_view += guest->settings.role == YD_PORTAL_VIEW ? guest->waiting_in_view : 0;
    host->waiting_around += guest->waiting_around;
    return guest->needed_bytes < allowed_bytes ? guest->needed_bytes : allowed_bytes;
}

/* The arrival goes first, so that the others use its meshes, and none is made again as the eye
 * comes closer. It leaves them at least a quarter of the guests' bytes. */
static void update_guests(yd_portals *portals, yd_view *view, yd_scene *scene, int in_view) {
    size_t left_bytes = view->ceded_bytes;
    if (portals->has_departure) {
        aim_arrival(portals, view);
        left_bytes -= update_guest(&portals->arrival, view, scene, left_bytes / 4 * 3);
    }
    size_t portal_bytes = left_bytes / (size_t)yd_max(in_view, 1);
    for (int i = 0; i < YD_MOST_PORTALS; i++) {
        yd_portal *portal = &portals->portals[i];
        portal->in_view = portal->in_view && aim_portal(portal, portals, view);
        if (portal->in_view) {
            update_guest(&portal->view, view, scene, portal_bytes);
            yd_view_count_waiting(view, !yd_plugs_find(&portal->plugs, scene, &portal->gate.far));
        }
    }
    yd_view_resume(view);
}

bool yd_portals_have_carried(const yd_portals *portals, const yd_view *view) {
    const double *eye = view->settings.camera.pose.eye;
    return portals->has_departure && yd_distance(eye, portals->last_eye) > JUMP_NODES &&
           distance_to(&portals->departure.far, arrival_eye, eye) < JUMP_NODES;
}

void yd_portals_update(yd_portals *portals, yd_view *view, yd_scene *scene) {
    static const yd_gates none = {};
    const yd_camera *camera = &view->settings.camera;
    const yd_gates *gates = view->settings.gates;
    if (!gates || scene->desc.turf || camera->parallel_nodes > 0) {
        gates = &none;
    }
    if (yd_portals_have_carried(portals, view)) { /* until the cells around the eye arrive */
        view->shelter = portals->arrival.shelter;
        view->liquid = portals->arrival.liquid;
        view->light = portals->arrival.light;
    }
    memcpy(portals->last_eye, camera->pose.eye, sizeof portals->last_eye);
    choose_departure(portals, gates, view);
    int in_view = assign_portals(portals, gates, camera);
    bool has_guests = portals->has_departure || in_view > 0;
    view->ceded_bytes = has_guests ? scene->desc.budget_bytes / 2 : 0;
    yd_view_update(view, scene);
    if (has_guests) {
        update_guests(portals, view, scene, in_view);
    }
}

void yd_portals_destroy(yd_portals *portals) {
    for (int i = 0; i < YD_MOST_PORTALS; i++) {
        release(&portals->portals[i]);
    }
    yd_view_destroy(&portals->arrival);
    *portals = (yd_portals){};
}
