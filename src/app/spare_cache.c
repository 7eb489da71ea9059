#include "app/spare_cache.h"

#include "base/files.h"
#include "base/tree.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static bool check_folder(const char *folder, yd_error *error) {
    return access(folder, R_OK | W_OK | X_OK) == 0 ||
           yd_fail(error, "%s: cannot write to the cache: %s", folder, strerror(errno));
}

static bool check_cache(const char *cache, yd_error *error) {
    static const char *const parts[] = {"games", "leveldb", "media"};
    bool ok = check_folder(cache, error);
    for (size_t i = 0; ok && i < YD_COUNT(parts); i++) {
        char *folder = yd_format("%s/%s", cache, parts[i]);
        ok = !yd_path_exists(folder) || check_folder(folder, error);
        free(folder);
    }
    return ok;
}

/* Not /tmp, which may be in memory. */
static bool make_spare(yd_unfinished_folder *spare, yd_error *error) {
    const char *chosen = getenv("TMPDIR");
    char *target = yd_format("%s/cache-%u", chosen && chosen[0] ? chosen : "/var/tmp", geteuid());
    bool ok = yd_unfinished_folder_open(spare, target, 0700, error);
    free(target);
    return ok;
}

bool yd_provide_cache(yd_options *options, yd_unfinished_folder *spare, yd_error *error) {
    if (options->command & (YD_DEMO | YD_STORE | YD_LIGHTING_CHART)) {
        return true;
    }
    yd_error cause;
    char *cache = yd_cache_folder(options->cache_folder, &cause);
    bool usable = cache && check_cache(cache, &cause);
    bool is_misnamed = !cache && options->cache_folder;
    free(cache);
    if (usable) {
        return true;
    }
    /* To index into a cache that is then removed would do nothing. */
    if (is_misnamed || options->command == YD_INDEX || !make_spare(spare, error)) {
        return yd_fail(error, "%s; choose another with --cache", cause.message);
    }
    yd_log("%s; going on with a temporary one, which is slower", cause.message);
    options->cache_folder = spare->path;
    return true;
}
