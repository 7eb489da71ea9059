#include "instruments/holes.h"

#include "base/memory.h"
#include "base/numbers.h"

enum { SLACK_PIXELS = 3 };
constexpr double JUDGED_SHARE = 0.9; /* of the range: its rim may fade or end */

yd_sky_mask *yd_sky_mask_of(const yd_image *picture) {
    size_t count = (size_t)picture->width * (size_t)picture->height;
    yd_sky_mask *mask = YD_NEW(yd_sky_mask, count / 8 + 1);
    for (size_t i = 0; i < count; i++) {
        mask[i / 8] |= (uint8_t)((picture->depth[i] == 0) << i % 8);
    }
    return mask;
}

static bool is_amid_terrain(const yd_image *picture, int x, int y, double within_nodes) {
    int right = yd_min(x + SLACK_PIXELS, picture->width - 1);
    int top = yd_min(y + SLACK_PIXELS, picture->height - 1);
    for (int row = yd_max(y - SLACK_PIXELS, 0); row <= top; row++) {
        for (int column = yd_max(x - SLACK_PIXELS, 0); column <= right; column++) {
            float depth = picture->depth[row * picture->width + column];
            if (depth == 0 || depth > within_nodes) {
                return false;
            }
        }
    }
    return true;
}

size_t yd_count_holes(const yd_sky_mask *drawn, const yd_image *complete, double far_nodes) {
    size_t holes = 0;
    for (int i = 0; i < complete->width * complete->height; i++) {
        bool was_sky = drawn[i / 8] >> i % 8 & 1;
        holes += was_sky && is_amid_terrain(complete, i % complete->width, i / complete->width,
                                            JUDGED_SHARE * far_nodes);
    }
    return holes;
}
