#include "base/numbers.h"
#include "sources/source_parts.h"

bool yd_source_digest(const yd_source *source, uint64_t *digest, yd_error *error) {
    uint64_t parts[] = {
        0, /* for the horizon */
        yd_colours_digest(source->colours),
        source->assets ? yd_assets_digest(source->assets) : 0,
        source->prediction ? yd_predictor_revision(yd_prediction_predictor(source->prediction)) : 0,
    };
    bool ok = !source->horizon || yd_horizon_digest(source->horizon, &parts[0], error);
    *digest = 0;
    for (size_t i = 0; i < YD_COUNT(parts); i++) {
        *digest = yd_scatter(*digest + parts[i] + 1);
    }
    return ok;
}
