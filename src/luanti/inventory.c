/* An inventory is lines of text:
 *
 *     List main 32                          or "KeepList main"
 *     Width 0
 *     Item NAME [COUNT [WEAR [METADATA]]]   or "Empty", or "Keep"
 *     EndInventoryList
 *     EndInventory
 *
 * METADATA is a JSON string of \1, then each key \2 value \3. */
#include "luanti/inventory.h"

#include "base/numbers.h"
#include "base/writer.h"

#include <jansson.h>

static void clear(yd_item_stack *stack) {
    free(stack->name);
    free(stack->metadata);
    *stack = (yd_item_stack){};
}

static int read_count(yd_reader *words, int otherwise) {
    char *word = yd_string_copy(yd_read_until(words, ' '));
    long count = word[0] ? strtol(word, nullptr, 10) : otherwise;
    free(word);
    return (int)yd_within((double)count, 0, UINT16_MAX);
}

/* Luanti escapes each byte on its own, so what JSON takes for Latin-1 is narrowed back to bytes. */
static char *read_metadata(const yd_reader *words) {
    json_t *string = json_loadb((const char *)words->next, words->left, JSON_DECODE_ANY, nullptr);
    char *text = json_is_string(string) ? yd_format("%s", json_string_value(string)) : nullptr;
    json_decref(string);
    unsigned char *to = (unsigned char *)text;
    for (const unsigned char *from = to; from && *from; from++) {
        bool widened = (*from & 0xFE) == 0xC2;
        *to++ = (unsigned char)(widened ? from[0] << 6 | (from[1] & 0x3F) : *from);
        from += widened;
    }
    if (to) {
        *to = '\0';
    }
    return text;
}

static void read_stack(yd_reader *words, yd_item_stack *stack) {
    stack->name = yd_string_copy(yd_read_until(words, ' '));
    stack->count = read_count(words, 1);
    stack->wear = read_count(words, 0);
    stack->metadata = yd_reader_has_more(words) ? read_metadata(words) : nullptr;
}

static void read_list(yd_reader *lines, yd_item_stack *stacks, int room) {
    int slot = 0;
    while (yd_reader_has_more(lines)) {
        yd_reader words = yd_reader_of(yd_read_until(lines, '\n'));
        yd_string first = yd_read_until(&words, ' ');
        if (yd_string_is(first, "EndInventoryList")) {
            break;
        }
        bool is_item = yd_string_is(first, "Item");
        bool replaced = is_item || yd_string_is(first, "Empty");
        if (replaced && slot < room) {
            clear(&stacks[slot]);
        }
        if (is_item && slot < room) {
            read_stack(&words, &stacks[slot]);
        }
        slot += replaced || yd_string_is(first, "Keep");
    }
    for (; slot < room; slot++) {
        clear(&stacks[slot]);
    }
}

bool yd_inventory_update(yd_inventory *inventory, yd_string text) {
    bool has_hand = false;
    for (yd_reader lines = yd_reader_of(text); yd_reader_has_more(&lines);) {
        yd_reader words = yd_reader_of(yd_read_until(&lines, '\n'));
        yd_string first = yd_read_until(&words, ' ');
        yd_string list = yd_read_until(&words, ' ');
        if (yd_string_is(first, "EndInventory")) {
            if (!has_hand) {
                clear(&inventory->hand);
            }
            return true;
        }
        bool is_list = yd_string_is(first, "List");
        bool is_hand = yd_string_is(list, "hand");
        has_hand |= is_hand;
        if (is_list && yd_string_is(list, "main")) {
            inventory->main_slots = yd_min(read_count(&words, 0), YD_MAX_HOTBAR_SLOTS);
            read_list(&lines, inventory->main, YD_MAX_HOTBAR_SLOTS);
        } else if (is_list) {
            read_list(&lines, &inventory->hand, is_hand);
        }
    }
    return false;
}

void yd_inventory_destroy(yd_inventory *inventory) {
    for (int slot = 0; slot < YD_MAX_HOTBAR_SLOTS; slot++) {
        clear(&inventory->main[slot]);
    }
    clear(&inventory->hand);
}

yd_string yd_item_stack_value(const yd_item_stack *stack, const char *key) {
    yd_reader pairs = yd_reader_of(yd_string_of(stack->metadata ? stack->metadata : ""));
    yd_expect_u8(&pairs, 1);
    while (yd_reader_has_more(&pairs)) {
        bool found = yd_string_is(yd_read_until(&pairs, 2), key);
        yd_string value = yd_read_until(&pairs, 3);
        if (found) {
            return value;
        }
    }
    return yd_string_of("");
}
