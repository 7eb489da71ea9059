#include "app/places.h"

#include "app/bookmarks_path.h"
#include "base/files.h"

#include <strings.h>

constexpr double STANDING_OFF_NODES = 10;

const yd_place *yd_places_find(const yd_places *places, const char *name) {
    for (size_t i = places->all.count; i-- > 0;) { /* the user's own first */
        if (strcasecmp(places->all.items[i].mark.name, name) == 0) {
            return &places->all.items[i];
        }
    }
    return nullptr;
}

const yd_place *yd_places_demand(const yd_places *places, const char *name, yd_error *error) {
    const yd_place *place = yd_places_find(places, name);
    if (!place) {
        yd_error_set(error, "\"%s\" is neither a gate's address nor a bookmark in %s", name,
                     places->path);
    }
    return place;
}

yd_pose yd_place_pose(const yd_place *place) {
    const yd_bookmark *mark = &place->mark;
    return (yd_pose){{mark->eye[0], mark->eye[1], mark->eye[2]}, mark->yaw, mark->pitch};
}

/* The list */

static void add_bookmarks(yd_places *places, const yd_bookmark *marks, size_t count,
                          bool are_fixed) {
    for (size_t i = 0; i < count; i++) {
        YD_PUSH(places->all, (yd_place){marks[i], yd_station_at(&marks[i].gate), are_fixed});
    }
}

/* Each is called by its address, and is seen from in front. */
static void add_world_gates(yd_places *places, const char *folder) {
    yd_stations stations = {};
    yd_error trouble;
    if (!yd_listing_read_world(folder, &stations, &trouble)) {
        yd_log("%s; going on without the world's gates", trouble.message);
    }
    for (size_t i = 0; i < stations.count; i++) {
        const yd_station *station = &stations.items[i];
        yd_bookmark mark = {
            .yaw = -90 * station->site.facing, .has_gate = true, .gate = station->site};
        memcpy(mark.name, station->address, sizeof station->address);
        yd_gate_to_world(&mark.gate, (double[]){0, 0, STANDING_OFF_NODES}, mark.eye);
        YD_PUSH(places->all, (yd_place){mark, *station, .is_fixed = true});
    }
    free(stations.items);
}

static void stand_gates(yd_places *places) {
    yd_stations stations = {};
    for (size_t i = 0; i < places->all.count; i++) {
        if (places->all.items[i].mark.has_gate) {
            YD_PUSH(stations, places->all.items[i].station);
        }
    }
    yd_dialler_set_stations(&places->dialler, &stations);
    free(stations.items);
}

static bool check_path(const yd_places *places, yd_error *error) {
    return places->path || yd_fail(error, "%s", places->trouble.message);
}

bool yd_places_reload(yd_places *places, yd_error *error) {
    yd_bookmarks marks = {};
    if (!check_path(places, error) || !yd_bookmarks_load(places->path, &marks, error)) {
        return false;
    }
    places->all.count = places->fixed_count;
    add_bookmarks(places, marks.items, marks.count, false);
    free(marks.items);
    stand_gates(places);
    return true;
}

bool yd_places_change(yd_places *places, const char *name, const yd_bookmark *bookmark,
                      yd_error *error) {
    return check_path(places, error) && yd_bookmarks_change(places->path, name, bookmark, error) &&
           yd_places_reload(places, error);
}

/* Dialling */

bool yd_places_dial(yd_places *places, const yd_place *from, const yd_place *to, double start_s,
                    yd_error *error) {
    if (!from->mark.has_gate || !to->mark.has_gate) {
        return yd_fail(error, "the bookmark \"%s\" has no gate; place one first",
                       from->mark.has_gate ? to->mark.name : from->mark.name);
    }
    if (memcmp(from->mark.gate.base, to->mark.gate.base, sizeof to->mark.gate.base) == 0) {
        return yd_fail(error, "the gate \"%s\" cannot dial itself", from->mark.name);
    }
    yd_dialler_dial(&places->dialler, &from->station, &to->station, start_s);
    return true;
}

/* A name may have commas of its own, so each is tried as the one between the two. */
bool yd_places_dial_pair(yd_places *places, const char *pair, double start_s, yd_error *error) {
    for (const char *comma = strchr(pair, ','); comma; comma = strchr(comma + 1, ',')) {
        char *first = yd_format("%.*s", (int)(comma - pair), pair);
        const char *second = comma + 1 + strspn(comma + 1, " ");
        const yd_place *from = yd_places_demand(places, first, error);
        const yd_place *to = from ? yd_places_demand(places, second, error) : nullptr;
        free(first);
        if (to) {
            return yd_places_dial(places, from, to, start_s, error);
        }
    }
    return false;
}

/* Opening */

static bool load_bookmarks(yd_places *places, const yd_options *options, const yd_source *source,
                           yd_error *error) {
    const char *chosen = options->bookmarks_path;
    if (chosen && !options->in_window && !yd_path_exists(chosen)) {
        return yd_fail(error, "%s: there is no such file of bookmarks; check the name", chosen);
    }
    places->path =
        chosen ? yd_format("%s", chosen) : yd_bookmarks_path(options->source, source, error);
    return places->path && yd_places_reload(places, error);
}

bool yd_places_open(yd_places *places, const yd_options *options, const yd_source *source,
                    yd_error *error) {
    places->dialler.timeout_s = options->gate_timeout_s;
    add_bookmarks(places, options->built_in.marks, options->built_in.count, true);
    if (yd_source_world(source)) {
        add_world_gates(places, yd_source_world(source)->folder);
    }
    places->fixed_count = places->all.count;
    stand_gates(places);
    const yd_place *fixed = places->all.items;
    if (options->built_in.count >= 2 && !options->dial) {
        yd_dialler_dial(&places->dialler, &fixed[0].station, &fixed[1].station,
                        options->built_in.dialled_s);
    }

    bool are_needed = options->bookmarks_path || options->dial || options->start_at;
    if (are_needed) {
        return load_bookmarks(places, options, source, error) &&
               (!options->dial || yd_places_dial_pair(places, options->dial, 0, error));
    }
    if (options->in_window && !load_bookmarks(places, options, source, &places->trouble)) {
        yd_log("%s; going on without bookmarks", places->trouble.message);
    }
    return true;
}

void yd_places_close(yd_places *places) {
    yd_dialler_destroy(&places->dialler);
    free(places->all.items);
    free(places->path);
    *places = (yd_places){};
}
