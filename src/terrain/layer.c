#include "terrain/layer.h"

#include "terrain/record_kinds.h"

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

bool yd_layer_list_kind(yd_cache *layer, uint64_t kind, yd_table *keys, yd_error *error) {
    yd_record_keys stored = {};
    bool ok = yd_cache_list(layer, kind, kind | YD_KEY_WITHIN_KIND, &stored, error);
    for (size_t i = 0; i < stored.count; i++) {
        yd_table_put(keys, stored.items[i] - kind, nullptr);
    }
    free(stored.items);
    return ok;
}

void yd_layer_stage(yd_layer_access *access, yd_key key, const yd_section *section) {
    if (section) {
        yd_codec_encode(access->codec, section, &access->batch.values);
    }
    yd_batch_add(&access->batch, yd_key_pack(key));
}
