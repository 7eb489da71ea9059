/* testing.h: what every test needs: cmocka, seeded chance, scratch files and public data. */
#ifndef YD_TESTING_H
#define YD_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/memory.h"

#include <stdio.h>
#include <string.h>

#define TEST(name) static void name(void **)

/* Fails with the error's message. Unlike cmocka's own checks, it is known not to return. */
#define assert_ok(result, error) ((result) ? (void)0 : fail_with((error).message))
[[noreturn]] void fail_with(const char *message);

/* In place of cmocka's assert_float_equal, which rounds doubles, and passes NAN and INFINITY. */
#define assert_close(value, expected, slack) check_close(value, expected, slack, __FILE__, __LINE__)
void check_close(double value, double expected, double slack, const char *file, int line);

void assert_mentions(const char *text, const char *part);
void expect_in_file(const char *path, const char *part, bool present);

/* From 0 up to `limit`. The same seed gives the same numbers. */
void seed_chance(uint64_t seed);
int chance(int limit);
double chance_between(double low, double high);

/* A path in a folder that is removed when the program ends, and the string with it. */
const char *scratch_path(const char *name);
const char *scratch_file(const char *name, const char *text);

yd_bytes load_file(const char *path);
void save_file(const char *path, const void *data, size_t size);

/* A file of the public test data. If that is absent, the test is skipped, and says so. */
const char *public_path(const char *name);

#endif
