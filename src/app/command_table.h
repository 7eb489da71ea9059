/* command_table.h: each command, and the fixed words that some of them take. */
#ifndef YD_COMMAND_TABLE_H
#define YD_COMMAND_TABLE_H

#include "app/options.h"

enum { YD_COMMAND_COUNT = 14 };

typedef struct yd_command_entry {
    yd_command command;
    const char *name, *operands, *help;
} yd_command_entry;

typedef struct yd_store_action_entry {
    const char *name, *operands;
    int operand_count;
} yd_store_action_entry;

extern const yd_command_entry yd_commands[YD_COMMAND_COUNT];
extern const yd_store_action_entry yd_store_actions[YD_STORE_EXPORT + 1];
extern const char *const yd_description_names[YD_DESCRIPTION_COUNT];

yd_command yd_command_named(const char *name); /* YD_NO_COMMAND if there is none */

/* Whether it needs one. bench has its own way with them. */
bool yd_takes_operand(yd_command command);

#endif
