#include "serve/rules.h"

#include "base/numbers.h"
#include "base/text.h"
#include "sources/classes.h"
#include "sources/guess.h"

constexpr double USUAL_SAVES_S = 5.3;
constexpr double LONGEST_SAVES_S = 3600;
constexpr double FARTHEST_NODES = 1e6;

typedef struct reading {
    yd_serve_rules *rules;
    bool begun;
} reading;

yd_serve_rules yd_serve_rules_default(void) {
    return (yd_serve_rules){.goanna = true, .saves_s = USUAL_SAVES_S};
}

void yd_serve_rules_destroy(yd_serve_rules *rules) {
    for (size_t i = 0; i < rules->shown.count; i++) {
        free(rules->shown.items[i]);
    }
    free(rules->shown.items);
    free(rules->predict_stamp);
    free(rules->areas.items);
    yd_table_free_values(&rules->nodes);
    yd_table_clear(&rules->hidden);
    *rules = (yd_serve_rules){};
}

static bool parse_whole(const char *text, double least, double most, int *whole) {
    double number = 0;
    bool ok = yd_parse_number(text, &number) && number == floor(yd_within(number, least, most));
    *whole = ok ? (int)number : 0;
    return ok;
}

static uint64_t key_of(const char *name) { return yd_key_of_text(yd_string_of(name)); }

static bool take_goanna(yd_serve_rules *rules, const char *const *fields) {
    int wanted = 0;
    bool ok = parse_whole(fields[0], 0, 1, &wanted);
    rules->goanna = wanted;
    return ok;
}

static bool take_predict(yd_serve_rules *rules, const char *const *fields) {
    free(rules->predict_stamp);
    rules->predict_stamp = yd_format("%s", fields[0]);
    return true;
}

static bool take_saves(yd_serve_rules *rules, const char *const *fields) {
    bool ok = yd_parse_number(fields[0], &rules->saves_s);
    rules->saves_s = yd_within(rules->saves_s, 0, LONGEST_SAVES_S);
    return ok;
}

static bool take_area(yd_serve_rules *rules, const char *const *fields) {
    yd_area area = {};
    for (int axis = 0; axis < 3; axis++) {
        if (!parse_whole(fields[axis], -FARTHEST_NODES, FARTHEST_NODES, &area.low[axis]) ||
            !parse_whole(fields[3 + axis], area.low[axis], FARTHEST_NODES, &area.high[axis])) {
            return false;
        }
    }
    YD_PUSH(rules->areas, area);
    return true;
}

static bool take_node(yd_serve_rules *rules, const char *const *fields) {
    static const char *const sights[] = {"opaque", "partial", "clear"};
    size_t sight = 0;
    while (sight < YD_COUNT(sights) && strcmp(fields[3], sights[sight]) != 0) {
        sight++;
    }
    int drawtype = 0;
    int walkable = 0;
    if (sight == YD_COUNT(sights) || !parse_whole(fields[1], 0, UINT8_MAX, &drawtype) ||
        !parse_whole(fields[2], 0, 1, &walkable)) {
        return false;
    }
    yd_node_facts *facts = YD_NEW(yd_node_facts, 1);
    yd_string name = yd_string_of(fields[0]);
    facts->kind = yd_told_class(name, yd_guess_class(name), drawtype, walkable);
    facts->sight = (yd_sight)sight;
    free(yd_table_get(&rules->nodes, key_of(fields[0])));
    yd_table_put(&rules->nodes, key_of(fields[0]), facts);
    return true;
}

static bool take_hide(yd_serve_rules *rules, const char *const *fields) {
    yd_table_put(&rules->hidden, key_of(fields[0]), nullptr);
    return true;
}

static bool take_shown(yd_serve_rules *rules, const char *const *fields) {
    YD_PUSH(rules->shown, yd_format("%s", fields[0]));
    return true;
}

