/* provider.h: the layer of what is predicted, which lies under all that is real. It answers any
 * level directly, and nothing in it is stored or reduced. */
#ifndef YD_PROVIDER_H
#define YD_PROVIDER_H

#include "terrain/draft.h"
#include "terrain/layer.h"

/* A question to a layer that is filled from the top down. */
typedef struct yd_section_query {
    yd_key key;
    bool is_split; /* another layer has children there, so this one must name its own */
    yd_layer_access *access;
    yd_draft *draft; /* scratch */
} yd_section_query;

/* All zeroes predicts nothing. */
typedef struct yd_provider {
    void *context;
    /* Gives the caller a reference to a section, or null. Any number of threads call it at once. */
    bool (*read)(void *context, const yd_section_query *query, const yd_section **section,
                 yd_error *error);
} yd_provider;

#endif
