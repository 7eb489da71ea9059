/* denial.h: says why a server turned us away, and what to try. */
#ifndef YD_DENIAL_H
#define YD_DENIAL_H

#include "base/error.h"
#include "base/reader.h"

enum { YD_DENIED_AS_NAME_IS_BUSY = 8 };

/* `fields` are a u8 code, and perhaps a string of the server's own. */
void yd_explain_denial(yd_reader fields, yd_error *error);

#endif
