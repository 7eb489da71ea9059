#include "bake/manifest.h"

#include "base/memory.h"
#include "base/text.h"

#include <math.h>
#include <string.h>
#include <xxhash.h>

yd_manifest yd_manifest_open(const char *folder, yd_error *error) {
    yd_manifest manifest = {.path = yd_format("%s/manifest.json", folder), .error = error};
    char *text = yd_text_load(manifest.path, error);
    if (text) {
        json_error_t problem;
        manifest.root = json_loads(text, JSON_DECODE_INT_AS_REAL, &problem);
        manifest.digest = XXH3_64bits(text, strlen(text));
        if (!manifest.root) {
            yd_error_set(error, "%s:%d: this is not valid JSON: %s", manifest.path, problem.line,
                         problem.text);
        }
    }
    manifest.failed = !manifest.root;
    free(text);
    return manifest;
}

bool yd_manifest_close(yd_manifest *manifest) {
    json_decref(manifest->root);
    free(manifest->path);
    return !manifest->failed;
}

static double take(yd_manifest *manifest, yd_manifest_field field, const json_t *value,
                   const char *what) {
    double number = json_number_value(value);
    if (!value && field.otherwise != 0) {
        return field.otherwise;
    }
    if (json_is_number(value) && number >= field.least && number <= field.most &&
        (!field.is_whole || number == floor(number))) {
        return number;
    }
    if (!manifest->failed) {
        yd_error_set(manifest->error, "%s: \"%s\" must %s %snumber from %.9g to %.9g",
                     manifest->path, field.key, what, field.is_whole ? "whole " : "", field.least,
                     field.most);
    }
    manifest->failed = true;
    return field.least;
}

double yd_manifest_number(yd_manifest *manifest, yd_manifest_field field) {
    return take(manifest, field, json_object_get(manifest->root, field.key), "be a");
}

double yd_manifest_item(yd_manifest *manifest, yd_manifest_field field, size_t index) {
    char *what = yd_format("be a list, and its item %zu a", index + 1);
    const json_t *list = json_object_get(manifest->root, field.key);
    double number = take(manifest, field, json_array_get(list, index), what);
    free(what);
    return number;
}

void yd_manifest_note_file(yd_manifest *manifest, const struct stat *status) {
    int64_t facts[] = {status->st_size, status->st_mtim.tv_sec, status->st_mtim.tv_nsec};
    manifest->digest = XXH3_64bits_withSeed(facts, sizeof facts, manifest->digest);
}
