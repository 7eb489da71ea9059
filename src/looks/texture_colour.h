/* texture_colour.h: colours as Luanti's mods write them. */
#ifndef YD_TEXTURE_COLOUR_H
#define YD_TEXTURE_COLOUR_H

#include "base/bitmap.h"

/* Reads #RGB, #RGBA, #RRGGBB, #RRGGBBAA, or a CSS name with an optional #A or #AA. */
[[nodiscard]] bool yd_colour_parse(yd_string text, yd_pixel *colour);

#endif
