/* A scene with one view. Where the renderer copies uploads into one big buffer, this keeps each as
 * a mesh, and turns ranges of the pool into ranges of those. */
#include "view/view.h"
#include "library/parts.h"

constexpr size_t USUAL_BUDGET_BYTES = 256 * YD_MIB;

typedef YD_ARRAY(yonder_draw) draw_list;

struct yonder_view {
    yonder_view_desc desc;
    yonder_world *world;
    yd_changes inbox;
    yd_scene *scene;
    yd_view view;
    yd_table meshes; /* by where each is in the pool */
    draw_list opaque, translucent;
};

/* Meshes */

static uint64_t key_of(yd_range range) { return (uint64_t)range.first + 1; }

static void destroy_mesh(const yonder_view *view, yonder_mesh *mesh) {
    if (mesh && view->desc.mesh_destroyed) {
        view->desc.mesh_destroyed(view->desc.context, mesh, mesh->handle);
    }
    free(mesh);
}

/* Null if the scene has dropped it already. */
static const yd_tile_mesh *owner_of(const yd_scene *scene, const yd_upload *upload) {
    const yd_tile *tile = yd_scene_find(scene, upload->key);
    for (size_t i = 0; tile && upload->range.count > 0 && i < YD_COUNT(tile->meshes); i++) {
        yd_range range = tile->meshes[i].range;
        if (range.first == upload->range.first && range.count == upload->range.count) {
            return &tile->meshes[i];
        }
    }
    return nullptr;
}

static void create_mesh(yonder_view *view, const yd_upload *upload, uint32_t count) {
    yonder_mesh *mesh = yd_must(malloc(sizeof *mesh + count * sizeof(yd_quad)));
    *mesh = (yonder_mesh){.world = view->world, .key = upload->key, .quad_count = count};
    memcpy(mesh->quads, upload->units, count * sizeof(yd_quad));
    yd_table_put(&view->meshes, key_of(upload->range), mesh);
    if (view->desc.mesh_created) {
        mesh->handle = view->desc.mesh_created(view->desc.context, mesh);
    }
}

/* One frame can fill the same range twice, so the last upload goes first. */
static void follow_scene(yonder_view *view) {
    const yd_scene *scene = view->scene;
    for (size_t i = 0; i < scene->dropped.count; i++) {
        uint64_t key = key_of(scene->dropped.items[i]);
        destroy_mesh(view, yd_table_get(&view->meshes, key));
        yd_table_remove(&view->meshes, key);
    }
    for (size_t i = scene->uploads.count; i-- > 0;) {
        const yd_upload *upload = &scene->uploads.items[i];
        const yd_tile_mesh *owner = owner_of(scene, upload);
        if (owner && !yd_table_has(&view->meshes, key_of(upload->range))) {
            create_mesh(view, upload, owner->mesh->first[YD_GROUPS]);
        }
    }
}

/* Frames */

static void take_changes(yonder_view *view) {
    pthread_mutex_lock(&view->world->mutex);
    yd_changes changes = view->inbox;
    view->inbox = (yd_changes){};
    pthread_mutex_unlock(&view->world->mutex);
    yd_scene_follow(view->scene, &changes);
    free(changes.keys.items);
}

static bool step(yonder_view *view, yd_error *error) {
    take_changes(view);
    bool ok = yd_scene_begin_frame(view->scene, error);
    if (ok) {
        yd_view_update(&view->view, view->scene);
        yd_scene_end_frame(view->scene);
    }
    follow_scene(view);
    return ok;
}

/* A stream's draws are in the order of the choices. Those that touch become one. */
static void list_draws(const yonder_view *view, yd_stream stream, draw_list *list) {
    const yd_draws *draws = &view->view.draws[stream];
    const yd_choice *choice = view->view.choices.items;
    const yonder_mesh *mesh = nullptr;
    yd_range whole = {};
    list->count = 0;
    for (size_t i = 0; i < draws->count; i++) {
        const yd_draw *draw = &draws->items[i];
        if (draw->quads.first - whole.first >= whole.count) {
            do {
                whole = choice++->tile->best->range;
            } while (draw->quads.first - whole.first >= whole.count);
            mesh = yd_table_get(&view->meshes, key_of(whole));
        }
        uint32_t first = draw->quads.first - whole.first;
        yonder_draw *last = list->count > 0 ? &list->items[list->count - 1] : nullptr;
        if (last && last->mesh == mesh && last->first_quad + last->quad_count == first) {
            last->quad_count += draw->quads.count;
        } else {
            const float *at = draw->origin;
            YD_PUSH(
                *list,
                (yonder_draw){mesh, mesh->handle, {at[0], at[1], at[2]}, first, draw->quads.count});
        }
    }
}

static yonder_frame list_frame(yonder_view *view) {
    draw_list *clear = &view->translucent;
    list_draws(view, YD_SOLID_QUADS, &view->opaque);
    list_draws(view, YD_CLEAR_QUADS, clear);
    for (size_t i = 0; i < clear->count / 2; i++) {
        yonder_draw nearer = clear->items[i];
        clear->items[i] = clear->items[clear->count - 1 - i];
        clear->items[clear->count - 1 - i] = nearer;
    }
    return (yonder_frame){view->opaque.items, view->opaque.count, clear->items, clear->count,
                          view->view.waiting_around};
}

