/* rules.h: what the mod says may be shown, and how each node is drawn. `prepared` has the same
 * form. See "In the world's folder" in docs/protocol.md.
 * Threads: rules never change once read, so any number may share them. */
#ifndef YD_SERVE_RULES_H
#define YD_SERVE_RULES_H

#include "base/table.h"
#include "serve/mask.h"
#include "terrain/cell.h"

enum { YD_MAX_HIDDEN_AREAS = 4096 };

typedef enum yd_sight { YD_SIGHT_OPAQUE, YD_SIGHT_PARTIAL, YD_SIGHT_CLEAR } yd_sight;

typedef struct yd_node_facts {
    yd_class kind;
    yd_sight sight;
    bool hidden;
} yd_node_facts;

typedef YD_ARRAY(yd_area) yd_areas;

typedef struct yd_serve_rules {
    bool goanna;
    char *predict_stamp; /* null unless a prediction is wanted */
    double saves_s;
    yd_areas areas;
    yd_table nodes, hidden; /* by yd_key_of_text */
    YD_ARRAY(char *) shown;
    uint64_t hash; /* of the lines that bear on masking, in any order */
} yd_serve_rules;

/* Those that hold before the mod has ever run. */
yd_serve_rules yd_serve_rules_default(void);

/* Whatever the result, destroy `rules` afterwards. */
[[nodiscard]] bool yd_serve_rules_load(const char *path, yd_serve_rules *rules, yd_error *error);
void yd_serve_rules_destroy(yd_serve_rules *rules);

yd_node_facts yd_facts_of(const yd_serve_rules *rules, yd_string name);

#endif
