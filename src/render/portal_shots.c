#include "render/portal_shots.h"

#include "base/numbers.h"
#include "gate/horizon.h"
#include "render/passes.h"

/* From an eye that is nearer than this, the near plane may cut a mouth away. */
constexpr double LEAST_QUERIED_NODES = 0.5;

static void release(yd_portal_shot *own) {
    yd_shot_destroy(own->shot);
    glDeleteQueries(1, &own->query);
    *own = (yd_portal_shot){};
}

void yd_portal_shots_destroy(yd_portal_shots *all) {
    for (int i = 0; i < YD_MOST_PORTALS; i++) {
        release(&all->shots[i]);
    }
    yd_portals_destroy(&all->plan);
    free(all->far_sides.items);
    free(all->boxes.items);
    *all = (yd_portal_shots){};
}

/* Updating */

/* What is kept between frames. If the far side was not being drawn, shadows are made afresh. */
static void hand_over(yd_portal_shots *all, yd_shot *host) {
    int number = yd_portals_find(&all->plan, &all->plan.departure);
    yd_shadows_destroy(&host->shadows);
    if (number >= 0 && all->shots[number].is_drawn) {
        yd_shot *far = all->shots[number].shot;
        yd_shot before = *host;
        host->shadows = far->shadows;
        host->shadow_maps = far->shadow_maps;
        host->occlusion = far->occlusion;
        far->shadows = before.shadows;
        far->shadow_maps = before.shadow_maps;
        far->occlusion = before.occlusion;
    }
}

void yd_portal_shots_update(yd_portal_shots *all, yd_shot *host, yd_view *view, yd_scene *scene) {
    if (yd_portals_have_carried(&all->plan, view)) {
        hand_over(all, host);
    }
    yd_portals_update(&all->plan, view, scene);
    for (int i = 0; i < YD_MOST_PORTALS; i++) {
        if (all->shots[i].number != all->plan.portals[i].number) {
            release(&all->shots[i]);
            all->shots[i].number = all->plan.portals[i].number;
        }
    }
}

/* Preparing */

/* The last frame has been waited for, so the answer is there. */
static bool was_hidden(const yd_portal_shot *own) {
    GLuint was_seen = GL_TRUE;
    if (own->was_queried) {
        glGetQueryObjectuiv(own->query, GL_QUERY_RESULT, &was_seen);
    }
    return !was_seen;
}

static void move_boxes(const yd_drawn_boxes *boxes, const double from_eye[3],
                       const double to_eye[3], yd_drawn_boxes *moved) {
    moved->count = 0;
    for (size_t i = 0; boxes && i < boxes->count; i++) {
        yd_drawn_box box = boxes->items[i];
        for (int axis = 0; axis < 3; axis++) {
            box.low[axis] += (float)(from_eye[axis] - to_eye[axis]);
            box.high[axis] += (float)(from_eye[axis] - to_eye[axis]);
        }
        YD_PUSH(*moved, box);
    }
}

static void add_plugs(const yd_portal *portal, yd_drawn_boxes *boxes) {
    for (int i = 0; i < portal->plugs.count; i++) {
        const yd_plug *plug = &portal->plugs.items[i];
        yd_bounds plate =
            yd_bounds_of_plug(plug, &portal->gate.far, portal->view.settings.camera.pose.eye);
        yd_drawn_box box = {.name = plug->name, .light = portal->view.light};
        glm_vec3_copy(plate.corners[0], box.low);
        glm_vec3_copy(plate.corners[1], box.high);
        YD_PUSH(*boxes, box);
    }
}

