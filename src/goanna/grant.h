/* grant.h: what a goanna:v1 server allows, from its lines of KEY=VALUE. */
#ifndef YD_GOANNA_GRANT_H
#define YD_GOANNA_GRANT_H

#include "goanna/message.h"

/* All zeroes is nothing heard. */
typedef struct yd_goanna_grant {
    bool given;
    bool rendering, summaries, fine;
    bool has_provider_nodes;
    double rendering_nodes, provider_nodes;
    int surface_version;                                  /* 0 if there are no tiles */
    char surface_revision[YD_GOANNA_REVISION_DIGITS + 1]; /* empty if there is none */
} yd_goanna_grant;

/* Takes in the keys that the message has, and keeps the others. False if it is no grant. */
bool yd_goanna_grant_merge(yd_goanna_grant *grant, yd_string message);

#endif
