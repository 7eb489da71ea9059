/* wishes.h: which families of our protocol a view needs, and in what order. */
#ifndef YD_WISHES_H
#define YD_WISHES_H

#include "far/dialect.h"

/* How long to leave a family that was refused. The server hears of the player's moves late. */
constexpr double YD_REFUSAL_S = 2;

/* A client that has heard of more starts afresh. */
enum { YD_MAX_FAMILIES = 1 << 20 };

typedef struct yd_wish {
    yd_key parent;
    double urgency;
} yd_wish;

typedef YD_ARRAY(yd_wish) yd_wishes;

/* Of the coarsest parents that the grant allows. */
int yd_coarsest_level(const yd_grant *grant);

/* True if that parent's children are to be drawn, or are above what the server sends: around the
 * player, or in front of a far gate. */
bool yd_family_is_needed(const yd_exchange *exchange, yd_key parent);

/* Counts a family that is needed in the exchange. */
void yd_family_await(yd_exchange *exchange, yd_key parent);

void yd_wishes_add(yd_wishes *wishes, const yd_exchange *exchange, yd_key parent);
void yd_wishes_sort(yd_wishes *wishes); /* the most urgent first */

#endif
