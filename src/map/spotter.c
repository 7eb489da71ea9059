/* Each shaft is split into four until it is of the level wanted, so empty squares cost next to
 * nothing. */
#include "map/spotter.h"

#include "base/memo.h"
#include "base/numbers.h"
#include "map/shaft.h"

#include <assert.h>
#include <stdatomic.h>

enum { WIDTH = YD_SECTION_WIDTH };

/* Below this level a predicted section costs as much as all those within it. So we do not ask one
 * which children it has, but try them all. */
enum { FINEST_GUIDE = 3 };

struct yd_spotter {
    yd_spot_feed feed; /* if it has one, it needs nothing else */
    yd_skins *skins;
    yd_slice slice;
    yd_memo *squares; /* each WIDTH by WIDTH spots, or null */
    atomic_uint era;  /* counts the times that it has been told to forget */
};

enum { ERAS = INT16_MAX }; /* as many as a key has room for */

yd_spotter *yd_spotter_create(yd_skins *skins, yd_slice slice, size_t budget_bytes) {
    yd_spotter *spotter = YD_NEW(yd_spotter, 1);
    *spotter =
        (yd_spotter){.skins = skins, .slice = slice, .squares = yd_memo_create(budget_bytes)};
    return spotter;
}

yd_spotter *yd_spotter_create_over(yd_spot_feed feed) {
    yd_spotter *spotter = yd_spotter_create(nullptr, (yd_slice){}, 0);
    spotter->feed = feed;
    return spotter;
}

void yd_spotter_destroy(yd_spotter *spotter) {
    if (spotter) {
        if (spotter->feed.destroy) {
            spotter->feed.destroy(spotter->feed.context);
        }
        yd_memo_destroy(spotter->squares);
        free(spotter);
    }
}

void yd_spotter_forget(yd_spotter *spotter, const yd_changes *changes) {
    if (!changes->unlisted && changes->keys.count == 0) {
        return;
    }
    if (++spotter->era % ERAS == 0 || changes->unlisted) {
        yd_memo_forget_all(spotter->squares);
    }
    for (size_t i = 0; i < changes->keys.count; i++) {
        yd_key square = changes->keys.items[i];
        square.at[YD_Y] = 0;
        yd_memo_forget(spotter->squares, yd_key_pack(square));
    }
}

typedef struct search {
    yd_spotter *spotter;
    yd_terrain_reader *reader;
    yd_spots *spots;
    yd_error *error;
    const yd_shaft *current;
} search;

/* Squares */

static void remember(yd_spot *spots, yd_memento *made) {
    *made = (yd_memento){spots, spots ? sizeof *spots * WIDTH * WIDTH : 0, free};
}

static bool sound_shaft(void *context, yd_memento *made) {
    const search *job = context;
    yd_spot *spots = nullptr;
    bool ok = yd_shaft_sound(job->current, job->reader, job->spotter->slice, job->spotter->skins,
                             &spots, job->error);
    remember(spots, made);
    return ok;
}

static void paste(const yd_spot *from, yd_key square, yd_spots *to) {
    int x = square.at[YD_X] * WIDTH - to->first[0];
    int z = square.at[YD_Z] * WIDTH - to->first[1];
    int west = yd_max(x, 0);
    size_t width = (size_t)(yd_min(x + WIDTH, to->size[0]) - west);
    if (!to->items) {
        to->items = YD_NEW(yd_spot, (size_t)to->size[0] * (size_t)to->size[1]);
    }
    for (int row = yd_max(z, 0); row < yd_min(z + WIDTH, to->size[1]); row++) {
        memcpy(&to->items[row * to->size[0] + west], &from[(row - z) * WIDTH + west - x],
               width * sizeof *from);
    }
}

/* A change names no square finer than its section. So one that shows a coarser section is filed
 * under the present era, and is not found again after any change. */
static uint64_t name_square(const yd_spotter *spotter, const yd_shaft *column) {
    yd_key name = column->square;
    for (size_t i = 0; i < column->keys.count; i++) {
        if (column->keys.items[i].level > name.level) {
            name.at[YD_Y] = 1 + (int)(spotter->era % ERAS);
        }
    }
    return yd_key_pack(name);
}

static bool take_square(search *job, const yd_shaft *column, yd_maker *sound) {
    yd_memo *squares = job->spotter->squares;
    job->current = column;
    const yd_memento *seen = yd_memo_borrow(squares, name_square(job->spotter, column), sound, job);
    if (!seen) {
        return false;
    }
    if (seen->value) {
        paste(seen->value, column->square, job->spots);
    }
    yd_memo_give_back(squares, seen);
    return true;
}

/* Looking at a skim, which has no shafts */

