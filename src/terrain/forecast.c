#include "terrain/forecast.h"

#include "base/files.h"
#include "base/tree.h"
#include "terrain/horizon_parts.h"

#include <inttypes.h>

struct yd_forecast {
    char *folder; /* null in memory */
    uint64_t revision;
    yd_horizon_writer *writer;
    atomic_bool spoiled, replaced;
    pthread_rwlock_t lock; /* guards which horizon this is */
    yd_horizon *horizon;
};

yd_forecast *yd_forecast_create(const char *folder) {
    yd_forecast *forecast = YD_NEW(yd_forecast, 1);
    forecast->folder = folder ? yd_format("%s", folder) : nullptr;
    forecast->lock = (pthread_rwlock_t)PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
    return forecast;
}

void yd_forecast_destroy(yd_forecast *forecast) {
    if (forecast) {
        yd_horizon_writer_destroy(forecast->writer);
        yd_horizon_close(forecast->horizon);
        pthread_rwlock_destroy(&forecast->lock);
        free(forecast->folder);
        free(forecast);
    }
}

void yd_forecast_spoil(yd_forecast *forecast, const yd_error *error) {
    if (!atomic_exchange(&forecast->spoiled, true)) {
        yd_log("%s; fetching the prediction again, into memory", error->message);
    }
}

/* Reading */

static bool read_section(void *context, const yd_section_query *query, const yd_section **section,
                         yd_error *) {
    yd_forecast *forecast = context;
    yd_error error;
    *section = nullptr;
    pthread_rwlock_rdlock(&forecast->lock);
    if (forecast->horizon && !yd_horizon_read(forecast->horizon, query, section, &error)) {
        yd_forecast_spoil(forecast, &error);
    }
    pthread_rwlock_unlock(&forecast->lock);
    return true;
}

yd_provider yd_forecast_provider(yd_forecast *forecast) {
    return (yd_provider){.context = forecast, .read = forecast ? read_section : nullptr};
}

void yd_forecast_take_changes(yd_forecast *forecast, yd_changes *changes) {
    if (!forecast) {
        return;
    }
    yd_error error;
    pthread_rwlock_rdlock(&forecast->lock);
    changes->unlisted |= atomic_exchange(&forecast->replaced, false);
    if (forecast->horizon && !yd_horizon_take_changes(forecast->horizon, changes, &error)) {
        yd_forecast_spoil(forecast, &error);
    }
    pthread_rwlock_unlock(&forecast->lock);
}

/* Writing */

static bool check_records(const yd_horizon *horizon, yd_error *error) {
    yd_bytes record = {};
    bool ok = true;
    for (size_t i = 0; ok && i < horizon->stored.capacity; i++) {
        uint64_t key = horizon->stored.entries[i].key;
        ok = !key || yd_cache_get(horizon->file, key, &record, error);
    }
    free(record.items);
    return ok;
}

/* `render` has left the server before it draws, so damage that it met then could not be mended. */
static yd_horizon *open_checked(const char *path, yd_error *error) {
    yd_horizon *horizon = yd_horizon_open_cached(path, error);
    if (horizon && !check_records(horizon, error)) {
        yd_horizon_close(horizon);
        horizon = nullptr;
    }
    return horizon || !error->cache_damaged ? horizon : yd_horizon_open_cached(path, error);
}

static yd_horizon *open_file(const char *folder, uint64_t revision, yd_error *error) {
    char *path = yd_format("%s/%016" PRIx64 ".sqlite", folder, revision);
    if (!yd_path_exists(path) || yd_file_size(path) > YD_MAX_FORECAST_BYTES) {
        yd_remove_tree(folder);
    }
    yd_horizon *horizon = yd_make_folders(folder, error) ? open_checked(path, error) : nullptr;
    if (horizon) {
        horizon->bytes = yd_file_size(path);
    }
    free(path);
    return horizon;
}

static void leave_the_cache(yd_forecast *forecast) {
    free(forecast->folder);
    forecast->folder = nullptr;
}

static yd_horizon *open_horizon(yd_forecast *forecast) {
    yd_error error = {};
    if (forecast->folder) {
        yd_horizon *horizon = open_file(forecast->folder, forecast->revision, &error);
        if (horizon) {
            return horizon;
        }
        yd_log("%s; keeping the prediction in memory", error.message);
        leave_the_cache(forecast);
    }
    return yd_must(yd_horizon_open_cached(nullptr, &error));
}

static void show(yd_forecast *forecast, yd_horizon *horizon) {
    yd_horizon_writer_destroy(forecast->writer);
    pthread_rwlock_wrlock(&forecast->lock);
    yd_horizon *last = forecast->horizon;
    forecast->horizon = horizon;
    forecast->replaced |= (last && last->stored.count) || (horizon && horizon->stored.count);
    pthread_rwlock_unlock(&forecast->lock);
    yd_horizon_close(last);
    forecast->writer = horizon ? yd_horizon_writer_create(horizon) : nullptr;
}

bool yd_forecast_revise(yd_forecast *forecast, uint64_t revision) {
    bool is_full = forecast->horizon && forecast->horizon->bytes > YD_MAX_FORECAST_BYTES;
    if (revision == forecast->revision && !is_full && !forecast->spoiled) {
        return false;
    }
    show(forecast, nullptr);
    if (is_full && forecast->folder) {
        yd_remove_tree(forecast->folder);
    }
    if (atomic_exchange(&forecast->spoiled, false)) {
        leave_the_cache(forecast);
    }
    forecast->revision = revision;
    if (revision != 0) {
        show(forecast, open_horizon(forecast));
    }
    return true;
}

yd_horizon_writer *yd_forecast_writer(const yd_forecast *forecast) { return forecast->writer; }
