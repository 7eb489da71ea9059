/* srp.h: the client's half of SRP-6a (RFC 5054) as Luanti speaks it: SHA-256 over the 2048-bit
 * group. The password never leaves this module. */
#ifndef YD_SRP_H
#define YD_SRP_H

#include "base/writer.h"

enum { YD_SRP_SECRET_BYTES = 32, YD_SRP_SALT_BYTES = 16 };

typedef struct yd_srp_user {
    const char *name, *password;
    uint8_t secret[YD_SRP_SECRET_BYTES]; /* random, and for one login only */
} yd_srp_user;

/* Each appends its result as a string. */
void yd_srp_write_verifier(const yd_srp_user *user, yd_string salt, yd_bytes *out);
void yd_srp_write_public_key(const yd_srp_user *user, yd_bytes *out);

/* False if the server's key is one that would give the password away. */
bool yd_srp_write_proof(const yd_srp_user *user, yd_string salt, yd_string server_key,
                        yd_bytes *out);

/* What a server keeps in place of the password. Release it with free(). */
char *yd_srp_stored_password(const yd_srp_user *user, yd_string salt);

/* What stands for the password of an account from before Luanti 0.4.13. Release it with free(). */
char *yd_srp_legacy_password(const char *name, const char *password);

#endif
