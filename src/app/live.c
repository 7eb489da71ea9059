#include "app/live.h"

#include "app/launch.h"
#include "app/password.h"
#include "base/numbers.h"
#include "sources/guess.h"

#include <signal.h>
#include <unistd.h>

constexpr double LOOK_INTERVAL_S = 0.01;
constexpr double QUIET_S = 4; /* a server with nothing to send looks again after two seconds */
constexpr double QUIET_NEARBY_S = 1;
constexpr double NEAREST_BLOCKS_NODES = 48; /* a server sends one block farther */
constexpr double FIRST_BLOCK_S = 30;
constexpr double LONGEST_GATHERING_S = 180;
constexpr double LONGEST_LOADING_S = 600;
constexpr double LONGEST_GUESS_S = 0.02;
constexpr double OUTLINE_PIXELS = 1.2; /* on each side of an edge */

static volatile sig_atomic_t interrupted;

/* Connecting */

static void note_interruption(int number) { interrupted = number; }

static void on_ending_signals(void (*handler)(int)) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
    struct sigaction hang_up;
    if (sigaction(SIGHUP, nullptr, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN) {
        sigaction(SIGHUP, &action, nullptr); /* unless nohup has asked for it to be ignored */
    }
}

bool yd_was_interrupted(void) { return interrupted != 0; }

static bool agrees_to_register(const yd_address *address) {
    char answer[16] = "";
    if (!isatty(STDIN_FILENO)) {
        return false;
    }
    fprintf(stderr, "%s does not know the name %s. Register it? [y/N] ", address->server,
            address->player);
    return fgets(answer, sizeof answer, stdin) && (answer[0] == 'y' || answer[0] == 'Y');
}

/* --register is not passed on at first when the password was typed, so that it can be confirmed. */
static yd_session *log_in(yd_session_desc *desc, const yd_options *options, yd_error *error) {
    yd_password password;
    yd_session *session = nullptr;
    bool name_is_new = false;
    if (yd_password_get(options, &desc->address, &password, error)) {
        desc->password = password.text;
        desc->may_register = options->may_register && !password.typed;
        session = yd_session_open(desc, &name_is_new, error);
    }
    if (name_is_new) {
        yd_tell_launcher(YD_FOUND_NAME_NEW);
    }
    if (name_is_new && (options->may_register || agrees_to_register(&desc->address)) &&
        yd_password_confirm(&password, error)) {
        desc->may_register = true;
        session = yd_session_open(desc, &name_is_new, error);
    }
    yd_password_forget(&password);
    return session;
}

static double diagonal_degrees(const yd_camera *camera) {
    double half = hypot(camera->width, camera->height) / 2;
    return 2 * yd_degrees(atan(half / yd_camera_focal_pixels(camera)));
}

static void describe_view(const yd_camera *camera, const yd_quality *quality, yd_intent *intent) {
    intent->fov = diagonal_degrees(camera);
    intent->far_nodes = yd_quality_own_limit(quality);
    intent->split_nodes = yd_camera_split_nodes(camera, quality->detail_pixels);
}

static yd_class class_among(void *nodes, yd_string name) {
    yd_class guess = yd_guess_class(name);
    uint16_t id = 0;
    const yd_node_def *def = yd_nodes_find(nodes, name, &id) ? yd_nodes_get(nodes, id) : nullptr;
    return def ? yd_told_class(name, guess, def->drawtype, def->walkable) : guess;
}

yd_session *yd_live_connect(const yd_options *options, yd_request_log *requests, yd_error *error) {
    yd_session_desc desc = {
        .address = options->address,
        .replay_path = options->replay_path,
        .password = "",
        .store_name = options->store_name,
        .cache_folder = options->cache_folder,
        .record_path = options->record_path,
        .texture_pack = options->plain ? nullptr : options->texture_pack,
        .plain = options->plain,
        .has_sound = options->in_window,
        .motionless = options->command == YD_RENDER || options->replay_path,
        .horizon = options->horizon,
        .requests = requests,
        .predicts = options->predict || (options->command == YD_JOIN && !options->no_predict),
        .class_of = class_among,
        .yaw = options->has_yaw ? &options->camera.pose.yaw : nullptr,
        .pitch = options->has_pitch ? &options->camera.pose.pitch : nullptr,
    };
    describe_view(&options->camera, &options->quality, &desc.intent);
    if (options->has_eye || options->has_time) {
        yd_log("on a server, the player's eye is the camera and the time is the server's, so "
               "--eye and --time are ignored");
    }
    bool name_is_new = false;
    yd_session *session = desc.replay_path ? yd_session_open(&desc, &name_is_new, error)
                                           : log_in(&desc, options, error);
    if (session) {
        on_ending_signals(note_interruption);
        signal(SIGPIPE, SIG_IGN); /* chat goes to standard error */
    }
    return session;
}

