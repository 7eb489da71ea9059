/* In the RFC's letters, with H for SHA-256:
 *
 *     x = H(salt, H(name in lower case, ":", password))     v = g^x     A = g^a
 *     k = H(N, g)     u = H(A, B)     S = (B - k g^x)^(a + u x)
 *     M = H(H(N) xor H(g), H(name), salt, A, B, H(S))
 *
 * Numbers are padded to the width of N in k and u, and nowhere else. Padding them in M too would
 * fail only the one login in a hundred where A, B or S starts with a zero byte. */
#include "net/srp.h"

#include <ctype.h>
#include <gmp.h>
#include <nettle/base64.h>
#include <nettle/bignum.h>
#include <nettle/memxor.h>
#include <nettle/sha1.h>
#include <nettle/sha2.h>

enum { WIDTH = 256, UNPADDED = 0, GENERATOR = 2 };

/* RFC 5054, appendix A.3 */
static const char MODULUS[] = "AC6BDB41324A9A9BF166DE5E1389582FAF72B6651987EE07FC3192943DB56050"
                              "A37329CBB4A099ED8193E0757767A13DD52312AB4B03310DCD7F48A9DA04FD50"
                              "E8083969EDB767B0CF6095179A163AB3661A05FBD5FAAAE82918A9962F0B93B8"
                              "55F97993EC975EEAA80D740ADBF4FF747359D041D5C33EA71D281E446B14773B"
                              "CA97B43A23FB801676BD207A436C6481F1D2B9078717461A5B9D32E688F87748"
                              "544523B524B0D57D5EA77A2775D2ECFA032CFBDBF52FB3786160279004E57AE6"
                              "AF874E7303CE53299CCC041C7BC308D82A5698F3A8D0C38271AE35F8E9DBFBB6"
                              "94B5C803D89F7AE435DE236D525F54759B65E372FCD68EF20FA7111F9E4AFF73";

typedef struct numbers {
    mpz_t N, g, a, A, B, x, v, k, u, exponent, S;
} numbers;

typedef struct digest {
    uint8_t bytes[SHA256_DIGEST_SIZE];
} digest;

static numbers *begin(const yd_srp_user *user) {
    numbers *n = YD_NEW(numbers, 1);
    mpz_inits(n->N, n->g, n->a, n->A, n->B, n->x, n->v, n->k, n->u, n->exponent, n->S, nullptr);
    mpz_set_str(n->N, MODULUS, 16);
    mpz_set_ui(n->g, GENERATOR);
    nettle_mpz_set_str_256_u(n->a, sizeof user->secret, user->secret);
    mpz_setbit(n->a, 8 * sizeof user->secret - 1); /* so that it is not 0 */
    mpz_powm_sec(n->A, n->g, n->a, n->N);
    return n;
}

static void end(numbers *n) {
    mpz_clears(n->N, n->g, n->a, n->A, n->B, n->x, n->v, n->k, n->u, n->exponent, n->S, nullptr);
    free(n);
}

static void hash_text(struct sha256_ctx *hash, yd_string text) {
    sha256_update(hash, text.length, (const uint8_t *)text.text);
}

static void hash_number(struct sha256_ctx *hash, const mpz_t number, size_t width) {
    uint8_t bytes[WIDTH];
    size_t size = width ? width : nettle_mpz_sizeinbase_256_u(number);
    nettle_mpz_get_str_256(size, bytes, number);
    sha256_update(hash, size, bytes);
}

/* Leaves the hash ready to start again. */
static digest finish(struct sha256_ctx *hash) {
    digest result;
    sha256_digest(hash, sizeof result.bytes, result.bytes);
    return result;
}

static void hash_digest(struct sha256_ctx *hash, digest part) {
    sha256_update(hash, sizeof part.bytes, part.bytes);
}

static digest digest_of(const mpz_t number) {
    struct sha256_ctx hash;
    sha256_init(&hash);
    hash_number(&hash, number, UNPADDED);
    return finish(&hash);
}

static void hash_pair(mpz_t result, const mpz_t first, const mpz_t second) {
    struct sha256_ctx hash;
    sha256_init(&hash);
    hash_number(&hash, first, WIDTH);
    hash_number(&hash, second, WIDTH);
    digest both = finish(&hash);
    nettle_mpz_set_str_256_u(result, sizeof both.bytes, both.bytes);
}

