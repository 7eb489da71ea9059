#include "mesh/coat.h"

#include "base/colour.h"
#include "base/numbers.h"

#include <stb_image_resize.h>

enum { CHANNELS = 4, ALPHA = 3, VALUES = UINT8_MAX + 1 };

constexpr float BLANK_GREY = 0.216F; /* where a texture has not come yet */

typedef uint8_t texel[CHANNELS];

/* One channel of a coat, from one of a layer's maps. */
typedef struct strand {
    yd_layer_map map;
    int channel;
} strand;

static const strand strands[YD_COAT_MAPS][CHANNELS] = {
    [YD_COLOUR_OF_COAT] = {{YD_BASE_COLOUR_MAP, 0},
                           {YD_BASE_COLOUR_MAP, 1},
                           {YD_BASE_COLOUR_MAP, 2},
                           {YD_BASE_COLOUR_MAP, ALPHA}},
    [YD_FINISH_OF_COAT] = {{YD_NORMAL_MAP, 0},
                           {YD_NORMAL_MAP, 1},
                           {YD_ORM_MAP, 1},
                           {YD_ORM_MAP, 2}},
    [YD_GLOW_OF_COAT] = {{YD_EMISSIVE_MAP, 0},
                         {YD_EMISSIVE_MAP, 1},
                         {YD_EMISSIVE_MAP, 2},
                         {YD_ORM_MAP, 0}},
};

static bool is_colour(strand from) {
    return (from.map == YD_BASE_COLOUR_MAP || from.map == YD_EMISSIVE_MAP) && from.channel != ALPHA;
}

/* The largest copy */

static float factor_of(const yd_layers *layers, const yd_layer *layer, strand from) {
    if (from.channel == ALPHA) {
        return layer->base_colour[ALPHA];
    }
    switch (from.map) {
    case YD_BASE_COLOUR_MAP:
        bool is_blank = layers->is_blank || (!layers->uses_materials && !layer->maps[from.map]);
        return is_blank ? BLANK_GREY : layer->base_colour[from.channel];
    case YD_EMISSIVE_MAP:
        return layer->emissive[from.channel];
    case YD_ORM_MAP:
        return (const float[]){1, layer->roughness, layer->metalness}[from.channel];
    default:
        return layer->maps[from.map] ? 1 : 0.5F;
    }
}

/* What each value in the map becomes. */
static void tabulate(const yd_layers *layers, const yd_layer *layer, strand from,
                     uint8_t table[VALUES]) {
    float factor = factor_of(layers, layer, from);
    bool is_solid = from.channel == ALPHA && layer->alpha_mode != YD_LAYER_MASKED;
    for (int value = 0; value < VALUES; value++) {
        float share = is_colour(from) ? sqrtf(factor * yd_linear_of((uint8_t)value))
                                      : factor * (float)value / UINT8_MAX;
        table[value] = is_solid ? UINT8_MAX : yd_byte_of(share);
    }
}

static void fit_to_side(const yd_bitmap *map, bool in_srgb, int side, texel *fitted) {
    size_t bytes = (size_t)side * (size_t)side * sizeof(texel);
    if (!map) {
        memset(fitted, UINT8_MAX, bytes);
    } else if (map->width == side && map->height == side) {
        memcpy(fitted, map->pixels, bytes);
    } else {
        bool shrinks = map->width >= side && map->height >= side;
        int done = stbir_resize_uint8_generic(
            (const uint8_t *)map->pixels, map->width, map->height, 0, *fitted, side, side, 0,
            CHANNELS, ALPHA, STBIR_FLAG_ALPHA_PREMULTIPLIED, STBIR_EDGE_WRAP,
            shrinks ? STBIR_FILTER_BOX : STBIR_FILTER_TRIANGLE,
            in_srgb ? STBIR_COLORSPACE_SRGB : STBIR_COLORSPACE_LINEAR, nullptr);
        yd_must(done ? fitted : nullptr);
    }
}

