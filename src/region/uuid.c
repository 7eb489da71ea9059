#include "region/uuid.h"

#include "base/table.h"

#include <ctype.h>

static const char DIGITS[] = "0123456789abcdef";

static bool is_hyphen(int at) { return at == 8 || at == 13 || at == 18 || at == 23; }

bool yd_uuid_parse(yd_string text, yd_uuid *id) {
    yd_uuid parsed = {};
    if (text.length != YD_UUID_CHARS) {
        return false;
    }
    for (int at = 0, count = 0; at < YD_UUID_CHARS; at++) {
        const char *digit =
            text.text[at] ? strchr(DIGITS, tolower((unsigned char)text.text[at])) : nullptr;
        if (is_hyphen(at) ? text.text[at] != '-' : !digit) {
            return false;
        }
        if (digit) {
            uint8_t *byte = &parsed.bytes[count++ / 2];
            *byte = (uint8_t)(*byte << 4 | (digit - DIGITS));
        }
    }
    *id = parsed;
    return true;
}

yd_uuid_text yd_uuid_format(yd_uuid id) {
    yd_uuid_text result = {};
    for (int at = 0, count = 0; at < YD_UUID_CHARS; at++) {
        if (is_hyphen(at)) {
            result.text[at] = '-';
        } else {
            result.text[at] = DIGITS[id.bytes[count / 2] >> (count % 2 ? 0 : 4) & 15];
            count++;
        }
    }
    return result;
}

yd_uuid yd_default_layer_id(int layer) {
    static const char *const texts[YD_LAYERS] = {
        "b8d3965a-ad78-bf43-699b-bff8eca6c975",
        "abb783e6-3e93-26c0-248a-247666855da3",
        "179cdabd-398a-9b6b-1391-4dc333ba321f",
        "beb169c7-11ea-fff2-efe5-0f24dc881df2",
    };
    yd_uuid id = {};
    yd_uuid_parse(yd_string_of(texts[layer]), &id);
    return id;
}

uint64_t yd_asset_key(yd_uuid id, yd_asset_kind kind) {
    char both[sizeof id.bytes + 1] = {(char)kind};
    memcpy(both + 1, id.bytes, sizeof id.bytes);
    return yd_key_of_text((yd_string){both, sizeof both});
}
