#include "commands/map_folder.h"

#include "map/estate_map.h"

#include <inttypes.h>

/* Raise this with any change to how a map looks, so that old tiles are drawn again. */
enum { DRAWING_VERSION = 1 };

/* Enough for the margins that a tile shares with those near it. */
constexpr size_t MOST_SPOT_BYTES = 32 * YD_MIB;

bool yd_map_folder_open(yd_map_folder *folder, const char *path, yd_error *error) {
    folder->ledger =
        yd_leaflet_load(&folder->leaflet, error) ? yd_ledger_open(path, error) : nullptr;
    return folder->ledger != nullptr;
}

void yd_map_folder_close(yd_map_folder *folder) {
    yd_leaflet_destroy(&folder->leaflet);
    yd_ledger_close(folder->ledger);
    free(folder->tileset.tiles.items);
}

/* A page may be published, so it has only the last part of a path. */
static char *title_of(const yd_options *options) {
    char *path = realpath(options->source, nullptr);
    if (!path) {
        return yd_format("%s", options->address.port ? options->address.server : options->source);
    }
    if (strcmp(basename(path), "map.sqlite") == 0 || strcmp(basename(path), "map.db") == 0) {
        *strrchr(path, '/') = '\0';
    }
    char *title = yd_format("%s", basename(path));
    free(path);
    return title;
}

static bool find_digest(const yd_options *options, const yd_source *source, uint64_t *digest,
                        yd_error *error) {
    bool ok = yd_source_digest(source, digest, error);
    if (yd_source_estate(source)) {
        *digest += yd_estate_map_hash(yd_source_estate(source), yd_source_race(source));
    }
    char *all = yd_format("%s %d %" PRIu64 " %d %d %d", YD_VERSION, DRAWING_VERSION, *digest,
                          options->plain, options->map_slice[0], options->map_slice[1]);
    *digest = yd_key_of_text(yd_string_of(all));
    free(all);
    return ok;
}

bool yd_map_folder_write(yd_map_folder *folder, const yd_options *options, const yd_source *source,
                         const yd_poster_desc *map, yd_error *error) {
    size_t quarter = map->budget_bytes / 4;
    size_t spot_bytes = quarter < MOST_SPOT_BYTES ? quarter : MOST_SPOT_BYTES;
    yd_spotter *own = yd_spotter_create(map->skins, map->slice, spot_bytes);
    yd_tileset_desc desc = {
        .terrain = map->terrain,
        .spotter = map->spotter ? map->spotter : own,
        .frame = map->frame,
        .is_all_layers =
            !map->spotter && !yd_source_prediction(source) && !yd_source_is_store(source),
        .budget_bytes = map->budget_bytes - spot_bytes,
        .threads = map->threads,
        .progress = map->progress,
    };
    char *title = title_of(options);
    yd_page_desc page = {&folder->leaflet, title, map->frame, &folder->tileset};
    bool ok = find_digest(options, source, &desc.digest, error) &&
              yd_tileset_write(&desc, folder->ledger, &folder->tileset, error) &&
              yd_page_write(&page, folder->ledger, error) &&
              yd_ledger_finish(folder->ledger, &folder->tileset.removed, error);
    free(title);
    yd_spotter_destroy(own);
    return ok;
}
