#include "app/password.h"

#include "base/memory.h"
#include "base/text.h"

#include <string.h>
#include <termios.h>
#include <unistd.h>

enum { MAX_LINE_BYTES = 4096 }; /* the most that a terminal holds */

void yd_password_forget(yd_password *password) {
    if (password->text) {
        explicit_bzero(password->text, strlen(password->text));
    }
    free(password->text);
    *password = (yd_password){};
}

/* Ctrl-C only ends the line here, so that the terminal is always given its echo back. */
static bool ask(const char *prompt, yd_password *password, yd_error *error) {
    struct termios usual = {};
    tcgetattr(STDIN_FILENO, &usual);
    struct termios hidden = usual;
    hidden.c_lflag &= ~(tcflag_t)(ECHO | ISIG);
    hidden.c_cc[VEOL] = usual.c_cc[VINTR];
    tcsetattr(STDIN_FILENO, TCSANOW, &hidden);
    fputs(prompt, stderr);
    *password = (yd_password){YD_NEW(char, MAX_LINE_BYTES + 1), true};
    ssize_t length = read(STDIN_FILENO, password->text, MAX_LINE_BYTES);
    tcsetattr(STDIN_FILENO, TCSANOW, &usual);
    fputc('\n', stderr);
    if (length < 1 || password->text[length - 1] != '\n') {
        return yd_fail(error, "cancelled");
    }
    password->text[length - 1] = '\0';
    return true;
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
    *password = (yd_password){};
    const char *known = options->password ? options->password : getenv("YONDER_PASSWORD");
    if (options->password_path) {
        return read_from_file(options->password_path, password, error);
    }
    if (known) {
        password->text = yd_format("%s", known);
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
    bool ok = ask(prompt, password, error);
    free(prompt);
    return ok;
}

bool yd_password_confirm(const yd_password *password, yd_error *error) {
    if (!password->typed) {
        return true;
    }
    yd_password again;
    bool ok = ask("The same password again: ", &again, error) &&
              (strcmp(again.text, password->text) == 0 ||
               yd_fail(error, "the passwords differ, so nothing was registered"));
    yd_password_forget(&again);
    return ok;
}
