/* uuid.h: the ids of assets. */
#ifndef YD_UUID_H
#define YD_UUID_H

#include "base/reader.h"
#include "region/estate.h"

enum { YD_UUID_CHARS = 36 };

/* True if all of `text` is one, with its hyphens, in any letter case. */
bool yd_uuid_parse(yd_string text, yd_uuid *id);

typedef struct yd_uuid_text {
    char text[YD_UUID_CHARS + 1];
} yd_uuid_text;

yd_uuid_text yd_uuid_format(yd_uuid id); /* in lower case */

static inline bool yd_uuids_equal(yd_uuid a, yd_uuid b) {
    return memcmp(a.bytes, b.bytes, sizeof a.bytes) == 0;
}

static inline bool yd_uuid_is_null(yd_uuid id) { return yd_uuids_equal(id, (yd_uuid){}); }

/* For a yd_table. */
uint64_t yd_asset_key(yd_uuid id, yd_asset_kind kind);

/* Of dirt, grass, mountain and rock, which every viewer has and archives leave out. */
yd_uuid yd_default_layer_id(int layer);

#endif
