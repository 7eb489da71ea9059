/* predicted_mask.h: takes out of a predicted section what the rules hide. See
 * "What is predicted" in docs/masking.md. */
#ifndef YD_PREDICTED_MASK_H
#define YD_PREDICTED_MASK_H

#include "serve/rules.h"
#include "terrain/draft.h"
#include "terrain/names.h"

/* Gives the caller a new section, or null if nothing is left. `section` may be null, and the draft
 * is scratch. */
const yd_section *yd_mask_predicted(const yd_serve_rules *rules, const yd_names *names, yd_key key,
                                    const yd_section *section, yd_draft *draft);

#endif
