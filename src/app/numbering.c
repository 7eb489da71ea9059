#include "app/numbering.h"

#include "base/files.h"
#include "base/memory.h"

#include <string.h>

static bool is_in_name_of_folder(const char *pattern, const char *at) {
    const char *slash = strchr(at, '/');
    char *folder = slash ? yd_format("%.*s", (int)(slash - pattern), pattern) : nullptr;
    bool exists = folder && yd_path_is_folder(folder);
    free(folder);
    return exists;
}

/* The % of the first %d, %4d or %04d, or null. The %20 of "my%20draft" is a space in an address. */
static const char *find_marker(const char *pattern) {
    for (const char *at = strchr(pattern, '%'); at; at = strchr(at + 1, '%')) {
        size_t digits = strspn(at + 1, "0123456789");
        size_t most_digits = at[1] == '0' ? 2 : 1;
        if (digits <= most_digits && at[1 + digits] == 'd' && !is_in_name_of_folder(pattern, at)) {
            return at;
        }
    }
    return nullptr;
}

bool yd_name_is_numbered(const char *pattern) { return pattern && find_marker(pattern); }

char *yd_name_with_number(const char *pattern, int number) {
    const char *marker = find_marker(pattern);
    if (!marker) {
        return yd_format("%s", pattern);
    }
    char *letter = nullptr;
    int width = (int)strtol(marker + 1, &letter, 10);
    return yd_format("%.*s%0*d%s", (int)(marker - pattern), pattern, width, number, letter + 1);
}

char *yd_name_unused(const char *pattern) {
    for (int number = 1;; number++) {
        char *name = yd_name_with_number(pattern, number);
        if (!yd_path_exists(name)) {
            return name;
        }
        free(name);
    }
}