static double or_else(double value, double usual) { return value == 0 ? usual : value; }

/* False for NAN. */
static bool is_within(double value, double least, double most) {
    return value >= least && value <= most;
}

/* Gives what is wrong with the camera, or null. */
static const char *aim(yd_view_settings *settings, const yonder_camera *camera) {
    const double *eye = camera->eye;
    yd_view_settings wanted = {
        .camera = {.pose = {{eye[0], eye[1], eye[2]},
                            fmod(camera->yaw_degrees, 360),
                            camera->pitch_degrees},
                   .fov = or_else(camera->fov_degrees, 72),
                   .width = (int)or_else(camera->width, 1280),
                   .height = (int)or_else(camera->height, 720)},
        .far_nodes = or_else(camera->far_nodes, 4096),
        .detail_pixels = or_else(camera->detail_pixels, 4),
        .moving = true,
        .all_round = camera->all_round,
    };
    for (int axis = 0; axis < 3; axis++) {
        if (!is_within(eye[axis], -YD_MAX_COORDINATE, YD_MAX_COORDINATE)) {
            return "the eye must be within 100,000 of the origin along each axis";
        }
    }
    if (!isfinite(camera->yaw_degrees) || !is_within(camera->pitch_degrees, -90, 90)) {
        return "yaw_degrees must be finite, and pitch_degrees from -90 to 90";
    }
    if (!is_within(wanted.camera.fov, 1, 170)) {
        return "fov_degrees must be from 1 to 170";
    }
    if (!is_within(camera->width, 0, 65536) || !is_within(camera->height, 0, 65536)) {
        return "width and height must be from 0 to 65,536";
    }
    if (!is_within(wanted.far_nodes, 1, 1e6) || !is_within(wanted.detail_pixels, 0, 256)) {
        return "far_nodes must be from 1 to a million, and detail_pixels from 0 to 256";
    }
    *settings = wanted;
    return nullptr;
}

static bool make_frame(const char *call, yonder_view *view, const yonder_camera *camera, bool waits,
                       yonder_frame *frame, yonder_error *error) {
    if (frame) {
        *frame = (yonder_frame){};
    }
    const char *fault = view && camera && frame ? aim(&view->view.settings, camera)
                                                : "the view, the camera or the frame is null";
    if (fault) {
        yd_tell_misuse(error, call, "%s", fault);
        return false;
    }
    yd_error cause = {};
    bool ok = step(view, &cause);
    while (ok && waits && view->view.waiting_around > 0) {
        yd_scene_wait(view->scene);
        ok = step(view, &cause);
    }
    if (ok) {
        *frame = list_frame(view);
    }
    return ok || yd_pass_on(&cause, error);
}

bool yonder_view_update(yonder_view *view, const yonder_camera *camera, yonder_frame *frame,
                        yonder_error *error) {
    return make_frame(__func__, view, camera, false, frame, error);
}

bool yonder_view_complete(yonder_view *view, const yonder_camera *camera, yonder_frame *frame,
                          yonder_error *error) {
    return make_frame(__func__, view, camera, true, frame, error);
}

/* Lifetime */

yonder_view *yonder_view_create(yonder_world *world, const yonder_view_desc *desc,
                                yonder_error *error) {
    yonder_view_desc chosen = desc ? *desc : (yonder_view_desc){};
    if (!world) {
        yd_tell_misuse(error, __func__, "the world is null");
        return nullptr;
    }
    if (!yd_check_thread_count(chosen.threads, __func__, error)) {
        return nullptr;
    }
    yd_scene_desc wanted = {
        .terrain = world->terrain,
        .skins = world->skins,
        .threads = yd_thread_count(chosen.threads),
        .budget_bytes = chosen.budget_bytes ? chosen.budget_bytes : USUAL_BUDGET_BYTES,
        .unlit = world->unlit,
    };
    yd_error cause = {};
    yd_scene *scene = yd_scene_create(&wanted, &cause);
    if (!scene) {
        yd_pass_on(&cause, error);
        return nullptr;
    }
    yonder_view *view = YD_NEW(yonder_view, 1);
    *view = (yonder_view){.desc = chosen, .world = world, .scene = scene};
    yd_world_join(world, &view->inbox);
    return view;
}

void yonder_view_destroy(yonder_view *view) {
    if (!view) {
        return;
    }
    for (size_t i = 0; i < view->meshes.capacity; i++) {
        destroy_mesh(view, view->meshes.entries[i].value);
    }
    yd_table_clear(&view->meshes);
    yd_view_destroy(&view->view);
    yd_scene_destroy(view->scene);
    yd_world_leave(view->world, &view->inbox);
    free(view->inbox.keys.items);
    free(view->opaque.items);
    free(view->translucent.items);
    free(view);
}
