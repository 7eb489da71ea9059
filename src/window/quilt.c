#include "window/quilt.h"

#include "map/relief.h"

enum {
    MAX_PATCHES = 768, /* 48 MiB */
    MAX_SHOWN = 608,   /* which cover 3,840 by 2,160 pixels */
    UPLOADS_PER_FRAME = 8,
    TOP_LEVEL = 8,         /* where four patches hold the world */
    LEAST_DRAFT_LEVEL = 3, /* below this a prediction places every tree, and is slow */
    FORESIGHT_POINTS = 16,
    SAME_CAVE_NODES = 8,
};

/* How soon a patch is drawn again: if its own sections have changed, and if others have. A coarse
 * section shows in finer patches where it has no children, but a change does not say where. */
constexpr double CHANGED_PAUSE_S = 0.2;
constexpr double DOUBTED_PAUSE_S = 3;

typedef struct patch {
    bool ready;
    yd_sprite sprite;       /* none if there is nothing there */
    uint32_t born, changed; /* the quilt's revisions at those times */
    yd_patch_order made_to;
    double made_s;
    uint64_t used_frame;
} patch;

static patch *find(const yd_quilt *quilt, yd_patch_key key) {
    return yd_table_get(&quilt->patches, yd_patch_pack(key));
}

static yd_patch_key key_over(yd_patch_key key, int level) {
    int shift = level - key.level;
    return (yd_patch_key){{key.at[0] >> shift, key.at[1] >> shift}, level, key.is_cave};
}

/* Keeping patches */

static void drop_unused_since(yd_quilt *quilt, uint64_t frame) {
    yd_table kept = {};
    for (size_t i = 0; i < quilt->patches.capacity; i++) {
        patch *each = quilt->patches.entries[i].value;
        if (each && each->used_frame >= frame) {
            yd_table_put(&kept, quilt->patches.entries[i].key, each);
        } else if (each) {
            yd_sprite_destroy(&each->sprite);
            free(each);
        }
    }
    yd_table_clear(&quilt->patches);
    quilt->patches = kept;
}

void yd_quilt_clear(yd_quilt *quilt) {
    drop_unused_since(quilt, UINT64_MAX);
    free(quilt->orders.items);
    *quilt = (yd_quilt){.revision = quilt->revision + 1};
}

static void note_change(yd_quilt *quilt, yd_key section) {
    int west = section.at[YD_X] * YD_SECTION_WIDTH - YD_RELIEF_MARGIN;
    int south = section.at[YD_Z] * YD_SECTION_WIDTH - YD_RELIEF_MARGIN;
    int across = YD_SECTION_WIDTH + 2 * YD_RELIEF_MARGIN - 1;
    for (int i = 0; i < 8; i++) { /* under each corner, on the surface and in a cave */
        yd_patch_key key = {{yd_divide_down(west + (i & 1 ? across : 0), YD_PATCH_PIXELS),
                             yd_divide_down(south + (i & 2 ? across : 0), YD_PATCH_PIXELS)},
                            section.level,
                            i & 4};
        patch *touched = find(quilt, key);
        if (touched) {
            touched->changed = quilt->revision;
        }
    }
}

void yd_quilt_note_changes(yd_quilt *quilt, const yd_changes *changes) {
    quilt->revision += changes->unlisted || changes->keys.count > 0;
    if (changes->unlisted) {
        quilt->all_changed = quilt->revision;
    }
    for (size_t i = 0; quilt->patches.count > 0 && i < changes->keys.count; i++) {
        note_change(quilt, changes->keys.items[i]);
    }
}

static void accept(yd_quilt *quilt, const yd_patch_delivery *delivery) {
    patch *made = find(quilt, delivery->order.key);
    if (!made || delivery->order.revision < made->born) {
        return;
    }
    yd_sprite_destroy(&made->sprite);
    if (delivery->pixels) {
        made->sprite = yd_sprite_create(&delivery->pixels->r, YD_PATCH_PIXELS, YD_PATCH_PIXELS);
    }
    made->ready = true;
    made->made_to = delivery->order;
    made->made_s = yd_now_s();
}

void yd_quilt_begin_frame(yd_quilt *quilt, yd_mapper *mapper) {
    for (uint64_t age = quilt->frame; quilt->patches.count > MAX_PATCHES && age > 0;) {
        age /= 2;
        drop_unused_since(quilt, quilt->frame - age);
    }
    quilt->frame++;
    yd_patch_delivery delivery;
    for (int i = 0; i < UPLOADS_PER_FRAME && yd_mapper_take(mapper, &delivery); i++) {
        accept(quilt, &delivery);
        free(delivery.pixels);
    }
}

void yd_quilt_end_frame(yd_quilt *quilt, yd_mapper *mapper) {
    yd_mapper_set_orders(mapper, &quilt->orders);
}

/* The patches of a sheet */

typedef struct span {
    yd_patch_key first;
    int size[2];
} span;

static int count_of(const span *patches) { return patches->size[0] * patches->size[1]; }

static yd_patch_key key_in(const span *patches, int number) {
    yd_patch_key key = patches->first;
    key.at[0] += number % patches->size[0];
    key.at[1] += number / patches->size[0];
    return key;
}

static span span_of(const yd_sheet *sheet, int level, float margin_points) {
    const yd_lens *lens = &sheet->lens;
    const float points[] = {lens->place.width, lens->place.height};
    span patches = {.first = {.level = level, .is_cave = sheet->is_cave}};
    for (int axis = 0; axis < 2; axis++) {
        double half = (points[axis] / 2 + margin_points) * lens->scale;
        double low = fmax(lens->middle[axis] - half, sheet->eye[axis] - sheet->reach_nodes);
        double high = fmin(lens->middle[axis] + half, sheet->eye[axis] + sheet->reach_nodes);
        int first = yd_max((int)lround(low), -YD_MAP_REACH);
        int last = yd_min((int)lround(high), YD_MAP_REACH - 1);
        int width = yd_patch_nodes(level);
        patches.first.at[axis] = yd_divide_down(first, width);
        patches.size[axis] =
            first > last ? 0 : yd_divide_down(last, width) - patches.first.at[axis] + 1;
    }
    return patches;
}

