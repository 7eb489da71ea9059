#include "gate/dialler.h"

#include "base/numbers.h"

#include <string.h>

constexpr size_t MOST_REMEMBERED = 256;
constexpr double ROUNDING_S = 1e-6;

void yd_dialler_destroy(yd_dialler *dialler) {
    yd_roster_destroy(&dialler->roster);
    free(dialler->calls.items);
    free(dialler->history.items);
    *dialler = (yd_dialler){};
}

yd_station yd_station_at(const yd_gate_site *site) {
    yd_station station = {.site = *site};
    uint64_t hash = 1;
    for (int axis = 0; axis < 3; axis++) {
        hash = yd_scatter(hash ^ (uint32_t)site->base[axis]);
    }
    for (int i = 0; i < YD_GATE_ADDRESS_GLYPHS - 1; i++, hash /= YD_GATE_GLYPHS) {
        station.address[i] = YD_GATE_ALPHABET[hash % YD_GATE_GLYPHS];
    }
    station.address[YD_GATE_ADDRESS_GLYPHS - 1] = YD_GATE_ALPHABET[0];
    return station;
}

static void put_idle(yd_dialler *dialler, const yd_station *station) {
    yd_roster_put(&dialler->roster, &(yd_gate){.site = station->site}, 0, 0);
}

/* Each end spells the other's address. */
static void put_end(yd_dialler *dialler, const yd_call *call, const yd_station *near,
                    const yd_station *far) {
    yd_gate gate = {.site = near->site, .linked = true, .far = far->site};
    memcpy(gate.address, far->address, sizeof gate.address);
    yd_roster_put(&dialler->roster, &gate, call->connection, call->start_s);
}

static void put_call(yd_dialler *dialler, const yd_call *call) {
    put_end(dialler, call, &call->caller, &call->callee);
    put_end(dialler, call, &call->callee, &call->caller);
}

static void forget_call(yd_dialler *dialler, size_t index) {
    dialler->calls.items[index] = dialler->calls.items[--dialler->calls.count];
}

static bool stands(const yd_stations *stations, const yd_station *station) {
    for (size_t i = 0; i < stations->count; i++) {
        if (yd_gate_sites_equal(&stations->items[i].site, &station->site)) {
            return true;
        }
    }
    return false;
}

void yd_dialler_set_stations(yd_dialler *dialler, const yd_stations *stations) {
    yd_roster_remove_all(&dialler->roster);
    for (size_t i = 0; i < stations->count; i++) {
        put_idle(dialler, &stations->items[i]);
    }
    for (size_t i = dialler->calls.count; i-- > 0;) {
        const yd_call *call = &dialler->calls.items[i];
        if (stands(stations, &call->caller) && stands(stations, &call->callee)) {
            put_call(dialler, call);
        } else {
            forget_call(dialler, i);
        }
    }
}

static const yd_call *find_last(const yd_call *calls, size_t count, const yd_gate_site *site) {
    for (size_t i = count; i-- > 0;) {
        if (yd_gate_sites_equal(&calls[i].caller.site, site) ||
            yd_gate_sites_equal(&calls[i].callee.site, site)) {
            return &calls[i];
        }
    }
    return nullptr;
}

const yd_call *yd_dialler_call_at(const yd_dialler *dialler, const yd_gate_site *site) {
    return find_last(dialler->calls.items, dialler->calls.count, site);
}

const yd_gate_site *yd_dialler_partner(const yd_dialler *dialler, const yd_gate_site *site) {
    const yd_call *call = yd_dialler_call_at(dialler, site);
    call = call ? call : find_last(dialler->history.items, dialler->history.count, site);
    if (!call) {
        return nullptr;
    }
    return yd_gate_sites_equal(&call->caller.site, site) ? &call->callee.site : &call->caller.site;
}

static void end_call(yd_dialler *dialler, const yd_call *call) {
    put_idle(dialler, &call->caller);
    put_idle(dialler, &call->callee);
    forget_call(dialler, (size_t)(call - dialler->calls.items));
}

void yd_dialler_hang_up(yd_dialler *dialler, const yd_gate_site *site) {
    const yd_call *call = yd_dialler_call_at(dialler, site);
    if (call) {
        end_call(dialler, call);
    }
}

void yd_dialler_dial(yd_dialler *dialler, const yd_station *caller, const yd_station *callee,
                     double start_s) {
    yd_call call = {*caller, *callee, start_s, ++dialler->last_connection};
    yd_dialler_hang_up(dialler, &call.caller.site);
    yd_dialler_hang_up(dialler, &call.callee.site);
    YD_PUSH(dialler->calls, call);
    put_call(dialler, &call);

    if (dialler->history.count == MOST_REMEMBERED) {
        YD_REMOVE(dialler->history, 0);
    }
    YD_PUSH(dialler->history, call);
}

/* A roster never sets a connection's clock twice, so the ends are made idle first. */
void yd_dialler_hurry(yd_dialler *dialler, const yd_gate_site *site) {
    yd_call call = *yd_dialler_call_at(dialler, site);
    call.start_s = dialler->now_s - YD_DIALLING_S - ROUNDING_S;
    yd_dialler_hang_up(dialler, site);
    YD_PUSH(dialler->calls, call);
    put_call(dialler, &call);
}

static bool has_timed_out(const yd_dialler *dialler, const yd_call *call, double at_s) {
    return dialler->timeout_s > 0 && at_s - call->start_s >= dialler->timeout_s;
}

bool yd_dialler_is_open(const yd_dialler *dialler, const yd_call *call, double at_s) {
    return (at_s - call->start_s) * YD_GATE_TICKS_A_SECOND >= YD_GATE_OPENING_TICK &&
           !has_timed_out(dialler, call, at_s);
}

void yd_dialler_show(yd_dialler *dialler, double now_s, yd_gates *gates) {
    dialler->now_s = now_s;
    for (size_t i = dialler->calls.count; i-- > 0;) {
        if (has_timed_out(dialler, &dialler->calls.items[i], now_s)) {
            end_call(dialler, &dialler->calls.items[i]);
        }
    }
    yd_roster_show(&dialler->roster, now_s, gates);
}
