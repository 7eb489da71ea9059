/* client.h: the client's end of goanna:v1. See docs/goanna.md. */
#ifndef YD_GOANNA_CLIENT_H
#define YD_GOANNA_CLIENT_H

#include "far/dialect.h"

constexpr char YD_GOANNA_CHANNEL[] = "goanna:v1";

extern const yd_dialect yd_goanna_dialect;

#endif
