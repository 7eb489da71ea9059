#include "goanna/search.h"

#include "base/numbers.h"
#include "goanna/errands.h"
#include "goanna/leads.h"

enum {
    AREA_NODES = YD_GOANNA_AREA_WIDTH * YD_BLOCK_WIDTH,
    THOROUGH_NODES = 512, /* within this, sea level is searched even where nothing leads */
    SLACK_NODES = 256,    /* beyond the range, before an area is forgotten */
    MAX_PLUMB_LAYERS = 8,
    MAX_LOOKS_PER_STEP = 16, /* at what the horizon holds */
};

constexpr double SUMMARY_LAG_S = 6; /* after an edit, until the reference server has it */
constexpr double SPLIT_SLACK = 1.25;

typedef struct area {
    yd_errand errand;
    bool is_sought; /* something leads here */
    bool is_examined, is_held, is_entered, has_shell;
    uint8_t crossed_sides; /* a bit for each beyond which the surface goes on */
    yd_goanna_marks inexact;
} area;

struct yd_goanna_search {
    yd_exchange *exchange;
    yd_goanna_translator *translator;
    yd_goanna_near *near;
    yd_goanna_preview *preview;
    yd_errands errands;
    yd_key home; /* the eye's area, when the search was last started */
    double range_nodes;
    int base_layer; /* sea level, or if that is out of range, the eye's */
    YD_ARRAY(area *) listed;
    yd_goanna_body body;
    yd_goanna_summary summary;
    yd_draft *draft;
};

yd_goanna_search *yd_goanna_search_create(yd_exchange *exchange, yd_goanna_translator *translator,
                                          yd_goanna_near *near, yd_goanna_preview *preview) {
    yd_goanna_search *search = YD_NEW(yd_goanna_search, 1);
    search->exchange = exchange;
    search->translator = translator;
    search->near = near;
    search->preview = preview;
    search->draft = yd_draft_create();
    search->errands.desc = (yd_errands_desc){
        .kind = YD_GOANNA_SUMMARY,
        .level = YD_GOANNA_AREA_LEVEL,
        .errand_bytes = sizeof(area),
        .max_outstanding = 8,
        .refresh_s = 60,
        .leisure_gap_s = 3,
    };
    return search;
}

void yd_goanna_search_destroy(yd_goanna_search *search) {
    if (search) {
        yd_errands_clear(&search->errands);
        yd_goanna_body_destroy(&search->body);
        yd_draft_destroy(search->draft);
        free(search->listed.items);
        free(search);
    }
}

static yd_key key_of(const area *place) {
    return yd_goanna_key_of(place->errand.block, YD_GOANNA_AREA_LEVEL);
}

static area *find(const yd_goanna_search *search, yd_key key) {
    yd_block_position lowest = yd_goanna_record_block(key, 0);
    return yd_block_is_in_world(lowest) ? (area *)yd_errands_find(&search->errands, lowest)
                                        : nullptr;
}

static bool is_worth_tracking(const yd_goanna_search *search, yd_key key, double range_nodes) {
    return yd_block_is_in_world(yd_goanna_record_block(key, 0)) &&
           yd_outlook_distance(&search->exchange->outlook, key) < range_nodes + SLACK_NODES;
}

static area *track(yd_goanna_search *search, yd_key key) {
    return (area *)yd_errands_get(&search->errands, yd_goanna_record_block(key, 0),
                                  search->exchange->now_s);
}

/* An area that is not sought is still asked for, at leisure. */
static void lead_to(yd_goanna_search *search, yd_key key, bool is_sought) {
    if (is_worth_tracking(search, key, search->range_nodes)) {
        track(search, key)->is_sought |= is_sought;
    }
}

static void follow_leads(yd_goanna_search *search, const area *place) {
    yd_key key = key_of(place);
    for (uint32_t sides = place->crossed_sides; sides;) {
        lead_to(search, yd_key_neighbour(key, yd_take_bit(&sides)), true);
    }
    for (int i = 0; place->is_held && i < 9; i++) {
        yd_key beside = {{key.at[YD_X] + i % 3 - 1, search->base_layer, key.at[YD_Z] + i / 3 - 1},
                         key.level};
        lead_to(search, beside, true);
    }
}

