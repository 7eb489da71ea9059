/* Each pair of stacked cells becomes a column, and the four columns then decide the ground, the
 * liquid and the span.
 *
 * The result encloses what it stands for. Rounding to the nearest would be truer on average, but
 * whatever it wears away lets the sky through overhangs and skylines that were closed. The
 * exceptions are too thin to close anything: a trunk inside its crown's cell, and stray poles. */
#include "terrain/reduce_cell.h"

#include "base/numbers.h"

enum {
    COLUMNS = 4,
    MAX_PIECES = 4 * COLUMNS, /* two spans, loose ground and a ledge each */
    HALF_COVERAGE = 112,      /* a half, less what rounding takes over several levels */
    LEAST_CLEARING = 4,       /* nodes under a crown that are worth losing its trunk for */
    PASSED_ON = YD_CELL_ROUGH | YD_CELL_PARTIAL, /* a cell has these if any of its parts has */
};

typedef struct column {
    int place; /* x + 2z */
    int ground_top, liquid_top;
    yd_material ground, liquid;
    yd_material cap; /* 0 if it has none */
} column;

/* Something that is to become part of the span. */
typedef struct piece {
    int place;
    int bottom, top;
    int low[2], high[2]; /* along x and z, in eighths of the coarse cell */
    int coverage;        /* of its column */
    yd_material material, cap;
    bool leafy;
} piece;

typedef struct reduction {
    int size; /* of a fine cell */
    int column_count, piece_count;
    column columns[COLUMNS]; /* the known ones, lowest ground first */
    piece pieces[MAX_PIECES];
} reduction;

/* Voting. A tie goes to whichever was named first, so no result depends on ids. */

typedef struct ballot {
    int count;
    yd_material materials[MAX_PIECES];
    int votes[MAX_PIECES];
} ballot;

static void vote(ballot *box, yd_material material, int weight) {
    int at = 0;
    while (at < box->count && yd_material_name(box->materials[at]) != yd_material_name(material)) {
        at++;
    }
    if (at == box->count) {
        box->materials[at] = material;
        box->votes[box->count++] = 0;
    }
    box->votes[at] += weight;
}

static yd_material winner(const ballot *box) {
    int best = 0;
    for (int at = 1; at < box->count; at++) {
        best = box->votes[at] > box->votes[best] ? at : best;
    }
    return box->count ? box->materials[best] : 0;
}

/* A cap, or filler, has a say only where nothing else is known. */
static void vote_for_body(ballot *box, yd_material material, yd_material cap, int weight) {
    vote(box, material, material == cap || material == YD_FILLER ? 0 : weight);
}

/* Caps */

static yd_material cap_of(const yd_cell *cell, int flag) {
    return cell->flags & flag ? cell->cap : 0;
}

/* Columns */

static void add_span(reduction *work, int place, int floor, const yd_cell *cell) {
    if (cell->coverage == 0) {
        return;
    }
    piece *added = &work->pieces[work->piece_count++];
    *added = (piece){
        .place = place,
        .bottom = floor + cell->span_bottom,
        .top = floor + cell->span_top,
        .coverage = cell->coverage,
        .material = cell->span,
        .cap = cap_of(cell, YD_CELL_CAPPED_SPAN),
        .leafy = cell->flags & YD_CELL_LEAFY,
    };
    for (int i = 0; i < 2; i++) {
        int start = (place >> i & 1) * YD_QUARTERS;
        added->low[i] = start + yd_extent_low(cell->footprint[i]);
        added->high[i] = start + yd_extent_high(cell->footprint[i]);
    }
}

static void add_slab(reduction *work, int place, int bottom, int top, yd_material material,
                     yd_material cap) {
    yd_cell slab = {
        .span = material,
        .span_top = (uint16_t)(top - bottom),
        .coverage = YD_FULL_COVERAGE,
        .footprint = {YD_WHOLE_EXTENT, YD_WHOLE_EXTENT},
    };
    yd_cell_set_cap(&slab, YD_CELL_CAPPED_SPAN, cap);
    add_span(work, place, bottom, &slab);
}

