/* stream.h: the client's end of our own protocol, which docs/protocol.md describes. */
#ifndef YD_STREAM_H
#define YD_STREAM_H

#include "far/dialect.h"

/* The name of a player's channel starts with this. */
constexpr char YD_STREAM_PREFIX[] = "yonder1:";

extern const yd_dialect yd_stream_dialect;

#endif
