#include "far/wishes.h"

int yd_coarsest_level(const yd_grant *grant) {
    int level = YD_TOP_LEVEL;
    while (level > 1 && 2 * (YD_SECTION_WIDTH << level) > grant->far_nodes) {
        level--;
    }
    return level;
}

bool yd_family_is_needed(const yd_exchange *exchange, yd_key parent) {
    const yd_outlook *outlook = &exchange->outlook;
    double range = fmin(outlook->far_nodes, exchange->grant.far_nodes);
    return parent.level >= yd_coarsest_level(&exchange->grant)
               ? yd_outlook_distance(outlook, parent) < range
               : yd_outlook_splits(outlook, parent, range);
}

void yd_wishes_add(yd_wishes *wishes, const yd_outlook *outlook, yd_key parent) {
    YD_PUSH(*wishes, (yd_wish){parent, yd_outlook_urgency(outlook, parent)});
}

static int most_urgent_first(const void *left, const void *right) {
    double a = ((const yd_wish *)left)->urgency;
    double b = ((const yd_wish *)right)->urgency;
    return (a < b) - (a > b);
}

void yd_wishes_sort(yd_wishes *wishes) {
    YD_RESERVE(*wishes, 1);
    qsort(wishes->items, wishes->count, sizeof(yd_wish), most_urgent_first);
}