static void derive_verifier(numbers *n, const yd_srp_user *user, yd_string salt) {
    struct sha256_ctx hash;
    sha256_init(&hash);
    for (const char *c = user->name; *c; c++) {
        uint8_t lowered = (uint8_t)tolower((unsigned char)*c);
        sha256_update(&hash, 1, &lowered);
    }
    hash_text(&hash, yd_string_of(":"));
    hash_text(&hash, yd_string_of(user->password));
    digest identity = finish(&hash);
    hash_text(&hash, salt);
    hash_digest(&hash, identity);
    digest x = finish(&hash);
    nettle_mpz_set_str_256_u(n->x, sizeof x.bytes, x.bytes);
    mpz_powm_sec(n->v, n->g, n->x, n->N);
}

static void write_number(yd_bytes *out, const mpz_t number) {
    size_t size = nettle_mpz_sizeinbase_256_u(number);
    yd_write_u16(out, size);
    nettle_mpz_get_str_256(size, yd_bytes_extend(out, size), number);
}

void yd_srp_write_verifier(const yd_srp_user *user, yd_string salt, yd_bytes *out) {
    numbers *n = begin(user);
    derive_verifier(n, user, salt);
    write_number(out, n->v);
    end(n);
}

void yd_srp_write_public_key(const yd_srp_user *user, yd_bytes *out) {
    numbers *n = begin(user);
    write_number(out, n->A);
    end(n);
}

static void derive_shared_secret(numbers *n) {
    hash_pair(n->k, n->N, n->g);
    hash_pair(n->u, n->A, n->B);
    mpz_set(n->exponent, n->a);
    mpz_addmul(n->exponent, n->u, n->x);
    mpz_set(n->S, n->B);
    mpz_submul(n->S, n->k, n->v);
    mpz_mod(n->S, n->S, n->N);
    mpz_powm_sec(n->S, n->S, n->exponent, n->N);
}

static digest prove(const numbers *n, const char *name, yd_string salt) {
    digest group = digest_of(n->N);
    memxor(group.bytes, digest_of(n->g).bytes, sizeof group.bytes);
    struct sha256_ctx hash;
    sha256_init(&hash);
    hash_text(&hash, yd_string_of(name));
    digest of_name = finish(&hash);
    hash_digest(&hash, group);
    hash_digest(&hash, of_name);
    hash_text(&hash, salt);
    hash_number(&hash, n->A, UNPADDED);
    hash_number(&hash, n->B, UNPADDED);
    hash_digest(&hash, digest_of(n->S));
    return finish(&hash);
}

bool yd_srp_write_proof(const yd_srp_user *user, yd_string salt, yd_string server_key,
                        yd_bytes *out) {
    numbers *n = begin(user);
    nettle_mpz_set_str_256_u(n->B, server_key.length, (const uint8_t *)server_key.text);
    bool safe = server_key.length <= WIDTH && !mpz_divisible_p(n->B, n->N);
    if (safe) {
        derive_verifier(n, user, salt);
        derive_shared_secret(n);
        digest proof = prove(n, user->name, salt);
        yd_write_string(out, (yd_string){(const char *)proof.bytes, sizeof proof.bytes});
    }
    end(n);
    return safe;
}

/* Luanti leaves out the padding. */
static char *base64_of(yd_string bytes) {
    char *text = YD_NEW(char, BASE64_ENCODE_RAW_LENGTH(bytes.length) + 1);
    base64_encode_raw(text, bytes.length, (const uint8_t *)bytes.text);
    text[strcspn(text, "=")] = '\0';
    return text;
}

char *yd_srp_stored_password(const yd_srp_user *user, yd_string salt) {
    yd_bytes written = {};
    yd_srp_write_verifier(user, salt, &written);
    yd_reader reader = yd_reader_of(yd_string_of_bytes(&written));
    char *salt_text = base64_of(salt);
    char *verifier_text = base64_of(yd_read_string(&reader));
    char *stored = yd_format("#1#%s#%s", salt_text, verifier_text);
    free(verifier_text);
    free(salt_text);
    free(written.items);
    return stored;
}

char *yd_srp_legacy_password(const char *name, const char *password) {
    struct sha1_ctx hash;
    uint8_t bytes[SHA1_DIGEST_SIZE];
    sha1_init(&hash);
    sha1_update(&hash, strlen(name), (const uint8_t *)name);
    sha1_update(&hash, strlen(password), (const uint8_t *)password);
    sha1_digest(&hash, sizeof bytes, bytes);
    return base64_of((yd_string){(const char *)bytes, password[0] ? sizeof bytes : 0});
}
