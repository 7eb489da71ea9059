#include "looks/atlas.h"

#include "base/colour.h"
#include "base/numbers.h"

#include <pthread.h>

enum {
    LARGEST_POWER = 9,
    CROWDED_PAGES = YD_ATLAS_MAX_PAGES * 3 / 4,
    CROWDED_SIDE = 16,
    PAGE_MIB = 2,
    HALF_OPAQUE = 128,
};

/* A hole in a crown shows leaves that lie in its shade. */
constexpr float HOLE_SHADE = 0.55F;

/* A row of pictures of one size, and where the next goes. It is used up while `room` is 0. */
typedef struct shelf {
    int x, y, page, room;
} shelf;

struct yd_atlas {
    shelf shelves[LARGEST_POWER + 1];
    int page, free_row;
    pthread_mutex_t mutex; /* guards the patches */
    yd_atlas_patches patches;
};

/* In linear light. */
typedef struct sample {
    float rgb[3];
    float alpha;
    bool opaque; /* of one pixel among those that it stands for, so that holes keep their share */
} sample;

yd_atlas *yd_atlas_create(void) {
    yd_atlas *atlas = YD_NEW(yd_atlas, 1);
    pthread_mutex_init(&atlas->mutex, nullptr);
    return atlas;
}

void yd_atlas_destroy(yd_atlas *atlas) {
    if (atlas) {
        yd_atlas_patches_destroy(&atlas->patches);
        pthread_mutex_destroy(&atlas->mutex);
        free(atlas);
    }
}

/* Samples */

static sample sample_of(yd_pixel pixel, yd_alpha_use use) {
    bool opaque = use == YD_IGNORE_ALPHA || pixel.a >= HALF_OPAQUE;
    bool in_part = use == YD_BLEND || use == YD_FILL_VEIL;
    return (sample){
        .rgb = {yd_linear_of(pixel.r), yd_linear_of(pixel.g), yd_linear_of(pixel.b)},
        .alpha = in_part ? (float)pixel.a / UINT8_MAX : (float)opaque,
        .opaque = opaque,
    };
}

static sample *samples_of(const yd_bitmap *picture, int side, yd_alpha_use use) {
    sample *samples = YD_NEW(sample, (size_t)side * (size_t)side);
    for (int y = 0; y < side; y++) {
        int row = (2 * y + 1) * picture->height / (2 * side);
        for (int x = 0; x < side; x++) {
            int column = (2 * x + 1) * picture->width / (2 * side);
            samples[y * side + x] = sample_of(picture->pixels[row * picture->width + column], use);
        }
    }
    return samples;
}

/* Each counts by its alpha, or what is clear would tint the rest. */
static sample mean_of(const sample *samples, int count) {
    double sums[3] = {};
    double alpha = 0;
    for (int i = 0; i < count; i++) {
        for (int channel = 0; channel < 3; channel++) {
            sums[channel] += samples[i].rgb[channel] * samples[i].alpha;
        }
        alpha += samples[i].alpha;
    }
    sample mean = {.alpha = (float)(alpha / count)};
    for (int channel = 0; alpha > 0 && channel < 3; channel++) {
        mean.rgb[channel] = (float)(sums[channel] / alpha);
    }
    return mean;
}

static void fill_holes(sample *samples, int count, const float filling[3], float gain) {
    for (sample *next = samples; next < samples + count; next++) {
        for (int channel = 0; channel < 3; channel++) {
            float hole = filling[channel];
            next->rgb[channel] = gain * (hole + (next->rgb[channel] - hole) * next->alpha);
        }
        next->alpha = 1;
        next->opaque = true;
    }
}

/* The holes get darker and the rest lighter, so that the mean stays as it was. */
static void fill_crown(sample *samples, int count) {
    sample mean = mean_of(samples, count);
    float brightest = fmaxf(fmaxf(mean.rgb[0], mean.rgb[1]), mean.rgb[2]);
    float shade = brightest < 0.4F ? HOLE_SHADE : 1; /* what is pale has no room to get lighter */
    float filling[] = {shade * mean.rgb[0], shade * mean.rgb[1], shade * mean.rgb[2]};
    fill_holes(samples, count, filling, 1 / (mean.alpha + shade * (1 - mean.alpha)));
}

/* In place: what is left is `side` / 2 square. */
static void halve(sample *samples, int side) {
    for (int y = 0; y < side / 2; y++) {
        for (int x = 0; x < side / 2; x++) {
            const sample *first = &samples[2 * y * side + 2 * x];
            sample four[] = {first[0], first[1], first[side], first[side + 1]};
            sample *halved = &samples[y * (side / 2) + x];
            *halved = mean_of(four, 4);
            halved->opaque = four[(x + 2 * y) % 4].opaque;
        }
    }
}

