#include "predict/recipe_fields.h"

#include "base/numbers.h"

#include <float.h>

enum { MAX_TEXT_BYTES = 1024 };

bool yd_field_check(yd_fields *fields, const char *key, bool holds) {
    if (!holds && !fields->bad) {
        fields->bad = key;
    }
    return holds;
}

static double number_of(yd_fields *fields, const json_t *item, const char *key, double low,
                        double high) {
    double number = json_number_value(item);
    yd_field_check(fields, key, json_is_number(item) && number >= low && number <= high);
    return yd_within(number, low, high);
}

int yd_item_integer(yd_fields *fields, const json_t *item, const char *key, int low, int high) {
    return (int)number_of(fields, item, key, low, high);
}

int yd_field_integer(yd_fields *fields, const json_t *object, const char *key, int low, int high) {
    return yd_item_integer(fields, json_object_get(object, key), key, low, high);
}

int yd_field_short(yd_fields *fields, const json_t *object, const char *key) {
    return yd_field_integer(fields, object, key, INT16_MIN, INT16_MAX);
}

float yd_field_float(yd_fields *fields, const json_t *object, const char *key) {
    return (float)number_of(fields, json_object_get(object, key), key, -FLT_MAX, FLT_MAX);
}

char *yd_field_text(yd_fields *fields, const json_t *object, const char *key) {
    const json_t *text = json_object_get(object, key);
    bool ok = json_is_string(text) && json_string_length(text) <= MAX_TEXT_BYTES;
    return yd_format("%s", yd_field_check(fields, key, ok) ? json_string_value(text) : "");
}

json_t *yd_field_list(yd_fields *fields, const json_t *object, const char *key, size_t most) {
    json_t *list = json_object_get(object, key);
    bool ok = json_is_null(list) || (json_is_array(list) && json_array_size(list) <= most);
    return yd_field_check(fields, key, ok) ? list : nullptr;
}

static yd_node_id node_of(yd_fields *fields, const json_t *name, const char *key) {
    const json_t *id =
        json_is_string(name) ? json_object_get(fields->ids, json_string_value(name)) : nullptr;
    yd_field_check(fields, key, id != nullptr);
    return (yd_node_id)json_integer_value(id);
}

yd_node_id yd_field_node(yd_fields *fields, const json_t *object, const char *key) {
    return node_of(fields, json_object_get(object, key), key);
}

yd_node_ids yd_field_nodes(yd_fields *fields, const json_t *object, const char *key) {
    const json_t *names = yd_field_list(fields, object, key, UINT16_MAX);
    yd_node_ids ids = {};
    for (size_t i = 0; i < json_array_size(names); i++) {
        YD_PUSH(ids, node_of(fields, json_array_get(names, i), key));
    }
    return ids;
}

void yd_field_triple(yd_fields *fields, const json_t *object, const char *key, int low, int high,
                     int triple[3]) {
    const json_t *list = yd_field_list(fields, object, key, 3);
    for (size_t axis = 0; axis < 3; axis++) {
        triple[axis] = yd_item_integer(fields, json_array_get(list, axis), key, low, high);
    }
}

unsigned yd_field_flags(const json_t *object, const char *const *names) {
    const json_t *flags = json_object_get(object, "flags");
    unsigned bits = 0;
    for (unsigned i = 0; names[i]; i++) {
        bits |= json_is_true(json_object_get(flags, names[i])) ? 1U << i : 0;
    }
    return bits;
}

yd_noise yd_field_noise(yd_fields *fields, const json_t *object, const char *key) {
    static const char *const flags[] = {"defaults", "eased", "absvalue", nullptr};
    const json_t *json = json_object_get(object, key);
    yd_noise noise = {
        .offset = yd_field_float(fields, json, "offset"),
        .scale = yd_field_float(fields, json, "scale"),
        .persistence = yd_field_float(fields, json, "persistence"),
        .lacunarity = yd_field_float(fields, json, "lacunarity"),
        .seed = yd_field_integer(fields, json, "seed", INT32_MIN, INT32_MAX),
        .octaves = yd_clamp(yd_field_short(fields, json, "octaves"), 0, YD_MAX_OCTAVES),
        .flags = yd_field_flags(json, flags),
    };
    const json_t *spread = yd_field_list(fields, json, "spread", 3);
    for (size_t axis = 0; axis < 3; axis++) {
        noise.spread[axis] =
            (float)number_of(fields, json_array_get(spread, axis), "spread", FLT_MIN, FLT_MAX);
    }
    return noise;
}
