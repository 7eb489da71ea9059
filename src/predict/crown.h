/* crown.h: what the leaves of a schematic come to, on average. */
#ifndef YD_CROWN_H
#define YD_CROWN_H

#include "predict/flora.h"

/* Needs the flora's stuffs, and the species' decoration and lift. */
yd_crown yd_crown_of(const yd_flora *flora, const yd_species *species, const yd_stencil *stencil);

#endif