static void insert_column(reduction *work, column added) {
    int at = work->column_count++;
    for (; at > 0 && work->columns[at - 1].ground_top > added.ground_top; at--) {
        work->columns[at] = work->columns[at - 1];
    }
    work->columns[at] = added;
}

static void stack_column(reduction *work, int place, const yd_cell *lower, const yd_cell *upper,
                         bool lower_is_dark) {
    int size = work->size;
    column stacked = {place,         lower->ground_top, lower->liquid_top,
                      lower->ground, lower->liquid,     cap_of(lower, YD_CELL_CAPPED_GROUND)};
    yd_material upper_cap = cap_of(upper, YD_CELL_CAPPED_GROUND);
    /* A cave, or the unknown, under the ground must not turn that ground into a bridge. */
    bool supported = lower->ground_top == size || lower_is_dark || !yd_cell_known(lower);
    if (upper->ground_top > 0 && supported) {
        stacked.ground_top = size + upper->ground_top;
        bool yields = upper->ground == upper_cap || upper->ground == YD_FILLER;
        bool lower_shows = lower->ground && lower->ground != YD_FILLER;
        stacked.ground = yields && lower_shows ? lower->ground : upper->ground;
        stacked.cap = upper_cap;
    } else {
        add_span(work, place, 0, lower);
        if (upper->ground_top > 0) {
            add_slab(work, place, size, size + upper->ground_top, upper->ground, upper_cap);
        }
    }
    add_span(work, place, size, upper);
    if (upper->liquid_top > 0) {
        stacked.liquid_top = size + upper->liquid_top;
        stacked.liquid = upper->liquid;
    }
    insert_column(work, stacked);
}

/* Ground */

static bool any_leaves(const reduction *work) {
    for (int i = 0; i < work->piece_count; i++) {
        if (work->pieces[i].leafy) {
            return true;
        }
    }
    return false;
}

/* What a viewer would see: the tops of the columns up to `height`. A column that ends within the
 * cell is surely bare, and outweighs one that may go on above. */
static void choose_ground(const reduction *work, yd_cell *cell) {
    ballot bodies;
    ballot caps;
    bodies.count = caps.count = 0;
    for (int i = 0; i < work->column_count && work->columns[i].ground_top <= cell->ground_top;
         i++) {
        const column *voter = &work->columns[i];
        if (voter->ground_top > 0) {
            bool bare = voter->ground_top < 2 * work->size && voter->liquid_top == 0;
            vote_for_body(&bodies, voter->ground, voter->cap, bare ? 3 : 2);
            vote(&caps, voter->cap, bare ? 3 : 2);
        }
    }
    cell->ground = winner(&bodies);
    yd_cell_set_cap(cell, YD_CELL_CAPPED_GROUND, winner(&caps));
}

static void reduce_ground(reduction *work, yd_cell *cell) {
    int count = work->column_count;
    int lower_middle = work->columns[(count - 1) / 2].ground_top;
    int highest = work->columns[count - 1].ground_top;
    /* At the floor or the ceiling, a small step may be the end of something tall. */
    bool gentle =
        lower_middle > 0 && highest < 2 * work->size && highest - lower_middle <= work->size;
    int height = gentle ? highest : lower_middle;
    if (!gentle && any_leaves(work)) { /* the span is taken, and has room only for a trunk */
        int upper_middle = work->columns[count / 2].ground_top;
        height = 2 * (highest - upper_middle) < work->size ? highest : upper_middle;
    }
    for (int i = 0; i < count; i++) {
        const column *ledge = &work->columns[i];
        if (ledge->ground_top > height) {
            add_slab(work, ledge->place, height, ledge->ground_top, ledge->ground, ledge->cap);
        }
    }
    cell->ground_top = (uint16_t)height;
    choose_ground(work, cell);
}

static void reduce_liquid(const reduction *work, yd_cell *cell) {
    for (int i = 0; i < work->column_count; i++) {
        const column *wet = &work->columns[i];
        if (wet->liquid_top > yd_max(cell->liquid_top, cell->ground_top)) {
            cell->liquid_top = (uint16_t)wet->liquid_top;
            cell->liquid = wet->liquid;
        }
    }
}

