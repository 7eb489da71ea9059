#include "play/body.h"

#include "base/numbers.h"

enum { X, Y, Z };

/* Luanti's client does these to the server's settings, and games are made for the result. */
constexpr double ACCELERATION_SCALE = 10;
constexpr double GRAVITY_SCALE = 2;
constexpr double SINKING_SCALE = 1.0 / 30;

constexpr double SLOWEST_BOUNCE = 3;
constexpr double EYE_CATCH_UP_PER_SECOND = 20;

/* What the body is doing, and in what. */
typedef struct situation {
    unsigned keys;
    yd_physics physics;
    bool flying, fast, climbing;
    int resistance;
    const yd_node_def *floor, *at_feet;
} situation;

yd_body yd_body_create(void) {
    return (yd_body){.mover = {.box = {{-0.3, 0, -0.3}, {0.3, 1.75, 0.3}}, .step_nodes = 0.6}};
}

bool yd_body_is_ghost(const yd_body *body, const yd_rules *rules) {
    return body->wants_to_fly && rules->may_fly && body->wants_noclip && rules->may_noclip;
}

void yd_heading_of_keys(unsigned keys, int *right, int *ahead) {
    *right = !!(keys & YD_KEY_RIGHT) - !!(keys & YD_KEY_LEFT);
    *ahead = !!(keys & YD_KEY_FORWARD) - !!(keys & YD_KEY_BACK);
}

static const yd_node_def *def_above_feet(const yd_body *body, yd_ground *ground, double nodes) {
    const double *feet = body->mover.position;
    return yd_ground_def(ground, yd_node_around((double[]){feet[X], feet[Y] + nodes, feet[Z]}));
}

static const yd_node_def *floor_of(const yd_body *body, yd_ground *ground) {
    return def_above_feet(body, ground, body->mover.box.low[Y] - 0.05);
}

static situation look_around(yd_body *body, unsigned keys, const yd_rules *rules,
                             yd_ground *ground) {
    situation now = {.keys = keys, .physics = yd_rules_physics(rules)};
    now.flying = body->wants_to_fly && rules->may_fly;
    now.fast = body->wants_to_go_fast && rules->may_go_fast;
    now.floor = floor_of(body, ground);
    now.at_feet = def_above_feet(body, ground, 0.05);
    now.climbing = def_above_feet(body, ground, 0.5)->climbable ||
                   def_above_feet(body, ground, -0.2)->climbable;
    /* A swimmer stays one until almost out, and so can get onto the bank. */
    const yd_node_def *around = def_above_feet(body, ground, body->swimming ? 0.1 : 0.5);
    body->swimming = around->swimmable;
    now.resistance = around->move_resistance;
    return now;
}

static bool is_on_foot(const yd_body *body, const situation *now) {
    return !now->flying && !now->climbing && !body->swimming;
}

static bool may_jump(const situation *now) {
    return !yd_node_rating(now->floor, "disable_jump") &&
           !yd_node_rating(now->at_feet, "disable_jump");
}

static double pace_of(const yd_body *body, const situation *now) {
    if (now->keys & YD_KEY_SNEAK && is_on_foot(body, now)) {
        return now->physics.crouch;
    }
    return now->fast ? now->physics.fast : now->physics.walk;
}

static double vertical_speed_wanted(const yd_body *body, const situation *now) {
    bool up = now->keys & YD_KEY_JUMP && (now->flying || may_jump(now));
    bool down = now->keys & YD_KEY_SNEAK &&
                (now->flying || !yd_node_rating(now->at_feet, "disable_descend"));
    bool in_liquid = body->swimming && !now->flying;
    if (up == down) {
        return in_liquid && !now->climbing ? -now->physics.sink * SINKING_SCALE : 0;
    }
    double speed = now->flying || in_liquid || now->fast ? pace_of(body, now) : now->physics.climb;
    return up ? speed : -speed;
}

