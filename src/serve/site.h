/* site.h: the folder WORLD/yonder, where `serve` and the mod meet, and the lock on it.
 * Threads: a site never changes once open, so any number may share it. */
#ifndef YD_SITE_H
#define YD_SITE_H

#include "terrain/key.h"

/* Absolute paths. See "In the world's folder" in docs/protocol.md. */
typedef struct yd_site {
    char *folder;
    char *rules, *edits, *horizon, *goanna, *prepared, *changes, *following;
    char *preparing, *prediction, *requests, *replies;
    int lock_file;
} yd_site;

/* Makes the folder if need be. Fails if another process has it open. */
[[nodiscard]] yd_site *yd_site_open(const char *world_folder, yd_error *error);
void yd_site_close(yd_site *site);

/* Fails if the folder has been removed since, and the lock with it, even if there is a new one.
 * Makes `edits` and `requests` again if they are gone. */
[[nodiscard]] bool yd_site_check(const yd_site *site, yd_error *error);

/* The path of the family that has this parent, to be freed. */
char *yd_site_family_path(const yd_site *site, yd_key parent);

/* Likewise for a cluster's file in a site's folder `goanna`. */
char *yd_site_goanna_path(const char *goanna, yd_key cluster);

#endif
