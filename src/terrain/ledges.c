#include "terrain/ledges.h"

#include "terrain/reduce_cell.h"

void yd_ledges_meet(yd_ledges *ledges, uint16_t index, const yd_cell *entry) {
    ledges->has_ledge[index] = yd_cell_has_ledge(entry);
    ledges->settled[index] = 0;
}

static bool ledge_leans(const yd_draft *draft, int cell) {
    static const yd_side around[] = {YD_WEST, YD_EAST, YD_SOUTH, YD_NORTH};
#pragma GCC unroll 4
    for (size_t i = 0; i < YD_COUNT(around); i++) {
        int side = (int)around[i];
        int axis = yd_side_axis(side);
        int beyond = yd_cell_coordinate(cell, axis) + yd_side_sign(side);
        if (beyond < 0 || beyond >= YD_SECTION_WIDTH) {
            continue;
        }
        int neighbour = cell + yd_side_sign(side) * yd_cell_stride(axis);
        if (yd_ledge_leans_on(&draft->palette[draft->indices[cell]], side,
                              &draft->palette[draft->indices[neighbour]])) {
            return true;
        }
    }
    return false;
}

static uint16_t settle(yd_ledges *ledges, yd_draft *draft, uint16_t index) {
    if (ledges->settled[index] == 0) {
        yd_cell settled = yd_ledge_settle(&draft->palette[index]);
        ledges->settled[index] = yd_draft_intern(draft, &settled);
    }
    return ledges->settled[index];
}

/* Every ledge is judged before any is changed, or a wall would thicken from one end to the other.
 */
void yd_ledges_settle(yd_ledges *ledges, yd_draft *draft) {
    struct yd_ledge *end = ledges->list + ledges->count;
    for (struct yd_ledge *ledge = ledges->list; ledge < end; ledge++) {
        if (ledge_leans(draft, ledge->cell)) {
            ledge->index = settle(ledges, draft, ledge->index);
        }
    }
    for (const struct yd_ledge *ledge = ledges->list; ledge < end; ledge++) {
        draft->indices[ledge->cell] = ledge->index;
    }
    ledges->count = 0;
}
