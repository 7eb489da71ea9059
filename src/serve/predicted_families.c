#include "serve/predicted_families.h"

#include "far/lines.h"
#include "serve/predicted_mask.h"

static bool is_parent(yd_key key) {
    if (key.level < 1 || key.level > YD_TOP_LEVEL) {
        return false;
    }
    int reach = 1 << (YD_TOP_LEVEL - key.level);
    for (int axis = 0; axis < 3; axis++) {
        if (key.at[axis] < -reach || key.at[axis] >= reach) {
            return false;
        }
    }
    return true;
}

/* Leaves `bytes` empty if nothing is predicted there. */
static void encode_child(const yd_reply_kit *kit, yd_key key, yd_bytes *bytes) {
    const yd_section *predicted = yd_predictor_section(kit->predictor, key);
    const yd_section *masked =
        yd_mask_predicted(kit->rules, kit->names, key, predicted, kit->draft);
    bytes->count = 0;
    if (masked) {
        yd_codec_encode(kit->codec, masked, bytes);
    }
    yd_section_release(masked);
    yd_section_release(predicted);
}

void yd_predict_family(const yd_reply_kit *kit, const int numbers[YD_REQUEST_NUMBERS],
                       yd_bytes *reply) {
    yd_key parent = {{numbers[1], numbers[2], numbers[3]}, numbers[0]};
    if (!is_parent(parent)) {
        return;
    }
    size_t marks = reply->count;
    yd_write_format(reply, "--------\n");
    yd_bytes child = {};
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        encode_child(kit, yd_key_child(parent, octant), &child);
        if (child.count > 0) {
            reply->items[marks + (size_t)octant] = '+';
            yd_line_write(reply, yd_string_of_bytes(&child));
        }
    }
    free(child.items);
}
