#include "serve/prepared.h"

#include "base/files.h"
#include "serve/records.h"
#include "serve/site_files.h"

#include <stdatomic.h>

struct yd_prepared {
    const yd_site *site;
    yd_cache *cache;
    yd_names *names;
    const yd_serve_rules *rules;

    bool withheld; /* there are old files, and nothing says what they obey */
    bool outlived_cache;
    bool goanna;
    yd_areas areas;
    atomic_bool shown[YD_MAX_NAMES + 1];
    atomic_bool unwritten;
};

/* Areas */

static bool is_among(const yd_area *area, const void *areas, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (memcmp(area, (const uint8_t *)areas + i * sizeof *area, sizeof *area) == 0) {
            return true;
        }
    }
    return false;
}

static void keep_areas_among(yd_areas *areas, const void *others, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < areas->count; i++) {
        if (is_among(&areas->items[i], others, count)) {
            areas->items[kept++] = areas->items[i];
        }
    }
    areas->count = kept;
}

static void claim_rules(yd_prepared *prepared) {
    prepared->goanna = prepared->rules->goanna;
    prepared->areas.count = 0;
    for (size_t i = 0; i < prepared->rules->areas.count; i++) {
        YD_PUSH(prepared->areas, prepared->rules->areas.items[i]);
    }
    prepared->unwritten = true;
}

static bool store_areas(const yd_prepared *prepared, yd_error *error) {
    yd_bytes record = {};
    yd_write_u8(&record, 0);
    yd_bytes_append(&record, prepared->areas.items, prepared->areas.count * sizeof(yd_area));
    bool ok = yd_cache_put_one(prepared->cache, YD_AREAS_RECORD, record.items, record.count, error);
    free(record.items);
    return ok && yd_cache_commit(prepared->cache, error);
}

/* Names */

static bool set_shown(yd_prepared *prepared, uint16_t id, bool shown, yd_error *error) {
    yd_string name = yd_names_text(prepared->names, id);
    uint64_t key = YD_SHOWN_RECORDS | (yd_key_of_text(name) >> 8);
    if (!yd_cache_put_one(prepared->cache, key, name.text, shown ? name.length : 0, error)) {
        return false;
    }
    prepared->shown[id] = shown;
    prepared->unwritten = true;
    return true;
}

bool yd_prepared_note(yd_prepared *prepared, uint16_t name, yd_error *error) {
    return name == 0 || prepared->shown[name] || set_shown(prepared, name, true, error);
}

/* Opening */

static bool recall_cache(yd_prepared *prepared, bool *is_new, yd_error *error) {
    yd_bytes record = {};
    yd_record_keys keys = {};
    bool ok = yd_cache_get(prepared->cache, YD_AREAS_RECORD, &record, error) &&
              yd_cache_list(prepared->cache, YD_SHOWN_RECORDS,
                            YD_SHOWN_RECORDS | YD_KEY_WITHIN_KIND, &keys, error);
    *is_new = record.count == 0;
    if (!*is_new) {
        keep_areas_among(&prepared->areas, record.items + 1, record.count / sizeof(yd_area));
    }
    for (size_t i = 0; ok && i < keys.count; i++) {
        ok = yd_cache_get(prepared->cache, keys.items[i], &record, error);
        prepared->shown[yd_names_intern(prepared->names, yd_string_of_bytes(&record))] = true;
    }
    free(record.items);
    free(keys.items);
    return ok;
}

static bool recall_file(yd_prepared *prepared, yd_error *error) {
    yd_serve_rules old;
    yd_error ignored;
    prepared->withheld = !yd_serve_rules_load(prepared->site->prepared, &old, &ignored);
    prepared->goanna &= old.goanna;
    keep_areas_among(&prepared->areas, old.areas.items, old.areas.count);
    bool ok = true;
    for (size_t i = 0; ok && i < old.shown.count; i++) {
        uint16_t name = yd_names_intern(prepared->names, yd_string_of(old.shown.items[i]));
        ok = yd_prepared_note(prepared, name, error);
    }
    yd_serve_rules_destroy(&old);
    return ok;
}

yd_prepared *yd_prepared_open(const yd_site *site, yd_cache *cache, yd_names *names,
                              const yd_serve_rules *rules, yd_error *error) {
    yd_prepared *prepared = YD_NEW(yd_prepared, 1);
    prepared->site = site;
    prepared->cache = cache;
    prepared->names = names;
    prepared->rules = rules;
    claim_rules(prepared);
    bool has_files = yd_path_exists(site->horizon) || yd_path_exists(site->goanna);
    bool cache_is_new = false;
    if (recall_cache(prepared, &cache_is_new, error) &&
        (!has_files || recall_file(prepared, error)) && store_areas(prepared, error)) {
        prepared->outlived_cache = has_files && cache_is_new;
        return prepared;
    }
    yd_prepared_close(prepared);
    return nullptr;
}

void yd_prepared_close(yd_prepared *prepared) {
    if (prepared) {
        free(prepared->areas.items);
        free(prepared);
    }
}

bool yd_prepared_outlived_cache(const yd_prepared *prepared) { return prepared->outlived_cache; }

/* Writing */

/* A map may hold any name, but one that is not a single field could not be hidden either. */
static bool is_one_field(yd_string name) {
    for (size_t i = 0; i < name.length; i++) {
        if ((uint8_t)name.text[i] <= ' ') {
            return false;
        }
    }
    return name.length > 0;
}

static int compare_names(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static void write_shown(const yd_prepared *prepared, yd_bytes *text) {
    int count = yd_names_count(prepared->names);
    const char **shown = YD_NEW(const char *, (size_t)count);
    size_t shown_count = 0;
    for (int id = 1; id <= count; id++) {
        yd_string name = yd_names_text(prepared->names, (uint16_t)id);
        if (prepared->shown[id] && is_one_field(name)) {
            shown[shown_count++] = name.text;
        }
    }
    qsort((void *)shown, shown_count, sizeof *shown, compare_names);
    for (size_t i = 0; i < shown_count; i++) {
        yd_write_format(text, "shown %s\n", shown[i]);
    }
    free((void *)shown);
}

static void write_claims(const yd_prepared *prepared, yd_bytes *text) {
    yd_write_format(text, "yonder 1\ngoanna %d\n", prepared->goanna);
    for (size_t i = 0; i < prepared->areas.count; i++) {
        const yd_area *area = &prepared->areas.items[i];
        yd_write_format(text, "area %d %d %d %d %d %d\n", area->low[0], area->low[1], area->low[2],
                        area->high[0], area->high[1], area->high[2]);
    }
    write_shown(prepared, text);
}

bool yd_prepared_write(yd_prepared *prepared, yd_error *error) {
    if (!atomic_exchange(&prepared->unwritten, false)) {
        return true;
    }
    yd_bytes text = {};
    if (!prepared->withheld) {
        write_claims(prepared, &text);
    }
    bool changed = false;
    bool ok = yd_update_file(prepared->site->prepared, &text, &changed, error);
    free(text.items);
    return ok;
}

bool yd_prepared_complete(yd_prepared *prepared, yd_error *error) {
    prepared->withheld = prepared->outlived_cache = false;
    claim_rules(prepared);
    bool ok = true;
    for (int id = 1; ok && id <= yd_names_count(prepared->names); id++) {
        yd_string name = yd_names_text(prepared->names, (uint16_t)id);
        if (prepared->shown[id] && yd_facts_of(prepared->rules, name).hidden) {
            ok = set_shown(prepared, (uint16_t)id, false, error);
        }
    }
    return ok && store_areas(prepared, error) && yd_prepared_write(prepared, error);
}
