#include "predict/pillar.h"

static size_t bytes_for(int count) {
    return sizeof(yd_pillar) + (size_t)count * sizeof(const yd_section *);
}

yd_pillar *yd_pillar_create(int first, int count, const yd_section *rock, const yd_section *sky) {
    yd_pillar *pillar = yd_must(calloc(1, bytes_for(count)));
    *pillar = (yd_pillar){first, count, rock, sky};
    return pillar;
}

void yd_pillar_destroy(yd_pillar *pillar) {
    for (int i = 0; pillar && i < pillar->count; i++) {
        yd_section_release(pillar->sections[i]);
    }
    free(pillar);
}

size_t yd_pillar_bytes(const yd_pillar *pillar) {
    size_t bytes = bytes_for(pillar->count);
    for (int i = 0; i < pillar->count; i++) {
        bytes += yd_section_bytes(pillar->sections[i]);
    }
    return bytes;
}

const yd_section *yd_pillar_section(const yd_pillar *pillar, int y) {
    if (pillar->count == 0) {
        return nullptr;
    }
    if (y < pillar->first) {
        return pillar->rock;
    }
    return y < pillar->first + pillar->count ? pillar->sections[y - pillar->first] : pillar->sky;
}
