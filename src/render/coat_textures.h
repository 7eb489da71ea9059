/* coat_textures.h: a coat on the GPU. A new one is copied over several frames, and swapped in once
 * it is whole. */
#ifndef YD_COAT_TEXTURES_H
#define YD_COAT_TEXTURES_H

#include "mesh/coat.h"

#include <epoxy/gl.h>

/* All zeroes has none yet. */
typedef struct yd_coat_textures {
    yd_coat_style style;
    GLuint shown[YD_COAT_MAPS], next[YD_COAT_MAPS];
    size_t copied_texels; /* of the next */
} yd_coat_textures;

/* Goes on with this coat, and takes what it copies from the budget. True once it is shown. */
bool yd_coat_textures_copy(yd_coat_textures *textures, const yd_coat *coat, size_t *budget_bytes);

/* For the program that is in use, which includes shaders/turf.glsl. */
void yd_coat_textures_bind(const yd_coat_textures *textures);

void yd_coat_textures_destroy(yd_coat_textures *textures);

#endif
