/* leads.h: what an area's section says about what else is worth asking for. It goes by the
 * section and not by the reply, so it serves as well for what was kept from an earlier visit. */
#ifndef YD_GOANNA_LEADS_H
#define YD_GOANNA_LEADS_H

#include "goanna/area.h"
#include "terrain/section.h"

/* True if the surface goes on beyond that side. */
bool yd_goanna_surface_crosses(const yd_section *area, int side);

/* False for a mapblock that is not all known, or has nothing solid, or no light. */
bool yd_goanna_record_has_detail(const yd_section *area, int record);

bool yd_goanna_record_differs(const yd_section *area, const yd_section *other, int record);

#endif
