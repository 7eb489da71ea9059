#include "render/coat_textures.h"

#include "render/shared.h"
#include "render/texture.h"

static_assert(sizeof(yd_coat_fit) == 2 * sizeof(vec4), "the shaders read it as two vectors");

static GLuint create_map(int side) {
    GLuint map = yd_texture_create((yd_texture_desc){"coat", GL_RGBA8, side, side, YD_LAYERS,
                                                     .levels = __builtin_ctz((unsigned)side) + 1,
                                                     .smooth = true});
    glTextureParameteri(map, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    return map;
}

/* Copies the rows of one map that begin from texel `from` of the coat up to `to`. */
static void copy_rows(GLuint map, int side, const yd_coat *coat, size_t first, size_t from,
                      size_t to) {
    for (int layer = 0; layer < YD_LAYERS; layer++) {
        for (int level = 0; side >> level > 0; level++) {
            size_t width = (size_t)(side >> level);
            size_t top = from > first ? (from - first + width - 1) / width : 0;
            size_t end = to > first ? (to - first + width - 1) / width : 0;
            end = end < width ? end : width;
            if (top < end) {
                glTextureSubImage3D(map, level, 0, (GLint)top, layer, (GLsizei)width,
                                    (GLsizei)(end - top), 1, GL_RGBA, GL_UNSIGNED_BYTE,
                                    &coat->texels[first + top * width]);
            }
            first += width * width;
        }
    }
}

bool yd_coat_textures_copy(yd_coat_textures *textures, const yd_coat *coat, size_t *budget_bytes) {
    size_t from = textures->copied_texels;
    size_t to = from + *budget_bytes / sizeof(yd_pixel);
    to = to < coat->count ? to : coat->count;
    size_t first = 0;
    for (int map = 0; map < YD_COAT_MAPS && first < to; map++) {
        int side = coat->style.sides[map];
        if (!textures->next[map]) {
            textures->next[map] = create_map(side);
        }
        copy_rows(textures->next[map], side, coat, first, from, to);
        first += yd_coat_map_texels(side);
    }
    *budget_bytes -= (to - from) * sizeof(yd_pixel);
    textures->copied_texels = to;
    if (to < coat->count) {
        return false;
    }
    yd_coat_textures whole = {.style = coat->style};
    memcpy(whole.shown, textures->next, sizeof whole.shown);
    glDeleteTextures(YD_COAT_MAPS, textures->shown);
    *textures = whole;
    return true;
}

void yd_coat_textures_bind(const yd_coat_textures *textures) {
    const yd_coat_style *style = &textures->style;
    glBindTextures(YD_UNIT_COAT, YD_COAT_MAPS, textures->shown);
    glUniform3f(YD_LOCATION_COAT_POWERS, log2f((float)style->sides[0]),
                log2f((float)style->sides[1]), log2f((float)style->sides[2]));
    if (style->uses_materials) {
        glUniform4fv(YD_LOCATION_COAT_FITS, 2 * YD_LAYERS, (const float *)style->fits);
    }
}

void yd_coat_textures_destroy(yd_coat_textures *textures) {
    glDeleteTextures(YD_COAT_MAPS, textures->shown);
    glDeleteTextures(YD_COAT_MAPS, textures->next);
    *textures = (yd_coat_textures){};
}
