/* leveldb_manifest.h: finds which files make up a LevelDB, from its MANIFEST. */
#ifndef YD_LEVELDB_MANIFEST_H
#define YD_LEVELDB_MANIFEST_H

#include "base/table.h"

/* No file's number is as high as this. */
constexpr uint64_t YD_LEVELDB_NUMBER_LIMIT = 1'000'000'000'000;

typedef struct yd_leveldb_manifest {
    yd_table tables;    /* their numbers, as keys */
    uint64_t first_log; /* those with lower numbers are no longer needed */
    uint64_t next_file; /* above every table's. LevelDB gives new files this number and up. */
    size_t size;        /* of the records that are whole: a writer may be adding another */
} yd_leveldb_manifest;

/* False if it is damaged. Checksums are left to LevelDB. Either way, clear `tables` afterwards. */
[[nodiscard]] bool yd_leveldb_manifest_parse(yd_string bytes, yd_leveldb_manifest *manifest);

#endif
