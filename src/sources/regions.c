#include "sources/regions.h"

#include "base/files.h"
#include "region/terrain_file.h"
#include "sources/source.h"

/* As metres, these would be a flat under water. */
static bool holds_only_fractions(const char *path) {
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return false;
    }
    uint8_t row[YD_REGION_UNIT * YD_FLOAT_TERRAIN];
    bool has_metres = false;
    while (!has_metres && fread(row, sizeof row, 1, file) == 1) {
        yd_reader reader = yd_reader_over(row, sizeof row);
        for (int i = 0; i < YD_REGION_UNIT; i++) {
            float value = yd_read_terrain_float(&reader);
            has_metres |= value < 0 || value > 1;
        }
    }
    fclose(file);
    return !has_metres;
}

bool yd_path_means_regions(const char *path, const yd_bake_desc *bake, bool predicts) {
    if (!path || yd_seed_in_path(path) || !yd_is_estate(path)) {
        return false;
    }
    return yd_path_is_folder(path) || !yd_is_heightmap(path) ||
           !(predicts || yd_bake_desc_has_scale(bake) || holds_only_fractions(path));
}

yd_estate *yd_open_regions(const char *path, const yd_bake_desc *bake, yd_error *error) {
    if (yd_bake_desc_has_scale(bake)) {
        yd_error_set(error,
                     "%s: a region has its own scale and water; leave out --pixel-metres, "
                     "--height-range, --node-metres and --sea-level",
                     path);
        return nullptr;
    }
    return yd_estate_open(path, error);
}
