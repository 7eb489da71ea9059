/* light.h: changes one node, and the light around it. A server sends only the node.
 *
 * Light loses a level with each step through nodes that pass it, except that sunlight, level 15,
 * goes straight down for as long as they pass that. Daylight and lamplight are worked out apart. */
#ifndef YD_LIGHT_H
#define YD_LIGHT_H

#include "play/ground.h"

/* The node's metadata stays as it is. */
void yd_change_node(yd_ground *ground, yd_node_position place, yd_node node);

/* As a node's param1 has them: daylight in the low half, and lamplight in the high. */
uint8_t yd_light_at(yd_ground *ground, yd_node_position place);

#endif
