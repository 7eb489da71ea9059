/* fields.h: the decimal numbers of both far protocols. Each ends at a space, which is passed over,
 * or with the line. Anything else fails the reader. */
#ifndef YD_FIELDS_H
#define YD_FIELDS_H

#include "base/reader.h"

uint64_t yd_read_digits(yd_reader *line);

/* Gives `least` once the reader has failed. */
int yd_read_integer(yd_reader *line, int least, int most);

#endif
