#include "sources/colours.h"

#include "base/memory.h"
#include "base/table.h"
#include "base/text.h"
#include "sources/guess.h"
#include "terrain/names.h"

#include <ctype.h>
#include <xxhash.h>

struct yd_colours {
    yd_table by_name; /* of three bytes each */
};

/* Without regard to case. */
static uint64_t key_of(yd_string name) {
    char lowered[YD_MAX_NAME_BYTES];
    size_t length = name.length < sizeof lowered ? name.length : sizeof lowered;
    for (size_t i = 0; i < length; i++) {
        lowered[i] = (char)tolower((unsigned char)name.text[i]);
    }
    return yd_key_of_text((yd_string){lowered, length});
}

static bool add_line(void *context, const yd_line *line, yd_error *error) {
    yd_colours *colours = context;
    if (line->field_count < 4 || line->field_count > 6) {
        return yd_fail(error, "%s:%d: expected a node name, then red, green and blue", line->path,
                       line->number);
    }
    uint8_t rgb[3];
    for (int channel = 0; channel < 3; channel++) {
        const char *field = line->fields[1 + channel];
        double value = 0;
        if (!yd_parse_number(field, &value) || value < 0 || value > 255 || value != (int)value) {
            return yd_fail(error, "%s:%d: \"%s\" is not a whole number from 0 to 255", line->path,
                           line->number, field);
        }
        rgb[channel] = (uint8_t)value;
    }
    uint64_t key = key_of((yd_string){line->fields[0], strlen(line->fields[0])});
    free(yd_table_get(&colours->by_name, key));
    yd_table_put(&colours->by_name, key, memcpy(YD_NEW(uint8_t, 3), rgb, 3));
    return true;
}

yd_colours *yd_colours_load(const char *path, yd_error *error) {
    yd_colours *colours = YD_NEW(yd_colours, 1);
    if (!yd_text_visit_lines(path, add_line, colours, error)) {
        yd_colours_destroy(colours);
        return nullptr;
    }
    return colours;
}

void yd_colours_destroy(yd_colours *colours) {
    if (!colours) {
        return;
    }
    yd_table_free_values(&colours->by_name);
    free(colours);
}

yd_look yd_colours_look(const yd_colours *colours, yd_string name) {
    yd_look look = yd_guess_look(name);
    const uint8_t *rgb = colours ? yd_table_get(&colours->by_name, key_of(name)) : nullptr;
    if (rgb) {
        memcpy(look.rgb, rgb, sizeof look.rgb);
    }
    return look;
}

uint64_t yd_colours_digest(const yd_colours *colours) {
    uint64_t sum = 0;
    for (size_t i = 0; colours && i < colours->by_name.capacity; i++) {
        const yd_table_entry *entry = &colours->by_name.entries[i];
        sum += entry->key ? XXH3_64bits_withSeed(entry->value, 3, entry->key) : 0;
    }
    return sum;
}
