#include "predict/crown.h"

#include "base/numbers.h"
#include "terrain/key.h"

typedef struct foliage {
    float leaves;          /* how many are to be expected */
    float lowest, highest; /* the heights of the slices that have any */
    float *open;           /* for each column, the odds that it has no leaf */
    float *by_stuff;       /* how many of each */
} foliage;

static int width_of(const yd_stencil *stencil, int axis) {
    return stencil->high[axis] - stencil->low[axis] + 1;
}

static void add_slice(foliage *all, const yd_flora *flora, const yd_stencil *stencil, int slice,
                      float slice_odds, float height) {
    for (uint32_t i = stencil->slices[slice]; i < stencil->slices[slice + 1]; i++) {
        const yd_dab *dab = &stencil->dabs.items[i];
        float odds = slice_odds * yd_odds_of(dab->chance);
        if (odds == 0 || flora->stuffs.items[dab->stuff].kind != YD_LEAVES) {
            continue;
        }
        int column = (dab->z - stencil->low[1]) * width_of(stencil, 0) + dab->x - stencil->low[0];
        all->open[column] *= 1 - odds;
        all->by_stuff[dab->stuff] += odds;
        all->lowest = all->leaves == 0 ? height : all->lowest;
        all->highest = height;
        all->leaves += odds;
    }
}

static yd_material commonest(const yd_flora *flora, const float *by_stuff) {
    size_t best = 0;
    for (size_t stuff = 1; stuff < flora->stuffs.count; stuff++) {
        best = by_stuff[stuff] > by_stuff[best] ? stuff : best;
    }
    return flora->stuffs.items[best].material;
}

yd_crown yd_crown_of(const yd_flora *flora, const yd_species *species, const yd_stencil *stencil) {
    const yd_schematic *schematic = &species->decoration->schematic;
    size_t columns = (size_t)width_of(stencil, 0) * (size_t)width_of(stencil, 1);
    foliage all = {.open = YD_NEW(float, columns), .by_stuff = YD_NEW(float, flora->stuffs.count)};
    for (size_t column = 0; column < columns; column++) {
        all.open[column] = 1;
    }
    float height = (float)species->lift; /* a slice that is left out lowers all above it */
    for (int slice = 0; slice < schematic->size[YD_Y]; slice++) {
        float odds = yd_odds_of(schematic->slice_chances[slice]);
        add_slice(&all, flora, stencil, slice, odds, height);
        height += odds;
    }
    yd_crown crown = {};
    if (all.leaves > 0 && all.highest >= 1) {
        crown.material = commonest(flora, all.by_stuff);
        crown.bottom = (int)lroundf(fmaxf(all.lowest, 1));
        crown.top = (int)lroundf(all.highest);
        for (size_t column = 0; column < columns; column++) {
            crown.area += 1 - all.open[column];
        }
    }
    free(all.open);
    free(all.by_stuff);
    return crown;
}
