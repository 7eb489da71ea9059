/* gate.h: where a ring gate stands, and what it is doing at one moment. No GL.
 *
 * A gate's own space has its origin in the middle of the ring. Seen from the front, x is to the
 * right, y is up, and z points at the viewer. */
#ifndef YD_GATE_H
#define YD_GATE_H

#include "base/memory.h"

#include <string.h>

/* The mod runs the same file as Lua, in which each line is a call. */
#define TEXT(name, value, meaning) constexpr char YD_GATE_##name[] = value;
#define NUMBER(name, value, meaning) constexpr int YD_GATE_##name = value;
#include "../../mod/yonder_gate/constants.inc"
#undef TEXT
#undef NUMBER

constexpr int YD_GATE_GLYPHS = sizeof YD_GATE_ALPHABET - 1;
constexpr int YD_GATE_GLYPH_TICKS = YD_GATE_SPIN_TICKS + YD_GATE_LOCK_TICKS;
constexpr int YD_GATE_OPENING_TICK = YD_GATE_ADDRESS_GLYPHS * YD_GATE_GLYPH_TICKS;
constexpr int YD_GATE_FACINGS = 4;

typedef struct yd_gate_site {
    int32_t base[3]; /* the node in the middle of the bottom row */
    int facing;      /* its facedir: the front looks toward -Z, -X, +Z or +X */
} yd_gate_site;

static inline bool yd_gate_sites_equal(const yd_gate_site *a, const yd_gate_site *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

/* All that a picture of a gate depends on. */
typedef struct yd_gate {
    yd_gate_site site;
    char address[YD_GATE_ADDRESS_GLYPHS + 1]; /* that the ring spells; empty while it is idle */
    double ticks;                             /* since dialling began */
    bool kawoosh; /* this viewer saw it dialling, and so sees it burst open */
    bool linked;  /* `far` is known, and may be looked out of */
    yd_gate_site far;
} yd_gate;

typedef YD_ARRAY(yd_gate) yd_gates;

static inline bool yd_gate_is_idle(const yd_gate *gate) { return gate->address[0] == '\0'; }

static inline bool yd_gate_is_open(const yd_gate *gate) {
    return !yd_gate_is_idle(gate) && gate->ticks >= YD_GATE_OPENING_TICK;
}

/* The directions of the gate's x and z in the world. */
void yd_gate_axes(const yd_gate_site *site, double right[3], double front[3]);

/* From the gate's own space to the world, and back. The two points may be one array. */
void yd_gate_to_world(const yd_gate_site *site, const double local[3], double world[3]);
void yd_gate_from_world(const yd_gate_site *site, const double world[3], double local[3]);

/* A connection joins two gates back to back, which is a half turn: what is behind `near` is in
 * front of `far`. These give where a point is on the other side, and what it adds to a yaw. */
void yd_gate_carry(const yd_gate_site *near, const yd_gate_site *far, double point[3]);
double yd_gate_turn_degrees(const yd_gate_site *near, const yd_gate_site *far);

#endif
