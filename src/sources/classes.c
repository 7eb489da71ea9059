/* A record's key is YD_CLASS_RECORDS and 56 bits of a hash of the name. It holds u8 class, then the
 * name. */
#include "sources/classes.h"

#include "base/table.h"
#include "base/writer.h"
#include "gate/simple.h"
#include "luanti/node_boxes.h"
#include "sources/guess.h"
#include "terrain/record_kinds.h"

constexpr double THICKEST_SHEET_NODES = 0.126;

yd_class yd_told_class(yd_string name, yd_class guess, int drawtype, bool walkable) {
    if (guess == YD_PLANT && drawtype != YD_DRAW_AIRLIKE && yd_is_simple_gate(name)) {
        return YD_PLANT;
    }
    switch (drawtype) {
    case YD_DRAW_AIRLIKE:
        return YD_EMPTY;
    case YD_DRAW_LIQUID:
    case YD_DRAW_FLOWING_LIQUID:
        return YD_LIQUID;
    case YD_DRAW_ALLFACES:
    case YD_DRAW_ALLFACES_OPTIONAL:
        return YD_LEAVES;
    default:
        break;
    }
    if (guess == YD_LEAVES) { /* which can be drawn in any way */
        return YD_LEAVES;
    }
    if (guess == YD_CAP && drawtype == YD_DRAW_NODEBOX) {
        return YD_CAP;
    }
    return yd_node_is_slight(drawtype, walkable) ? YD_PLANT : YD_SOLID;
}

/* One thin box that covers the floor: a waterlily, or a layer of snow. */
static bool is_sheet(const yd_node_def *def) {
    if (def->drawtype != YD_DRAW_NODEBOX || def->param2_kind == YD_PARAM2_WALLMOUNTED) {
        return false;
    }
    yd_cuboids boxes = {};
    yd_node_boxes(def, 0, 0, YD_FOR_DRAWING, &boxes);
    yd_cuboid box = boxes.count == 1 ? boxes.items[0] : YD_WHOLE_NODE;
    free(boxes.items);
    double area = (box.high[0] - box.low[0]) * (box.high[2] - box.low[2]);
    return box.high[1] - box.low[1] < THICKEST_SHEET_NODES && area > 0.99;
}

/* Where a definition would give another class and no better a picture, the guess stands. */
static bool is_good_guess(yd_class guess, const yd_node_def *def) {
    if (guess == YD_PLANT &&
        (def->drawtype == YD_DRAW_AIRLIKE || def->drawtype == YD_DRAW_PLANTLIKE)) {
        return true;
    }
    if (guess == YD_SOLID && def->drawtype == YD_DRAW_LIQUID && def->walkable) { /* ice */
        return true;
    }
    return guess == YD_PLANT && is_sheet(def);
}

yd_class yd_class_of(const yd_assets *assets, yd_string name) {
    yd_class guess = yd_guess_class(name);
    const yd_node_def *def = assets ? yd_assets_node(assets, name) : nullptr;
    if (!def || is_good_guess(guess, def)) {
        return guess;
    }
    return is_sheet(def)
               ? YD_CAP
               : yd_told_class(def->name, yd_guess_class(def->name), def->drawtype, def->walkable);
}

bool yd_settle_class(yd_cache *cache, const yd_assets *assets, yd_string name, yd_class *kind,
                     yd_error *error) {
    uint64_t key = YD_CLASS_RECORDS | yd_key_of_text(name) >> 8;
    yd_batch batch = {};
    yd_bytes *record = &batch.values;
    bool ok = yd_cache_get(cache, key, record, error);
    if (record->count > 0) {
        *kind = (yd_class)record->items[0];
    } else if (ok) { /* now, so that no section is ever committed before the classes in it */
        *kind = yd_class_of(assets, name);
        yd_write_u8(record, *kind);
        yd_write_text(record, name);
        yd_batch_add(&batch, key);
        ok = yd_cache_put(cache, &batch, error);
    }
    yd_batch_destroy(&batch);
    return ok;
}

bool yd_compare_classes(yd_cache *cache, const yd_assets *assets, bool *agrees, yd_error *error) {
    yd_record_keys keys = {};
    yd_bytes record = {};
    bool ok =
        yd_cache_list(cache, YD_CLASS_RECORDS, YD_CLASS_RECORDS | YD_KEY_WITHIN_KIND, &keys, error);
    *agrees = true;
    for (size_t i = 0; ok && *agrees && i < keys.count; i++) {
        ok = yd_cache_get(cache, keys.items[i], &record, error);
        yd_reader fields = yd_reader_of(yd_string_of_bytes(&record));
        yd_class recorded = yd_read_u8(&fields);
        *agrees = ok && recorded == yd_class_of(assets, yd_read_text(&fields, fields.left));
    }
    free(record.items);
    free(keys.items);
    return ok;
}
