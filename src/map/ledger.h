/* ledger.h: a folder that later runs bring up to date. A list in it says which files are ours, and
 * what each was made from, so that no other is ever replaced or removed. A kill loses nothing.
 * Threads: any number may keep and put at once, each under names of its own. */
#ifndef YD_LEDGER_H
#define YD_LEDGER_H

#include "base/error.h"
#include "base/reader.h"

typedef struct yd_ledger yd_ledger;

/* Makes the folder if need be. Refuses one that holds files and no list, or that is in use. */
[[nodiscard]] yd_ledger *yd_ledger_open(const char *folder, yd_error *error);
void yd_ledger_close(yd_ledger *ledger);

typedef struct yd_ledger_file {
    const char *name; /* a path within the folder, of small letters, digits and "-_./" */
    uint64_t digest;  /* of all that it is made from */
    bool is_editable; /* once the user has changed it, it is left alone */
} yd_ledger_file;

/* True if the file is there, whole, and was made from the same. It then stays. */
bool yd_ledger_keep(yd_ledger *ledger, const yd_ledger_file *file);

/* Writes the file, unless it has that content already. */
[[nodiscard]] bool yd_ledger_put(yd_ledger *ledger, const yd_ledger_file *file, yd_string content,
                                 bool *was_written, yd_error *error);

/* Removes those of our files that this run has neither kept nor put, and counts them. */
[[nodiscard]] bool yd_ledger_finish(yd_ledger *ledger, size_t *removed, yd_error *error);

#endif