static const struct line_kind {
    const char *word;
    bool (*take)(yd_serve_rules *rules, const char *const *fields);
    int field_count; /* after the word; any more are passed over */
    bool masks;
} line_kinds[] = {
    {"goanna", take_goanna, 1, false},   {"saves", take_saves, 1, false},
    {"area", take_area, 6, true},        {"node", take_node, 4, true},
    {"hide", take_hide, 1, true},        {"shown", take_shown, 1, false},
    {"predict", take_predict, 1, false},
};

static uint64_t hash_of(const yd_line *line, int field_count) {
    uint64_t hash = 0;
    for (int i = 0; i <= field_count; i++) {
        hash = yd_scatter(hash + key_of(line->fields[i]));
    }
    return hash;
}

static bool take_kind(yd_serve_rules *rules, const struct line_kind *kind, const yd_line *line,
                      yd_error *error) {
    if (line->field_count <= kind->field_count || !kind->take(rules, &line->fields[1])) {
        return yd_fail(error,
                       "%s:%d: this \"%s\" line is malformed; start the server, so that "
                       "the mod writes the file again",
                       line->path, line->number, kind->word);
    }
    rules->hash += kind->masks ? hash_of(line, kind->field_count) : 0;
    return rules->areas.count <= YD_MAX_HIDDEN_AREAS ||
           yd_fail(error, "%s: more than %d areas are hidden; join some together", line->path,
                   YD_MAX_HIDDEN_AREAS);
}

static bool fail_on_version(const char *path, yd_error *error) {
    return yd_fail(error,
                   "%s: does not start with \"yonder 1\"; use the mod that came with this Yonder",
                   path);
}

static bool take_line(void *context, const yd_line *line, yd_error *error) {
    reading *state = context;
    if (!state->begun) {
        state->begun = line->field_count == 2 && strcmp(line->fields[0], "yonder") == 0 &&
                       strcmp(line->fields[1], "1") == 0;
        return state->begun || fail_on_version(line->path, error);
    }
    for (size_t i = 0; i < YD_COUNT(line_kinds); i++) {
        if (strcmp(line->fields[0], line_kinds[i].word) == 0) {
            return take_kind(state->rules, &line_kinds[i], line, error);
        }
    }
    return true;
}

bool yd_serve_rules_load(const char *path, yd_serve_rules *rules, yd_error *error) {
    *rules = (yd_serve_rules){.saves_s = USUAL_SAVES_S};
    reading state = {.rules = rules};
    return yd_text_visit_lines(path, take_line, &state, error) &&
           (state.begun || fail_on_version(path, error));
}

/* When in doubt it is opaque, which can only hide more. */
static yd_sight guess_sight(yd_string name, yd_class kind) {
    if (kind == YD_LIQUID) {
        return yd_name_matches(name, "*water") ? YD_SIGHT_CLEAR : YD_SIGHT_OPAQUE;
    }
    if (kind != YD_SOLID) {
        return YD_SIGHT_CLEAR;
    }
    if (yd_name_matches(name, "*door stair slab fence pane torch ladder sign rail carpet")) {
        return YD_SIGHT_PARTIAL;
    }
    return yd_name_matches(name, "glass") ? YD_SIGHT_CLEAR : YD_SIGHT_OPAQUE;
}

static bool looks_like_ore(yd_string name) {
    return yd_name_matches(name, "ore ores mineral *stone+with deepslate+with ancient+debris") ||
           yd_string_is(name, "default:mese");
}

yd_node_facts yd_facts_of(const yd_serve_rules *rules, yd_string name) {
    uint64_t key = yd_key_of_text(name);
    const yd_node_facts *told = yd_table_get(&rules->nodes, key);
    yd_node_facts facts = {};
    if (told) {
        facts = *told;
    } else {
        facts.kind = yd_guess_class(name);
        facts.sight = guess_sight(name, facts.kind);
    }
    facts.hidden = yd_table_has(&rules->hidden, key) || looks_like_ore(name);
    return facts;
}
