#include "app/bookmarks_path.h"

#include "base/files.h"
#include "base/table.h"

#include <ctype.h>
#include <inttypes.h>

constexpr int LABEL_BYTES = 40;

/* The label only helps a person to find the file. */
static char *name_of_path(const char *labelled, const char *identifying) {
    const char *slash = strrchr(labelled, '/');
    char *name = yd_format("%.*s-%016" PRIx64, LABEL_BYTES, slash ? slash + 1 : labelled,
                           yd_key_of_text(yd_string_of(identifying)));
    for (char *letter = name; *letter; letter++) {
        *letter = isalnum((unsigned char)*letter) || *letter == '-' ? *letter : '_';
    }
    return name;
}

/* By its map, which it may not have yet. */
static char *name_of_world(const char *map) {
    char *above = yd_format("%.*s", (int)(strrchr(map, '/') - map), map);
    char *name = name_of_path(above, map);
    free(above);
    return name;
}

static char *name_of(const char *typed, const yd_source *source) {
    const yd_world *world = yd_source_world(source);
    uint64_t seed = 0;
    if (!typed) {
        return yd_format("demo");
    }
    if (world) {
        return name_of_world(world->map_path);
    }
    if (yd_source_is_store(source)) {
        return yd_format("store-%016" PRIx64, yd_source_store_identity(source));
    }
    if (yd_seed_in_path(typed) && yd_parse_seed(yd_seed_in_path(typed), &seed)) {
        return yd_format("seed-%" PRIu64, seed);
    }
    char *real = realpath(typed, nullptr);
    char *name = real ? name_of_path(real, real) : name_of_path(typed, typed);
    free(real);
    return name;
}

char *yd_bookmarks_path(const char *typed, const yd_source *source, yd_error *error) {
    char *data = yd_data_folder(error);
    char *folder = data ? yd_format("%s/bookmarks", data) : nullptr;
    char *name = name_of(typed, source);
    char *path =
        folder && yd_make_folders(folder, error) ? yd_format("%s/%s.json", folder, name) : nullptr;
    free(name);
    free(folder);
    free(data);
    return path;
}
