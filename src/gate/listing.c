#include "gate/listing.h"

#include "base/files.h"
#include "base/text.h"

constexpr int FORMAT = 1;
constexpr int BASE_LIMIT = 100000; /* as far as a camera goes */

static json_t *parse(const char *path, const char *text, const char *key, yd_error *error) {
    if (text[strspn(text, " \t\n")] == '\0') {
        return yd_must(json_pack("{s:i, s:[]}", "format", FORMAT, key));
    }
    json_error_t problem;
    json_t *root = json_loads(text, JSON_REJECT_DUPLICATES, &problem);
    if (!root) {
        yd_error_set(error, "%s:%d: this is not JSON: %s", path, problem.line, problem.text);
    }
    return root;
}

static bool check(const char *path, json_t *root, const char *key, yd_error *error) {
    double format = json_number_value(json_object_get(root, "format"));
    if (format > FORMAT) {
        return yd_fail(error,
                       "%s: its format is %g, and this Yonder knows only %d; use a newer one", path,
                       format, FORMAT);
    }
    const json_t *list = json_object_get(root, key);
    if (format != FORMAT || !(json_is_array(list) || json_is_null(list))) { /* Lua's {} is null */
        return yd_fail(error, "%s: expected {\"format\": %d, \"%s\": [...]}", path, FORMAT, key);
    }
    if (json_is_null(list)) {
        json_object_set_new(root, key, json_array());
        return true;
    }
    return json_array_size(list) <= YD_MOST_LISTED ||
           yd_fail(error, "%s: has more than the limit of %d %s", path, YD_MOST_LISTED, key);
}

json_t *yd_listing_load(const char *path, const char *key, yd_error *error) {
    if (yd_file_size(path) > YD_MOST_LISTING_MIB * YD_MIB) {
        yd_error_set(error, "%s: larger than the limit of %d MiB", path, YD_MOST_LISTING_MIB);
        return nullptr;
    }
    char *text = yd_path_exists(path) ? yd_text_load(path, error) : yd_format("\n");
    json_t *root = text ? parse(path, text, key, error) : nullptr;
    free(text);
    if (root && !check(path, root, key, error)) {
        json_decref(root);
        return nullptr;
    }
    return root;
}

bool yd_listing_read_point(const json_t *array, double limit, double point[3]) {
    bool ok = json_array_size(array) == 3;
    for (size_t axis = 0; ok && axis < 3; axis++) {
        const json_t *number = json_array_get(array, axis);
        point[axis] = json_number_value(number);
        ok = json_is_number(number) && fabs(point[axis]) <= limit;
    }
    return ok;
}

bool yd_listing_read_site(const json_t *object, yd_gate_site *site, yd_error *error) {
    double base[3];
    bool ok = yd_listing_read_point(json_object_get(object, "base"), BASE_LIMIT, base);
    for (int axis = 0; ok && axis < 3; axis++) {
        site->base[axis] = (int32_t)base[axis];
        ok = site->base[axis] == base[axis];
    }
    if (!ok) {
        return yd_fail(error, "\"base\" must be [x, y, z], in whole numbers from -%d to %d",
                       BASE_LIMIT, BASE_LIMIT);
    }
    const json_t *facing = json_object_get(object, "facing");
    for (site->facing = 0; json_is_number(facing) && site->facing < YD_GATE_FACINGS;
         site->facing++) {
        if (json_number_value(facing) == site->facing) {
            return true;
        }
    }
    return yd_fail(error, "\"facing\" must be 0, 1, 2 or 3");
}

static bool read_station(const json_t *object, yd_station *station, yd_error *error) {
    const char *address = json_string_value(json_object_get(object, "address"));
    if (!address || strlen(address) != YD_GATE_ADDRESS_GLYPHS ||
        strspn(address, YD_GATE_ALPHABET) != YD_GATE_ADDRESS_GLYPHS) {
        return yd_fail(error, "\"address\" must be %d of %s", YD_GATE_ADDRESS_GLYPHS,
                       YD_GATE_ALPHABET);
    }
    memcpy(station->address, address, sizeof station->address);
    return yd_listing_read_site(object, &station->site, error);
}

bool yd_listing_read_world(const char *folder, yd_stations *stations, yd_error *error) {
    char *path = yd_format("%s/yonder_gates.json", folder);
    json_t *root = yd_listing_load(path, "gates", error);
    const json_t *gates = json_object_get(root, "gates");
    size_t count_before = stations->count;
    bool ok = root != nullptr;
    for (size_t i = 0; ok && i < json_array_size(gates); i++) {
        const json_t *gate = json_array_get(gates, i);
        if (json_is_false(json_object_get(gate, "assembled"))) {
            continue;
        }
        yd_station station = {};
        yd_error cause;
        ok = read_station(gate, &station, &cause) ||
             yd_fail(error, "%s: gate %zu: %s", path, i + 1, cause.message);
        YD_PUSH(*stations, station);
    }
    stations->count = ok ? stations->count : count_before;
    json_decref(root);
    free(path);
    return ok;
}
