#include "app/help.h"
#include "commands/commands.h"

#include <errno.h>
#include <string.h>

bool yd_run_describe(const yd_options *options, yd_error *error) {
    static void (*const printers[YD_DESCRIPTION_COUNT])(void) = {
        [YD_FOR_MAN] = yd_print_man_page,
        [YD_FOR_BASH] = yd_print_bash_completion,
        [YD_FOR_ZSH] = yd_print_zsh_completion,
        [YD_FOR_FISH] = yd_print_fish_completion,
    };
    printers[options->description]();
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           yd_fail(error, "cannot write to standard output: %s", strerror(errno));
}
