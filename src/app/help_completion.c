#include "app/bench_scenes.h"
#include "app/command_table.h"
#include "app/help.h"
#include "app/option_table.h"

#include <string.h>

/* What may follow a command */

enum { WITH_WORDS = YD_STORE | YD_DESCRIBE | YD_BENCH };

static bool takes_files(yd_command command) {
    return command == YD_BENCH ||
           (yd_takes_operand(command) && !(command & (WITH_WORDS | YD_JOIN)));
}

static void print_words(yd_command command) {
    for (size_t i = 0; command == YD_STORE && i < YD_COUNT(yd_store_actions); i++) {
        printf("%s ", yd_store_actions[i].name);
    }
    for (size_t i = 0; command == YD_DESCRIBE && i < YD_DESCRIPTION_COUNT; i++) {
        printf("%s ", yd_description_names[i]);
    }
    for (size_t i = 0; command == YD_BENCH && i < yd_bench_scene_count; i++) {
        printf("%s ", yd_bench_scenes[i].name);
    }
}

static void print_commands(unsigned commands) {
    for (size_t i = 0; i < YD_COMMAND_COUNT; i++) {
        if (yd_commands[i].command & commands) {
            printf(" %s", yd_commands[i].name);
        }
    }
}

/* For between single quotes. Each of the `special` characters gets a backslash. */
static void print_escaped(const char *text, const char *special) {
    for (; *text; text++) {
        if (*text == '\'') {
            printf("'\\''");
        } else {
            printf(strchr(special, *text) ? "\\%c" : "%c", *text);
        }
    }
}

/* bash */

static void print_bash_value(const yd_option *entry) {
    char *choices = yd_option_choices(entry);
    printf("    %s) words='%s' files=%s ;;\n", yd_option_name(entry), choices ? choices : "",
           yd_option_takes_path(entry) ? "yes" : "");
    free(choices);
}

static void print_bash_command(const yd_command_entry *command) {
    printf("    %s) files=%s words='", command->name, takes_files(command->command) ? "yes" : "");
    print_words(command->command);
    printf("' options='");
    const yd_option *entry = nullptr;
    for (size_t i = 0; (entry = yd_option_at(i)); i++) {
        if (yd_option_commands(entry) & command->command) {
            printf("%s ", yd_option_name(entry));
        }
    }
    printf("' ;;\n");
}

/* bash makes three words of --name=value. */
void yd_print_bash_completion(void) {
    printf("# Made by `yonder describe bash`.\n"
           "_yonder() {\n"
           "    local current=$2 previous=$3 words files='' options='--help --version' word\n"
           "    local chosen='' commands='");
    print_commands(YD_ALL);
    printf(" '\n"
           "    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
           "    for word in \"${COMP_WORDS[@]:1:COMP_CWORD-1}\"; do\n"
           "        [[ -n $chosen || $commands != *\" $word \"* ]] || chosen=$word\n"
           "    done\n"
           "    case $chosen in\n");
    for (size_t i = 0; i < YD_COMMAND_COUNT; i++) {
        print_bash_command(&yd_commands[i]);
    }
    printf("    *) words=$commands ;;\n"
           "    esac\n"
           "    [[ $current != -* ]] || words=$options files=''\n"
           "    case $previous in\n");
    const yd_option *entry = nullptr;
    for (size_t i = 0; (entry = yd_option_at(i)); i++) {
        if (yd_option_placeholder(entry)) {
            print_bash_value(entry);
        }
    }
    printf("    esac\n"
           "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")\n"
           "    [[ -z $files ]] || compopt -o default\n"
           "}\n"
           "complete -F _yonder yonder\n");
}

/* zsh */

static void print_zsh_option(const yd_option *entry) {
    const char *name = yd_option_name(entry);
    const char *placeholder = yd_option_placeholder(entry);
    char *choices = yd_option_choices(entry);
    printf(" \\\n        '%s%s[", name, placeholder && name[1] == '-' ? "=" : "");
    print_escaped(yd_option_help(entry), "[]:\\");
    putchar(']');
    if (placeholder) {
        putchar(':');
        print_escaped(placeholder, ":");
        const char *otherwise = yd_option_takes_path(entry) ? "_files" : " ";
        printf(choices ? ":(%s)" : ":%s", choices ? choices : otherwise);
    }
    putchar('\'');
    free(choices);
}

static void print_zsh_command(const yd_command_entry *command) {
    printf("    %s) _arguments -S", command->name);
    const yd_option *entry = nullptr;
    for (size_t i = 0; (entry = yd_option_at(i)); i++) {
        if (yd_option_commands(entry) & command->command) {
            print_zsh_option(entry);
        }
    }
    bool has_files = takes_files(command->command);
    if (command->command & WITH_WORDS) {
        printf(has_files ? " '*: :{_files; compadd " : " '1: :{compadd ");
        print_words(command->command);
        printf("}'");
    } else if (has_files) {
        printf(" '1: :_files'");
    }
    printf("%s ;;\n", has_files ? "" : " '*: : '");
}

void yd_print_zsh_completion(void) {
    printf("#compdef yonder\n"
           "# Made by `yonder describe zsh`.\n"
           "local -a known=(\n");
    for (size_t i = 0; i < YD_COMMAND_COUNT; i++) {
        printf("    '%s:", yd_commands[i].name);
        print_escaped(yd_commands[i].help, "");
        printf("'\n");
    }
    printf(")\n"
           "if ((CURRENT == 2)); then\n"
           "    [[ $PREFIX == -* ]] && compadd -- --help --version || _describe command known\n"
           "    return\n"
           "fi\n"
           "shift words\n"
           "((CURRENT--))\n"
           "case $words[1] in\n");
    for (size_t i = 0; i < YD_COMMAND_COUNT; i++) {
        print_zsh_command(&yd_commands[i]);
    }
    printf("esac\n");
}

/* fish */

static void start_fish_line(unsigned commands) {
    printf("complete -c yonder");
    if (commands != YD_ALL) {
        printf(" -n '__fish_seen_subcommand_from");
        print_commands(commands);
        putchar('\'');
    }
}

static void end_fish_line(const char *help) {
    printf(" -d '");
    print_escaped(help, "\\");
    printf("'\n");
}

static void print_fish_command(const yd_command_entry *command) {
    printf("complete -c yonder -n __fish_use_subcommand -a %s", command->name);
    end_fish_line(command->help);
    start_fish_line(command->command);
    printf("%s -a '", takes_files(command->command) ? " -F" : "");
    print_words(command->command);
    printf("'\n");
}

static void print_fish_option(const yd_option *entry) {
    const char *name = yd_option_name(entry);
    char *choices = yd_option_choices(entry);
    start_fish_line(yd_option_commands(entry));
    printf(" -%c %s", name[1] == '-' ? 'l' : 's', name + strspn(name, "-"));
    if (choices) {
        printf(" -x -a '%s'", choices);
    } else if (yd_option_placeholder(entry)) {
        printf(yd_option_takes_path(entry) ? " -r -F" : " -x");
    }
    end_fish_line(yd_option_help(entry));
    free(choices);
}

void yd_print_fish_completion(void) {
    printf("# Made by `yonder describe fish`.\n"
           "complete -c yonder -f\n");
    for (size_t i = 0; i < YD_COMMAND_COUNT; i++) {
        print_fish_command(&yd_commands[i]);
    }
    const yd_option *entry = nullptr;
    for (size_t i = 0; (entry = yd_option_at(i)); i++) {
        print_fish_option(entry);
    }
}
