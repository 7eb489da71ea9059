/* The passing of time. What the server says is in messages.c, and digging is in hands.c. */
#include "play/game.h"

#include "base/numbers.h"
#include "luanti/markup.h"
#include "play/hands.h"

enum { X, Y, Z };
enum { LEAST_OPEN_DAYLIGHT = 11 }; /* with less, the eye is under cover */

constexpr double LONGEST_STEP_S = 0.02;
constexpr double LONGEST_GAP_S = 0.5; /* the rest of a longer stall is lost */
constexpr double USUAL_EYE_NODES = 1.625;
constexpr double HARMLESS_LANDING_SPEED = 14; /* each node a second more costs one health */

yd_game *yd_game_create(const yd_game_desc *desc) {
    yd_game *game = YD_NEW(yd_game, 1);
    game->desc = *desc;
    game->media = yd_media_create(desc->media_folder, desc->fetches_media, desc->protocol);
    game->rules = yd_rules_create();
    game->body = yd_body_create();
    game->hud = yd_hud_create(desc->protocol);
    game->objects.own_name = desc->player;
    game->health = 1; /* alive, until told otherwise */
    return game;
}

void yd_game_destroy(yd_game *game) {
    if (!game) {
        return;
    }
    yd_dialog_close(&game->dialog);
    yd_chat_destroy(&game->chat);
    yd_hud_destroy(&game->hud);
    yd_inventory_destroy(&game->inventory);
    yd_objects_destroy(&game->objects);
    yd_icons_destroy(&game->icons);
    yd_media_destroy(game->media);
    yd_ground_destroy(game->ground);
    yd_items_destroy(game->items);
    yd_nodes_destroy(game->nodes);
    yd_outbox_destroy(&game->outbox);
    free(game->hands.unanswered.items);
    free(game->last_report.items);
    free(game->obstacles.items);
    free(game);
}

bool yd_game_is_described(const yd_game *game) {
    return game->nodes && game->items && yd_media_is_complete(game->media);
}

void yd_game_eye(const yd_game *game, double eye[3]) {
    const yd_body *body = &game->body;
    const double *offset = game->rules.eye_offset;
    double height = game->objects.own ? game->objects.own->eye_nodes : USUAL_EYE_NODES;
    yd_heading ahead = yd_heading_of(body->yaw);
    eye[X] = body->mover.position[X] + offset[X] * ahead.z + offset[Z] * ahead.x;
    eye[Y] = body->mover.position[Y] + offset[Y] + height - body->eye_lag_nodes;
    eye[Z] = body->mover.position[Z] - offset[X] * ahead.x + offset[Z] * ahead.z;
}

void yd_game_gaze(const yd_game *game, double ahead[3]) {
    yd_heading heading = yd_heading_of(game->body.yaw);
    double pitch = yd_radians(game->body.pitch);
    ahead[X] = heading.x * cos(pitch);
    ahead[Y] = sin(pitch);
    ahead[Z] = heading.z * cos(pitch);
}

double yd_game_block_range(const yd_game *game) {
    const yd_intent *intent = &game->intent;
    double range = fmin(intent->far_nodes, game->rules.fog_nodes);
    return intent->block_nodes > 0 ? fmin(range, intent->block_nodes) : range;
}

int yd_game_slot_count(const yd_game *game) {
    return yd_min(game->hud.hotbar_slots, game->inventory.main_slots);
}

/* Speaking */

void yd_game_say(yd_game *game, yd_string text) {
    yd_write_wide_string(yd_say(&game->outbox, YD_SAY_CHAT), text);
}

static void say_ready(yd_game *game) {
    enum { FORMSPEC_VERSION = 11 };
    static const uint8_t like_luanti[] = {5, 17, 0, 0};
    yd_bytes *message = yd_say(&game->outbox, YD_SAY_READY);
    yd_bytes_append(message, like_luanti, sizeof like_luanti);
    yd_write_string(message, yd_string_of("Yonder " YD_VERSION));
    yd_write_u16(message, FORMSPEC_VERSION);
    game->ready = true;
}

static void write_thousandths(const double vector[3], yd_bytes *out) {
    for (int axis = 0; axis < 3; axis++) {
        yd_write_s32(out, (int32_t)lround(1000 * yd_within(vector[axis], -1e6, 1e6)));
    }
}

