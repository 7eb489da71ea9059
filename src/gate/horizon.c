#include "gate/horizon.h"

#include "base/numbers.h"
#include "gate/dial.h"
#include "gate/model.h"

constexpr double RISING_SHARE = 0.28; /* of the kawoosh's time */
constexpr double KAWOOSH_WAVE = 0.04;
constexpr double CLEARING_TICKS = 12;

static double ticks_open(const yd_gate *gate) { return gate->ticks - YD_GATE_OPENING_TICK; }

/* 0 at the centre, and 1 from the first band outward. */
static double off_centre(double out) { return yd_smoothstep(0, 1.0 / YD_HORIZON_BANDS, out); }

static yd_water_point point_at(double radius, double angle, double z, double t) {
    double x = radius * cos(angle);
    double y = radius * sin(angle);
    double stir_u = 0.012 * cos(angle) * sin(0.13 * t - 4.2 * radius) +
                    0.006 * sin(3 * angle) * sin(0.19 * t + 7 * angle + 2 * radius);
    double stir_v = 0.012 * sin(angle) * cos(0.12 * t - 3.8 * radius) +
                    0.006 * cos(2 * angle) * cos(0.17 * t - 6 * angle + 2.4 * radius);
    double stirred = off_centre(radius / YD_HORIZON_RADIUS);
    return (yd_water_point){
        .position = {(float)x, (float)y, (float)(YD_HORIZON_REST + z)},
        .uv = {(float)(0.5 + x / (2 * YD_HORIZON_RADIUS) + stirred * stir_u),
               (float)(0.5 + y / (2 * YD_HORIZON_RADIUS) + stirred * stir_v)},
    };
}

yd_water_point yd_horizon_point(const yd_gate *gate, double out, double radians) {
    double t = gate->ticks;
    double band = out * YD_HORIZON_BANDS;
    double waves =
        sin(0.1 * t + 1.7 * band + 3 * radians) + 0.45 * cos(0.07 * t + 0.9 * band - 2 * radians);
    double z = 0.018 * (1 - 0.055 * band) * waves * off_centre(out);
    return point_at(out * YD_HORIZON_RADIUS, radians, z, t);
}

double yd_horizon_clearness(const yd_gate *gate) {
    return gate->kawoosh ? yd_ease((ticks_open(gate) - YD_GATE_KAWOOSH_TICKS) / CLEARING_TICKS) : 1;
}

/* The kawoosh */

double yd_kawoosh_progress(const yd_gate *gate) {
    bool bursts = gate->kawoosh && yd_gate_is_open(gate);
    return bursts ? fmin(ticks_open(gate) / YD_GATE_KAWOOSH_TICKS, 1) : 1;
}

double yd_kawoosh_shape(double out) { return pow(1 - out, 2.55) + 0.18 * sin(M_PI * out); }

double yd_kawoosh_foam(const yd_gate *gate) { return pow(1 - yd_kawoosh_progress(gate), 0.7); }

static double growth(const yd_gate *gate) {
    return yd_ease(yd_kawoosh_progress(gate) / RISING_SHARE);
}

static double height(const yd_gate *gate) {
    double fall = fmin(1, (1 - yd_kawoosh_progress(gate)) / (1 - RISING_SHARE));
    return YD_KAWOOSH_REACH * growth(gate) * pow(fall, 0.45);
}

double yd_kawoosh_reach(const yd_gate *gate) {
    return yd_kawoosh_shows(gate) ? YD_HORIZON_REST + height(gate) + KAWOOSH_WAVE : 0;
}

yd_water_point yd_kawoosh_point(const yd_gate *gate, double out, double radians) {
    double t = gate->ticks;
    double wave = KAWOOSH_WAVE * (1 - out) * sin(0.45 * t + 5 * radians + 4 * out);
    double z = height(gate) * yd_kawoosh_shape(out) + wave * off_centre(out);
    return point_at(out * YD_HORIZON_RADIUS * fmin(1, 1.18 * growth(gate)), radians, z, t);
}

/* Meshes */

typedef yd_water_point surface(const yd_gate *gate, double out, double radians);

static void add_triangle(yd_water_mesh *mesh, uint32_t a, uint32_t b, uint32_t c) {
    YD_PUSH(mesh->indices, a);
    YD_PUSH(mesh->indices, b);
    YD_PUSH(mesh->indices, c);
}

/* It has as many sides as the ring, which therefore hides its rim. */
static void add_disc(yd_water_mesh *mesh, const yd_gate *gate, surface *point, int level) {
    uint32_t sides = (uint32_t)yd_gate_segments(level);
    int bands = YD_HORIZON_BANDS / (level + 1);
    uint32_t centre = (uint32_t)mesh->points.count;
    YD_PUSH(mesh->points, point(gate, 0, 0));
    for (int band = 1; band <= bands; band++) {
        uint32_t first = (uint32_t)mesh->points.count;
        for (uint32_t side = 0; side < sides; side++) {
            YD_PUSH(mesh->points, point(gate, (double)band / bands, 2 * M_PI * side / sides));
            uint32_t here = first + side;
            uint32_t next = first + (side + 1) % sides;
            add_triangle(mesh, band == 1 ? centre : here - sides, here, next);
            if (band > 1) {
                add_triangle(mesh, here - sides, next, next - sides);
            }
        }
    }
}

void yd_water_mesh_add(yd_water_mesh *mesh, const yd_gate *gate, int level) {
    if (yd_kawoosh_shows(gate)) {
        add_disc(mesh, gate, yd_kawoosh_point, level);
    }
    add_disc(mesh, gate, yd_horizon_point, level);
}

void yd_water_mesh_destroy(yd_water_mesh *mesh) {
    free(mesh->points.items);
    free(mesh->indices.items);
    *mesh = (yd_water_mesh){};
}
