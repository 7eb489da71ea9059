/* simple.h: the nodes and entities with which the mod shows a gate to the stock client. */
#ifndef YD_SIMPLE_H
#define YD_SIMPLE_H

#include "base/reader.h"

/* Of those nodes, and as an armour group, of those entities. */
constexpr char YD_SIMPLE_GATE_GROUP[] = "yonder_gate_simple";

/* True of the nodes in that group. It goes by name, since a map has nothing else. */
bool yd_is_simple_gate(yd_string name);

#endif
