/* rules.h: what the server allows the player, and how it has them move and see. */
#ifndef YD_RULES_H
#define YD_RULES_H

#include "luanti/sky.h"

/* Speeds are in nodes a second, and the rest are as Luanti's movement_ settings have them. The same
 * fields serve for one player's factors on those. */
typedef struct yd_physics {
    double acceleration, air_acceleration, fast_acceleration;
    double walk, crouch, fast, climb, jump;
    double fluidity, fluidity_smooth, sink;
    double gravity;
} yd_physics;

typedef struct yd_rules {
    yd_physics settings, factors;
    double speed_factor; /* on every speed and acceleration but those of a jump or a fall */
    bool keeps_to_edge;  /* when sneaking */
    bool may_interact, may_fly, may_go_fast, may_noclip, may_debug;

    yd_sky sky;
    double fog_nodes; /* how far the player may see; INFINITY if there is no limit */
    double hours, hours_per_second;
    double daylight; /* from 0 to 1, whatever the time; negative if it follows the time */
    double fov;      /* in degrees, or a factor; 0 leaves it to the user */
    bool fov_is_factor;
    double eye_offset[3]; /* right, up and ahead, in nodes */
} yd_rules;

yd_rules yd_rules_create(void);

/* Each takes the fields of one message, and fails the reader if they are malformed. */
void yd_rules_read_movement(yd_rules *rules, yd_reader *fields);
void yd_rules_read_factors(yd_rules *rules, yd_reader *fields);
void yd_rules_read_privileges(yd_rules *rules, yd_reader *fields);
void yd_rules_read_time(yd_rules *rules, yd_reader *fields);
void yd_rules_read_daylight(yd_rules *rules, yd_reader *fields);
void yd_rules_read_fov(yd_rules *rules, yd_reader *fields);

void yd_rules_pass_time(yd_rules *rules, double seconds);

/* The settings with the player's factors on them. */
yd_physics yd_rules_physics(const yd_rules *rules);

/* The time of day to draw: the server's, or one that is as bright as it has asked for. */
double yd_rules_hours_shown(const yd_rules *rules);

double yd_rules_fov(const yd_rules *rules, double wanted_degrees);

#endif
