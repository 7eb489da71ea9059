/* manifest.h: the manifest.json of either kind of bake. */
#ifndef YD_BAKE_MANIFEST_H
#define YD_BAKE_MANIFEST_H

#include "base/error.h"

#include <jansson.h>
#include <stdint.h>
#include <sys/stat.h>

/* Like a yd_reader, it remembers its first failure, which is in `error`. */
typedef struct yd_manifest {
    char *path;
    json_t *root;
    uint64_t digest;
    yd_error *error;
    bool failed;
} yd_manifest;

yd_manifest yd_manifest_open(const char *folder, yd_error *error);

/* Returns false if it has failed. */
[[nodiscard]] bool yd_manifest_close(yd_manifest *manifest);

typedef struct yd_manifest_field {
    const char *key;
    double least, most;
    bool is_whole;
    double otherwise; /* 0 if it must be there */
} yd_manifest_field;

/* Each gives the least for a number that is missing or out of range, and fails. */
double yd_manifest_number(yd_manifest *manifest, yd_manifest_field field);
double yd_manifest_item(yd_manifest *manifest, yd_manifest_field field, size_t index);

/* Adds a tile's file to the digest, by its size and time. */
void yd_manifest_note_file(yd_manifest *manifest, const struct stat *status);

#endif
