#include "terrain/layer.h"

yd_layer_access yd_layer_access_create(yd_names *names) {
    return (yd_layer_access){.names = names, .codec = yd_codec_create(names)};
}

void yd_layer_access_destroy(yd_layer_access *access) {
    yd_codec_destroy(access->codec);
    free(access->record.items);
    yd_batch_destroy(&access->batch);
    *access = (yd_layer_access){};
}

bool yd_layer_read(yd_cache *layer, yd_layer_access *access, yd_key key, const yd_section **section,
                   yd_error *error) {
    *section = nullptr;
    if (!yd_cache_get(layer, yd_key_pack(key), &access->record, error)) {
        return false;
    }
    if (access->record.count == 0) {
        return true;
    }
    *section =
        yd_codec_decode(access->codec, access->record.items, access->record.count, key.level);
    return *section || yd_cache_condemn(layer, error);
}

void yd_layer_stage(yd_layer_access *access, yd_key key, const yd_section *section) {
    if (section) {
        yd_codec_encode(access->codec, section, &access->batch.values);
    }
    yd_batch_add(&access->batch, yd_key_pack(key));
}
