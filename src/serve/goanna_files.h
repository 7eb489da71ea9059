/* goanna_files.h: the ready-made replies of goanna:v1, in a file for each cluster, which is one of
 * Goanna's areas. See "The files" in docs/goanna.md.
 * Threads: a preparer serves one thread at a time, so give each worker its own. No two may work on
 * one cluster at once. */
#ifndef YD_GOANNA_FILES_H
#define YD_GOANNA_FILES_H

#include "luanti/place.h"
#include "terrain/layer.h"

typedef YD_ARRAY(yd_block_position) yd_goanna_changes;

typedef struct yd_goanna_preparer yd_goanna_preparer;

/* `folder` is WORLD/yonder/goanna, and is made when first needed. `masked` is the pyramid that may
 * be shown. All three are borrowed for as long as the preparer lives. */
yd_goanna_preparer *yd_goanna_preparer_create(const char *folder, yd_cache *masked,
                                              yd_names *names);
void yd_goanna_preparer_destroy(yd_goanna_preparer *preparer);

/* Brings the cluster's file up to date with its level 0 sections, or removes it if there are none.
 * Appends to `changes`, unless that is null, each mapblock whose reply is now different. */
[[nodiscard]] bool yd_goanna_prepare(yd_goanna_preparer *preparer, yd_key cluster,
                                     yd_goanna_changes *changes, yd_error *error);

#endif
