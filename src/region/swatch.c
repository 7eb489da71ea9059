#include "region/swatch.h"

#include "base/colour.h"
#include "base/numbers.h"
#include "region/weights.h"

enum { SAMPLES_WIDE = 8 }; /* in each texel */

static yd_tint tint_at(const yd_bitmap *map, double u, double v) {
    if (!map) {
        return (yd_tint){{1, 1, 1, 1}};
    }
    yd_pixel pixel = map->pixels[(int)(v * map->height) * map->width + (int)(u * map->width)];
    return (yd_tint){{yd_linear_of(pixel.r), yd_linear_of(pixel.g), yd_linear_of(pixel.b),
                      (float)pixel.a / UINT8_MAX}};
}

static yd_tint colour_at(const yd_layer *layer, double u, double v) {
    yd_tint colour = tint_at(layer->maps[YD_BASE_COLOUR_MAP], u, v);
    yd_tint glow = tint_at(layer->maps[YD_EMISSIVE_MAP], u, v);
    for (int i = 0; i < 3; i++) {
        colour.parts[i] =
            colour.parts[i] * layer->base_colour[i] + glow.parts[i] * layer->emissive[i];
    }
    bool is_hole = layer->alpha_mode == YD_LAYER_MASKED &&
                   colour.parts[3] * layer->base_colour[3] < layer->alpha_cutoff;
    colour.parts[3] = is_hole ? 0 : 1;
    return colour;
}

/* A map may have 2,048² pixels, so it is sampled. Each sample is moved at random within its own
 * square, or a fine pattern would be taken for one of its colours. */
static yd_tint average_texel(const yd_layer *layer, int side, int column, int row) {
    int samples = side * SAMPLES_WIDE;
    yd_tint sum = {};
    for (int i = 0; i < SAMPLES_WIDE * SAMPLES_WIDE; i++) {
        int x = column * SAMPLES_WIDE + i % SAMPLES_WIDE;
        int y = row * SAMPLES_WIDE + i / SAMPLES_WIDE;
        uint64_t luck = yd_scatter((uint64_t)y << 32 | (uint64_t)x);
        double u = (x + ldexp((uint16_t)luck, -16)) / samples;
        double v = (y + ldexp((uint16_t)(luck >> 16), -16)) / samples;
        yd_tint_add(&sum, colour_at(layer, u, v), 1.0F / (SAMPLES_WIDE * SAMPLES_WIDE));
    }
    return sum;
}

/* A picture's top is to the north, and as in glTF, v runs down it. */
static void project(const yd_layer *layer, const int origin[2], float repeat_metres,
                    yd_swatch *swatch) {
    float east = layer->scale[0] / repeat_metres;
    float north = -layer->scale[1] / repeat_metres;
    float cosine = cosf(layer->rotation);
    float sine = sinf(layer->rotation);
    const float turned[2][2] = {{cosine * east, sine * north}, {-sine * east, cosine * north}};
    for (int axis = 0; axis < 2; axis++) {
        const float *row = turned[axis];
        float offset = layer->offset[axis] - row[0] * (float)origin[0] - row[1] * (float)origin[1];
        swatch->to_texels[axis][0] = row[0] * (float)swatch->side;
        swatch->to_texels[axis][1] = row[1] * (float)swatch->side;
        swatch->to_texels[axis][2] = offset * (float)swatch->side - 0.5F;
    }
}

void yd_swatch_make(const yd_region *region, const yd_layers *layers, int layer,
                    yd_swatch *swatch) {
    const yd_layer *look = &layers->items[layer];
    float repeat = layers->uses_materials ? YD_MATERIAL_REPEAT_METRES : YD_TEXTURE_REPEAT_METRES;
    double scale = fmaxf(fabsf(look->scale[0]), fabsf(look->scale[1]));
    swatch->side = (int)yd_within(2 * repeat / fmax(scale, 1e-3), 1, YD_SWATCH_MAX_SIDE);
    swatch->mean = (yd_tint){};
    /* Where a material's v is 0: at the top of its first repeat. */
    int corner[2] = {region->first[0], region->first[1] + YD_MATERIAL_REPEAT_METRES};
    project(look, layers->uses_materials ? corner : (int[2]){}, repeat, swatch);
    int count = swatch->side * swatch->side;
    for (int i = 0; i < count; i++) {
        swatch->texels[i] = average_texel(look, swatch->side, i % swatch->side, i / swatch->side);
        yd_tint_add(&swatch->mean, swatch->texels[i], 1 / (float)count);
    }
}

yd_tint yd_swatch_at(const yd_swatch *swatch, int x, int z) {
    int first[2];
    float part[2];
    for (int axis = 0; axis < 2; axis++) {
        const float *row = swatch->to_texels[axis];
        double at = (double)row[0] * x + (double)row[1] * z + row[2];
        if (!(fabs(at) < INT32_MAX / 2.0)) { /* a material may ask for any transform */
            return swatch->mean;
        }
        int whole = (int)floor(at);
        first[axis] = whole - yd_divide_down(whole, swatch->side) * swatch->side;
        part[axis] = (float)(at - whole);
    }
    yd_tint sum = {};
    for (int corner = 0; corner < 4; corner++) {
        int column = (first[0] + corner % 2) % swatch->side;
        int row = (first[1] + corner / 2) % swatch->side;
        float share = (corner % 2 ? part[0] : 1 - part[0]) * (corner / 2 ? part[1] : 1 - part[1]);
        yd_tint_add(&sum, swatch->texels[row * swatch->side + column], share);
    }
    return sum;
}