/* `section` is what the horizon holds there, or null. */
static void take_leads(yd_goanna_search *search, area *place, const yd_section *section) {
    place->is_examined = true;
    place->is_held = section != nullptr;
    place->crossed_sides = 0;
    /* An empty shell may be the sky or the deep, and the server then sends the ground unasked. */
    if (section && (!place->has_shell || section->summary.holds & YD_HOLDS_MATTER)) {
        for (int side = 0; side < YD_SIDES; side++) {
            place->crossed_sides |= (uint8_t)(yd_goanna_surface_crosses(section, side) << side);
        }
    }
    follow_leads(search, place);
}

/* Replies */

static void take_marks(area *place, const yd_goanna_summary *summary) {
    place->inexact = (yd_goanna_marks){};
    place->has_shell = false;
    for (int record = 0; record < YD_GOANNA_RECORDS; record++) {
        uint8_t flags = summary->records[record].flags;
        place->has_shell |= (flags & YD_GOANNA_SHELL) != 0;
        yd_goanna_mark(&place->inexact, record, flags != (YD_GOANNA_HAS_DATA | YD_GOANNA_COMPLETE));
    }
}

/* Whether its shell is sky or rock may depend on this area. */
static void doubt_area_below(yd_goanna_search *search, yd_key key) {
    area *below = find(search, yd_key_neighbour(key, YD_DOWN));
    if (below && below->has_shell) {
        below->errand.hash = 0;
        below->errand.needed = true;
    }
}

static bool put_summary(yd_goanna_search *search, area *place, yd_error *error) {
    yd_horizon_writer *writer = search->exchange->writer;
    yd_key key = key_of(place);
    yd_goanna_setting setting = {};
    const yd_section *section = nullptr;
    take_marks(place, &search->summary);
    bool ok = yd_horizon_get(writer, key, &setting.held, error) &&
              yd_horizon_get(writer, yd_key_neighbour(key, YD_UP), &setting.above, error);
    if (ok) {
        yd_goanna_translator_use(search->translator, &search->body.palette);
        yd_goanna_translate_summary(search->translator, &search->summary, setting, search->draft);
        section = yd_draft_finish_leaf(search->draft);
        ok = yd_horizon_put(writer, key, section, error);
    }
    if (ok && section && setting.held) {
        ok = yd_goanna_near_revise(search->near, key, setting.held, section, error);
    }
    const yd_section *shell =
        place->has_shell ? yd_goanna_preview_take_shell(search->preview, key, &search->summary,
                                                        &search->body.palette)
                         : nullptr;
    place->has_shell = shell != nullptr;
    if (section || shell) {
        doubt_area_below(search, key);
    }
    take_leads(search, place, shell ? shell : section);
    yd_section_release(shell);
    yd_section_release(section);
    yd_section_release(setting.held);
    yd_section_release(setting.above);
    return ok &&
           (!place->is_entered || yd_goanna_near_enter(search->near, key, &place->inexact, error));
}

static void suspect(yd_errand *errand, double now_s) {
    if (!errand->suspect) {
        errand->suspect = true;
        errand->due_s = now_s + SUMMARY_LAG_S;
    }
}

bool yd_goanna_search_hear(yd_goanna_search *search, const yd_goanna_message *message,
                           yd_goanna_ranges ranges, yd_error *error) {
    yd_key key = yd_goanna_key_of(message->block, YD_GOANNA_AREA_LEVEL);
    double now_s = search->exchange->now_s;
    if (message->kind == YD_GOANNA_CHANGED) {
        area *changed = find(search, key);
        if (changed) {
            suspect(&changed->errand, now_s);
        }
        return true;
    }
    if (ranges.summaries == 0 || !is_worth_tracking(search, key, ranges.summaries) ||
        !yd_goanna_summary_read(&search->body, message->body, &search->summary)) {
        return true;
    }
    area *place = track(search, key);
    return !yd_errands_settle(&search->errands, &place->errand, message->body, now_s) ||
           put_summary(search, place, error);
}

/* Steps */

/* Copies the table's values, which may be moved by any area that is added or removed. */
static void list_areas(yd_goanna_search *search) {
    search->listed.count = 0;
    for (size_t i = 0; i < search->errands.by_block.capacity; i++) {
        area *place = search->errands.by_block.entries[i].value;
        if (place) {
            YD_PUSH(search->listed, place);
        }
    }
}