static void weave(const yd_layers *layers, const yd_layer *layer, const strand *from, int side,
                  texel *woven) {
    size_t count = (size_t)side * (size_t)side;
    texel *fitted = YD_NEW(texel, count);
    for (int channel = 0; channel < CHANNELS; channel++) {
        strand one = from[channel];
        if (channel == 0 || one.map != from[channel - 1].map) {
            fit_to_side(layer->maps[one.map], is_colour(one), side, fitted);
        }
        uint8_t table[VALUES];
        tabulate(layers, layer, one, table);
        for (size_t i = 0; i < count; i++) {
            woven[i][channel] = table[fitted[i][one.channel]];
        }
    }
    free(fitted);
}

/* Smaller copies */

/* Colours are averaged in linear light. Bumps that are averaged away make the copy rougher, or the
 * ground would turn glossy with distance (Toksvig, "Mipmapping Normal Maps", 2005). */
static void average(yd_coat_map map, const uint8_t *four[4], texel mean) {
    enum { ROUGHNESS = 2 };
    float spread = 0;
    for (int channel = 0; channel < CHANNELS; channel++) {
        int sum = 0;
        int squares = 0;
        for (int i = 0; i < 4; i++) {
            sum += four[i][channel];
            squares += four[i][channel] * four[i][channel];
        }
        if (map == YD_FINISH_OF_COAT && channel == ROUGHNESS) {
            mean[channel] = yd_byte_of(sqrtf((float)squares / 4 + spread) / UINT8_MAX);
        } else if (is_colour(strands[map][channel])) {
            mean[channel] = (uint8_t)(0.5F + sqrtf((float)squares / 4));
        } else {
            mean[channel] = (uint8_t)((sum + 1 + (channel & 1)) / 4);
            spread += (float)(4 * squares - sum * sum) / 4;
        }
    }
}

/* Returns the end of the last. */
static texel *add_copies(yd_coat_map map, texel *larger, int side) {
    for (; side > 1; side /= 2) {
        texel *next = larger + side * side;
        for (int y = 0; y < side; y += 2) {
            for (int x = 0; x < side; x += 2) {
                texel *first = larger + y * side + x;
                average(map, (const uint8_t *[]){first[0], first[1], first[side], first[side + 1]},
                        *next++);
            }
        }
        larger += side * side;
    }
    return larger + 1;
}

/* The coat */

static int side_of(const yd_layers *layers, yd_coat_map map, int most_side) {
    int side = 1;
    for (int i = 0; i < YD_LAYERS * CHANNELS; i++) {
        const yd_bitmap *own = layers->items[i / CHANNELS].maps[strands[map][i % CHANNELS].map];
        while (own && side < yd_min(yd_max(own->width, own->height), most_side)) {
            side *= 2;
        }
    }
    return side;
}

/* KHR_texture_transform scales, then turns, and then moves. */
static yd_coat_fit fit_of(const yd_layer *layer) {
    float cosine = cosf(layer->rotation);
    float sine = sinf(layer->rotation);
    const float *scale = layer->scale;
    return (yd_coat_fit){
        .matrix = {cosine * scale[0], sine * scale[1], -sine * scale[0], cosine * scale[1]},
        .offset = {layer->offset[0], layer->offset[1]},
        .cutoff = layer->alpha_mode == YD_LAYER_MASKED ? layer->alpha_cutoff : 0,
        .stretch = fmaxf(fabsf(scale[0]), fabsf(scale[1])),
    };
}

yd_coat *yd_coat_make(const yd_layers *layers, int most_side) {
    yd_coat_style style = {.uses_materials = layers->uses_materials};
    size_t count = 0;
    for (int map = 0; map < YD_COAT_MAPS; map++) {
        style.sides[map] = side_of(layers, (yd_coat_map)map, most_side);
        count += yd_coat_map_texels(style.sides[map]);
    }
    for (int i = 0; i < YD_LAYERS; i++) {
        style.fits[i] = fit_of(&layers->items[i]);
        style.has_holes |= style.uses_materials && style.fits[i].cutoff > 0;
    }
    yd_coat *coat = yd_must(malloc(sizeof *coat + count * sizeof(texel)));
    *coat = (yd_coat){.style = style, .count = count};
    texel *next = (texel *)coat->texels;
    for (int map = 0; map < YD_COAT_MAPS; map++) {
        for (int i = 0; i < YD_LAYERS; i++) {
            weave(layers, &layers->items[i], strands[map], style.sides[map], next);
            next = add_copies((yd_coat_map)map, next, style.sides[map]);
        }
    }
    return coat;
}
