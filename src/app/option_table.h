/* option_table.h: each option: its name, what it takes, and which commands have it. */
#ifndef YD_OPTION_TABLE_H
#define YD_OPTION_TABLE_H

#include "app/options.h"

/* Sets of commands. */
enum {
    YD_FLYING = YD_DEMO | YD_VIEW | YD_RENDER,
    YD_DRAWING = YD_FLYING | YD_JOIN | YD_PLAY,
    YD_READING = YD_DRAWING | YD_INDEX | YD_MAP,
    YD_JOINING = YD_JOIN | YD_RENDER,
    YD_BAKING = YD_VIEW | YD_RENDER | YD_MAP | YD_BAKE, /* those that take a heightmap */
    YD_ALL = YD_READING | YD_BAKE | YD_BENCH | YD_SERVE | YD_STORE | YD_MATERIAL_FIELD |
             YD_LIGHTING_CHART | YD_DESCRIBE,
};

typedef struct yd_option yd_option;
typedef uint64_t yd_option_set;

/* By what comes before any '='. Null if there is none. */
const yd_option *yd_option_find(const char *argument);

/* In the order of the help. Null past the last. */
const yd_option *yd_option_at(size_t index);

const char *yd_option_name(const yd_option *entry);
const char *yd_option_help(const yd_option *entry);
unsigned yd_option_commands(const yd_option *entry);
const char *yd_option_placeholder(const yd_option *entry); /* null if it takes no value */
yd_option_set yd_option_bit(const yd_option *entry);

bool yd_option_takes_path(const yd_option *entry);

/* The words that it takes, with spaces between, to be freed; or null if they are not fixed. */
char *yd_option_choices(const yd_option *entry);

/* Puts the value where it belongs. Borrows the text. */
[[nodiscard]] bool yd_option_take(const yd_option *entry, const char *text, yd_options *options,
                                  yd_error *error);

/* Fails if one of those given is not for this command. */
[[nodiscard]] bool yd_option_check_command(yd_option_set given, yd_command command,
                                           yd_error *error);

#endif
