#include "terrain/repeats.h"

void yd_repeats_destroy(yd_repeats *repeats) {
    for (int i = 0; i < YD_REPEAT_COUNT; i++) {
        yd_section_release(repeats->kept[i].section);
    }
}

const yd_repeat *yd_repeats_find(yd_repeats *repeats, uint64_t likeness) {
    for (int i = 0; likeness != 0 && i < YD_REPEAT_COUNT; i++) {
        if (repeats->likenesses[i] == likeness) {
            repeats->last_used[i] = ++repeats->clock;
            return &repeats->kept[i];
        }
    }
    return nullptr;
}

void yd_repeats_offer(yd_repeats *repeats, uint64_t likeness, const yd_section *section,
                      yd_string bytes) {
    if (likeness == 0 || bytes.length > YD_REPEAT_MAX_BYTES) {
        return;
    }
    int oldest = 0;
    for (int i = 1; i < YD_REPEAT_COUNT; i++) {
        oldest = repeats->last_used[i] < repeats->last_used[oldest] ? i : oldest;
    }
    yd_repeat *kept = &repeats->kept[oldest];
    yd_section_release(kept->section);
    kept->section = yd_section_retain(section);
    kept->size = bytes.length;
    memcpy(kept->bytes, bytes.text, bytes.length);
    repeats->likenesses[oldest] = likeness;
    repeats->last_used[oldest] = ++repeats->clock;
}
