#include "serve/goanna_runs.h"

#include "base/numbers.h"

enum { MATERIAL_BITS = 16 };

/* Sorts by column, then by height, and then by material. */
static uint64_t rank_of(const yd_goanna_twig *twig) {
    uint64_t place =
        (uint64_t)twig->z << 32 | (uint64_t)twig->x << 16 | (uint64_t)(twig->y - INT16_MIN);
    return place << MATERIAL_BITS | (uint64_t)twig->name << 8 | twig->param2;
}

static int by_rank(const void *a, const void *b) { return YD_COMPARE(rank_of(a), rank_of(b)); }

/* Moves `*next` past the twigs of one cell, and returns the commonest. */
static const yd_goanna_twig *take_cell(const yd_goanna_twigs *sorted, size_t *next) {
    const yd_goanna_twig *best = &sorted->items[*next];
    uint64_t place = rank_of(best) >> MATERIAL_BITS;
    size_t most = 0;
    size_t alike = 0;
    for (; *next < sorted->count; ++*next) {
        const yd_goanna_twig *twig = &sorted->items[*next];
        if (rank_of(twig) >> MATERIAL_BITS != place) {
            break;
        }
        alike = alike > 0 && rank_of(twig) == rank_of(twig - 1) ? alike + 1 : 1;
        if (alike > most) {
            best = twig;
            most = alike;
        }
    }
    return best;
}

static bool can_go_on(const yd_goanna_box *run, const yd_goanna_box *cell) {
    return run->x == cell->x && run->z == cell->z && run->top == cell->bottom &&
           run->name == cell->name && run->param2 == cell->param2 &&
           cell->top - run->bottom <= YD_GOANNA_TALLEST_BOX;
}

void yd_goanna_find_runs(yd_goanna_twigs *twigs, int size, yd_goanna_boxes *runs) {
    if (twigs->count == 0) {
        return;
    }
    for (size_t i = 0; i < twigs->count; i++) {
        yd_goanna_twig *twig = &twigs->items[i];
        twig->x = (uint16_t)(twig->x & -size);
        twig->z = (uint16_t)(twig->z & -size);
        twig->y = (int16_t)(twig->y & -size);
    }
    qsort(twigs->items, twigs->count, sizeof *twigs->items, by_rank);
    for (size_t next = 0; next < twigs->count;) {
        const yd_goanna_twig *twig = take_cell(twigs, &next);
        yd_goanna_box cell = {.x = twig->x,
                              .z = twig->z,
                              .bottom = twig->y,
                              .top = (int16_t)yd_min(twig->y + size, INT16_MAX),
                              .name = twig->name,
                              .param2 = twig->param2,
                              .size = (uint8_t)size,
                              .coverage = UINT8_MAX};
        if (runs->count > 0 && can_go_on(&runs->items[runs->count - 1], &cell)) {
            runs->items[runs->count - 1].top = cell.top;
        } else {
            YD_PUSH(*runs, cell);
        }
    }
    twigs->count = 0;
}