/* Gathering */

/* These count only the time spent looking, so that a stall here is not taken for quiet there. */
typedef struct gathering {
    double total_s, placed_s, quiet_s;
    size_t block_count;
} gathering;

/* Under the sky, the horizon can stand in for all but the nearest mapblocks. */
static void ask_for_blocks(gathering *so_far, yd_game *game, const yd_grant *grant) {
    double block_nodes = grant->is_quick && !game->under_cover ? NEAREST_BLOCKS_NODES : 0;
    so_far->quiet_s = block_nodes == game->intent.block_nodes ? so_far->quiet_s : 0;
    game->intent.block_nodes = block_nodes;
}

static double quiet_needed_s(const yd_game *game) {
    if (game->intent.block_nodes > 0) {
        return game->block_count ? QUIET_NEARBY_S : QUIET_S;
    }
    return game->block_count ? QUIET_S : FIRST_BLOCK_S;
}

static bool is_gathered(gathering *so_far, yd_game *game, const yd_far_state *far) {
    bool quiet = game->placed && game->block_count == so_far->block_count;
    so_far->block_count = game->block_count;
    so_far->total_s += LOOK_INTERVAL_S;
    so_far->placed_s += game->placed ? LOOK_INTERVAL_S : 0;
    so_far->quiet_s = quiet ? so_far->quiet_s + LOOK_INTERVAL_S : 0;
    ask_for_blocks(so_far, game, &far->grant);
    return (far->awaited == 0 && so_far->quiet_s > quiet_needed_s(game)) ||
           so_far->placed_s > LONGEST_GATHERING_S || so_far->total_s > LONGEST_LOADING_S;
}

/* Once the session has left. */
static void explain_missing_prediction(const yd_session *session, const yd_options *options) {
    const yd_forecast *forecast = yd_session_forecast(session);
    if (forecast && !yd_forecast_writer(forecast)) {
        yd_log("%s: no prediction is on offer, so only what exists is drawn; the server needs "
               "Yonder's mod, and yonder serve running",
               options->source);
    }
}

bool yd_live_gather(yd_session *session, const yd_options *options, yd_error *error) {
    gathering so_far = {};
    bool placed = false;
    for (bool done = false; !done;) {
        usleep((useconds_t)(1e6 * LOOK_INTERVAL_S));
        yd_session_state state;
        yd_game *game = yd_session_lock(session, &state);
        done = options->replay_path ? state.replayed : is_gathered(&so_far, game, &state.far);
        done |= state.over || interrupted;
        placed = game->placed;
        yd_session_unlock(session);
    }
    bool ok = yd_session_leave(session, error);
    on_ending_signals(SIG_DFL);
    if (ok && placed && !interrupted && options->horizon != YD_NO_HORIZON) {
        explain_missing_prediction(session, options);
    }
    return ok && (!interrupted || yd_fail(error, "interrupted; what had arrived is stored")) &&
           (placed ||
            yd_fail(error, "%s: the server never put the player in the world", options->source));
}

/* Showing */

static void add_box(yd_viewer *viewer, yd_cuboid box, const char *look, uint8_t light) {
    const double *eye = viewer->view.settings.camera.pose.eye;
    yd_drawn_box drawn = {.name = yd_source_name_id(viewer->source, look), .light = light};
    for (int axis = 0; axis < 3; axis++) {
        drawn.low[axis] = (float)(box.low[axis] - eye[axis]);
        drawn.high[axis] = (float)(box.high[axis] - eye[axis]);
    }
    YD_PUSH(viewer->boxes, drawn);
}