/* The span */

static int volume_of(const piece *part) { return part->coverage * (part->top - part->bottom); }

static void drop_buried_pieces(reduction *work, int ground_top) {
    int kept = 0;
    for (int i = 0; i < work->piece_count; i++) {
        piece part = work->pieces[i];
        part.bottom = yd_max(part.bottom, ground_top);
        if (part.top > part.bottom) {
            work->pieces[kept++] = part;
        }
    }
    work->piece_count = kept;
}

/* Grows `whole`, which is nothing while its coverage is 0, to take in `part`. */
static void enclose(piece *whole, const piece *part) {
    if (whole->coverage == 0) {
        *whole = *part;
        return;
    }
    whole->bottom = yd_min(whole->bottom, part->bottom);
    whole->top = yd_max(whole->top, part->top);
    whole->coverage = yd_max(whole->coverage, part->coverage);
    for (int i = 0; i < 2; i++) {
        whole->low[i] = yd_min(whole->low[i], part->low[i]);
        whole->high[i] = yd_max(whole->high[i], part->high[i]);
    }
}

/* A crown starts at its lowest leaves. Taking in its trunk would fuse it with the ground. */
static void lift_crown(piece *crown, const reduction *work) {
    int lowest_leaves = crown->top;
    for (int i = 0; i < work->piece_count; i++) {
        if (work->pieces[i].leafy) {
            lowest_leaves = yd_min(lowest_leaves, work->pieces[i].bottom);
        }
    }
    int coverage_below = 0;
    for (int i = 0; i < work->piece_count; i++) {
        coverage_below += work->pieces[i].bottom < lowest_leaves ? work->pieces[i].coverage : 0;
    }
    bool only_a_trunk = coverage_below <= YD_FULL_COVERAGE;
    if (only_a_trunk && lowest_leaves - crown->bottom >= LEAST_CLEARING) {
        crown->bottom = lowest_leaves;
    }
}

/* Poles far apart would enclose mostly air. The largest then stands for them all. */
static void thin_out(piece *whole, const reduction *work, int total_coverage) {
    int area = (whole->high[0] - whole->low[0]) * (whole->high[1] - whole->low[1]);
    int covered = total_coverage * YD_QUARTERS * YD_QUARTERS / YD_FULL_COVERAGE;
    if (6 * covered >= area) {
        return;
    }
    const piece *largest = &work->pieces[0];
    for (int i = 1; i < work->piece_count; i++) {
        largest = volume_of(&work->pieces[i]) > volume_of(largest) ? &work->pieces[i] : largest;
    }
    memcpy(whole->low, largest->low, sizeof whole->low);
    memcpy(whole->high, largest->high, sizeof whole->high);
}

/* The span's material goes by volume, and what is on top of its column counts double. */
static void choose_span(const reduction *work, const piece by_place[COLUMNS], yd_cell *cell) {
    ballot bodies;
    ballot caps;
    bodies.count = caps.count = 0;
    for (int i = 0; i < work->piece_count; i++) {
        const piece *part = &work->pieces[i];
        bool on_top = part->top == by_place[part->place].top;
        vote_for_body(&bodies, part->material, part->cap, (1 + on_top) * volume_of(part));
        vote(&caps, part->cap, on_top * part->coverage);
    }
    cell->span = winner(&bodies);
    yd_cell_set_cap(cell, YD_CELL_CAPPED_SPAN, winner(&caps));
}

static void reduce_span(const reduction *work, yd_cell *cell) {
    piece whole = {};
    piece by_place[COLUMNS] = {};
    int leafiness = 0;
    for (int i = 0; i < work->piece_count; i++) {
        const piece *part = &work->pieces[i];
        enclose(&whole, part);
        enclose(&by_place[part->place], part);
        leafiness += part->leafy ? volume_of(part) : -volume_of(part);
    }
    int total_coverage = 0;
    for (int place = 0; place < COLUMNS; place++) {
        total_coverage += by_place[place].coverage;
    }
    cell->coverage = (uint8_t)((total_coverage + 1) / COLUMNS);
    if (cell->coverage == 0) {
        return;
    }
    if (leafiness >= 0) {
        cell->flags |= YD_CELL_LEAFY;
        lift_crown(&whole, work);
    }
    thin_out(&whole, work, total_coverage);
    choose_span(work, by_place, cell);
    cell->span_bottom = (uint16_t)whole.bottom;
    cell->span_top = (uint16_t)whole.top;
    bool spreads = cell->flags & YD_CELL_LEAFY && cell->coverage >= YD_DENSE_LEAVES;
    for (int i = 0; i < 2; i++) {
        cell->footprint[i] =
            spreads ? YD_WHOLE_EXTENT : yd_extent(whole.low[i] / 2, (whole.high[i] + 1) / 2);
    }
}