static bool prepare_one(yd_portal_shots *all, int number, const yd_view *host,
                        const yd_scene *scene, yd_frame_desc desc, yd_error *error) {
    const yd_portal *portal = &all->plan.portals[number];
    const yd_camera *camera = &portal->view.settings.camera;
    yd_shot *shot = all->shots[number].shot;
    move_boxes(desc.boxes, host->settings.camera.pose.eye, camera->pose.eye, &all->boxes);
    add_plugs(portal, &all->boxes);
    desc.boxes = &all->boxes;
    shot->looking_out_of = &portal->gate.far;
    yd_view_resume(&portal->view);
    bool ok = yd_shot_prepare(shot, &portal->view, scene, &desc, error);
    yd_view_resume(host);
    YD_PUSH(all->far_sides, (yd_far_side){portal->gate.site, camera->part, shot->targets.picture,
                                          camera->part.width, camera->part.height});
    return ok;
}

bool yd_portal_shots_prepare(yd_portal_shots *all, yd_shot *host, const yd_view *view,
                             const yd_scene *scene, const yd_frame_desc *desc, yd_error *error) {
    all->far_sides.count = 0;
    host->far_sides = &all->far_sides;
    for (int i = 0; i < YD_MOST_PORTALS; i++) {
        const yd_portal *portal = &all->plan.portals[i];
        yd_portal_shot *own = &all->shots[i];
        own->is_drawn = portal->in_view && yd_horizon_clearness(&portal->gate) > 0 &&
                        (desc->afresh || !desc->occlusion || !was_hidden(own));
        if (!own->is_drawn) {
            continue;
        }
        own->shot = own->shot ? own->shot : yd_shot_create(host->studio);
        if (!prepare_one(all, i, view, scene, *desc, error)) {
            return false;
        }
    }
    return true;
}

/* Drawing */

void yd_portal_shots_draw(const yd_portal_shots *all) {
    for (int i = 0; i < YD_MOST_PORTALS; i++) {
        if (all->shots[i].is_drawn) {
            glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "far side");
            yd_passes_draw(all->shots[i].shot);
            glPopDebugGroup();
        }
    }
}

/* It stands just in front of the horizon, which would otherwise hide it. */
static void draw_mouth(yd_programs *programs, const yd_gate_site *site, const double eye[3]) {
    double radius = YD_RING_MOUTH / cos(M_PI / YD_MOUTH_SIDES);
    double centre[3];
    double right[3];
    double front[3];
    yd_gate_to_world(site, (double[]){0, 0, YD_RING_DEPTH}, centre);
    yd_gate_axes(site, right, front);
    vec3 mouth[3] = {[2][YD_Y] = (float)radius};
    for (int axis = 0; axis < 3; axis++) {
        mouth[0][axis] = (float)(centre[axis] - eye[axis]);
        mouth[1][axis] = (float)(radius * right[axis]);
    }
    yd_programs_use(programs, YD_MOUTH_PROGRAM);
    glUniform3fv(YD_LOCATION_MOUTH, YD_COUNT(mouth), (const float *)mouth);
    yd_programs_draw(programs, YD_MOUTH_PROGRAM, 3 * YD_MOUTH_SIDES);
}

static void query_mouth(yd_portal_shot *own, const yd_shot *host, const yd_gate_site *site,
                        const double eye[3]) {
    if (!own->query) {
        glCreateQueries(GL_ANY_SAMPLES_PASSED, 1, &own->query);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, host->targets.solid.framebuffer);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_GREATER);
    glDepthMask(GL_FALSE);
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    glBeginQuery(GL_ANY_SAMPLES_PASSED, own->query);
    draw_mouth(&host->studio->programs, site, eye);
    glEndQuery(GL_ANY_SAMPLES_PASSED);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glDepthMask(GL_TRUE);
    glDisable(GL_DEPTH_TEST);
}

void yd_portal_shots_look(yd_portal_shots *all, const yd_shot *host) {
    for (int i = 0; i < YD_MOST_PORTALS; i++) {
        const yd_portal *portal = &all->plan.portals[i];
        yd_portal_shot *own = &all->shots[i];
        double eye[3];
        yd_gate_from_world(&portal->gate.site, all->plan.last_eye, eye);
        own->was_queried = portal->in_view && eye[YD_Z] > LEAST_QUERIED_NODES;
        if (own->was_queried) {
            query_mouth(own, host, &portal->gate.site, all->plan.last_eye);
        }
    }
}
