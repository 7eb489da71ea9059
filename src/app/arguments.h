/* arguments.h: what a command line means as a whole, once options.c has read each word of it. */
#ifndef YD_ARGUMENTS_H
#define YD_ARGUMENTS_H

#include "app/option_table.h"

enum { YD_MAX_OPERANDS = 3 };

typedef struct yd_arguments {
    char *const *next, *const *end;
    yd_option_set given;
    const char *operands[YD_MAX_OPERANDS];
    int operand_count;
} yd_arguments;

bool yd_was_given(const yd_arguments *state, const char *name);

/* For a message. An address in the wrong place is not repeated: it may have a password in it. */
const char *yd_argument_shown(const char *argument);

/* Puts the operands' meaning into `options`, and fails if anything is missing or clashes. */
[[nodiscard]] bool yd_arguments_check(const yd_arguments *state, yd_options *options,
                                      yd_error *error);

#endif
