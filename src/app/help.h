/* help.h: the tables of commands and options, as text for people and for shells. All of it goes to
 * standard output. */
#ifndef YD_HELP_H
#define YD_HELP_H

#include "app/options.h"

/* Of one command, or of them all. */
void yd_print_help(yd_command command);

void yd_print_man_page(void);

void yd_print_bash_completion(void);
void yd_print_zsh_completion(void);
void yd_print_fish_completion(void);

#endif