static uint32_t texel_of(const sample *colour, yd_alpha_use use) {
    int bits = use == YD_BLEND ? 8 : 10;
    uint32_t texel = use == YD_BLEND ? (uint32_t)lroundf(colour->alpha * UINT8_MAX)
                                     : 3 * (uint32_t)(colour->opaque || use == YD_MEAN_ONLY);
    for (int channel = 2; channel >= 0; channel--) {
        float root = cbrtf(fminf(colour->rgb[channel], 1));
        texel = texel << bits | (uint32_t)lroundf(root * (float)((1 << bits) - 1));
    }
    return texel;
}

/* Uses up the samples. */
static uint32_t *texels_of(sample *samples, int side, yd_alpha_use use) {
    uint32_t *texels = YD_NEW(uint32_t, 2 * (size_t)side * (size_t)side);
    for (int size = side; size > 0; size /= 2) {
        uint32_t *copy = &texels[2 * (side - size)];
        for (int i = 0; i < size * size; i++) {
            copy[i / size * 2 * side + i % size] = texel_of(&samples[i], use);
        }
        halve(samples, size);
    }
    return texels;
}

/* Places */

static bool find_room(yd_atlas *atlas, int power, yd_atlas_patch *patch) {
    int side = 1 << power;
    shelf *row = &atlas->shelves[power];
    if (row->room == 0) {
        if (atlas->free_row + side > YD_ATLAS_HEIGHT) {
            atlas->free_row = 0;
            atlas->page = yd_min(atlas->page + 1, YD_ATLAS_MAX_PAGES);
            if (atlas->page == CROWDED_PAGES) {
                yd_log("the textures have filled %d MiB, so the rest lose their detail; a texture "
                       "pack of a lower resolution would fit",
                       CROWDED_PAGES * PAGE_MIB);
            }
        }
        if (atlas->page == YD_ATLAS_MAX_PAGES) {
            return false;
        }
        *row = (shelf){0, atlas->free_row, atlas->page, YD_ATLAS_WIDTH / (2 * side)};
        atlas->free_row += side;
    }
    *patch = (yd_atlas_patch){.x = row->x, .y = row->y, .page = row->page, .side = side};
    row->x += 2 * side;
    row->room--;
    return true;
}

void yd_atlas_skip_pages(yd_atlas *atlas, int count) {
    memset(atlas->shelves, 0, sizeof atlas->shelves);
    atlas->free_row = 0;
    atlas->page = yd_min(atlas->page + 1 + count, YD_ATLAS_MAX_PAGES);
}

/* A picture whose pixels do not divide the side gets twice as much, or they would look uneven. */
static int power_for(const yd_bitmap *picture) {
    int power = 0;
    while (1 << power < yd_max(picture->width, picture->height)) {
        power++;
    }
    bool uneven = (1 << power) % picture->width != 0 || (1 << power) % picture->height != 0;
    return yd_min(power + uneven, LARGEST_POWER);
}

int yd_atlas_largest_side(const yd_atlas *atlas) {
    return atlas->page < CROWDED_PAGES ? 1 << LARGEST_POWER : CROWDED_SIDE;
}

uint32_t yd_atlas_add(yd_atlas *atlas, const yd_bitmap *picture, yd_alpha_use use, int largest_side,
                      float mean[3]) {
    int power = power_for(picture);
    int count = 1 << 2 * power;
    sample *samples = samples_of(picture, 1 << power, use);
    if (use == YD_FILL_CROWN) {
        fill_crown(samples, count);
    } else if (use == YD_FILL_WINDOW || use == YD_FILL_VEIL) {
        fill_holes(samples, count, sample_of(YD_GLOOM, use).rgb, 1);
    }
    sample whole = mean_of(samples, count);
    memcpy(mean, whole.rgb, sizeof whole.rgb);
    for (; power > 0 && (use == YD_MEAN_ONLY || 1 << power > largest_side); power--) {
        halve(samples, 1 << power);
    }
    yd_atlas_patch patch = {};
    if (find_room(atlas, power, &patch)) {
        patch.texels = texels_of(samples, patch.side, use);
        pthread_mutex_lock(&atlas->mutex);
        YD_PUSH(atlas->patches, patch);
        pthread_mutex_unlock(&atlas->mutex);
    }
    free(samples);
    return patch.texels ? (uint32_t)(patch.x | patch.y << 10 | patch.page << 19 | power << 26) : 0;
}

yd_atlas_patches yd_atlas_take_patches(yd_atlas *atlas) {
    pthread_mutex_lock(&atlas->mutex);
    yd_atlas_patches taken = atlas->patches;
    atlas->patches = (yd_atlas_patches){};
    pthread_mutex_unlock(&atlas->mutex);
    return taken;
}

void yd_atlas_patches_destroy(yd_atlas_patches *patches) {
    for (size_t i = 0; i < patches->count; i++) {
        free(patches->items[i].texels);
    }
    free(patches->items);
    *patches = (yd_atlas_patches){};
}
