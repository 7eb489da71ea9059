#include "play/rules.h"

#include "base/numbers.h"

yd_rules yd_rules_create(void) {
    return (yd_rules){
        .factors = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1},
        .speed_factor = 1,
        .keeps_to_edge = true,
        .sky = yd_usual_sky(),
        .fog_nodes = INFINITY,
        .hours = 12,
        .daylight = -1,
    };
}

/* Moving */

void yd_rules_read_movement(yd_rules *rules, yd_reader *fields) {
    yd_physics *settings = &rules->settings;
    settings->acceleration = yd_read_f32(fields);
    settings->air_acceleration = yd_read_f32(fields);
    settings->fast_acceleration = yd_read_f32(fields);
    settings->walk = yd_read_f32(fields);
    settings->crouch = yd_read_f32(fields);
    settings->fast = yd_read_f32(fields);
    settings->climb = yd_read_f32(fields);
    settings->jump = yd_read_f32(fields);
    settings->fluidity = yd_read_f32(fields);
    settings->fluidity_smooth = yd_read_f32(fields);
    settings->sink = yd_read_f32(fields);
    settings->gravity = yd_read_f32(fields);
}

void yd_rules_read_factors(yd_rules *rules, yd_reader *fields) {
    yd_physics *factors = &rules->factors;
    rules->speed_factor = yd_read_f32(fields);
    factors->jump = yd_read_f32(fields);
    factors->gravity = yd_read_f32(fields);
    rules->keeps_to_edge = !yd_read_u8(fields);
    yd_read_bytes(fields, 2);         /* two quirks of older clients */
    if (yd_reader_has_more(fields)) { /* Luanti 5.8 */
        factors->climb = yd_read_f32(fields);
        factors->crouch = yd_read_f32(fields);
        factors->fluidity = yd_read_f32(fields);
        factors->fluidity_smooth = yd_read_f32(fields);
        factors->sink = yd_read_f32(fields);
        factors->acceleration = yd_read_f32(fields);
        factors->air_acceleration = yd_read_f32(fields);
    }
    if (yd_reader_has_more(fields)) { /* 5.9 */
        factors->fast = yd_read_f32(fields);
        factors->fast_acceleration = yd_read_f32(fields);
        factors->walk = yd_read_f32(fields);
    }
}

yd_physics yd_rules_physics(const yd_rules *rules) {
    const yd_physics *a = &rules->settings;
    const yd_physics *b = &rules->factors;
    double speed = rules->speed_factor;
    return (yd_physics){
        .acceleration = a->acceleration * b->acceleration * speed,
        .air_acceleration = a->air_acceleration * b->air_acceleration * speed,
        .fast_acceleration = a->fast_acceleration * b->fast_acceleration * speed,
        .walk = a->walk * b->walk * speed,
        .crouch = a->crouch * b->crouch * speed,
        .fast = a->fast * b->fast * speed,
        .climb = a->climb * b->climb * speed,
        .jump = a->jump * b->jump,
        .fluidity = a->fluidity * fmax(b->fluidity, 1),
        .fluidity_smooth = a->fluidity_smooth * b->fluidity_smooth,
        .sink = a->sink * b->sink,
        .gravity = a->gravity * b->gravity,
    };
}

void yd_rules_read_privileges(yd_rules *rules, yd_reader *fields) {
    rules->may_interact = rules->may_fly = rules->may_go_fast = false;
    rules->may_noclip = rules->may_debug = false;
    for (int left = yd_read_u16(fields); left > 0 && !fields->failed; left--) {
        yd_string name = yd_read_string(fields);
        rules->may_interact |= yd_string_is(name, "interact");
        rules->may_fly |= yd_string_is(name, "fly");
        rules->may_go_fast |= yd_string_is(name, "fast");
        rules->may_noclip |= yd_string_is(name, "noclip");
        rules->may_debug |= yd_string_is(name, "debug");
    }
}

/* Seeing */

void yd_rules_read_time(yd_rules *rules, yd_reader *fields) {
    rules->hours = yd_read_u16(fields) % 24000 / 1000.0;
    rules->hours_per_second = fmax(yd_read_f32(fields), 0) / 3600;
}

void yd_rules_pass_time(yd_rules *rules, double seconds) {
    rules->hours = fmod(rules->hours + rules->hours_per_second * seconds, 24);
}

void yd_rules_read_daylight(yd_rules *rules, yd_reader *fields) {
    bool given = yd_read_u8(fields);
    double daylight = yd_read_u16(fields) / (double)UINT16_MAX;
    rules->daylight = given ? daylight : -1;
}

double yd_rules_hours_shown(const yd_rules *rules) {
    constexpr double NIGHT = 0.175; /* Luanti's daylight at midnight */
    constexpr double DAWN_BEGINS = 4.6;
    constexpr double DAWN_HOURS = 3;
    if (rules->daylight < 0) {
        return rules->hours;
    }
    double risen = (rules->daylight - NIGHT) / (1 - NIGHT);
    return risen > 0.99 ? 12 : DAWN_BEGINS + DAWN_HOURS * risen;
}

void yd_rules_read_fov(yd_rules *rules, yd_reader *fields) {
    rules->fov = yd_read_f32(fields);
    rules->fov_is_factor = yd_read_u8(fields);
}

double yd_rules_fov(const yd_rules *rules, double wanted_degrees) {
    if (rules->fov <= 0) {
        return wanted_degrees;
    }
    return yd_within(rules->fov * (rules->fov_is_factor ? wanted_degrees : 1), 1, 160);
}
