/* It is not INI: lines have any length, indenting means nothing, and so do colons and semicolons.
 */
#include "luanti/conf.h"

#include "base/files.h"
#include "base/text.h"

#include <string.h>
#include <strings.h>

static const char QUOTES[] = "\"\"\""; /* around a value of several lines, which we never need */

static char *trimmed(char *text) {
    text += strspn(text, " \t");
    for (size_t length = strlen(text); length > 0 && strchr(" \t", text[length - 1]); length--) {
        text[length - 1] = '\0';
    }
    return text;
}

static void parse(yd_conf *conf) {
    bool quoted = false;
    for (char *rest = conf->text; rest;) {
        char *line = trimmed(strsep(&rest, "\n"));
        if (quoted) {
            quoted = strcmp(line, QUOTES) != 0;
        } else if (line[0] != '#' && strchr(line, '=')) {
            const char *key = trimmed(strsep(&line, "="));
            const char *value = trimmed(line);
            quoted = strcmp(value, QUOTES) == 0;
            YD_PUSH(conf->entries, (yd_conf_entry){key, quoted ? "" : value});
        }
    }
}

bool yd_conf_load(const char *folder, const char *name, yd_conf *conf, yd_error *error) {
    char *path = yd_format("%s/%s", folder, name);
    bool exists = yd_path_exists(path);
    *conf = (yd_conf){.text = exists ? yd_text_load(path, error) : nullptr};
    free(path);
    parse(conf);
    return !exists || conf->text;
}

void yd_conf_destroy(yd_conf *conf) {
    free(conf->text);
    free(conf->entries.items);
    *conf = (yd_conf){};
}

const char *yd_conf_get(const yd_conf *conf, const char *key, const char *otherwise) {
    for (size_t i = conf->entries.count; i > 0; i--) {
        if (strcasecmp(conf->entries.items[i - 1].key, key) == 0) {
            return conf->entries.items[i - 1].value;
        }
    }
    return otherwise;
}
