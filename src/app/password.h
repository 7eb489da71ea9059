/* password.h: gets a password from a file, the environment or the terminal. */
#ifndef YD_PASSWORD_H
#define YD_PASSWORD_H

#include "app/options.h"
#include "net/address.h"

typedef struct yd_password {
    char *text;
    bool typed;
} yd_password;

/* Whatever the result, forget it afterwards. */
[[nodiscard]] bool yd_password_get(const yd_options *options, const yd_address *address,
                                   yd_password *password, yd_error *error);

/* A password that was typed is asked for again, since it is about to be set. */
[[nodiscard]] bool yd_password_confirm(const yd_password *password, yd_error *error);

/* Wipes it from memory. */
void yd_password_forget(yd_password *password);

#endif