static bool sound_tops(void *context, yd_memento *made) {
    const search *job = context;
    const yd_tops *tops = nullptr;
    if (!yd_terrain_read_tops(job->reader, job->current->square, &tops, job->error)) {
        return false;
    }
    yd_spot *spots = tops ? yd_must(malloc(sizeof *spots * WIDTH * WIDTH)) : nullptr;
    if (tops) {
        yd_spots_of_tops(tops, job->spotter->slice, job->spotter->skins, spots);
    }
    remember(spots, made);
    return true;
}

static bool search_skim(search *job, const yd_skim *skim) {
    const int *first = job->spots->first;
    const int *size = job->spots->size;
    bool ok = true;
    for (int z = first[1] >> YD_SECTION_SHIFT; z * WIDTH < first[1] + size[1]; z++) {
        for (int x = first[0] >> YD_SECTION_SHIFT; ok && x * WIDTH < first[0] + size[0]; x++) {
            yd_shaft column = {.square = {{x, 0, z}, 0}};
            ok = !yd_skim_may_have(skim, column.square) || take_square(job, &column, sound_tops);
        }
    }
    return ok;
}

/* Finding the shafts */

static bool overlaps(const yd_spots *spots, yd_key square) {
    int cells = WIDTH << (square.level - spots->level);
    int x = square.at[YD_X] * cells - spots->first[0];
    int z = square.at[YD_Z] * cells - spots->first[1];
    return x < spots->size[0] && x + cells > 0 && z < spots->size[1] && z + cells > 0;
}

static void add_if_in_slice(yd_shaft *column, yd_key key, yd_slice slice) {
    int bottom = yd_key_first_node(key, YD_Y);
    if (bottom <= slice.high && bottom + yd_key_width_nodes(key) > slice.low) {
        YD_PUSH(column->keys, key);
    }
}

/* Quarters are numbered x + 2z. */
static int octant_of(int quarter, int upper) {
    return (quarter & 1) | upper << 1 | (quarter & 2) << 1;
}

/* Hands on a section's children to the quarters of its shaft, or else the section itself. */
static bool split_section(const search *job, yd_key key, int level, yd_shaft quarters[4]) {
    yd_summary summary = {YD_HOLDS_MATTER, key.level == level ? UINT8_MAX : 0};
    if (key.level == level && level >= FINEST_GUIDE) {
        const yd_section *section;
        if (!yd_terrain_read(job->reader, key, &section, job->error)) {
            return false;
        }
        summary = section ? section->summary : (yd_summary){};
        yd_section_release(section);
    }
    for (int quarter = 0; quarter < 4 && summary.holds & YD_HOLDS_MATTER; quarter++) {
        for (int upper = 1; upper >= 0; upper--) {
            int octant = octant_of(quarter, upper);
            if (summary.children >> octant & 1) {
                add_if_in_slice(&quarters[quarter], yd_key_child(key, octant), job->spotter->slice);
            }
        }
        if (!summary.children) {
            YD_PUSH(quarters[quarter].keys, key);
        }
    }
    return true;
}

static bool search_shaft(search *job, const yd_shaft *column) {
    if (column->keys.count == 0 || !overlaps(job->spots, column->square)) {
        return true;
    }
    if (column->square.level == job->spots->level) {
        return take_square(job, column, sound_shaft);
    }
    yd_shaft quarters[4] = {};
    bool ok = true;
    for (size_t i = 0; ok && i < column->keys.count; i++) {
        ok = split_section(job, column->keys.items[i], column->square.level, quarters);
    }
    for (int quarter = 0; quarter < 4; quarter++) {
        quarters[quarter].square = yd_key_child(column->square, octant_of(quarter, 0));
        ok = ok && search_shaft(job, &quarters[quarter]);
        free(quarters[quarter].keys.items);
    }
    return ok;
}

bool yd_spotter_read(yd_spotter *spotter, yd_terrain_reader *reader, yd_spots *spots,
                     yd_error *error) {
    search job = {spotter, reader, spots, error, nullptr};
    bool ok = true;
    spots->items = nullptr;
    if (spotter->feed.read) {
        spotter->feed.read(spotter->feed.context, spots);
        return true;
    }
    if (yd_terrain_skim(reader)) {
        assert(spots->level == 0);
        return search_skim(&job, yd_terrain_skim(reader));
    }
    for (int quarter = 0; ok && quarter < 4; quarter++) {
        yd_shaft column = {.square = yd_key_root(octant_of(quarter, 1))};
        add_if_in_slice(&column, column.square, spotter->slice);
        add_if_in_slice(&column, yd_key_root(octant_of(quarter, 0)), spotter->slice);
        ok = search_shaft(&job, &column);
        free(column.keys.items);
    }
    return ok;
}
