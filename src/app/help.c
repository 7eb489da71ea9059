#include "app/help.h"

#include "app/bench_scenes.h"
#include "app/command_table.h"
#include "app/option_table.h"

#include <string.h>

enum { HELP_COLUMN = 28 };

static const char SUMMARY[] = "Yonder draws Luanti worlds to the horizon.";
static const char PICKER[] = "Choose a world or a server in a window.";
static const char SOURCES[] =
    "WORLD is a world's folder or its map.sqlite. Only play and serve write to it.\n"
    "SOURCE is that, or what a server has sent: store:NAME or luanti://HOST[:PORT].\n"
    "It may also be seed:NUMBER, a heightmap or a bake, whose land is predicted.\n"
    "Or it is a region: an OAR, packed or not, or a .r32 or .raw terrain.\n"
    "Given luanti://NAME@HOST[:PORT], render logs in and draws what the player sees.";

/* --help */

static void print_options(unsigned listed) {
    printf("\nOptions, with their defaults:\n");
    const yd_option *entry = nullptr;
    for (size_t i = 0; (entry = yd_option_at(i)); i++) {
        const char *name = yd_option_name(entry);
        const char *placeholder = yd_option_placeholder(entry);
        if (yd_option_commands(entry) & listed) {
            printf("  %s %-*s %s\n", name, HELP_COLUMN - 1 - (int)strlen(name),
                   placeholder ? placeholder : "", yd_option_help(entry));
        }
    }
}

void yd_print_help(yd_command command) {
    unsigned listed = command == YD_NO_COMMAND ? YD_ALL : command;
    printf("%s\n\n", SUMMARY);
    if (command == YD_NO_COMMAND) {
        printf("  yonder\n      %s\n", PICKER);
    }
    for (size_t i = 0; i < YD_COMMAND_COUNT; i++) {
        const yd_command_entry *entry = &yd_commands[i];
        if (entry->command & listed) {
            printf("  yonder %s %s\n      %s\n", entry->name, entry->operands, entry->help);
        }
    }
    if (listed & (YD_VIEW | YD_RENDER | YD_MAP | YD_INDEX)) {
        printf("\n%s\n", SOURCES);
    }
    if (command == YD_BENCH) {
        yd_bench_print_scenes(stdout);
    }
    print_options(listed);
}

/* The man page */

static const char MAN_PAGE_END[] =
    ".SH ENVIRONMENT\n"
    ".TP\n.B YONDER_PASSWORD\nThe password for a server.\n"
    ".TP\n.B LUANTI_SERVER\nThe Luanti to run: a program, or the id of its Flatpak.\n"
    ".TP\n.B LUANTI_USER_PATH\nLuanti's folder, besides those where it usually is.\n"
    ".TP\n.BR LUANTI_WORLD_PATH \", \" LUANTI_GAME_PATH \", \" LUANTI_MOD_PATH\n"
    "More folders of worlds, games and mods, with colons between.\n"
    ".SH FILES\n"
    ".TP\n.I $XDG_CONFIG_HOME/yonder/settings.ini\nSettings and keys, which F4 changes.\n"
    ".TP\n.I $XDG_DATA_HOME/yonder\nBookmarks, and what servers have sent.\n"
    ".TP\n.I $XDG_CACHE_HOME/yonder\nThe cache. It may be deleted.\n"
    ".SH EXIT STATUS\n0 on success, 1 on failure and 2 for a wrong call.\n"
    ".SH SEE ALSO\n.BR luanti (6)\n.PP\nYonder's manual, which starts at its README.md.\n";

/* As a line of text, in which no character is taken for markup. */
static void print_roff(const char *text) {
    printf("\\&");
    for (; *text; text++) {
        if (*text == '\\') {
            printf("\\e");
        } else {
            printf(*text == '-' ? "\\%c" : "%c", *text);
        }
    }
    putchar('\n');
}

static void print_term(const char *prefix, const char *name, const char *value) {
    char *term = yd_format("%s%s%s%s", prefix, name, value[0] ? " " : "", value);
    printf(".TP\n.B ");
    print_roff(term);
    free(term);
}

static void print_commands_of(const yd_option *entry) {
    const char *before = ".br\nFor ";
    for (size_t i = 0; i < YD_COMMAND_COUNT; i++) {
        if (yd_option_commands(entry) & yd_commands[i].command) {
            printf("%s%s", before, yd_commands[i].name);
            before = ",\n";
        }
    }
    printf(".\n");
}

void yd_print_man_page(void) {
    printf(".TH YONDER 1 \"\" \"Yonder %s\"\n.nh\n.ad l\n"
           ".SH NAME\nyonder \\- draw Luanti worlds to the horizon\n"
           ".SH SYNOPSIS\n.B yonder\n.RI [ COMMAND \" [\" OPERAND \"...] [\" OPTION ...]]\n"
           ".SH DESCRIPTION\n",
           YD_VERSION);
    print_roff(SUMMARY);
    printf(".PP\n");
    print_roff(SOURCES);
    printf(".SH COMMANDS\n");
    print_term("", "yonder", "");
    print_roff(PICKER);
    for (size_t i = 0; i < YD_COMMAND_COUNT; i++) {
        print_term("yonder ", yd_commands[i].name, yd_commands[i].operands);
        print_roff(yd_commands[i].help);
    }
    printf(".SH OPTIONS\nDefaults are in brackets.\n");
    const yd_option *entry = nullptr;
    for (size_t i = 0; (entry = yd_option_at(i)); i++) {
        const char *placeholder = yd_option_placeholder(entry);
        print_term("", yd_option_name(entry), placeholder ? placeholder : "");
        print_roff(yd_option_help(entry));
        if (yd_option_commands(entry) != YD_ALL) {
            print_commands_of(entry);
        }
    }
    printf("%s", MAN_PAGE_END);
}
