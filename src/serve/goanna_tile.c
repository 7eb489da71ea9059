#include "serve/goanna_tile.h"

#include "base/numbers.h"
#include "serve/goanna_runs.h"

enum {
    MAX_BOXES = 524288,
    WORLD_REACH = 32768,
    NOT_YET = 255,
    DRY = INT16_MIN,
    WIDEST_PLANTED_STEP = 16,
    STEP_CELLS = 4, /* of trees, along one step */
};

/* One tile that is being made. */
typedef struct making {
    const yd_reply_kit *kit;
    yd_goanna_tile tile;
    int first[2];     /* its lowest x and z */
    yd_areas hidden;  /* the areas that reach into it */
    uint8_t *numbers; /* in the palette, by name id: NOT_YET, or 0 if it is not to be shown */
    bool has_too_many_names;
    yd_goanna_body body;
    yd_goanna_surface surface;
} making;

/* What may be shown */

static uint8_t add_name(making *work, yd_string name) {
    if (!yd_goanna_is_name(name) || yd_facts_of(work->kit->rules, name).hidden) {
        return 0;
    }
    if (work->body.palette.count == YD_GOANNA_TILE_MAX_NAMES) {
        work->has_too_many_names = true;
        return 0;
    }
    YD_PUSH(work->body.palette, name);
    return (uint8_t)work->body.palette.count;
}

/* In the palette. 0 for none, and for what is hidden. */
static uint8_t number_of(making *work, yd_material material) {
    uint16_t id = yd_material_name(material);
    if (id && work->numbers[id] == NOT_YET) {
        work->numbers[id] = add_name(work, yd_names_text(work->kit->names, id));
    }
    return id ? work->numbers[id] : 0;
}

static bool overlap(const yd_area *a, const yd_area *b) {
    bool meet = true;
    for (int axis = 0; axis < 3; axis++) {
        meet &= a->low[axis] <= b->high[axis] && b->low[axis] <= a->high[axis];
    }
    return meet;
}

static void list_hidden_areas(making *work) {
    int last = YD_GOANNA_TILE_WIDTH * work->tile.step - 1;
    yd_area whole = {{work->first[0], INT32_MIN, work->first[1]},
                     {work->first[0] + last, INT32_MAX, work->first[1] + last}};
    const yd_areas *areas = &work->kit->rules->areas;
    for (size_t i = 0; i < areas->count; i++) {
        if (overlap(&areas->items[i], &whole)) {
            YD_PUSH(work->hidden, areas->items[i]);
        }
    }
}

/* Of a column, from `bottom` to `top` inclusive. */
static bool is_hidden(const making *work, int x, int z, int bottom, int top) {
    yd_area column = {{x, bottom, z}, {x, top, z}};
    for (size_t i = 0; i < work->hidden.count; i++) {
        if (overlap(&work->hidden.items[i], &column)) {
            return true;
        }
    }
    return false;
}

static int16_t height_of(int y) { return (int16_t)yd_clamp(y, -INT16_MAX, INT16_MAX); }

/* Ground and canopy */

/* The first of those that may be shown. */
static uint8_t number_of_either(making *work, yd_material first, yd_material second) {
    uint8_t number = number_of(work, first);
    return number ? number : number_of(work, second);
}

static yd_goanna_sample sample_of(making *work, const yd_glimpse *seen) {
    yd_goanna_sample sample = {.ground_y = height_of(seen->ground_y)};
    sample.side = number_of_either(work, seen->side, seen->top);
    sample.side = sample.side ? sample.side : number_of(work, YD_FILLER);
    sample.top = number_of_either(work, seen->dust, seen->top);
    sample.top = sample.top ? sample.top : sample.side;
    sample.water = number_of(work, seen->water);
    sample.water_y = sample.water ? height_of(seen->water_y) : DRY;
    return sample;
}

static void add_slab(making *work, const yd_glimpse *seen, int sample) {
    int step = work->tile.step;
    int top = seen->crown_top_y + 1;
    yd_goanna_box slab = {
        .x = (uint16_t)(sample % YD_GOANNA_TILE_WIDTH * step),
        .z = (uint16_t)(sample / YD_GOANNA_TILE_WIDTH * step),
        .bottom = height_of(yd_max(seen->crown_bottom_y, top - YD_GOANNA_TALLEST_BOX)),
        .top = height_of(top),
        .name = number_of(work, seen->crown),
        .param2 = yd_material_param2(seen->crown),
        .size = (uint8_t)step,
        .coverage = seen->coverage,
    };
    YD_PUSH(work->surface.forest, slab);
}

