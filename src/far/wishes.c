#include "far/wishes.h"

#include "base/numbers.h"

int yd_coarsest_level(const yd_grant *grant) {
    int level = YD_TOP_LEVEL;
    while (level > 1 && 2 * (YD_SECTION_WIDTH << level) > grant->far_nodes) {
        level--;
    }
    return level;
}

static bool is_needed_by(const yd_outlook *outlook, const yd_grant *grant, yd_key parent) {
    double range = fmin(outlook->far_nodes, grant->far_nodes);
    return parent.level >= yd_coarsest_level(grant) ? yd_outlook_distance(outlook, parent) < range
                                                    : yd_outlook_splits(outlook, parent, range);
}

/* 0 unless it is needed for a view through a gate. */
static double urgency_beyond_gates(const yd_exchange *exchange, yd_key parent) {
    double urgency = 0;
    for (size_t i = 0; i < exchange->links.count; i++) {
        yd_outlook outlook = yd_outlook_from_gate(&exchange->outlook, &exchange->links.far[i]);
        if (yd_outlook_faces(&outlook, parent) &&
            is_needed_by(&outlook, &exchange->grant, parent)) {
            urgency = fmax(urgency, yd_outlook_urgency(&outlook, parent));
        }
    }
    return urgency;
}

bool yd_family_is_needed(const yd_exchange *exchange, yd_key parent) {
    return is_needed_by(&exchange->outlook, &exchange->grant, parent) ||
           urgency_beyond_gates(exchange, parent) > 0;
}

void yd_family_await(yd_exchange *exchange, yd_key parent) {
    exchange->awaited++;
    exchange->awaited_out_of_view +=
        !yd_outlook_sees(&exchange->outlook, parent) && urgency_beyond_gates(exchange, parent) == 0;
}

void yd_wishes_add(yd_wishes *wishes, const yd_exchange *exchange, yd_key parent) {
    double own = yd_outlook_urgency(&exchange->outlook, parent);
    YD_PUSH(*wishes, (yd_wish){parent, fmax(own, urgency_beyond_gates(exchange, parent))});
}

static int most_urgent_first(const void *left, const void *right) {
    return YD_COMPARE(((const yd_wish *)right)->urgency, ((const yd_wish *)left)->urgency);
}

void yd_wishes_sort(yd_wishes *wishes) {
    YD_RESERVE(*wishes, 1);
    qsort(wishes->items, wishes->count, sizeof(yd_wish), most_urgent_first);
}