/* A thin box along each of its twelve edges. */
static void add_outline(yd_viewer *viewer, yd_cuboid box) {
    const yd_camera *camera = &viewer->view.settings.camera;
    double squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        squared += pow((box.low[axis] + box.high[axis]) / 2 - camera->pose.eye[axis], 2);
    }
    double thickness = OUTLINE_PIXELS * sqrt(squared) / yd_camera_focal_pixels(camera);
    for (int number = 0; number < 12; number++) {
        yd_cuboid edge = box;
        for (int across = 0; across < 2; across++) {
            int axis = (number / 4 + 1 + across) % 3;
            double middle = number >> across & 1 ? box.high[axis] : box.low[axis];
            edge.low[axis] = middle - thickness;
            edge.high[axis] = middle + thickness;
        }
        add_box(viewer, edge, "yonder:black", 0);
    }
}

static void add_objects(yd_viewer *viewer, const yd_objects *objects, bool has_rings) {
    for (size_t i = 0; i < objects->all.count; i++) {
        const yd_object *object = objects->all.items[i];
        bool is_replaced = object->is_simple_gate && has_rings;
        if (object->visible && !is_replaced && !yd_object_is_own(objects, object)) {
            add_box(viewer, yd_cuboid_moved(object->outline, object->shown),
                    object->is_player ? "yonder:blue" : "yonder:orange", object->light);
        }
    }
}

/* Returns whether gates are drawn as rings. A picture has them as they were when we left. */
static bool show_gates(yd_viewer *viewer, const yd_session_state *state) {
    double now_s = viewer->options->command == YD_RENDER ? state->stepped_s : yd_now_s();
    yd_gate_tally tally =
        yd_gate_board_show(yd_session_gates(viewer->session), now_s, &viewer->gates);
    yd_terrain_show_frames(yd_source_terrain(viewer->source), !tally.is_told);
    viewer->kawooshes = tally.kawooshes;
    return tally.is_told;
}

/* A map shows no farther than the view may. */
static void limit_maps(yd_viewer *viewer, const yd_hud *hud, const yd_grant *grant,
                       double allowed_nodes) {
    yd_map_reach reach = yd_hud_map_reach(hud);
    double granted = grant->far_nodes > 0 ? fmax(grant->far_nodes, grant->near_nodes) : INFINITY;
    double limit = fmin(allowed_nodes, granted);
    viewer->minimap_allowed = reach.surface_nodes > 0 || reach.radar_nodes > 0;
    viewer->map_reach =
        (yd_map_reach){fmin(reach.surface_nodes, limit), fmin(reach.radar_nodes, limit)};
}

void yd_live_show(yd_viewer *viewer, yd_game *game, const yd_session_state *state) {
    const yd_options *options = viewer->options;
    yd_view_settings *settings = &viewer->view.settings;
    yd_pose *pose = &settings->camera.pose;
    *pose = (yd_pose){.yaw = game->body.yaw, .pitch = game->body.pitch};
    yd_game_eye(game, pose->eye);
    /* Frames fall between the game's steps, and would judder without this. */
    double since_s =
        game->desc.motionless ? 0 : fmin(yd_now_s() - state->stepped_s, LONGEST_GUESS_S);
    for (int axis = 0; axis < 3; axis++) {
        pose->eye[axis] = yd_within(pose->eye[axis] + since_s * game->body.mover.velocity[axis],
                                    -YD_MAX_COORDINATE, YD_MAX_COORDINATE);
    }
    settings->camera.fov = yd_rules_fov(&game->rules, options->camera.fov);
    describe_view(&settings->camera, &viewer->quality, &game->intent);

    /* Nothing remembered is shown before the server has had its say on how far we may see. */
    bool has_spoken = game->placed && (game->block_count > 0 || state->far.grant.given);
    viewer->awaiting_server = options->command == YD_JOIN && !has_spoken;
    double allowed = viewer->awaiting_server ? 0 : game->rules.fog_nodes;
    viewer->allowed_nodes = fmax(allowed, 2 * YD_NEAR_NODES);
    viewer->hours = yd_rules_hours_shown(&game->rules);
    viewer->sky = game->rules.sky;
    limit_maps(viewer, &game->hud, &state->far.grant, allowed);
    viewer->debugging_forbidden = !game->rules.may_debug;
    viewer->inspection = viewer->debugging_forbidden ? YD_NO_INSPECTION : viewer->inspection;
    viewer->visit = *state;

    viewer->boxes.count = 0;
    add_objects(viewer, &game->objects, show_gates(viewer, state));
    if (options->command == YD_JOIN && game->hands.pointed.kind != YD_AT_NOTHING) {
        add_outline(viewer, game->hands.pointed.outline);
    }
}
