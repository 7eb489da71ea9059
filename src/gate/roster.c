#include "gate/roster.h"

#include <string.h>

constexpr size_t MOST_DEPARTED = 256;

typedef struct yd_roster_entry {
    yd_gate gate; /* as it was at `since_s` */
    double since_s;
    uint64_t connection;
    bool counted; /* its kawoosh has begun */
} entry;

void yd_roster_destroy(yd_roster *roster) {
    free(roster->entries.items);
    free(roster->departed.items);
    *roster = (yd_roster){};
}

static bool stands_at(const entry *held, const int32_t base[3]) {
    return memcmp(held->gate.site.base, base, sizeof held->gate.site.base) == 0;
}

static entry *find(yd_roster *roster, const int32_t base[3]) {
    for (size_t i = 0; i < roster->entries.count; i++) {
        if (stands_at(&roster->entries.items[i], base)) {
            return &roster->entries.items[i];
        }
    }
    return nullptr;
}

static bool burst_before(const yd_roster *roster, const int32_t base[3], uint64_t connection) {
    for (size_t i = 0; i < roster->departed.count; i++) {
        const entry *gone = &roster->departed.items[i];
        if (gone->connection == connection && stands_at(gone, base)) {
            return true;
        }
    }
    return false;
}

/* How the gate is at `now_s`. The kawoosh is counted on passing the moment of opening, by however
 * much, so that a slow viewer cannot step over it. */
static yd_gate advance(yd_roster *roster, entry *held, double now_s) {
    yd_gate gate = held->gate;
    if (held->connection == 0) {
        return gate;
    }

    if (now_s > held->since_s) {
        gate.ticks += (now_s - held->since_s) * YD_GATE_TICKS_A_SECOND;
    }
    if (gate.kawoosh && !held->counted && yd_gate_is_open(&gate)) {
        held->counted = true;
        roster->kawooshes++;
    }
    return gate;
}

void yd_roster_put(yd_roster *roster, const yd_gate *gate, uint64_t connection, double now_s) {
    entry *held = find(roster, gate->site.base);
    if (!held) {
        YD_PUSH(roster->entries, (entry){});
        held = &roster->entries.items[roster->entries.count - 1];
    }
    if (connection != 0 && connection == held->connection) {
        memcpy(held->gate.address, gate->address, sizeof gate->address);
        held->gate.linked = gate->linked;
        held->gate.far = gate->far;
        return;
    }

    advance(roster, held, now_s);
    *held = (entry){.gate = *gate, .since_s = now_s, .connection = connection};
    held->gate.kawoosh = connection != 0 && !yd_gate_is_open(gate) &&
                         !burst_before(roster, gate->site.base, connection);
}

static void remember(yd_roster *roster, const entry *gone) {
    if (!gone->counted) {
        return;
    }

    if (roster->departed.count == MOST_DEPARTED) {
        YD_REMOVE(roster->departed, 0);
    }
    YD_PUSH(roster->departed, *gone);
}

void yd_roster_remove(yd_roster *roster, const int32_t base[3]) {
    entry *gone = find(roster, base);
    if (!gone) {
        return;
    }

    remember(roster, gone);
    *gone = roster->entries.items[--roster->entries.count];
}

void yd_roster_remove_all(yd_roster *roster) {
    for (size_t i = 0; i < roster->entries.count; i++) {
        remember(roster, &roster->entries.items[i]);
    }
    roster->entries.count = 0;
}

void yd_roster_show(yd_roster *roster, double now_s, yd_gates *gates) {
    gates->count = 0;
    for (size_t i = 0; i < roster->entries.count; i++) {
        YD_PUSH(*gates, advance(roster, &roster->entries.items[i], now_s));
    }
}
