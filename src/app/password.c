#include "app/password.h"

#include "base/memory.h"
#include "base/text.h"

#include <string.h>
#include <unistd.h>

void yd_password_forget(yd_password *password) {
    if (password->text) {
        explicit_bzero(password->text, strlen(password->text));
    }
    free(password->text);
    *password = (yd_password){0};
}

static yd_password ask(const char *prompt) {
    char *typed = getpass(prompt);
    yd_password password = {yd_format("%s", typed ? typed : ""), true};
    if (typed) {
        explicit_bzero(typed, strlen(typed));
    }
    return password;
}

/* The file's one line, without its ending. Spaces count. */
static bool read_from_file(const char *path, yd_password *password, yd_error *error) {
    yd_password whole = {.text = yd_text_load(path, error)};
    if (!whole.text) {
        return false;
    }
    const char *line = whole.text + strspn(whole.text, "\n");
    size_t length = strcspn(line, "\n");
    bool alone = line[length + strspn(line + length, " \t\n")] == '\0';
    password->text = yd_must(strndup(line, length));
    yd_password_forget(&whole);
    return alone || yd_fail(error, "%s: has several lines; it should hold only the password", path);
}

bool yd_password_get(const yd_options *options, const yd_address *address, yd_password *password,
                     yd_error *error) {
    *password = (yd_password){0};
    const char *in_environment = getenv("YONDER_PASSWORD");
    if (options->password_path) {
        return read_from_file(options->password_path, password, error);
    }
    if (in_environment) {
        password->text = yd_format("%s", in_environment);
        return true;
    }
    if (!isatty(STDIN_FILENO)) {
        return yd_fail(
            error,
            "%s: there is no terminal to ask for a password on; give --password-file, or "
            "set YONDER_PASSWORD, which may be empty",
            address->server);
    }
    char *prompt = yd_format("Password for %s at %s: ", address->player, address->server);
    *password = ask(prompt);
    free(prompt);
    return true;
}

bool yd_password_confirm(const yd_password *password, yd_error *error) {
    if (!password->typed) {
        return true;
    }
    yd_password again = ask("The same password again: ");
    bool same = strcmp(again.text, password->text) == 0;
    yd_password_forget(&again);
    return same || yd_fail(error, "the passwords differ, so nothing was registered");
}
