/* spare_cache.h: a cache for one run, when the real one cannot be written. */
#ifndef YD_SPARE_CACHE_H
#define YD_SPARE_CACHE_H

#include "app/options.h"
#include "base/unfinished.h"

/* If need be, makes `spare` and points the options at it. Close it when the command has run. */
[[nodiscard]] bool yd_provide_cache(yd_options *options, yd_unfinished_folder *spare,
                                    yd_error *error);

#endif
