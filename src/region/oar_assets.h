/* oar_assets.h: the few of an archive's assets that its terrain may need. Most of a large archive
 * is others, and members come in any order, so one may have gone by before it is known to be
 * wanted. Threads: one at a time while they are gathered. */
#ifndef YD_OAR_ASSETS_H
#define YD_OAR_ASSETS_H

#include "region/estate.h"
#include "region/members.h"

typedef struct yd_estate_assets yd_estate_assets;

/* If rounds are slow, it holds up to 256 MiB of assets that are not yet wanted, to need fewer. */
yd_estate_assets *yd_estate_assets_create(bool rounds_are_slow);
void yd_estate_assets_destroy(yd_estate_assets *assets); /* accepts null */

/* As a texture, and as a material with its maps. */
void yd_estate_assets_want(yd_estate_assets *assets, yd_uuid layer);

/* Keeps the member if it is wanted. `file_name` is the last part of its name. */
[[nodiscard]] bool yd_estate_assets_offer(yd_estate_assets *assets, const char *file_name,
                                          const yd_member *member, yd_error *error);

/* Ends a round of offers. True if one that is wanted has been lost, so that all must be offered
 * again. That happens at most twice: for materials, and for their maps. */
bool yd_estate_assets_need_another_round(yd_estate_assets *assets);

#endif
