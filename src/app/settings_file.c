#include "app/settings_file.h"

#include "base/files.h"
#include "base/text.h"
#include "base/writer.h"

#include <ini.h>
#include <strings.h>

enum { MAX_LINE_BYTES = INI_MAX_LINE - 3, MAX_COMPLAINTS = 20 };

static const char new_file[] = "# Yonder's settings. Each line is: name = value\n";

/* What one line says. Both are empty for a blank line, a comment or a heading. */
typedef struct statement {
    char name[INI_MAX_LINE], value[INI_MAX_LINE];
} statement;

static int take_statement(void *user, const char *, const char *name, const char *value) {
    statement *said = user;
    snprintf(said->name, sizeof said->name, "%s", name);
    snprintf(said->value, sizeof said->value, "%s", value);
    return 1;
}

/* One at a time, or inih would take an indented line to continue the one before. */
static bool read_line(const char *line, statement *said, yd_error *error) {
    *said = (statement){};
    if (strlen(line) > MAX_LINE_BYTES) {
        return strchr("#;", line[0]) ||
               yd_fail(error, "a line may have at most %d bytes", MAX_LINE_BYTES);
    }
    return ini_parse_string(line, take_statement, said) == 0 ||
           yd_fail(error, "expected \"name = value\" but found \"%s\"", line);
}

static char *find_file(yd_error *error) {
    char *folder = yd_config_folder(error);
    char *path = folder ? yd_format("%s/settings.ini", folder) : nullptr;
    free(folder);
    return path;
}

static char *read_text(const char *path, yd_error *error) {
    return yd_path_exists(path) ? yd_text_load(path, error) : yd_format("%s", new_file);
}

/* Loading */

static bool obey(yd_settings *settings, const statement *said, yd_error *error) {
    for (yd_setting setting = 0; setting < YD_SETTING_COUNT; setting++) {
        if (strcasecmp(said->name, yd_setting_name(setting)) == 0) {
            yd_error refusal;
            return yd_settings_parse(settings, setting, said->value, &refusal) ||
                   yd_fail(error, "%s %s", said->name, refusal.message);
        }
    }
    return !(said->name[0] || said->value[0]) ||
           yd_fail(error, "there is no setting \"%s\"", said->name);
}

static void obey_lines(yd_settings *settings, char *text, const char *path) {
    int complaints = 0;
    for (int number = 1; text; number++) {
        statement said;
        yd_error error;
        bool ok = read_line(strsep(&text, "\n"), &said, &error) && obey(settings, &said, &error);
        if (!ok && complaints++ < MAX_COMPLAINTS) {
            yd_log("%s:%d: %s; the line is ignored", path, number, error.message);
        }
    }
    if (complaints > MAX_COMPLAINTS) {
        yd_log("%s: so are %d more", path, complaints - MAX_COMPLAINTS);
    }
}

yd_settings yd_settings_load(void) {
    yd_settings settings = yd_settings_create();
    yd_error error;
    char *path = find_file(&error);
    char *text = path ? read_text(path, &error) : nullptr;
    if (text) {
        obey_lines(&settings, text, path);
        yd_settings_yield_new_keys(&settings);
    } else {
        yd_log("%s; the default settings are in use", error.message);
    }
    free(text);
    free(path);
    return settings;
}

/* Saving */

/* Keeps the line's own spelling, spacing and comment. */
static char *with_value(const char *line, const statement *said, const char *value) {
    size_t start = strcspn(line, "=:") + 1;
    if (!said->value[0]) {
        return yd_format("%.*s %s%s", (int)start, line, value, line + start);
    }
    const char *old = strstr(line + start, said->value);
    return yd_format("%.*s%s%s", (int)(old - line), line, value, old + strlen(said->value));
}

/* Takes the line, and adds it if it will read back as `value`. */
static bool add_line(yd_bytes *text, char *line, const char *value, yd_error *error) {
    statement said;
    bool ok = read_line(line, &said, error) && strcmp(said.value, value) == 0;
    yd_write_text(text, yd_string_of(line));
    yd_write_u8(text, '\n');
    free(line);
    return ok || yd_fail(error, "a line of %d bytes with no \" ;\" in it cannot hold \"%s\"",
                         MAX_LINE_BYTES, value);
}

/* Replaces `*text`. A part of the quality that follows the tier needs no line of its own. */
static bool put(char **text, const yd_settings *settings, yd_setting setting, yd_error *error) {
    const char *name = yd_setting_name(setting);
    char *value = yd_settings_text(settings, setting);
    bool stated = yd_settings_follows_tier(settings, setting);
    bool ok = true;
    yd_bytes edited = {};
    for (char *rest = *text; ok && rest && rest[0];) {
        const char *line = strsep(&rest, "\n");
        statement said;
        if (read_line(line, &said, error) && strcasecmp(said.name, name) == 0) {
            ok = add_line(&edited, with_value(line, &said, value), value, error);
            stated = true;
        } else {
            yd_write_text(&edited, yd_string_of(line));
            yd_write_u8(&edited, '\n');
        }
    }
    ok = ok && (stated || add_line(&edited, yd_format("%s = %s", name, value), value, error));
    yd_write_u8(&edited, '\0');
    free(value);
    free(*text);
    *text = (char *)edited.items;
    return ok;
}

/* From the file as it is now, since an editor or another window may have changed it. */
static bool update_file(const yd_settings *settings, yd_error *error) {
    char *path = find_file(error);
    char *text = path && yd_check_writable(path, error) ? read_text(path, error) : nullptr;
    bool ok = text != nullptr;
    for (yd_setting setting = 0; ok && setting < YD_SETTING_COUNT; setting++) {
        ok = !settings->unsaved[setting] || put(&text, settings, setting, error);
    }
    ok = ok && yd_write_bytes_to_file(path, text, strlen(text), error);
    free(text);
    free(path);
    return ok;
}

bool yd_settings_save(yd_settings *settings, yd_error *error) {
    yd_error cause;
    bool any = memchr(settings->unsaved, true, sizeof settings->unsaved) != nullptr;
    bool ok = !any || update_file(settings, &cause) ||
              yd_fail(error, "the change is not saved: %s", cause.message);
    memset(settings->unsaved, 0, sizeof settings->unsaved);
    return ok;
}
