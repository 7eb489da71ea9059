#include "app/stats.h"

#include "base/files.h"

void yd_stats_set_count(json_t *object, const char *key, uint64_t count) {
    json_object_set_new(object, key, json_integer((json_int_t)count));
}

void yd_stats_set_number(json_t *object, const char *key, double number) {
    json_object_set_new(object, key, json_real(number));
}

static json_t *describe_counts(yd_block_counts counts, uint64_t cache_bytes) {
    json_t *stats = yd_must(json_object());
    yd_stats_set_count(stats, "blocks_read", counts.read);
    yd_stats_set_count(stats, "blocks_damaged", counts.damaged);
    yd_stats_set_count(stats, "cache_bytes", cache_bytes);
    return stats;
}

json_t *yd_stats_of_source(const yd_source *source) {
    return describe_counts(yd_source_block_counts(source), yd_source_cache_bytes(source));
}

static bool write_json(FILE *file, const void *content) {
    return json_dumpf(content, file, JSON_INDENT(2) | JSON_REAL_PRECISION(6)) == 0 &&
           fputc('\n', file) != EOF;
}

bool yd_stats_write(const json_t *stats, const char *path, yd_error *error) {
    return !path || yd_write_file(path, write_json, stats, error);
}

bool yd_stats_write_and_release(json_t *stats, const char *path, yd_error *error) {
    bool ok = yd_stats_write(stats, path, error);
    json_decref(stats);
    return ok;
}

bool yd_stats_write_source(const yd_source *source, const char *path, yd_error *error) {
    return !path || yd_stats_write_and_release(yd_stats_of_source(source), path, error);
}

bool yd_stats_write_counts(yd_block_counts counts, uint64_t cache_bytes, const char *path,
                           yd_error *error) {
    return !path || yd_stats_write_and_release(describe_counts(counts, cache_bytes), path, error);
}

bool yd_stats_write_map(const yd_source *source, const yd_map_frame *frame, const yd_tileset *tiles,
                        double complete_s, const char *path, yd_error *error) {
    if (!path) {
        return true;
    }
    const yd_map_area *area = &frame->area;
    json_t *stats = yd_stats_of_source(source);
    yd_stats_set_number(stats, "complete_s", complete_s);
    json_object_set_new(
        stats, "area",
        json_pack("[iiii]", area->low[0], area->low[1], area->high[0], area->high[1]));
    yd_stats_set_count(stats, "scale", (uint64_t)frame->scale);
    if (tiles) {
        yd_stats_set_count(stats, "tiles", tiles->tiles.count);
        yd_stats_set_count(stats, "tiles_drawn", tiles->drawn);
        yd_stats_set_count(stats, "tiles_written", tiles->written);
        yd_stats_set_count(stats, "tiles_removed", tiles->removed);
    }
    return yd_stats_write_and_release(stats, path, error);
}