static void take_samples(making *work) {
    int step = work->tile.step;
    yd_columns columns = {work->first[0] + step / 2, work->first[1] + step / 2, step,
                          YD_GOANNA_TILE_WIDTH};
    yd_glimpse glimpses[YD_GOANNA_TILE_SAMPLES];
    yd_predictor_glimpse(work->kit->predictor, columns, glimpses);
    for (int i = 0; i < YD_GOANNA_TILE_SAMPLES; i++) {
        const yd_glimpse *seen = &glimpses[i];
        int x = yd_column_x(columns, i);
        int z = yd_column_z(columns, i);
        int surface_y = seen->water ? seen->water_y : seen->ground_y;
        if (!seen->top || is_hidden(work, x, z, seen->ground_y, surface_y)) {
            continue;
        }
        work->surface.samples[i] = sample_of(work, seen);
        if (work->tile.version > 1 && step > WIDEST_PLANTED_STEP && seen->crown &&
            !is_hidden(work, x, z, seen->crown_bottom_y, seen->crown_top_y)) {
            add_slab(work, seen, i);
        }
    }
}

/* Trees */

static void add_twig(making *work, const yd_tree_node *node, yd_goanna_twigs *twigs) {
    const int *at = node->at;
    if (is_hidden(work, at[YD_X], at[YD_Z], at[YD_Y], at[YD_Y])) {
        return;
    }
    yd_goanna_twig twig = {.x = (uint16_t)(at[YD_X] - work->first[0]),
                           .z = (uint16_t)(at[YD_Z] - work->first[1]),
                           .y = height_of(at[YD_Y]),
                           .name = number_of(work, node->material),
                           .param2 = yd_material_param2(node->material)};
    if (twig.name) {
        YD_PUSH(*twigs, twig);
    }
}

static void take_trees(making *work) {
    int width = YD_GOANNA_TILE_WIDTH * work->tile.step / YD_SECTION_WIDTH;
    yd_tree_nodes nodes = {};
    yd_goanna_twigs twigs = {};
    for (int square = 0; square < width * width; square++) {
        nodes.count = 0;
        yd_predictor_trees(work->kit->predictor, work->tile.x * width + square % width,
                           work->tile.z * width + square / width, &nodes);
        for (size_t i = 0; i < nodes.count; i++) {
            add_twig(work, &nodes.items[i], &twigs);
        }
        yd_goanna_find_runs(&twigs, work->tile.step / STEP_CELLS, &work->surface.forest);
    }
    free(twigs.items);
    free(nodes.items);
}

/* The tile */

static bool is_in_world(int first) { return first >= -WORLD_REACH && first < WORLD_REACH; }

/* These are slabs of what is hidden, and boxes that reach the end of the world's coordinates. */
static void drop_unsound_boxes(making *work) {
    yd_goanna_boxes *forest = &work->surface.forest;
    size_t kept = 0;
    for (size_t i = 0; i < forest->count; i++) {
        if (yd_goanna_box_is_sound(&forest->items[i], &work->tile, work->body.palette.count)) {
            forest->items[kept++] = forest->items[i];
        }
    }
    forest->count = kept;
}

static void write_body(making *work, yd_bytes *reply) {
    size_t start = reply->count;
    size_t max_parts = work->tile.version > 1 ? YD_GOANNA_MAX_PARTS : 1;
    if (!work->has_too_many_names && work->surface.forest.count <= MAX_BOXES) {
        yd_goanna_surface_write(&work->body, &work->tile, &work->surface, reply);
    }
    if (reply->count - start > max_parts * YD_GOANNA_MAX_BODY_BYTES) {
        reply->count = start;
    }
}

void yd_goanna_predict_tile(const yd_reply_kit *kit, const int numbers[YD_REQUEST_NUMBERS],
                            yd_bytes *reply) {
    yd_goanna_tile tile = {.version = numbers[0], .step = numbers[1], numbers[2], numbers[3]};
    if (!yd_goanna_tile_is_sound(&tile)) {
        return;
    }
    int width = YD_GOANNA_TILE_WIDTH * tile.step;
    making work = {.kit = kit, .tile = tile, .first = {tile.x * width, tile.z * width}};
    work.numbers = memset(YD_NEW(uint8_t, YD_MAX_NAMES + 1), NOT_YET, YD_MAX_NAMES + 1);
    if (is_in_world(work.first[0]) && is_in_world(work.first[1])) {
        list_hidden_areas(&work);
        take_samples(&work);
        if (tile.version > 1 && tile.step <= WIDEST_PLANTED_STEP) {
            take_trees(&work);
        }
    }
    drop_unsound_boxes(&work);
    write_body(&work, reply);
    yd_goanna_body_destroy(&work.body);
    free(work.numbers);
    free(work.surface.forest.items);
    free(work.hidden.items);
}