static void review_areas(yd_goanna_search *search) {
    list_areas(search);
    for (size_t i = 0; i < search->listed.count; i++) {
        const area *place = search->listed.items[i];
        if (is_worth_tracking(search, key_of(place), search->range_nodes)) {
            follow_leads(search, place); /* since more of them may be in range now */
            continue;
        }
        if (place->is_entered) {
            yd_goanna_near_leave(search->near, key_of(place));
        }
        yd_errands_remove(&search->errands, place->errand.block);
    }
}

static void start(yd_goanna_search *search) {
    yd_key home = search->home;
    int layer = home.at[YD_Y];
    int reach = (int)search->range_nodes / AREA_NODES + 1;
    for (int z = -reach; z <= reach; z++) {
        for (int x = -reach; x <= reach; x++) {
            yd_key key = {{home.at[YD_X] + x, layer, home.at[YD_Z] + z}, home.level};
            if (abs(x) <= 1 && abs(z) <= 1) {
                lead_to(search, key, true);
            }
            key.at[YD_Y] = search->base_layer;
            lead_to(search, key, hypot(x, z) * AREA_NODES <= THOROUGH_NODES);
        }
    }
    for (int i = 0; i < MAX_PLUMB_LAYERS && home.at[YD_Y] != search->base_layer; i++) {
        home.at[YD_Y] += home.at[YD_Y] > search->base_layer ? -1 : 1;
        lead_to(search, home, true);
    }
}

/* What an earlier visit left is not needed, and its leads are as good as new. */
static bool examine(yd_goanna_search *search, area *place, yd_error *error) {
    const yd_section *section = nullptr;
    bool ok = yd_horizon_get(search->exchange->writer, key_of(place), &section, error);
    place->errand.needed = !section;
    take_leads(search, place, section);
    yd_section_release(section);
    return ok;
}

static bool needs_blocks(const yd_goanna_search *search, const area *place, double range_nodes) {
    yd_outlook outlook = search->exchange->outlook;
    outlook.split_nodes *= place->is_entered ? SPLIT_SLACK : 1;
    return place->is_held && yd_outlook_splits(&outlook, key_of(place), range_nodes);
}

static bool attend(yd_goanna_search *search, area *place, double fine_nodes, int *looks,
                   yd_error *error) {
    bool is_new = place->is_sought && !place->is_examined;
    if (!is_new && place->is_entered == needs_blocks(search, place, fine_nodes)) {
        return true;
    }
    search->exchange->awaited++; /* it may lead to more, which the next step will count */
    if (++*looks > MAX_LOOKS_PER_STEP) {
        return true;
    }
    if (is_new) {
        bool ok = examine(search, place, error);
        *looks -= !place->is_held; /* which has cost nothing */
        return ok;
    }
    place->is_entered = !place->is_entered;
    if (!place->is_entered) {
        yd_goanna_near_leave(search->near, key_of(place));
        return true;
    }
    return yd_goanna_near_enter(search->near, key_of(place), &place->inexact, error);
}

bool yd_goanna_search_step(yd_goanna_search *search, yd_goanna_ranges ranges, yd_error *error) {
    yd_exchange *exchange = search->exchange;
    yd_key home = yd_key_of_node(yd_node_around(exchange->outlook.eye).at, YD_GOANNA_AREA_LEVEL);
    if (ranges.summaries != search->range_nodes || yd_key_pack(home) != yd_key_pack(search->home)) {
        search->home = home;
        search->range_nodes = ranges.summaries;
        bool reaches_sea = abs(home.at[YD_Y]) * AREA_NODES < ranges.summaries;
        search->base_layer = reaches_sea ? 0 : home.at[YD_Y];
        review_areas(search);
        start(search);
    }
    list_areas(search);
    bool ok = true;
    int looks = 0;
    for (size_t i = 0; ok && i < search->listed.count; i++) {
        ok = attend(search, search->listed.items[i], ranges.fine, &looks, error);
    }
    exchange->awaited += yd_errands_run(&search->errands, exchange, ranges.summaries);
    return ok;
}
