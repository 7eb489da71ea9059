/* colour.h: between sRGB, which pictures are stored in, and linear light, which can be averaged. */
#ifndef YD_COLOUR_H
#define YD_COLOUR_H

#include <stdint.h>

/* Light runs from 0 to 1. What is beyond that is cut off. */
float yd_linear_of(uint8_t srgb);
float yd_linear_of_fraction(float srgb);
uint8_t yd_srgb_of(float linear);
uint8_t yd_byte_of(float fraction); /* with no curve */

#endif
