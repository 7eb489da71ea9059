#include "region/oar_assets.h"

#include "base/table.h"
#include "region/uuid.h"

#include <strings.h>

enum { ALL_MIB = 1024, SPARE_MIB = 256, MOST_MAPS = 64 };

struct yd_estate_assets {
    yd_table wanted; /* to its yd_bytes, or to null until it is found */
    yd_table passed; /* likewise, or to null if there was no room to spare for it */
    bool has_missed;
    size_t kept_bytes, spare_room_bytes;
};

yd_estate_assets *yd_estate_assets_create(bool rounds_are_slow) {
    yd_estate_assets *assets = YD_NEW(yd_estate_assets, 1);
    assets->spare_room_bytes = rounds_are_slow ? SPARE_MIB * YD_MIB : 0;
    return assets;
}

static void empty(yd_table *table) {
    for (size_t i = 0; i < table->capacity; i++) {
        const yd_table_entry *entry = &table->entries[i];
        const yd_bytes *bytes = entry->key ? entry->value : nullptr;
        free(bytes ? bytes->items : nullptr);
    }
    yd_table_free_values(table);
}

void yd_estate_assets_destroy(yd_estate_assets *assets) {
    if (assets) {
        empty(&assets->wanted);
        empty(&assets->passed);
        free(assets);
    }
}

static void want_maps(yd_estate_assets *assets, const yd_bytes *material);

static void want(yd_estate_assets *assets, yd_uuid id, yd_asset_kind kind) {
    uint64_t key = yd_asset_key(id, kind);
    if (yd_table_has(&assets->wanted, key)) {
        return;
    }
    yd_bytes *spare = yd_table_get(&assets->passed, key);
    yd_table_put(&assets->wanted, key, spare);
    assets->has_missed |= !spare && yd_table_has(&assets->passed, key);
    if (spare) {
        yd_table_remove(&assets->passed, key);
        assets->kept_bytes += spare->count;
    }
    if (spare && kind == YD_MATERIAL_ASSET) {
        want_maps(assets, spare);
    }
}

void yd_estate_assets_want(yd_estate_assets *assets, yd_uuid layer) {
    want(assets, layer, YD_TEXTURE_ASSET);
    want(assets, layer, YD_MATERIAL_ASSET);
}

/* However a material is wrapped, its maps are named in plain text, so it need not be parsed yet. */
static void want_maps(yd_estate_assets *assets, const yd_bytes *material) {
    int count = 0;
    for (size_t at = 0; at + YD_UUID_CHARS <= material->count && count < MOST_MAPS; at++) {
        yd_uuid id;
        if (yd_uuid_parse((yd_string){(const char *)&material->items[at], YD_UUID_CHARS}, &id)) {
            want(assets, id, YD_TEXTURE_ASSET);
            count++;
        }
    }
}

static bool parse_name(const char *name, yd_uuid *id, yd_asset_kind *kind) {
    static const char *const endings[] = {"_prmat.dat", "_texture.jp2", "_texture.tga",
                                          "_image.tga", "_image.jpg"};
    if (!yd_uuid_parse((yd_string){name, strnlen(name, YD_UUID_CHARS)}, id)) {
        return false;
    }
    for (size_t i = 0; i < YD_COUNT(endings); i++) {
        if (strcasecmp(name + YD_UUID_CHARS, endings[i]) == 0) {
            *kind = i == 0 ? YD_MATERIAL_ASSET : YD_TEXTURE_ASSET;
            return true;
        }
    }
    return false;
}

static bool let_pass(yd_estate_assets *assets, uint64_t key, yd_asset_kind kind,
                     const yd_member *member, yd_error *error) {
    enum { OVERHEAD_BYTES = 128 }; /* so that room also limits how many are kept */
    if (yd_table_has(&assets->passed, key)) {
        return true;
    }
    bool fits = member->size <= (size_t)yd_asset_max_mib(kind) * YD_MIB &&
                member->size + OVERHEAD_BYTES <= assets->spare_room_bytes;
    yd_bytes *spare = fits ? YD_NEW(yd_bytes, 1) : nullptr;
    yd_table_put(&assets->passed, key, spare);
    assets->spare_room_bytes -= fits ? member->size + OVERHEAD_BYTES : 0;
    return !fits || yd_member_read(member, spare, error);
}

static bool keep(yd_estate_assets *assets, uint64_t key, yd_asset_kind kind,
                 const yd_member *member, yd_error *error) {
    int most_mib = yd_asset_max_mib(kind);
    if (member->size > (size_t)most_mib * YD_MIB) {
        return yd_fail(error, "%s is larger than %d MiB, which none of its kind is", member->name,
                       most_mib);
    }
    assets->kept_bytes += member->size;
    if (assets->kept_bytes > ALL_MIB * YD_MIB) {
        return yd_fail(error, "the assets of its terrain take more than %d MiB", ALL_MIB);
    }
    yd_bytes *bytes = YD_NEW(yd_bytes, 1);
    yd_table_put(&assets->wanted, key, bytes);
    if (!yd_member_read(member, bytes, error)) {
        return false;
    }
    if (kind == YD_MATERIAL_ASSET) {
        want_maps(assets, bytes);
    }
    return true;
}

bool yd_estate_assets_offer(yd_estate_assets *assets, const char *file_name,
                            const yd_member *member, yd_error *error) {
    yd_uuid id;
    yd_asset_kind kind;
    if (!parse_name(file_name, &id, &kind)) {
        return true;
    }
    uint64_t key = yd_asset_key(id, kind);
    if (!yd_table_has(&assets->wanted, key)) {
        return let_pass(assets, key, kind, member, error);
    }
    return yd_table_get(&assets->wanted, key) || keep(assets, key, kind, member, error);
}

bool yd_estate_assets_need_another_round(yd_estate_assets *assets) {
    bool has_missed = assets->has_missed;
    assets->has_missed = false;
    empty(&assets->passed);
    return has_missed;
}

bool yd_estate_asset(const yd_estate *estate, yd_uuid id, yd_asset_kind kind, yd_bytes *bytes) {
    const yd_bytes *kept =
        estate->assets ? yd_table_get(&estate->assets->wanted, yd_asset_key(id, kind)) : nullptr;
    if (kept) {
        yd_bytes_append(bytes, kept->items, kept->count);
    }
    return kept != nullptr;
}