yd_cell yd_reduce_cell(const yd_group *group) {
    reduction work;
    work.size = group->size;
    work.column_count = work.piece_count = 0;
    for (int place = 0; place < COLUMNS; place++) {
        int octant = (place & 1) | (place & 2) << 1;
        const yd_cell *lower = group->cells[octant];
        const yd_cell *upper = group->cells[octant | 1 << YD_Y];
        if (yd_cell_known(lower) || yd_cell_known(upper)) {
            stack_column(&work, place, lower, upper, group->dark >> place & 1);
        }
    }
    if (work.column_count == 0) {
        return (yd_cell){};
    }
    yd_cell cell = {.flags = YD_CELL_KNOWN};
    for (int octant = 0; octant < YD_OCTANTS; octant++) {
        const yd_cell *part = group->cells[octant];
        bool lacks_blocks = !yd_cell_known(part) && group->size >= 1 << YD_BLOCK_LEVEL;
        cell.flags |= part->flags & PASSED_ON;
        cell.flags |= lacks_blocks ? YD_CELL_PARTIAL : 0;
    }
    reduce_ground(&work, &cell);
    reduce_liquid(&work, &cell);
    drop_buried_pieces(&work, cell.ground_top);
    if (work.piece_count > 0) {
        reduce_span(&work, &cell);
    }
    bool as_good_as_ground =
        yd_cell_has_ledge(&cell) && yd_cell_span_is_wide(&cell) && cell.coverage >= HALF_COVERAGE;
    return as_good_as_ground ? yd_ledge_settle(&cell) : cell;
}

/* Ledges */

bool yd_cell_has_ledge(const yd_cell *cell) {
    return cell->coverage && !(cell->flags & YD_CELL_LEAFY) &&
           cell->span_bottom == cell->ground_top;
}

bool yd_ledge_leans_on(const yd_cell *cell, int side, const yd_cell *neighbour) {
    uint8_t extent = cell->footprint[yd_side_axis(side) == YD_Z];
    bool touches =
        yd_side_sign(side) > 0 ? yd_extent_high(extent) == YD_QUARTERS : yd_extent_low(extent) == 0;
    /* The corner of a slope may have nothing beside it but larger ledges. */
    bool larger_ledge = cell->coverage < HALF_COVERAGE && neighbour->coverage >= HALF_COVERAGE &&
                        yd_cell_has_ledge(neighbour);
    int support = larger_ledge ? neighbour->span_top : neighbour->ground_top;
    return touches && 2 * support >= cell->span_bottom + cell->span_top;
}

yd_cell yd_ledge_settle(const yd_cell *cell) {
    bool shows = cell->coverage >= HALF_COVERAGE || cell->ground_top == 0;
    yd_cell settled = {
        .ground = shows ? cell->span : cell->ground,
        .ground_top = cell->span_top,
        .flags = cell->flags & (YD_CELL_KNOWN | PASSED_ON),
    };
    if (settled.ground == cell->cap && cell->ground) { /* a ledge of snow has the ground's sides */
        settled.ground = cell->ground;
    }
    yd_cell_set_cap(&settled, YD_CELL_CAPPED_GROUND,
                    cap_of(cell, shows ? YD_CELL_CAPPED_SPAN : YD_CELL_CAPPED_GROUND));
    if (cell->liquid_top > settled.ground_top) {
        settled.liquid = cell->liquid;
        settled.liquid_top = cell->liquid_top;
    }
    return settled;
}
