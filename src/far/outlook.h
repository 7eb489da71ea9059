/* outlook.h: as much of a view as it takes to know which far terrain it needs, and what first. */
#ifndef YD_OUTLOOK_H
#define YD_OUTLOOK_H

#include "gate/gate.h"
#include "terrain/key.h"

typedef struct yd_outlook {
    double eye[3];
    double ahead[3];    /* a unit vector */
    double fov;         /* in degrees, from corner to corner */
    double far_nodes;   /* the user's own limit, which may be INFINITY */
    double split_nodes; /* a section's children are drawn within this many of its cells */
    double block_nodes; /* how far the engine has been asked for mapblocks */
} yd_outlook;

/* The same view from the middle of a gate, of all that is in front of it. */
yd_outlook yd_outlook_from_gate(const yd_outlook *own, const yd_gate_site *site);

/* True unless all of the section is behind the eye. */
bool yd_outlook_faces(const yd_outlook *outlook, yd_key key);

/* From the eye to the section's nearest point. */
double yd_outlook_distance(const yd_outlook *outlook, yd_key key);

/* True if the section's children would be drawn in its place, or soon may be. */
bool yd_outlook_splits(const yd_outlook *outlook, yd_key key, double granted_nodes);

/* False only if none of the section is in view. */
bool yd_outlook_sees(const yd_outlook *outlook, yd_key key);

/* Greater for what should come sooner: coarse first, then near to far, and in view first. */
double yd_outlook_urgency(const yd_outlook *outlook, yd_key key);

#endif
