/* conf.h: Luanti's files of settings, such as world.mt and mod.conf: "key = value" on each line. */
#ifndef YD_CONF_H
#define YD_CONF_H

#include "base/memory.h"

typedef struct yd_conf_entry {
    const char *key, *value;
} yd_conf_entry;

/* All zeroes is empty. */
typedef struct yd_conf {
    char *text;
    YD_ARRAY(yd_conf_entry) entries; /* in the file's order */
} yd_conf;

/* A file that does not exist is empty, and so is one that fails. Like Luanti, this passes over
 * lines that make no sense. */
[[nodiscard]] bool yd_conf_load(const char *folder, const char *name, yd_conf *conf,
                                yd_error *error);
void yd_conf_destroy(yd_conf *conf);

/* The last value of a key in any letter case, or else `otherwise`. */
const char *yd_conf_get(const yd_conf *conf, const char *key, const char *otherwise);

#endif
