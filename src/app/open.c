#include "app/open.h"

#include "app/progress_bar.h"
#include "luanti/mapblock.h"
#include "store/shelf.h"

#include <inttypes.h>

static size_t section_budget_bytes(const yd_options *options) {
    /* Sections are only needed while their neighbours are meshed, so a hundred or so will do. */
    size_t share = (size_t)options->memory_mib * YD_MIB / 4;
    return share < 10 * YD_MIB ? share : 10 * YD_MIB;
}

static size_t prediction_budget_bytes(const yd_options *options) {
    /* With too little it works the same land out over and over, so a small budget gives it more. */
    size_t all = (size_t)options->memory_mib * YD_MIB;
    size_t share = all / 1024 * 96;
    size_t least = all * 3 / 8 < 24 * YD_MIB ? all * 3 / 8 : 24 * YD_MIB;
    return share > least ? share : least;
}

size_t yd_mesh_budget_bytes(const yd_options *options, const yd_source *source) {
    return (size_t)options->memory_mib * YD_MIB - section_budget_bytes(options) -
           (yd_source_prediction(source) ? prediction_budget_bytes(options) : 0);
}

/* Only skims it, if `skim` is not null. */
static bool refresh(yd_source *source, const yd_options *options, const yd_skim **skim,
                    yd_error *error) {
    yd_progress_bar bar = yd_progress_bar_start("Indexing");
    yd_pyramid_desc desc = {.threads = options->threads,
                            .progress = {yd_progress_bar_report, &bar}};
    bool ok =
        skim ? yd_source_skim(source, &desc, skim, error) : yd_source_refresh(source, &desc, error);
    yd_progress_bar_end(&bar);
    yd_block_counts counts = yd_source_block_counts(source);
    if (ok && counts.damaged > 0) {
        yd_log("%s: skipped %" PRIu64 " of %" PRIu64
               " mapblocks, which are damaged or not of versions %d to %d",
               options->source, counts.damaged, counts.read, YD_BLOCK_OLDEST_VERSION,
               YD_BLOCK_NEWEST_VERSION);
    }
    return ok;
}

static yd_source *open_path(const yd_options *options, const char *path, const yd_session *session,
                            yd_error *error) {
    yd_source_desc desc = {
        .path = path,
        .horizon = session ? yd_session_horizon(session) : nullptr,
        .forecast = session ? yd_session_forecast(session) : nullptr,
        .cache_folder = options->cache_folder,
        .budget_bytes = section_budget_bytes(options),
        .predicts = options->predict,
        .prediction_bytes = prediction_budget_bytes(options),
        .bake = options->bake,
        .race = options->race,
        .plain = options->plain || options->live, /* a session has its own assets */
        .game = options->game,
        .texture_pack = options->texture_pack,
        .tries_again = options->command == YD_INDEX,
    };
    return yd_source_open(&desc, error);
}

yd_source *yd_open_named_source(const yd_options *options, yd_error *error) {
    if (!options->store_name && !options->address.port) {
        return open_path(options, options->source, nullptr, error);
    }
    char *folder = options->store_name ? yd_shelf_find(options->store_name, error)
                                       : yd_shelf_find_by_server(options->address.server, error);
    yd_source *source = folder ? open_path(options, folder, nullptr, error) : nullptr;
    free(folder);
    return source;
}

/* A world that was saved with no light stays so, however sunny the prediction around it. */
static bool find_holds(const yd_source *source, unsigned *holds, yd_error *error) {
    unsigned real = 0;
    if (yd_source_estate(source)) {
        *holds = YD_HOLDS_MATTER | YD_HOLDS_SUNLIGHT;
        return true;
    }
    if (!yd_terrain_holds(yd_source_terrain(source), holds, error) ||
        !yd_terrain_holds(yd_source_real_terrain(source), &real, error)) {
        return false;
    }
    if (real & YD_HOLDS_MATTER && !(real & YD_HOLDS_SUNLIGHT)) {
        *holds &= ~(unsigned)YD_HOLDS_SUNLIGHT;
    }
    return true;
}

bool yd_index_source(yd_source *source, const yd_options *options, unsigned *holds,
                     yd_error *error) {
    return refresh(source, options, nullptr, error) && find_holds(source, holds, error);
}

bool yd_skim_source(yd_source *source, const yd_options *options, const yd_skim **skim,
                    yd_error *error) {
    return refresh(source, options, skim, error);
}

yd_source *yd_open_source(const yd_options *options, const yd_session *session, unsigned *holds,
                          yd_error *error) {
    yd_source *source = session
                            ? open_path(options, yd_session_store_folder(session), session, error)
                            : yd_open_named_source(options, error);
    if (source && yd_index_source(source, options, holds, error)) {
        return source;
    }
    yd_source_close(source);
    return nullptr;
}

bool yd_explain_emptiness(const yd_options *options, unsigned holds, yd_error *error) {
    if (holds != 0) {
        return yd_fail(error,
                       "%s: the world holds only air, so there is nothing to draw; build or "
                       "generate something in it first",
                       options->source);
    }
    return yd_fail(error,
                   "%s: the map is empty: it has no mapblock that is generated, undamaged and of "
                   "versions %d to %d; if the world is new, play in it first%s",
                   options->source, YD_BLOCK_OLDEST_VERSION, YD_BLOCK_NEWEST_VERSION,
                   options->predict ? "" : ", or give --predict");
}