/* That whose cells are a pixel wide, unless the budget has no room for so many. */
static int level_of(const yd_sheet *sheet, float density) {
    const yd_lens *lens = &sheet->lens;
    int level = yd_clamp((int)lround(log2(lens->scale / density)), 0, TOP_LEVEL);
    for (; level < TOP_LEVEL; level++) {
        double points = yd_patch_nodes(level) / lens->scale;
        if ((lens->place.width / points + 2) * (lens->place.height / points + 2) <= MAX_SHOWN) {
            break;
        }
    }
    return level;
}

/* Ordering */

static bool is_due(const yd_quilt *quilt, const patch *each, const yd_sheet *sheet) {
    uint32_t made = each->made_to.revision;
    bool changed = made < each->changed || made < quilt->all_changed ||
                   (sheet->is_cave && each->made_to.ceiling != sheet->ceiling);
    double pause_s = changed ? CHANGED_PAUSE_S : DOUBTED_PAUSE_S;
    return !each->ready ||
           ((changed || made < quilt->revision) && yd_now_s() - each->made_s > pause_s);
}

/* What is missing goes first, from coarse to fine, and then from the middle out. */
static float urgency_of(const patch *each, yd_patch_key key, const yd_lens *lens) {
    double width = yd_patch_nodes(key.level);
    double away =
        hypot(key.at[0] + 0.5 - lens->middle[0] / width, key.at[1] + 0.5 - lens->middle[1] / width);
    return (float)((each->ready ? 0 : key.level + 1) + 1 / (2 + away));
}

static const patch *want_patch(yd_quilt *quilt, const yd_sheet *sheet, yd_patch_key key) {
    patch *each = find(quilt, key);
    if (!each) {
        each = YD_NEW(patch, 1);
        each->born = quilt->revision;
        yd_table_put(&quilt->patches, yd_patch_pack(key), each);
    }
    if (each->used_frame != quilt->frame && is_due(quilt, each, sheet)) {
        YD_PUSH(quilt->orders, (yd_patch_order){key, sheet->ceiling, quilt->revision,
                                                urgency_of(each, key, &sheet->lens)});
    }
    each->used_frame = quilt->frame;
    return each;
}

bool yd_quilt_want(yd_quilt *quilt, const yd_sheet *sheet, float density) {
    int level = level_of(sheet, density);
    int draft_level = yd_clamp(level + 2, LEAST_DRAFT_LEVEL, TOP_LEVEL);
    span patches = span_of(sheet, level, FORESIGHT_POINTS);
    bool is_whole = true;
    for (int i = 0; i < count_of(&patches); i++) {
        yd_patch_key key = key_in(&patches, i);
        const patch *each = want_patch(quilt, sheet, key);
        if (!each->ready && !sheet->is_cave) { /* coarse cells lose caves */
            want_patch(quilt, sheet, key_over(key, draft_level));
        }
        is_whole &= each->ready && abs(each->made_to.ceiling - sheet->ceiling) <= SAME_CAVE_NODES;
    }
    return is_whole;
}

/* Painting */

/* All start from one whole pixel, so that no seam can open between them. */
static yd_rect place_of(const yd_lens *lens, yd_patch_key key, float density) {
    double origin[2];
    yd_lens_point(lens, (double[]){-0.5, -0.5}, origin);
    double side = yd_patch_nodes(key.level) / lens->scale;
    double left = round(origin[0] * density) / density + key.at[0] * side;
    double top = round(origin[1] * density) / density - (key.at[1] + 1) * side;
    return (yd_rect){(float)left, (float)top, (float)side, (float)side};
}

/* False if it is not ready. */
static bool paint_patch(yd_quilt *quilt, yd_painter *painter, const yd_lens *lens,
                        yd_patch_key key) {
    patch *each = find(quilt, key);
    if (each && each->sprite.texture) {
        each->used_frame = quilt->frame;
        yd_paint_sprite(painter, &each->sprite, place_of(lens, key, yd_painter_density(painter)));
    }
    return each && each->ready;
}

/* The patch itself, or the finest that is over it, and on that any finer ones. */
static void paint_best(yd_quilt *quilt, yd_painter *painter, const yd_lens *lens,
                       yd_patch_key key) {
    if (paint_patch(quilt, painter, lens, key)) {
        return;
    }
    yd_painter_clip(painter, place_of(lens, key, yd_painter_density(painter)));
    int level = key.level + 1;
    while (level <= TOP_LEVEL && !paint_patch(quilt, painter, lens, key_over(key, level))) {
        level++;
    }
    yd_painter_unclip(painter);
    span quarters = {{{2 * key.at[0], 2 * key.at[1]}, key.level - 1, key.is_cave}, {2, 2}};
    for (int i = 0; key.level > 0 && i < count_of(&quarters); i++) {
        paint_patch(quilt, painter, lens, key_in(&quarters, i));
    }
}

void yd_quilt_paint(yd_quilt *quilt, yd_painter *painter, const yd_sheet *sheet) {
    span patches = span_of(sheet, level_of(sheet, yd_painter_density(painter)), 0);
    for (int i = 0; i < count_of(&patches); i++) {
        paint_best(quilt, painter, &sheet->lens, key_in(&patches, i));
    }
}