void yd_game_write_report(const yd_game *game, yd_bytes *out) {
    const yd_body *body = &game->body;
    write_thousandths(body->mover.position, out);
    write_thousandths(body->mover.velocity, out);
    yd_write_s32(out, (int32_t)lround(-100 * body->pitch));
    yd_write_s32(out, (int32_t)lround(100 * remainder(body->yaw, 360)));
    yd_write_u32(out, game->keys);
    double far_blocks = ceil(yd_game_block_range(game) / YD_BLOCK_WIDTH);
    yd_write_u8(out, (size_t)fmin(80 * yd_radians(game->intent.fov), UINT8_MAX));
    yd_write_u8(out, (size_t)yd_within(far_blocks, 1, UINT8_MAX));
    yd_write_u8(out, 0); /* the camera does not face the player */
    int right = 0;
    int ahead = 0;
    yd_heading_of_keys(game->keys, &right, &ahead);
    yd_write_f32(out, (float)(right || ahead));
    yd_write_f32(out, (float)atan2(right, ahead));
}

static void report(yd_game *game, double seconds) {
    game->report_due_s -= seconds;
    if (game->report_due_s > 0) {
        return;
    }
    yd_bytes now = {};
    yd_game_write_report(game, &now);
    if (!yd_strings_equal(yd_string_of_bytes(&now), yd_string_of_bytes(&game->last_report))) {
        yd_write_text(yd_say(&game->outbox, YD_SAY_POSITION), yd_string_of_bytes(&now));
        game->report_due_s = game->desc.report_interval_s;
    }
    free(game->last_report.items);
    game->last_report = now;
}

/* Moving */

static void suffer_landing(yd_game *game, double speed) {
    const yd_object *own = game->objects.own;
    double damage =
        own && !own->immortal ? round(speed * own->fall_damage_factor - HARMLESS_LANDING_SPEED) : 0;
    if (damage > 0 && game->health > 0) {
        yd_write_u16(yd_say(&game->outbox, YD_SAY_DAMAGE), (size_t)fmin(damage, UINT16_MAX));
    }
}

static void move(yd_game *game, double seconds) {
    yd_mover *mover = &game->body.mover;
    const yd_object *own = game->objects.own;
    yd_objects_step(&game->objects, seconds, mover->position, game->ground);
    if (own) {
        mover->box = own->mover.box;
        mover->step_nodes = own->mover.step_nodes;
    }
    if (own && yd_objects_find(&game->objects, own->parent)) {
        memcpy(mover->position, own->shown, sizeof mover->position);
        memset(mover->velocity, 0, sizeof mover->velocity);
    } else if (!game->desc.motionless) {
        yd_objects_obstacles(&game->objects, &game->obstacles);
        suffer_landing(game, yd_body_step(&game->body, game->keys, seconds, &game->rules,
                                          game->ground, &game->obstacles));
    }
}

static void play(yd_game *game, double seconds) {
    yd_intent *intent = &game->intent;
    bool able = game->health > 0 && game->dialog.kind == YD_NO_DIALOG;
    unsigned pressed = able ? intent->tapped | (intent->held & ~game->keys) : 0;
    game->keys = able ? intent->held | intent->tapped : 0;
    intent->tapped = 0;
    int steps = (int)ceil(seconds / LONGEST_STEP_S);
    for (int i = 0; i < steps; i++) {
        move(game, seconds / steps);
    }
    double eye[3];
    yd_game_eye(game, eye);
    yd_node at_eye = yd_ground_node(game->ground, yd_node_around(eye));
    game->under_cover = at_eye.id != YD_IGNORE_ID && (at_eye.param1 & 15) < LEAST_OPEN_DAYLIGHT;
    yd_objects_look(&game->objects, eye, game->ground);
    yd_hands_step(game, pressed, seconds);
    report(game, seconds);
}

void yd_game_step(yd_game *game, double seconds) {
    yd_rules_pass_time(&game->rules, seconds);
    if (!game->ready && yd_game_is_described(game)) {
        say_ready(game);
    }
    if (game->ready && game->placed) {
        play(game, fmin(seconds, LONGEST_GAP_S));
    }
    game->block_count = game->ground ? yd_ground_block_count(game->ground) : 0;
    yd_icons_load_next(&game->icons, game->media);
}
