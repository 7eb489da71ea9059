/* Looking up takes no lock: an entry is complete before a slot points to it, and neither ever
 * changes again. Both arrays have their final size, and cost memory only where touched. */
#include "terrain/names.h"

#include "base/memory.h"
#include "terrain/cell.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <xxhash.h>

enum { SLOTS = 2 * (YD_MAX_NAMES + 1) };

struct yd_names {
    pthread_mutex_t adding;
    atomic_int count;
    _Atomic uint16_t slots[SLOTS];
    yd_string entries[YD_MAX_NAMES + 1];
};

yd_names *yd_names_create(void) {
    yd_names *names = YD_NEW(yd_names, 1);
    pthread_mutex_init(&names->adding, nullptr);
    names->entries[0].text = "";
    yd_names_intern(names, yd_string_of(YD_FILLER_NAME));
    return names;
}

void yd_names_destroy(yd_names *names) {
    if (!names) {
        return;
    }
    for (int id = 1; id <= names->count; id++) {
        free((char *)names->entries[id].text);
    }
    pthread_mutex_destroy(&names->adding);
    free(names);
}

/* Probes from `*slot` on, and leaves it at the name or at the first free slot. */
static uint16_t find(const yd_names *names, yd_string name, size_t *slot) {
    for (;; *slot = (*slot + 1) % SLOTS) {
        uint16_t id = names->slots[*slot];
        const yd_string *entry = &names->entries[id];
        if (id == 0 ||
            (entry->length == name.length && memcmp(entry->text, name.text, name.length) == 0)) {
            return id;
        }
    }
}

uint16_t yd_names_intern(yd_names *names, yd_string name) {
    size_t slot = XXH3_64bits(name.text, name.length) % SLOTS;
    uint16_t id = find(names, name, &slot);
    if (id != 0) {
        return id;
    }
    pthread_mutex_lock(&names->adding);
    id = find(names, name, &slot);
    if (id == 0 && names->count < YD_MAX_NAMES) {
        id = (uint16_t)(names->count + 1);
        char *text = memcpy(YD_NEW(char, name.length + 1), name.text, name.length);
        names->entries[id] = (yd_string){text, name.length};
        names->count = id;
        names->slots[slot] = id;
    }
    pthread_mutex_unlock(&names->adding);
    return id;
}

int yd_names_count(const yd_names *names) { return names->count; }

yd_string yd_names_text(const yd_names *names, uint16_t id) { return names->entries[id]; }