static double grip_of(const yd_body *body, const situation *now, bool idle) {
    if (is_on_foot(body, now) && !body->mover.standing) {
        return now->fast ? now->physics.fast_acceleration : now->physics.air_acceleration;
    }
    double grip = now->fast ? now->physics.fast_acceleration : now->physics.acceleration;
    int slippery = is_on_foot(body, now) ? yd_max(yd_node_rating(now->floor, "slippery"), 0) : 0;
    return grip / (1 + slippery * (idle ? 2 : 1));
}

static void steer(yd_body *body, const situation *now, double seconds) {
    int right = 0;
    int ahead = 0;
    yd_heading_of_keys(now->keys, &right, &ahead);
    bool idle = right == 0 && ahead == 0;
    double pace = idle ? 0 : pace_of(body, now);
    double bearing = atan2(right, ahead) - yd_radians(body->yaw);
    double most = fmax(grip_of(body, now, idle), 0) * ACCELERATION_SCALE * seconds;

    double *velocity = body->mover.velocity;
    double change_x = pace * sin(bearing) - velocity[X];
    double change_z = pace * cos(bearing) - velocity[Z];
    double change = hypot(change_x, change_z);
    double share = change > most ? most / change : 1;
    velocity[X] += share * change_x;
    velocity[Z] += share * change_z;
    if (!is_on_foot(body, now)) {
        velocity[Y] += yd_within(vertical_speed_wanted(body, now) - velocity[Y], -most, most);
    } else if (now->keys & YD_KEY_JUMP && body->mover.standing && may_jump(now)) {
        velocity[Y] = now->physics.jump;
    }
}

static void resist(yd_body *body, const situation *now, double seconds) {
    double *velocity = body->mover.velocity;
    double speed = yd_length(velocity);
    if (now->resistance == 0 || now->flying || speed == 0) {
        return;
    }
    double drag = fmin(speed / fmax(now->physics.fluidity, 1e-3),
                       ACCELERATION_SCALE * now->physics.fluidity_smooth);
    double loss = ACCELERATION_SCALE * drag * (0.7 + 0.3 * now->resistance) * seconds;
    for (int axis = 0; axis < 3; axis++) {
        velocity[axis] *= yd_within(1 - loss / speed, 0, 1);
    }
}

static double land(yd_body *body, const yd_node_def *floor, double impact) {
    double bounce = abs(yd_node_rating(floor, "bouncy")) / 100.0;
    if (bounce > 0 && impact > SLOWEST_BOUNCE) {
        body->mover.velocity[Y] = impact * bounce;
        body->mover.standing = false;
    }
    return impact * fmax(1 + yd_node_rating(floor, "fall_damage_add_percent") / 100.0, 0);
}

double yd_body_step(yd_body *body, unsigned keys, double seconds, const yd_rules *rules,
                    yd_ground *ground, yd_cuboids *obstacles) {
    yd_mover *mover = &body->mover;
    situation now = look_around(body, keys, rules, ground);
    bool ghost = yd_body_is_ghost(body, rules);
    if (!ghost && yd_string_is(now.at_feet->name, "ignore")) {
        obstacles->count = 0;
        return 0; /* until the block arrives, or the player would sink into it */
    }
    steer(body, &now, seconds);
    resist(body, &now, seconds);
    yd_move_desc move = {
        .seconds = seconds,
        .acceleration[Y] = is_on_foot(body, &now) ? -GRAVITY_SCALE * now.physics.gravity : 0,
        .keep_to_edge = keys & YD_KEY_SNEAK && rules->keeps_to_edge && is_on_foot(body, &now),
    };
    if (ghost) {
        obstacles->count = 0;
        yd_move_freely(mover, &move);
        return 0;
    }
    double height = mover->position[Y];
    double impact = yd_move(mover, &move, ground, obstacles);
    body->eye_lag_nodes *= exp(-EYE_CATCH_UP_PER_SECOND * seconds);
    body->eye_lag_nodes += mover->standing ? fmax(mover->position[Y] - height, 0) : 0;
    return now.flying ? 0 : land(body, floor_of(body, ground), impact);
}
