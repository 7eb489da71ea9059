#include "sources/regions.h"

#include "sources/source.h"

bool yd_names_regions(const char *path, const yd_bake_desc *bake, bool predicts) {
    return path && !yd_seed_in_path(path) && yd_is_estate(path) &&
           !(yd_is_heightmap(path) && (predicts || yd_bake_desc_has_scale(bake)));
}

yd_estate *yd_open_regions(const char *path, const yd_bake_desc *bake, yd_error *error) {
    if (yd_bake_desc_has_scale(bake)) {
        yd_error_set(error,
                     "%s: a region has its own scale and water; leave out --pixel-metres, "
                     "--height-range, --node-metres and --sea-level",
                     path);
        return nullptr;
    }
    yd_estate *estate = yd_estate_open(path, error);
    if (estate && yd_is_heightmap(path)) {
        yd_estate_bounds bounds = yd_estate_measure(estate);
        if (bounds.lowest >= 0 && bounds.highest <= 1) {
            yd_log("%s: all its heights are from 0 to 1 m, and so under water; if they are "
                   "fractions, give --height-range",
                   path);
        }
    }
    return estate;
}
