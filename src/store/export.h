/* export.h: writes a store out as a world that Luanti can open. */
#ifndef YD_EXPORT_H
#define YD_EXPORT_H

#include "base/jobs.h"
#include "store/store.h"

typedef struct yd_export_desc {
    const char *folder; /* must not exist; it appears whole or not at all */
    const char *game;   /* its id, which servers do not tell; null guesses from the nodes' names */
    yd_progress progress;
} yd_export_desc;

typedef struct yd_export_result {
    uint64_t written, damaged; /* mapblocks */
    const char *game;
} yd_export_result;

[[nodiscard]] bool yd_store_export(yd_store *store, const yd_export_desc *desc,
                                   yd_export_result *result, yd_error *error);

#endif
