#include "gate/simple.h"

#include "base/memory.h"

bool yd_is_simple_gate(yd_string name) {
    static const char *const names[] = {
        "yonder_gate:base_fitted",    "yonder_gate:ring_fitted", "yonder_gate:ring_corner",
        "yonder_gate:chevron_fitted", "yonder_gate:chevron_lit",
    };
    for (size_t i = 0; i < YD_COUNT(names); i++) {
        if (yd_string_is(name, names[i])) {
            return true;
        }
    }
    return false;
}
