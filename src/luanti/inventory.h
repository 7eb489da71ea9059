/* inventory.h: the part of a player's inventory that can be wielded. */
#ifndef YD_INVENTORY_H
#define YD_INVENTORY_H

#include "base/reader.h"

enum { YD_MAX_HOTBAR_SLOTS = 32, YD_WORN_OUT = 65536 };

/* All zeroes is an empty slot. */
typedef struct yd_item_stack {
    char *name;
    char *metadata; /* may be null */
    int count, wear;
} yd_item_stack;

/* All zeroes is empty. */
typedef struct yd_inventory {
    int main_slots; /* at most YD_MAX_HOTBAR_SLOTS */
    yd_item_stack main[YD_MAX_HOTBAR_SLOTS];
    yd_item_stack hand; /* if the game has put something in place of the bare hand */
} yd_inventory;

/* Applies what a server sent, which may keep slots and lists as they are. False if malformed. */
bool yd_inventory_update(yd_inventory *inventory, yd_string text);
void yd_inventory_destroy(yd_inventory *inventory);

static inline yd_string yd_item_stack_name(const yd_item_stack *stack) {
    return yd_string_of(stack->name ? stack->name : "");
}

/* Empty if the stack has no such value. */
yd_string yd_item_stack_value(const yd_item_stack *stack, const char *key);

#endif
